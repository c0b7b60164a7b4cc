"""Score and compare systems' answer files. This needs no parser and no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from verbwsd.corpora.answers import AnswerIndex, AnswerLine, read_answers
from verbwsd.corpora.grids import BINARY_TABLES
from verbwsd.corpora.senseval import split_item
from verbwsd.corpora.side_tables import with_metadata
from verbwsd.errors import InputError, preview
from verbwsd.evaluation import Json
from verbwsd.evaluation.scorecard import Rows, Scorecard, correct_together
from verbwsd.evaluation.scoring import Answer, Marks, weighted_answer
from verbwsd.evaluation.subsets import column_of, rows_by
from verbwsd.instances import Corpus, Instance, head_word
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.lexicon.keys import is_sense_key, key_lemma, normal_label
from verbwsd.progress import log

_RUNNING_TEXT_ID = re.compile(r"(.+)\.s\d+\.t\d+")  # senseval2.d000.s001.t002
_TABLES = (".csv", ".tsv", *BINARY_TABLES)


class Key:
    """The gold answers, as instances with no text but with their verb, their document and any metadata."""

    def __init__(self, path: Path, verbs: Sequence[str] | None, metadata: Path | None) -> None:
        self._index = AnswerIndex(read_answers(path, gold=True))
        self._lines = list(self._index)
        wanted = {split_item(verb)[0] for verb in verbs or ()}
        self._rows = [row for row, line in enumerate(self._lines) if verbs is None or _is_wanted(line, wanted)]
        if not self._rows:
            raise InputError(f"{path}: no instances of {', '.join(verbs or ())}")
        corpus = _with_own_columns(Corpus((_instance(self._lines[row], row) for row in self._rows), str(path)), path)
        self.instances = list(map(_with_document, with_metadata(corpus, metadata) if metadata else corpus))

    def answers_in(self, path: Path) -> list[Answer]:
        """A system's answer to each instance; an empty one where it gave none."""
        answers = AnswerIndex(read_answers(path))
        lines = [answers.find(line.item, line.id, exact=self._index.is_shared(line.id)) for line in self._lines]
        matched = sum(line is not None for line in lines)
        if not matched:
            raise InputError(f"{path}: none of its ids is in the key")
        if extra := sum(1 for _ in answers) - matched:
            log.warning("%s: %d answers are for ids that the key lacks, and are not scored", path, extra)
        if cased := [sense for line in lines if line for sense in line.senses if sense != normal_label(sense)]:
            message = "%s: %d sense keys have capitals, and by the official rules are wrong: %s"
            log.warning(message, path, len(cased), preview(cased, 3))
        given = ((lines[row], self._lines[row]) for row in self._rows)
        return [weighted_answer(_as_meant(line, gold), line.weights) if line else [] for line, gold in given]


def _as_meant(answer: AnswerLine, gold: AnswerLine) -> list[str]:
    """An answer's labels in the key's own spelling, where they name the same WordNet sense."""

    def spelled(label: str) -> str:
        # The official scorer forgives neither capitals, nor an apostrophe where its key has a hyphen.
        if label != normal_label(label) or {label, label.replace("'", "-")}.intersection(gold.senses):
            return label
        key = wordnet_key(label, _lemma(gold))
        lemma = _lemma(gold) or (key_lemma(key) if is_sense_key(key) else "")
        other = key if is_sense_key(gold.senses[0]) and not is_sense_key(label) else label
        return next((sense for sense in gold.senses if wordnet_key(sense, lemma) == key), other)

    return list(map(spelled, answer.senses))


def _lemma(line: AnswerLine) -> str:
    return line.item or (key_lemma(line.senses[0]) if is_sense_key(line.senses[0]) else "")


def _is_wanted(line: AnswerLine, verbs: set[str]) -> bool:
    is_verb = any("%2:" in sense for sense in line.senses)
    return (is_verb and "all" in verbs) or not verbs.isdisjoint([_lemma(line), head_word(_lemma(line))])


def _instance(line: AnswerLine, row: int) -> Instance:
    place = _RUNNING_TEXT_ID.fullmatch(line.id)
    document = place[1] if place else None
    metadata = {"dataset": document.rpartition(".")[0]} if document and "." in document else {}
    return Instance(line.id, str(row), 0, 1, _lemma(line) or "(any)", line.senses, document=document, metadata=metadata)


def _with_own_columns(corpus: Corpus, path: Path) -> Corpus:
    """A key that is a table with headings lends its other columns."""
    try:
        return with_metadata(corpus, path) if path.suffix.lower() in _TABLES else corpus
    except InputError:  # plain lines of ids and senses, under a table's name
        return corpus


def _with_document(instance: Instance) -> Instance:
    named = (value for name, value in instance.metadata.items() if name.lower() in ("document", "doc"))
    return replace(instance, document=next(named, None) or instance.document)


def score(card: Scorecard, marks: Marks, by: str | None, baseline: Marks | None = None) -> Json:
    """One system's scores: in all, per sense, and for each value of the column `by`."""
    result = {**card.scores(marks), **card.senses(marks), "resampling": card.resampling}
    if by is None:
        return result
    subsets = rows_by(column_of(card.instances, by))
    return result | {"column": by, "by": [card.part(name, rows, marks, baseline) for name, rows in subsets.items()]}


def compare(card: Scorecard, names: Sequence[str], systems: Sequence[Marks], by: str | None) -> Json:
    """Two systems on the whole key, on what both answered, and for each value of the column `by`."""

    def pair(rows: Rows) -> Json:
        part, (first, second) = card.take(rows), (marks.take(rows) for marks in systems)
        scores = [
            {"name": name, "coverage": float(marks.attempted.mean()), **part.scores(marks)}
            for name, marks in zip(names, (first, second), strict=True)
        ]
        difference = part.effect(first, second)
        return {"instances": len(rows), "systems": scores, "difference": difference, "resampling": part.resampling}

    subsets = {} if by is None else rows_by(column_of(card.instances, by))
    parts = [{"name": name, **pair(rows)} for name, rows in subsets.items()]
    correct_together([part["difference"] for part in parts])
    shared = np.flatnonzero(np.all([marks.attempted > 0 for marks in systems], 0))
    result = pair(np.arange(len(card.instances))) | {"both": pair(shared) if len(shared) else None}
    return result | ({"column": by, "by": parts} if parts else {})
