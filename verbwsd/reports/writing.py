"""Show a result, or write it in the format that a file name asks for."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from verbwsd.errors import InputError
from verbwsd.evaluation import Json
from verbwsd.reports import concordance_tables, experiment_tables, score_tables, summary_tables, text_formats
from verbwsd.reports.html import as_html, render
from verbwsd.reports.text_table import Table
from verbwsd.storage import write_file

_TABLES: dict[str, list[Callable[[Json], Iterator[Table]]]] = {
    **{kind: [score_tables.scores] for kind in ("score", "evaluate", "knowledge")},
    "crossval": [score_tables.scores, experiment_tables.curve, score_tables.suspects],
    "ablate": [experiment_tables.ablation],
    "robustness": [experiment_tables.robustness],
    "replicate": [experiment_tables.ablation, experiment_tables.robustness],
    "sweep": [experiment_tables.ablation, experiment_tables.sweeps],
    "compare": [score_tables.comparison],
    "model": [summary_tables.model],
    "corpus": [summary_tables.corpus],
    "features": [summary_tables.features],
    "explain": [summary_tables.explanation],
    "concordance": [concordance_tables.concordance],
}
_TEXT_FORMATS = {".csv": text_formats.as_csv, ".md": text_formats.as_markdown}
_PICTURES = (".pdf", ".png", ".svg")
SUFFIXES = (".html", ".json", *_TEXT_FORMATS, ".tex", *_PICTURES)


def tables_of(result: Json) -> list[Table]:
    return list(chain.from_iterable(make(result) for make in _TABLES.get(result["kind"], [summary_tables.facts])))


def as_json(result: Json) -> str:
    return json.dumps(result, indent=1, ensure_ascii=False) + "\n"


def as_plain_text(result: Json) -> str:
    text_formats.print_tables(tables_of(result), text := io.StringIO())
    return text.getvalue()


def as_notebook_html(result: Json) -> str:
    """The tables that a terminal would show."""
    shown = []
    for table in tables_of(result):
        if table.most != 0 and not table.is_detail:
            rows = table.rows[: table.most]
            cut = f"The first {len(rows)} of {len(table.rows):,} rows. " if len(rows) < len(table.rows) else ""
            shown.append(replace(table, rows=rows, note=cut + table.note))
    return render("notebook.html", tables=shown)


def _flat(name: str, value: Any) -> Iterable[list[str]]:
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict) for item in value):
            return _flat(name, {str(number): item for number, item in enumerate(value, 1)})
        return [[name, ", ".join(map(str, value))]]
    if isinstance(value, dict):
        return [row for key, item in value.items() for row in _flat(f"{name} {key}".strip(), item)]
    return [] if value is None else [[name, str(value)]]


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES or path.is_dir():
        raise InputError(f"{path}: a report is a file whose name ends in one of {', '.join(SUFFIXES)}")


def write_report(result: Json, path: str | os.PathLike[str]) -> None:
    """Write a result's tables or figures, with the data, settings and versions that made it.

    Args:
        result: What `evaluate`, `ablate` or another function returned, or the same read back from JSON.
        path: The file. `.html`, `.json`, `.csv`, `.md` and `.tex` hold the tables. `.pdf`, `.png` and `.svg` hold a
            figure each, as `NAME`, `NAME-2` and so on.

    Example:
        result = verbwsd.ablate("data/examples/verbs.csv", preset="paper")
        verbwsd.write_report(result, "ablation.tex")
    """
    check_report_name(path := Path(path))
    suffix = path.suffix.lower()
    record = list(_flat("", result.get("provenance", {})))
    provenance = Table("Data, settings and versions", ["item", "value"], record, words=(0, 1)) if record else None
    if suffix == ".json":
        write_file(path, as_json(result))
    elif suffix == ".html":
        write_file(path, as_html(result, tables_of(result), provenance))
    elif suffix == ".tex":
        from verbwsd.reports.latex import as_latex

        write_file(path, as_latex([table for table in tables_of(result) if not table.is_detail], path.stem, provenance))
    elif suffix in _TEXT_FORMATS:
        write_file(path, _TEXT_FORMATS[suffix]([*tables_of(result), *filter(None, [provenance])]))
    else:
        from verbwsd.reports.plots import rendered

        if not (figures := rendered(result, suffix[1:])):
            raise InputError(f"{path}: this result has no figure")
        for number, figure in enumerate(figures, 1):
            write_file(path if number == 1 else path.with_stem(f"{path.stem}-{number}"), figure)
