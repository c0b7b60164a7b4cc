"""Rows as CSV, TSV, Excel, Parquet or JSON, written as they come. Whatever a cell holds stays text."""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from typing import IO, Any

from verbwsd.errors import InputError
from verbwsd.reports.text_formats import csv_text, printable

SHEETS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet")
Rows = Sequence[Sequence[Any]]
_MOST_CELL_CHARACTERS, MOST_ROWS = 32_767, 1_048_575  # Excel's limits, less the header
_SPOOL_BYTES = 1 << 24
_WIDTHS = {"sentence": 80, "text": 80, "gloss": 50, "definition": 60, "examples": 80}


def write_rows(stream: IO[bytes], kind: str, columns: Mapping[str, type], batches: Iterable[Rows]) -> None:
    """Write `batches` of rows under `columns`, which give each column's name and type: str, int or float."""
    if kind == "xlsx":
        _excel(stream, list(columns), chain.from_iterable(batches))
    elif kind == "parquet":
        _parquet(stream, columns, batches)
    elif kind in ("csv", "tsv"):
        _delimited(stream, "\t" if kind == "tsv" else ",", chain([[list(columns)]], batches))
    else:
        records = (dict(zip(columns, row, strict=True)) for rows in batches for row in rows)
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        stream.writelines(map(str.encode, json_array(lines) if kind == "json" else lines))


def json_array(json_lines: Iterable[str]) -> Iterator[str]:
    """Pieces of JSON Lines as the pieces of one array."""
    before = "[\n"
    for piece in filter(None, json_lines):
        yield before + piece[:-1].replace("\n", ",\n")
        before = ",\n"
    yield "[]\n" if before == "[\n" else "\n]\n"


def _delimited(stream: IO[bytes], delimiter: str, batches: Iterable[Rows]) -> None:
    pieces = (
        csv_text((["" if cell is None else str(cell) for cell in row] for row in rows), delimiter).encode()
        for rows in batches
    )
    if not stream.seekable():
        for piece in pieces:
            stream.write(piece)
            stream.flush()
        return
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        is_ascii = True
        for piece in pieces:
            spool.write(piece)
            is_ascii &= piece.isascii()
        # Without the byte-order mark, Excel would read anything past ASCII in the local code page.
        stream.write(b"" if is_ascii else "\ufeff".encode())
        spool.seek(0)
        shutil.copyfileobj(spool, stream)


def _parquet(stream: IO[bytes], columns: Mapping[str, type], batches: Iterable[Rows]) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    with parquet.ParquetWriter(stream, schema) as writer:
        for rows in filter(None, batches):
            writer.write_table(pyarrow.table(list(map(list, zip(*rows, strict=True))), schema=schema))


@contextmanager
def new_workbook(stream: IO[bytes]) -> Iterator[Any]:
    """A workbook that keeps its rows on disk until it is complete."""
    from xlsxwriter import Workbook

    with TemporaryDirectory(prefix="verbwsd-", ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        yield workbook
        workbook.close()


class Sheet:
    """A worksheet with a frozen header and filters. `styles` holds a width and XlsxWriter's format, by column."""

    def __init__(self, workbook: Any, name: str | None, header: Sequence[str], styles: Mapping[str, Any] = {}) -> None:
        self.page, self.header, self.count = workbook.add_worksheet(name), header, 0
        self._formats = []
        for at, column in enumerate(header):
            width, style = styles.get(column, (_WIDTHS.get(column, 16), {}))
            # Formatted as text, so that a label which is typed there stays as typed.
            self._formats.append([workbook.add_format({"num_format": shown, **style}) for shown in ("@", "General")])
            self.page.set_column(at, at, width, self._formats[-1][0])
        bold = workbook.add_format({"bold": True, "bottom": 1})
        for at, column in enumerate(header):
            self.page.write_string(0, at, printable(column), bold)
        self.page.freeze_panes(1, 0)

    def add(self, row: Sequence[Any]) -> None:
        self.count += 1
        if self.count > MOST_ROWS:
            raise InputError(f"an Excel sheet holds at most {MOST_ROWS:,} rows; write CSV or Parquet")
        for at, value in enumerate(row):
            if isinstance(value, str) and len(value) > _MOST_CELL_CHARACTERS:
                raise InputError(f"row {self.count + 1} has a text too long for an Excel cell; write CSV or JSON Lines")
            if isinstance(value, int | float):
                self.page.write_number(self.count, at, value, self._formats[at][1])
            elif value:
                # XlsxWriter would take text in `<r>…</r>` for its own markup.
                text = printable(value) + " " * (value.startswith("<r>") and value.endswith("</r>"))
                self.page.write_string(self.count, at, text, self._formats[at][0])
        self.page.autofilter(0, 0, self.count, len(self.header) - 1)


def _excel(stream: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with new_workbook(stream) as workbook:
        sheet = Sheet(workbook, None, header)
        for row in rows:
            sheet = Sheet(workbook, None, header) if sheet.count == MOST_ROWS else sheet
            sheet.add(row)
