"""The options that several commands share."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Annotated, Any

from typer import Argument, Option

from verbwsd.errors import InputError

CorpusName = Annotated[str, Argument(metavar="CORPUS", help="A file, a folder or a known name.")]
ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="A model's folder, or a ready model's name.")]
Verbs = Annotated[str | None, Option(metavar="A,B", help="Only these lemmas.")]
SenseMap = Annotated[Path | None, Option(metavar="FILE", help="Groups of senses, for coarse scores or output.")]
Seed = Annotated[int, Option(min=0, help="The seed of folds and resampling.")]
Preset = Annotated[str, Option(metavar="NAME", help="paper, linguistic, default or neural.")]
Glosses = Annotated[Path | None, Option(metavar="FILE", help="A dictionary: headword, sense id, definition, examples.")]
NoCache = Annotated[bool, Option("--no-cache", help="Ignore cached analyses.")]
OutputFile = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to stdout.")]
By = Annotated[str | None, Option(metavar="COLUMN", help="Also score by this column, or by verb, sense or document.")]
Resample = Annotated[str, Option(metavar="UNIT", help="What statistics resample: documents, verbs or instances.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Columns = Annotated[list[str] | None, Option(metavar="ROLE=NAME", help="Name a table's column, as in text=Beleg.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]


def columns_of(choices: list[str] | None) -> dict[str, str]:
    pairs = [choice.partition("=") for choice in choices or ()]
    if not all(sign for _, sign, _ in pairs):
        raise InputError("--column takes ROLE=NAME, as in --column text=Beleg")
    return {role.strip().lower(): name for role, _, name in pairs}


@dataclass
class Reading:
    key: Annotated[Path | None, Option(metavar="FILE", help="The answers, if they are not in the corpus.")] = None
    sensemap: SenseMap = None
    verbs: Verbs = None
    column: Columns = None
    sheet: Sheet = None
    no_marks: Annotated[bool, Option("--no-marks", help="Drop the corpus's phrasal marks.")] = False

    def keywords(self) -> dict[str, Any]:
        shared = {name: getattr(self, name) for name in ("key", "sensemap", "verbs", "sheet")}
        return {**shared, "columns": columns_of(self.column), "marks": not self.no_marks}


@dataclass
class FeatureChoice:
    preset: Preset = "default"
    add: Annotated[list[str] | None, Option("--with", metavar="GROUP", help="Add a feature family or group.")] = None
    without: Annotated[list[str] | None, Option(metavar="GROUP", help="Leave one out.")] = None
    parser: Annotated[str | None, Option(metavar="NAME", help="sm, md, lg, a spaCy pipeline, or benepar[:MODEL].")] = (
        None
    )

    def keywords(self) -> dict[str, Any]:
        return {**vars(self), "add": self.add or (), "without": self.without or ()}


@dataclass
class Training(FeatureChoice):
    encoder: Annotated[str | None, Option(metavar="NAME", help="A frozen encoder's hub id or folder.")] = None
    dropout: Annotated[float, Option(help="Also train on this share of instances without their parse.")] = 0.0
    seed: Seed = 0


@dataclass
class Running:
    jobs: Annotated[int | None, Option(min=1, metavar="N", help="Worker processes.  [default: all cores]")] = None
    no_cache: NoCache = False
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None

    def keywords(self) -> dict[str, Any]:
        return {"jobs": self.jobs, "cache": not self.no_cache, "scheduler": self.scheduler}


def keywords(*sets: Reading | Training | Running) -> dict[str, Any]:
    return {name: value for options in sets for name, value in options.keywords().items()}


@dataclass
class Showing:
    as_json: AsJson = False
    report: Annotated[
        list[Path] | None,
        Option("--report", "-o", metavar="FILE", help="Also write .html, .json, .csv, .md, .tex, .pdf, .png or .svg."),
    ] = None

    def __post_init__(self) -> None:
        from verbwsd.reports.writing import check_report_name

        for path in self.report or ():
            check_report_name(path)
            check_output(path)

    def show(self, result: dict[str, Any]) -> None:
        from verbwsd.reports import text_formats, writing

        try:  # Reports come first, since stdout may be a pipe that closes; one that fails does not cost the result.
            for path in self.report or ():
                writing.write_report(result, path)
        finally:
            if self.as_json:
                sys.stdout.write(writing.as_json(result))
            else:
                text_formats.print_tables(writing.tables_of(result))


def check_output(path: Path | None) -> None:
    """Before any long work: the output must not be a file that the same command reads."""
    from verbwsd import storage

    storage.check_output(path)


def open_output(path: Path | None) -> AbstractContextManager[IO[bytes]]:
    from verbwsd.storage import atomic_file

    return atomic_file(path) if path and str(path) != "-" else nullcontext(sys.stdout.buffer)


def write_output(path: Path | None, pieces: Iterable[bytes]) -> None:
    with open_output(path) as stream:
        for piece in pieces:
            stream.write(piece)
            stream.flush()
