"""Tables as terminal output, CSV, Markdown and LaTeX. Whatever a cell holds stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from verbwsd.corpora.delimited import guard_cell
from verbwsd.reports.table import Table

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}  # fmt: skip


def printable(text: str) -> str:
    """Control characters would steer a terminal, and are illegal in a workbook."""
    return _CONTROLS.sub(" ", text)


def print_tables(tables: Iterable[Table]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 160
    for table in tables:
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
    cells = (
        [table.title, str(number), row[0], name, cell]
        for table in tables
        for number, row in enumerate(table.rows, 1)
        for name, cell in zip(table.header[1:], row[1:], strict=True)
        if cell
    )
    rows = [["table", "row", "item", "column", "value", "low", "high"]]
    for *place, cell in cells:
        parts = re.fullmatch(r"\+?(\S+) \[\+?(\S+), \+?(\S+)\]", cell)
        rows.append([*place, *(parts.groups() if parts else (cell, "", ""))])
    return csv_text(rows)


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


def as_latex(tables: Iterable[Table]) -> str:
    def text(cell: str) -> str:
        return printable(cell).translate(str.maketrans(_LATEX))

    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(text, cells)) + " \\\\\n"

    return "% Needs \\usepackage{booktabs}.\n" + "\n".join(
        "\\begin{table}\n\\centering\\small\n\\begin{tabular}{"
        + "".join("l" if at in table.words else "r" for at in range(len(table.header)))
        + f"}}\n\\toprule\n{line(table.header)}\\midrule\n{''.join(map(line, table.rows))}\\bottomrule\n"
        + f"\\end{{tabular}}\n\\caption{{{text(f'{table.title}. {table.note}'.strip())}}}\n\\end{{table}}\n"
        for table in tables
    )
