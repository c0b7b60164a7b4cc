"""Put resources into our folder whole, one process at a time."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from verbwsd.errors import ResourceError
from verbwsd.progress import log
from verbwsd.storage import holding, home


def resource_folder() -> Path:
    return home() / "resources"


@contextmanager
def installing() -> Iterator[Path]:
    """Hold the resources' lock, and lend a private scratch folder on the same disk."""
    folder = resource_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with holding(folder):
        for abandoned in folder.glob(".scratch-*"):
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(prefix=".scratch-", dir=folder) as scratch:
            yield Path(scratch)


def from_any_source(what: str, makers: Callable[[], None], conda_forge: Callable[[], None]) -> None:
    """Try the makers' own server, then conda-forge. `VERBWSD_SOURCE` narrows that to one."""
    sources = {"makers": makers, "conda-forge": conda_forge}
    chosen = os.environ.get("VERBWSD_SOURCE", "").lower()
    if chosen and chosen not in sources:
        raise ResourceError(f"VERBWSD_SOURCE is {chosen!r}; it must be 'makers' or 'conda-forge'")
    failures = []
    for name in [chosen] if chosen else sources:
        log.info("Fetching %s (source: %s)", what, name)
        try:
            return sources[name]()
        except ResourceError as error:
            failures.append(f"\n  {error}")
    raise ResourceError(
        f"cannot fetch {what}:{''.join(failures)}\nOffline, copy it into a folder and run: verbwsd setup --from FOLDER"
    )
