"""Read one file or pipe of raw text, in any of the input formats."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from verbwsd import limits
from verbwsd.corpora import concordances, conllu
from verbwsd.corpora.columns import header_score
from verbwsd.corpora.delimited import TITLE_ROWS, Row, delimited_rows
from verbwsd.corpora.grids import BINARY_TABLES, Grid, read_grid, under_header
from verbwsd.corpora.json_records import json_values, parquet_records, parse_json
from verbwsd.corpora.options import Problems
from verbwsd.errors import InputError
from verbwsd.parsing.sentences import Splitter, may_go_on
from verbwsd.tagging.documents import Sentence, token_sentences
from verbwsd.tagging.text_records import TEXT_COLUMNS, by_role, record_sentences
from verbwsd.tagging.visible_text import html_sentences, markdown_sentences
from verbwsd.textfiles import LineStream, TextLines, check_size, suffix_of

KINDS = {
    ".tok": "tokens", ".conllu": "conllu", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "json", ".html": "html",
    ".htm": "html", ".xhtml": "html", ".md": "markdown", ".markdown": "markdown", ".csv": "table", ".tsv": "table",
}  # fmt: skip
# How long a pipe must be silent before what has come is answered. Prose gets longer, as its next line is context.
_RECORD_PAUSE, _PROSE_PAUSE = 0.005, 0.1
Batches = Iterator[list[Sentence]]  # one for each line or record that was read, empty if it gave no sentence


@dataclass
class TextFile:
    lines: LineStream | TextLines
    columns: Mapping[str, str]
    sheet: str | None
    problems: Problems

    @property
    def path(self) -> Path:
        return self.lines.path

    def sentences(self, kind: str | None) -> Iterator[Sentence]:
        """One sentence is held back, so that it can be flagged if the pipe goes quiet after it."""
        kind = kind or KINDS.get(suffix_of(self.path))
        is_binary = suffix_of(self.path) in BINARY_TABLES
        reader = _binary_table if is_binary else READERS[kind or self._apparent_kind()]
        held: list[Sentence] = []
        for batch in reader(self):
            held += batch
            if held and self.lines.is_quiet(_RECORD_PAUSE):
                yield from [*held[:-1], held[-1]._replace(flush=True)]
                held = []
            elif len(held) > 1:
                yield from held[:-1]
                held = held[-1:]
        yield from held

    def _apparent_kind(self) -> str:
        """What a pipe or a file with a plain name holds, by its first lines."""
        opening = list(islice(filter(str.strip, self.lines.opening()), TITLE_ROWS))
        first = "".join(opening[:1])
        if re.match(r'\s*\{\s*"[^"]*"\s*:', first) and first.rstrip().endswith("}"):
            return "jsonl"
        if re.match(r"\s*<(!doctype html|html)\b", first, re.IGNORECASE):
            return "html"
        score = header_score({role: TEXT_COLUMNS[role] for role in ("left", "word", "right")}, {})
        has_header = any(score(re.split(r"[\t,;]", line)) == 3 or score(line.split("\t")) == 2 for line in opening[:10])
        is_concordance = has_header or concordances.missing_header([line.split("\t") for line in opening])
        return "table" if is_concordance or self.columns else "text"

    def records(self, unit: str, numbered: Iterable[tuple[int, Any]], cells_of: Callable[[Any], Any]) -> Batches:
        for number, record in numbered:
            sentences: list[Sentence] = []
            with self.problems.at(f"{unit} {number}"):
                sentences = record_sentences(cells_of(record), f"{self.lines.name}:{number}")
            yield sentences

    def whole(self) -> str:
        lines, size = [], 0
        for line in self.lines:
            check_size(self.path, size := size + len(line))
            lines.append(line)
        return "".join(lines)


def _prose(file: TextFile) -> Batches:
    splitter, count = Splitter(), 0
    for line in chain(file.lines, [None]):
        found = [] if line is None else splitter.add(line)
        if line is None or (not may_go_on(line) and file.lines.is_quiet(_PROSE_PAUSE)):
            found += splitter.close()
        yield [Sentence(file.lines.name, count + at, offset, text) for at, (offset, text) in enumerate(found)]
        count += len(found)


def _tokens(file: TextFile) -> Batches:
    return ([sentence] for sentence in token_sentences(file.lines.name, file.lines))


def _html(file: TextFile) -> Batches:
    return ([sentence] for sentence in html_sentences(file.lines.name, file.whole()))


def _markdown(file: TextFile) -> Batches:
    return ([sentence] for sentence in markdown_sentences(file.lines.name, file.whole()))


def _conllu(file: TextFile) -> Batches:
    document, offset, number = file.lines.name, 0, 0
    for block in conllu.blocks(file.lines, file.problems, lambda: file.lines.is_quiet(_PROSE_PAUSE)):
        if block and block.starts_document:
            document, offset, number = block.comment("newdoc id") or f"{file.lines.name}:{block.line}", 0, 0
        text = " ".join("_".join(row[conllu.FORM].split()) for row in block.words) if block else ""
        if block and len(text) > limits.CONTEXT_CHARACTERS:
            file.problems.add(f"line {block.line}", f"a sentence of over {limits.CONTEXT_CHARACTERS:,} characters")
            block = None
        yield [Sentence(document, number, offset, text, True, block)] if block else []
        offset, number = offset + len(text) + 1, number + bool(block)


def _json_lines(file: TextFile) -> Batches:
    if re.match(r"\s*\[\s*\{", "".join(file.lines.opening()[:3])):  # an array, whatever the name says
        return _json(file)
    lines = ((number, line) for number, line in enumerate(file.lines, 1) if line.strip(" \t\r\n\x1a"))
    return file.records("line", lines, lambda line: by_role(parse_json(line), file.columns))


def _json(file: TextFile) -> Batches:
    unit, values = json_values(file.path, file.whole(), file.problems)
    return file.records(
        unit, values, lambda value: {"text": value} if isinstance(value, str) else by_role(value, file.columns)
    )


def _table(file: TextFile) -> Batches:
    score, opening = header_score(TEXT_COLUMNS, file.columns), file.lines.opening()
    rows = delimited_rows(file.lines, opening, score, file.problems)
    # Reading past what has arrived would keep a pipe's first rows waiting.
    first_rows = delimited_rows(opening[:TITLE_ROWS], opening, score, Problems(file.path))
    arrived = sum(any(map(str.strip, cells)) for _, cells in first_rows)
    grid, body = under_header(file.lines.name, rows, score, max(1, arrived))
    return _rows(file, grid, body, arrived - len(grid.top))


def _binary_table(file: TextFile) -> Batches:
    if suffix_of(file.path) == ".parquet":
        records = enumerate(parquet_records(file.path), 1)
        return file.records("row", records, lambda record: by_role(record, file.columns))
    grid = read_grid(file.path, header_score(TEXT_COLUMNS, file.columns), file.sheet)
    return _rows(file, grid, iter(grid.rows), TITLE_ROWS)


def _rows(file: TextFile, grid: Grid, rows: Iterator[Row], at_hand: int) -> Batches:
    if not grid.header:
        return iter(())
    if header_score(TEXT_COLUMNS, file.columns)(grid.header) < 2:
        grid, rows = concordances.with_header(grid, rows, max(0, at_hand))
    try:
        by_role(dict.fromkeys(grid.header), file.columns)
    except InputError as error:
        raise InputError(f"{grid.source}: {error}") from None
    return file.records(
        "row", rows, lambda row: by_role(dict(zip(grid.header, grid.padded(row), strict=False)), file.columns)
    )


READERS: dict[str, Callable[[TextFile], Batches]] = {
    "text": _prose, "tokens": _tokens, "conllu": _conllu, "jsonl": _json_lines, "json": _json, "html": _html,
    "markdown": _markdown, "md": _markdown, "table": _table, "csv": _table, "tsv": _table, "concordance": _table,
}  # fmt: skip
