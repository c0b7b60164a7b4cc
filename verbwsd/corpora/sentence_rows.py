"""Instances from a table with one sentence or concordance line in each row."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from verbwsd import limits
from verbwsd.corpora import annotations, concordances, corrections, positions, targets
from verbwsd.corpora.columns import CORPUS_COLUMNS, assign_roles, header_score, plain_name, require
from verbwsd.corpora.delimited import TITLE_ROWS
from verbwsd.corpora.grids import Grid, read_grid
from verbwsd.corpora.json_records import nested_value, token_texts
from verbwsd.corpora.labels import Spellings, is_placeholder
from verbwsd.corpora.options import Problems, ReadOptions, part_of_speech
from verbwsd.corpora.senseval import split_item
from verbwsd.errors import InputError, preview
from verbwsd.instances import Instance, head_word
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.keys import split_labels
from verbwsd.lexicon.morphology import base_forms
from verbwsd.progress import log

_ROWS_PER_MISSPELLING = 20  # at the least, in a file whose offsets are trusted


@dataclass
class Line:
    """One target as a row gives it. A row with several labelled spans makes several."""

    place: str
    cells: dict[str, str]  # by role
    metadata: dict[str, str]
    lemma: str  # empty where the row does not name it
    pos: str
    tokenised: bool = False
    readings: positions.Readings = field(default_factory=dict)

    def __getitem__(self, role: str) -> str:
        return self.cells.get(role, "").strip()


def read(path: Path, text: str | None, options: ReadOptions) -> list[Instance]:
    return from_grid(read_grid(path, header_score(CORPUS_COLUMNS, options.columns), options.sheet, text), options)


def from_grid(grid: Grid, options: ReadOptions) -> list[Instance]:
    grid, rows = concordances.with_header(grid, iter(grid.rows), TITLE_ROWS)
    grid = annotations.unwrapped(replace(grid, rows=list(rows)))
    roles = assign_roles(grid, CORPUS_COLUMNS, options.columns)
    if not concordances.is_concordance(roles):
        require(grid, roles, ["text"])
    if "index" in roles and "index" not in options.columns and _counts_rows(grid, roles, options):
        del roles["index"]
    lines, problems = _lines(grid, roles, options)
    first_token = _first_token_number(grid, lines)
    votes = _read_offsets(lines)
    _allow_misspellings(grid, lines)
    searched = concordances.searched_lemmas(line["word"] for line in lines if not line["text"])
    spellings, instances = Spellings(), []
    for line in lines:
        with problems.at(line.place):
            instances.append(_instance(line, first_token, votes, searched))
            spellings.check(instances[-1], line.place)
    problems.raise_any()
    if annotations.has_annotators(grid):
        instances = annotations.agreed(instances, grid.source)
    if other_pos := sum(options.pos not in (None, instance.pos) for instance in instances):
        log.warning("%s: %d rows are of another part of speech, and are left out", grid.source, other_pos)
    doubtful = [instance.id for instance in instances if instance.metadata.get("flag") == concordances.NOT_A_VERB]
    if doubtful:
        log.warning(
            "%s: %d hits seem not to be verbs, and are flagged: %s", grid.source, len(doubtful), preview(doubtful)
        )
    return [instance for instance in instances if options.wants(instance.lemma, instance.pos)]


def _lines(grid: Grid, roles: Mapping[str, int], options: ReadOptions) -> tuple[list[Line], Problems]:
    spans_at = annotations.span_column(grid, roles)
    is_workbook = corrections.is_workbook(grid.header)
    used = {at for role, at in roles.items() if role not in ("left", "right") or "text" not in roles} | {spans_at}
    extras = [(at, name) for at, name in enumerate(grid.header) if name and at not in used]
    problems = Problems(grid.source)
    lines: list[Line] = []
    unmarked = 0
    for number, row in grid.rows:
        with problems.at(place := f"{grid.unit} {number}"):
            row = grid.padded(row)
            cells = {role: row[at] for role, at in roles.items() if at != spans_at}
            cells["id"] = cells.get("id", "").strip() or str(number)
            cells["sense"] = "|".join(annotations.labels_in(cells.get("sense", "")))
            metadata = {name: str(row[at].strip()) for at, name in extras}
            if is_workbook:
                cells, metadata = corrections.corrected(cells, metadata)
            if tokenised := isinstance(tokens := nested_value(cells.get("text", "")), list):
                cells["text"] = " ".join(token_texts(tokens))
            lemma, pos = _lemma(cells, options.pos or "v")
            line = Line(place, cells, metadata, lemma, pos, tokenised)
            marked = [line] if spans_at is None else list(_marked(line, annotations.marks_in(row[spans_at])))
            unmarked += not marked
            lines += marked
    if unmarked:
        log.warning("%s: %d texts have no annotation, and are left out", grid.source, unmarked)
    return lines, problems


def _marked(line: Line, marks: Sequence[annotations.Mark]) -> Iterator[Line]:
    """A line for each mark. Beside a label for the whole row, a span only says where the verb is."""
    if line["sense"] and len({mark.senses for mark in marks}) <= 1:
        marks = [mark._replace(senses=()) for mark in marks] or [annotations.Mark("", "", "", ())]
    starts = list(dict.fromkeys(mark.start for mark in marks))
    for start, end, word, senses in marks:
        cells = line.cells | {"sense": "|".join(senses) or line["sense"]}
        if start:
            cells |= {"start": start, "end": end, "word": word or line["word"]}
        if len(starts) > 1:
            cells |= {"id": f"{line['id']}.{starts.index(start) + 1}", "document": line["document"] or line["id"]}
        yield replace(line, cells=cells)


def _lemma(cells: Mapping[str, str], pos: str) -> tuple[str, str]:
    """People write `keep`, `Keep`, `to keep`, `keep.v` and `kept`."""
    lemma, suffix = split_item("" if is_placeholder(cells.get("lemma", "")) else cells["lemma"])
    pos = suffix or part_of_speech(cells.get("pos", "")) or pos
    if pos == "v" and lemma:
        lemma = lemma.removeprefix("to_")
        if not wordnet.senses(head_word(lemma)):
            lemma = targets.lemma_for(lemma.replace("_", " ").strip() or lemma)
    return lemma, pos


def _instance(line: Line, first_token: int, votes: Counter[str], searched: Counter[str]) -> Instance:
    lemma, metadata = line.lemma, line.metadata
    if line["text"] or "left" not in line.cells:
        text, start, end = _target(line, first_token, votes)
    else:
        text, start, end, is_doubtful = concordances.hit_of(line["left"], line["word"], line["right"])
        metadata = metadata | {"flag": concordances.NOT_A_VERB} if is_doubtful and line.pos == "v" else metadata
        verb, *particles = text[start:end].lower().split()
        if not lemma and (bases := base_forms(verb, line.pos)):
            lemma = "_".join([max(bases, key=searched.__getitem__), *particles])
    if not lemma:
        word = text[start:end]
        lemma = targets.lemma_for(word) if line.pos == "v" else next(iter(base_forms(word, line.pos)), word.lower())
    senses = tuple(label for label in split_labels(line["sense"]) if not is_placeholder(label))
    entry = lemma if "_" in lemma else None
    return Instance(line["id"], text, start, end, lemma, senses, entry, line.pos, line["document"] or None, metadata)


def _target(line: Line, first_token: int, votes: Counter[str]) -> targets.Located:
    text, named = str(line.cells["text"]), (line.lemma, line["word"], line.pos)
    if not text.strip():
        raise InputError("the sentence is empty")
    if len(text) > limits.CONTEXT_CHARACTERS:
        raise InputError(f"the sentence is over the limit of {limits.CONTEXT_CHARACTERS:,} characters")
    is_named = bool(line.lemma or line["word"])
    try:
        if line["start"] and not targets.has_tag(text):
            return positions.best_reading(line.readings or _readings(line), votes, is_named)
        if line["index"] and not targets.has_tag(text) and (is_named or not targets.has_mark(text)):
            return targets.at_token(text, positions.whole_number(line["index"]) - first_token, *named)
    except InputError:
        if not targets.has_mark(text):  # Beside a mark, such a column means something else.
            raise
    return targets.locate(unicodedata.normalize("NFC", text.strip()), *named)


def _readings(line: Line) -> positions.Readings:
    span = positions.whole_number(line["start"]), positions.whole_number(line["end"]) if line["end"] else None
    text = str(line.cells["text"])
    return positions.readings(text, *span, line.lemma, line["word"], line.pos, tokenised=line.tokenised)


def _read_offsets(lines: Sequence[Line]) -> Counter[str]:
    """Note what each line's offsets may select, and count the lines that each way of counting fits."""
    votes: Counter[str] = Counter()
    for line in lines:
        if line["start"] and 0 < len(line["text"]) <= limits.CONTEXT_CHARACTERS:
            with suppress(InputError):
                line.readings = _readings(line)
                votes.update(positions.votes_of(line.readings, line["text"]))
    return votes


