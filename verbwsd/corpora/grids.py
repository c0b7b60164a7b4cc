"""Rows of cells from CSV, TSV, Excel, JSON, Parquet and DataFrames. Every cell is text, as the user sees it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from verbwsd.corpora.delimited import TITLE_ROWS, HeaderScore, Row, delimited_rows
from verbwsd.corpora.json_records import SURROGATE, Record, cell_text, frame_records, json_values, parquet_records
from verbwsd.corpora.options import Problems
from verbwsd.corpora.workbooks import COMPANION_SHEETS, HELP_SHEET, SENSES_SHEET, read_sheets
from verbwsd.errors import InputError, preview, unknown_name
from verbwsd.textfiles import numbered_lines, read_text, suffix_of

WORKBOOKS = (".xlsx", ".xlsm")
BINARY_TABLES = (*WORKBOOKS, ".parquet", ".xls", ".ods", ".numbers")


@dataclass
class Grid:
    source: str
    header: list[str]
    rows: list[Row]
    unit: str = "row"
    top: Sequence[Row] = ()  # the header as it stands, and any titles above it

    def padded(self, cells: list[str]) -> list[str]:
        """A row with a cell for each column."""
        if any(map(str.strip, cells[len(self.header) :])):
            raise InputError("more cells than the header has; a sentence that holds the separator needs quotes")
        return cells + [""] * (len(self.header) - len(cells))


def read_grid(path: Path, score: HeaderScore, sheet: str | None = None, text: str | None = None) -> Grid:
    """The table in a file. `score` finds its header, `sheet` names its sheet, and `text` saves reading it again."""
    suffix = suffix_of(path)
    if suffix in WORKBOOKS:
        return _workbook(path, score, sheet)
    if suffix == ".parquet":
        return from_records(str(path), list(enumerate(parquet_records(path), 1)), "row")
    if suffix in BINARY_TABLES:
        raise InputError(f"{path}: this kind of workbook is not read; save it as .xlsx or .csv")
    text = read_text(path) if text is None else text
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    if re.match(r"\s*(\[\s*)?\{", text) or suffix in (".jsonl", ".ndjson", ".json"):
        return _json(path, text)
    lines = [f"{line}\n" for _, line in numbered_lines(path, text)]
    problems = Problems(path)
    rows = list(delimited_rows(lines, lines, score, problems))
    problems.raise_any()
    return _grid(str(path), rows, score)


def _best_header(rows: Iterable[Row], score: HeaderScore) -> tuple[int, Row]:
    """The best header among the first rows, and its score; titles may stand above it."""
    scored = [(score(cells), (number, cells)) for number, cells in islice(rows, TITLE_ROWS) if any(cells)]
    return max(scored, key=lambda pair: pair[0], default=(0, (0, [])))


def under_header(
    source: str, rows: Iterable[Row], score: HeaderScore, look_ahead: int = TITLE_ROWS
) -> tuple[Grid, Iterator[Row]]:
    """A table that has only its header, and the rows below that as they are read."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    opening = list(islice(rows, look_ahead))
    points, (number, header) = _best_header(opening, score)
    body = ((at, cells) for at, cells in chain(opening, rows) if at > number and (cells != header or not points))
    top = [row for row in opening if row[0] <= number]
    return Grid(source, [name.strip() for name in header], [], top=top), body


def _grid(source: str, rows: list[Row], score: HeaderScore) -> Grid:
    grid, body = under_header(source, rows, score)
    return replace(grid, rows=list(body))


def _json(path: Path, text: str) -> Grid:
    problems = Problems(path)
    unit, records = json_values(path, text, problems)
    may_have_surrogates = re.search(r"\\u[dD][89a-fA-F]", text)
    for number, record in records:
        if not isinstance(record, dict):
            problems.add(f"{unit} {number}", "expected a JSON object")
        elif may_have_surrogates and SURROGATE.search(cell_text(record)):
            problems.add(f"{unit} {number}", "holds half of a Unicode surrogate pair")
    problems.raise_any()
    return from_records(str(path), records, unit)


def from_records(source: str, records: Sequence[Record], unit: str) -> Grid:
    spellings: dict[str, str] = {}
    for _, record in records:
        for name in record:
            spellings.setdefault(name.strip().lower(), name.strip())
    rows = []
    for number, record in records:
        cells = {name.strip().lower(): cell_text(value) for name, value in record.items()}
        if any(cells.values()):
            rows.append((number, [cells.get(name, "") for name in spellings]))
    return Grid(source, list(spellings.values()), rows, unit)


def from_dataframe(frame: Any) -> Grid:
    return from_records("DataFrame", list(enumerate(frame_records(frame))), "row")


def _workbook(path: Path, score: HeaderScore, sheet: str | None) -> Grid:
    sheets = read_sheets(path)
    if sheet is not None:
        chosen = [name for name in sheets if name.lower() == sheet.lower()]
        if not chosen:
            raise InputError(f"{path}: {unknown_name('sheet', sheet, sheets)}")
    else:
        scores = {name: _best_header(rows, score)[0] for name, rows in sheets.items()}
        chosen = [name for name in sheets if scores[name] >= min(2, max(scores.values())) and scores[name]]
        if {SENSES_SHEET, HELP_SHEET} & sheets.keys() and len(
            set(chosen) - set(COMPANION_SHEETS)
        ) < 2:  # a workbook of ours
            chosen = sorted(chosen, key=scores.__getitem__)[-1:]
        if len(chosen) > 1:
            raise InputError(f"{path}: several sheets hold data ({preview(chosen, 20)}); pick one with --sheet")
    name = chosen[0] if chosen else next(iter(sheets), "")
    grid = _grid(f"{path} [{name}]", sheets.get(name, []), score)
    # A note beside a sheet's columns is only a note; in CSV it would mean that the cells have slipped.
    grid.rows = [(number, cells[: len(grid.header)]) for number, cells in grid.rows if any(cells[: len(grid.header)])]
    return grid
