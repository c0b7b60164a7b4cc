"""Commands that read raw text."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from verbwsd.cli.app import command
from verbwsd.cli.options import (
    AsJson,
    Columns,
    ModelFolder,
    OutputFile,
    Running,
    SenseMap,
    Sheet,
    Showing,
    Verbs,
    check_output,
    columns_of,
    open_output,
    write_output,
)
from verbwsd.errors import InputError
from verbwsd.progress import log

SOME_SKIPPED = 3  # the exit status
Files = Annotated[list[Path] | None, Argument(metavar="FILE", help="Files or folders.  [default: stdin]")]


@dataclass
class TextInput:
    input_format: Annotated[
        str | None,
        Option("--input", metavar="NAME", help="text, html, markdown, jsonl, json, table, tokens or conllu."),
    ] = None
    column: Columns = None
    sheet: Sheet = None
    verbs: Verbs = None

    def keywords(self) -> dict[str, Any]:
        shared = {name: getattr(self, name) for name in ("input_format", "sheet", "verbs")}
        return {**shared, "columns": columns_of(self.column)}


def _files_or_stdin(files: list[Path] | None, advice: str = "") -> list[Path]:
    if not files and sys.stdin.isatty():
        raise InputError(f"name a file, or pipe text in{advice}")
    return files or [Path("-")]


def _exit_if_skipped(skipped: list[str]) -> None:
    if skipped:
        log.warning("Bad records or files skipped: %d. The rest is written.", len(skipped))
        raise Exit(SOME_SKIPPED)


@command
def tag(
    files: Files = None,
    *,
    text: Annotated[str | None, Option(help="Tag this text, not files.")] = None,
    model: Annotated[
        Path | None,
        Option(
            "--model", metavar="MODEL", help="A model's folder, or wordnet, propbank or verbnet.  [default: wordnet]"
        ),
    ] = None,
    preset: Annotated[str, Option(metavar="NAME", help="default or neural: the ready model's network.")] = "default",
    reading: TextInput,
    kind: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="text, jsonl, json, conllu, html, csv, tsv, xlsx or parquet."),
    ] = None,
    as_json: AsJson = False,
    output: OutputFile = None,
    concordance: Annotated[bool, Option("--concordance", help="Count the senses of --verbs, with examples.")] = False,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Abstain below this probability.")] = 0.0,
    top: Annotated[int, Option(min=1, help="Senses listed per verb.")] = 3,
    coarse: Annotated[bool, Option("--coarse", help="Show coarse groups, such as WordNet's supersenses.")] = False,
    ids: Annotated[bool, Option("--ids", help="Also show the roleset, VerbNet class, ILI and OEWN id.")] = False,
    sensemap: SenseMap = None,
    shards: Annotated[Path | None, Option(metavar="FOLDER", help="Write shards here; run again to resume.")] = None,
    shard_size: Annotated[int, Option(min=1, metavar="N", help="Input per shard, in 100,000 characters.")] = 20,
    running: Running,
) -> None:
    """Tag every verb in raw text with its sense."""
    from verbwsd.api.text_jobs import Job
    from verbwsd.reports.output_names import format_for
    from verbwsd.reports.tagged_text import FORMATS, Style

    if (text is not None and files) or (shards and (output or concordance)) or (concordance and kind):
        raise InputError("--text excludes files, --shards excludes -o and --concordance, and that excludes --format")
    source = _files_or_stdin(files, ', or use --text "…"') if text is None else text
    check_output(output)
    showing = Showing(as_json, [output] if output else None) if concordance else None
    kind = "" if showing else format_for(output, kind, FORMATS, as_json=as_json)
    shared = reading.keywords() | running.keywords()
    job = Job.of(source, model, preset=preset, sensemap=sensemap, min_confidence=min_confidence, top=top, **shared)
    style = Style(coarse or sensemap is not None, ids)
    if showing:
        showing.show(job.concordance(coarse=coarse))
    elif shards:
        log.info("%s holds %d shards", shards, job.write_shards(shards, kind, style, shard_size * 100_000))
    else:
        colour = not output and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        with open_output(output) as stream:
            job.write(stream, kind, style._replace(colour=colour))
    _exit_if_skipped(job.source.skipped)


@command
def suggest(
    model: ModelFolder,
    files: Files = None,
    *,
    count: Annotated[int, Option("--count", "-n", min=1, help="How many sentences.")] = 50,
    reading: TextInput,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A new .xlsx, .csv, .tsv or .jsonl file.")
    ] = None,
    as_json: AsJson = False,
    running: Running,
) -> None:
    """Pick the sentences most worth labelling next, as a sheet that train reads back."""
    from verbwsd.api.text_jobs import Job
    from verbwsd.reports import records
    from verbwsd.reports.output_names import format_for
    from verbwsd.reports.sheets import SHEETS

    if output and output.is_file():
        raise InputError(f"{output}: exists, and may hold labels by now; name a new file")
    check_output(output)
    kind = format_for(output, None, SHEETS, as_json=as_json)
    job = Job.of(_files_or_stdin(files), model, **reading.keywords(), **running.keywords())
    if not (found := job.suggestions(count)):
        raise InputError("none of the verbs occurs in the text, other than in sentences that were trained on")
    if kind == "xlsx":
        lines, answers = zip(
            *(suggestion.answered(str(number)) for number, suggestion in enumerate(found, 1)), strict=True
        )
        content = records.answers(lines, answers, job.tagger.model.gloss, kind, job.tagger.model.inventory)
    else:
        content = records.sheet([suggestion.row() for suggestion in found], kind)
    write_output(output, [content])
    log.info("Fill in the sense column of these %d rows, then train on them with your other corpora.", len(found))
    _exit_if_skipped(job.source.skipped)