def _allow_misspellings(grid: Grid, lines: Sequence[Line]) -> None:
    """Where nearly all of many offsets select a form of their lemma, the others select it as the writer spelled it."""
    placed = [
        line for line in lines if line.lemma and line["start"] and line["end"] and not targets.has_mark(line["text"])
    ]
    misfits = [line for line in placed if not line.readings]
    if len(misfits) > len(placed) // _ROWS_PER_MISSPELLING or len(placed) < 5 * _ROWS_PER_MISSPELLING:
        return
    for line in misfits:
        with suppress(InputError):
            line.readings = positions.as_given(
                line.cells["text"], *map(positions.whole_number, (line["start"], line["end"]))
            )
    if taken := [
        f"{target.word!r} for {line.lemma} ({line.place})" for line in misfits for target in line.readings.values()
    ]:
        log.warning("%s: %d words are taken as unusual spellings: %s", grid.source, len(taken), preview(taken))


def _index_hits(lines: Sequence[Line]) -> list[int]:
    """How many token indexes point at the verb, counted from 0 and from 1."""
    hits = [0, 0]
    for line in lines:
        for first in (0, 1):
            with suppress(InputError):
                index = positions.whole_number(line["index"]) - first
                target = targets.at_token(line["text"], index, line.lemma, line["word"], line.pos)
                hits[first] += bool(line.lemma or line["word"] or base_forms(target.word, line.pos))
    return hits


def _counts_rows(grid: Grid, roles: Mapping[str, int], options: ReadOptions) -> bool:
    """Whether a column with a name such as `idx` numbers the rows, not the tokens."""
    if plain_name(grid.header[roles["index"]]) not in CORPUS_COLUMNS["index"][1].split():
        return False
    lines = _lines(grid, roles, options)[0]
    numbers = [int(line["index"]) for line in lines if line["index"].isdecimal() and len(line["index"]) < 20]
    hits = max(_index_hits(lines))
    if len(numbers) > 1 and all(after == before + 1 for before, after in pairwise(numbers)):
        return hits < len(lines)
    return len(set(numbers)) == len(numbers) and 2 * hits < len(lines)


def _first_token_number(grid: Grid, lines: Sequence[Line]) -> int:
    """Whether token indexes count from 0 or from 1: whichever points at more of the verbs."""
    hits = _index_hits(
        [line for line in lines if line["index"] and not (line["start"] or targets.has_mark(line["text"]))]
    )
    if hits[0] == hits[1] > 0:
        raise InputError(f"{grid.source}: the token index could count from 0 or from 1; add a lemma or word column")
    return int(hits[1] > hits[0])
