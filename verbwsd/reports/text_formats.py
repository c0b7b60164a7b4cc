"""Tables as terminal output, CSV and Markdown. Whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import IO

from verbwsd.corpora.delimited import guard_cell
from verbwsd.reports.text_table import Estimate, Table

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters would steer a terminal, and are illegal in a workbook."""
    return _CONTROLS.sub(" ", text)


def print_tables(tables: Iterable[Table], file: IO[str] | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    console = Console(file=file, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 160
    for table in (table for table in tables if table.most != 0 and not table.is_detail):
        shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for at, name in enumerate(table.header):
            shown.add_column(printable(name), justify="left" if at in table.words else "right", overflow="fold")
        for row in table.rows[: table.most]:
            shown.add_row(*map(printable, row))
        console.print(printable(table.title), style="bold")
        console.print(shown)
        if table.most and len(table.rows) > table.most:
            console.print(f"… and {len(table.rows) - table.most:,} more; --json lists all.", style="dim")
        if table.note:
            console.print(printable(table.note), style="dim", width=min(console.width, 100))
        console.print()


def csv_text(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(guard_cell, row) for row in rows)
    return text.getvalue()


def as_csv(tables: Iterable[Table]) -> str:
    """One long table, with a row per cell, since a report's tables have different columns."""
    rows = [
        [table.title, str(number), row[0], name, *(cell.parts if isinstance(cell, Estimate) else (cell, "", ""))]
        for table in tables
        for number, row in enumerate(table.rows, 1)
        for name, cell in zip(table.header[1:], row[1:], strict=True)
        if cell
    ]
    return csv_text([["table", "row", "item", "column", "value", "low", "high"], *rows])


def as_markdown(tables: Iterable[Table]) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$!])", r"\\\1", " ".join(cell.split()))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    return "\n".join(
        f"### {text(table.title)}\n\n{line(map(text, table.header))}"
        + line("---" if at in table.words else "--:" for at in range(len(table.header)))
        + "".join(line(map(text, row)) for row in table.rows)
        + (f"\n{text(table.note)}\n" if table.note else "")
        for table in tables
    )
