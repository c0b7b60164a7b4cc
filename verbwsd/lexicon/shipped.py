"""The tables of ids that come with the package. `recipes/ids.py` compiles them."""

from functools import cache
from pathlib import Path

from verbwsd.errors import ResourceError
from verbwsd.lexicon.lookup import Lookup
from verbwsd.storage import Array, read_bundle

FOLDER = Path(__file__).parent.parent / "ready" / "ids"


@cache
def _arrays(source: str) -> dict[str, Array]:
    folder = FOLDER / source
    try:
        return read_bundle(folder)[1]
    except (OSError, ValueError) as error:
        raise ResourceError(f"{folder}: the package's own files are damaged ({error}); reinstall verbwsd") from None


@cache
def shipped(source: str, table: str) -> Lookup:
    return Lookup(table, _arrays(source))
