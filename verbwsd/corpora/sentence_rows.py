"""Instances from a table with one sentence or concordance line in each row."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from verbwsd import limits
from verbwsd.corpora import annotations, concordances, positions, targets
from verbwsd.corpora.columns import CORPUS_COLUMNS, assign_roles, header_score, plain_name, require
from verbwsd.corpora.delimited import TITLE_ROWS
from verbwsd.corpora.grids import Grid, read_grid
from verbwsd.corpora.labels import Spellings, is_placeholder
from verbwsd.corpora.options import ReadOptions
from verbwsd.corpora.table_lines import Line, lines_in
from verbwsd.errors import InputError, preview
from verbwsd.instances import Instance
from verbwsd.lexicon.keys import split_labels
from verbwsd.lexicon.morphology import base_forms
from verbwsd.lexicon.stopwords import STOP_WORDS
from verbwsd.progress import log

_ROWS_PER_MISSPELLING = 20  # at the least, in a file whose offsets are trusted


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
    lines, problems = lines_in(grid, roles, options)
    first_token = _first_token_number(grid, lines)
    votes = _read_offsets(lines)
    _allow_misspellings(grid, lines)
    searched = concordances.searched_lemmas(line["word"] for line in lines if not line["text"])
    spellings, instances, strays = Spellings(), [], []
    for line in lines:
        with problems.at(line.place):
            instance = _instance(line, first_token, votes, searched)
            if line["start"] and not line.lemma and line.pos == "v" and _is_no_verb(instance.word, line.has_siblings):
                if not line.has_siblings:
                    raise InputError(f"the offsets select {instance.word!r}; if that is a verb, give its lemma")
                strays.append(instance.word)
                continue
            spellings.check(instance, line.place)
            instances.append(instance)
    problems.raise_any()
    if strays:
        log.warning("%s: %d spans are not on verbs, and are left out: %s", grid.source, len(strays), preview(strays))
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


def _is_no_verb(words: str, may_be_particle: bool) -> bool:
    """A name, a function word or a particle. Any other word might be a verb that WordNet lacks."""
    word = words.split()[0]
    if base_forms(word):
        return may_be_particle and word.lower() in concordances.PARTICLES
    return word.lower() in STOP_WORDS or (word.istitle() and not word.endswith(("ed", "ing")))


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
    lines = lines_in(grid, roles, options)[0]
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
