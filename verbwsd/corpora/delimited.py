"""Rows of CSV and TSV, as spreadsheets, scripts and concordancers write them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from verbwsd import limits
from verbwsd.corpora.options import Problems

Row = tuple[int, list[str]]  # its number, and its cells
HeaderScore = Callable[[list[str]], int]  # how many of a row's cells are known column names
TITLE_ROWS = 50
_GUARDED = re.compile(r"'(?='*\s*[=+\-@\t\r])")


def guard_cell(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula. Our own reader takes the guard off."""
    is_number = re.fullmatch(r"-[0-9]+(\.[0-9]+)?", text)
    return f"'{text}" if _GUARDED.match(f"'{text}") and not is_number else text


def delimited_rows(
    lines: Iterable[str], sample: Sequence[str], score: HeaderScore, problems: Problems
) -> Iterator[Row]:
    """The rows of `lines`, as they are read. `sample`, the first of them or all, shows how they are written."""
    csv.field_size_limit(limits.LINE_CHARACTERS)

    def fit(delimiter: str) -> tuple[int, int]:
        rows = (next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in sample[:TITLE_ROWS])
        return max(((score(cells), len(cells)) for cells in rows), default=(0, 0))

    is_tabbed = all(line.count("\t") > 1 for line in sample[:TITLE_ROWS] if line.strip())
    delimiter = max("\t,;|", key=fit)
    delimiter = "\t" if is_tabbed and fit(delimiter)[0] < 2 else delimiter  # no header, and commas in the text
    if delimiter == "\t" and not _quotes_pair_up(sample):
        rows: Iterator[Row] = enumerate((line.rstrip("\r\n").split("\t") for line in lines), 1)
    else:
        rows = _quoted_rows(iter(lines), delimiter, problems)
    return ((number, [cell[1:] if _GUARDED.match(cell) else cell for cell in cells]) for number, cells in rows)


def _quotes_pair_up(lines: Sequence[str]) -> bool:
    """Spreadsheets quote TSV cells and scripts do not; a file's quotes count if they all pair up by line."""
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _quoted_rows(lines: Iterator[str], delimiter: str, problems: Problems) -> Iterator[Row]:
    taken: list[str] = []
    put_back: list[str] = []

    def take() -> str | None:
        if (line := put_back.pop() if put_back else next(lines, None)) is not None:
            taken.append(line)
        return line

    line_number, trims = 1, delimiter != "\t"
    for number in count(1):
        try:
            cells = next(csv.reader(iter(take, None), delimiter=delimiter, skipinitialspace=trims), None)
            if cells is None:
                return
            # A stray opening quote swallows the rows below it; a real multi-line cell closes properly.
            if len(taken) > 1 or (cells and cells[-1].endswith("\n")):
                list(csv.reader(taken, delimiter=delimiter, skipinitialspace=trims, strict=True))
            elif any(cells) and '"' in taken[0]:
                cells = _cells(taken[0], delimiter)
            yield number, cells
        except csv.Error:
            problems.add(f"line {line_number}", "a cell opens with a quotation mark that is never closed")
            put_back += reversed(taken[1:])
            del taken[1:]
        line_number += len(taken)
        taken.clear()


def _cells(line: str, delimiter: str) -> list[str]:
    """One line's cells, keeping quotation marks that are part of the text: `"Go" he said`."""
    cell = re.compile(
        rf' *"((?:[^"]|"")*+)" *(?:{re.escape(delimiter)}|\Z)|([^{delimiter}]*)(?:{re.escape(delimiter)}|\Z)'
    )
    line = line.rstrip("\r\n")
    found = [match for match in cell.finditer(line) if match[0] or line.endswith(delimiter)]
    return [match[2] if match[1] is None else match[1].replace('""', '"') for match in found]
