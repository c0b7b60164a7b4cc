"""Which format an output is written in."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from verbwsd.errors import InputError, missing_extra, unknown_name

_ENDINGS = {
    "jsonl": "jsonl", "ndjson": "jsonl", "json": "json", "csv": "csv", "tsv": "tsv", "xlsx": "xlsx",
    "parquet": "parquet", "conllu": "conllu", "conll": "conllu", "html": "html", "htm": "html", "key": "key",
}  # fmt: skip
# These promise a format that we never write, so they cannot stand for one that --format names.
_FOREIGN = frozenset("gz xz bz2 zip zst xls xlsm ods xml pdf doc docx md tex png svg yaml yml pkl feather".split())
_PLAIN = frozenset(["", *"txt text out output ans answers pred tagged tmp".split()])


def format_for(path: Path | None, chosen: str | None, known: Sequence[str], *, as_json: bool = False) -> str:
    """The format that the file's name implies, or that the user chose, or else the first of `known`.

    >>> format_for(Path("a.CSV"), None, ["key", "csv"]), format_for(Path("a.txt"), None, ["key", "csv"])
    ('csv', 'key')
    """
    path = None if path == Path("-") else path
    ending = path.suffix.lower()[1:] if path else ""
    implied = _ENDINGS.get(ending)
    if as_json:
        chosen = "json" if implied == "json" else "jsonl"
    if chosen and (chosen := chosen.lower()) not in known:
        raise unknown_name("format", chosen, known)
    if chosen and implied not in (None, chosen):
        raise InputError(f"{path}: the name says {implied}, but the format asked for is {chosen}; change one of them")
    if ending in _FOREIGN or (not chosen and implied not in known and ending not in _PLAIN):
        endings = ", ".join(f".{'txt' if name == 'text' else name}" for name in known)
        raise InputError(f"{path}: cannot write a .{ending} file here; end the name in one of {endings}")
    kind = chosen or implied or known[0]
    if kind in ("xlsx", "parquet") and not path:
        raise InputError(f"the format {kind} needs a file: name one with -o")
    if kind == "parquet" and not find_spec("pyarrow"):
        raise missing_extra("Parquet", "parquet")
    return kind
