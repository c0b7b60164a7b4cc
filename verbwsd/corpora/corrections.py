"""What a person has done to the workbook that `predict` and `suggest` write."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from verbwsd.corpora.columns import plain_name
from verbwsd.corpora.workbooks import DICTIONARY_SHEET, sheet_names
from verbwsd.errors import InputError
from verbwsd.textfiles import files_under

CORRECT = "correct?"
BESIDE_DEFINITION = " » "  # in the drop-down, between a sense and its definition
COLUMNS = (
    "id", "left context", "verb", "right context", "predicted", "gloss", CORRECT, "sense", "runner-up", "probability",
    "fit", "flag", "lemma", "answered_by", "sentence",
)  # fmt: skip
_WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm"})
_YES = frozenset("yes y x ok true 1 correct right ✓ ✔".split())
_NO = frozenset("no n false 0 wrong ? - ✗ ✘".split())


def is_workbook(header: Sequence[str]) -> bool:
    return {"predicted", CORRECT} <= {name.lower() for name in header}


def corrected(cells: Mapping[str, str], others: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """A row's cells by role, and the user's own columns. The model's answer is a label only once it is confirmed."""
    ours = {plain_name(name): cell for name, cell in others.items() if name.lower() in COLUMNS}
    sense = "|".join(label.partition(BESIDE_DEFINITION)[0] for label in cells["sense"].split("|"))
    verdict = ours["correct"].lower()
    if verdict and verdict not in _YES | _NO:
        raise InputError(f"{ours['correct']!r} under {CORRECT!r} is neither yes nor no; a label goes under 'sense'")
    cells = {**cells, "sense": sense.strip() or (ours["predicted"] if verdict in _YES else "")}
    if not cells.get("text", "").strip():  # a line that was added by hand
        cells["word"] = ours.get("verb", "")
    return cells, {name: cell for name, cell in others.items() if name.lower() not in COLUMNS}


def has_dictionary(path: Path) -> bool:
    """Whether a file is a workbook that carries its dictionary, on the sheet `DICTIONARY_SHEET`."""
    names = sheet_names(path) if path.suffix.lower() in _WORKBOOK_SUFFIXES and path.is_file() else []
    return len(names) > 1 and DICTIONARY_SHEET in names


def workbooks_with_dictionary(path: Path) -> list[Path]:
    """The file at `path`, or those in the folder there, that carry a dictionary."""
    try:
        files = files_under(path, _WORKBOOK_SUFFIXES)
    except InputError:  # a folder with no workbook
        return []
    return list(filter(has_dictionary, files))
