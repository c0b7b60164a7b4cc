"""Experiment I: split a test set into easy and hard, and measure the gap."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verbwsd.errors import InputError, preview
from verbwsd.evaluation import Json, statistics
from verbwsd.evaluation.experiment import Experiment
from verbwsd.evaluation.scorecard import Scorecard, correct_together
from verbwsd.evaluation.scoring import Marks
from verbwsd.evaluation.subsets import column_of, numbered, verb_of
from verbwsd.features.target import sites_of
from verbwsd.features.topical import topic_words
from verbwsd.instances import Instance
from verbwsd.progress import log
from verbwsd.storage import Array

MEASURES = {  # what makes an instance easy, and what hard
    "length": ("short sentences", "long sentences"),
    "unfamiliar-words": ("familiar words", "unfamiliar words"),
    "subject-distance": ("near subject", "far or no subject"),
    "sense-frequency": ("most frequent sense", "rarer sense"),
}


class Sides(NamedTuple):
    name: str
    is_easy: Array
    easy_name: str
    hard_name: str


def metadata_split(instances: Sequence[Instance], column: str, easy: Sequence[str]) -> Sides:
    """Easy are the instances whose metadata has one of the `easy` values."""
    values = [value.casefold() for value in column_of(instances, column, MEASURES)]
    seen = [value for value, _ in Counter(values).most_common()]
    if not easy:
        raise InputError(f"say which values of {column!r} are easy with --easy; it has {preview(seen, 20)}")
    for value in easy:
        if value.casefold() not in seen:
            raise InputError(f"no instance has {column} = {value!r}, so nothing is easy; it has {preview(seen, 20)}")
    is_easy = np.isin(values, [value.casefold() for value in easy])
    if is_easy.all():
        raise InputError(f"every instance has {column} = {preview(easy)}, so the hard side is empty")
    return Sides(column, is_easy, ", ".join(easy), "the rest")


def measured_splits(experiment: Experiment, measure: str | None) -> list[Sides]:
    """The split by one built-in measure, or by each."""
    splits = []
    for name in [measure] if measure else MEASURES:
        is_easy = _easier_half(experiment, name)
        if 0 < is_easy.sum() < len(is_easy):
            splits.append(Sides(name, is_easy, *MEASURES[name]))
        elif measure:
            raise InputError(f"all test instances are alike in {name}, so one side is empty")
        else:
            log.warning("All test instances are alike in %s, so that split is left out", name)
    return splits


def _easier_half(experiment: Experiment, measure: str) -> Array:
    test = experiment.test
    if measure == "sense-frequency":
        return np.asarray(experiment.baseline.credit["fine"] > 0.5)
    if measure == "unfamiliar-words":
        taught, words = (
            [topic_words(site.sentence) for site in sites_of(corpus)] for corpus in (experiment.train, test)
        )
        values = np.zeros(len(test))
        for _, train_rows, test_rows in experiment.splits:
            known = {word for row in train_rows for word in taught[row]}
            values[test_rows] += [len(words[row].keys() - known) / max(len(words[row]), 1) for row in test_rows]
    else:
        values = experiment.table(test, experiment.settings.changed("subject")).measures[measure]
    median = np.median(values)
    return np.asarray(values <= median if (values > median).any() else values < median)


def easy_against_hard(card: Scorecard, marks: Marks, baseline: Marks, splits: Sequence[Sides]) -> list[Json]:
    results = [_compare_sides(card, marks, baseline, sides) for sides in splits]
    for kind in ("gap", "adjusted_gap"):
        correct_together([{"fine": result[kind]} for result in results if result[kind]])
    return results


def _compare_sides(card: Scorecard, marks: Marks, baseline: Marks, sides: Sides) -> Json:
    verbs = numbered(map(verb_of, card.instances))
    # A split that keeps every verb on one side is a claim about verbs.
    parts_verbs = not np.intersect1d(verbs[sides.is_easy], verbs[~sides.is_easy]).size
    resampled = Scorecard(card.instances, None, "verbs") if parts_verbs and card.unit == "documents" else card

    def gap(strata: Array) -> Json | None:
        found = statistics.gap(marks.credit["fine"], sides.is_easy, strata, resampled.clusters, card.seed)
        return dict(zip(("difference", "interval", "p"), found, strict=True)) if found else None

    return {
        "split": sides.name,
        "easy": card.part(sides.easy_name, np.flatnonzero(sides.is_easy), marks, baseline),
        "hard": card.part(sides.hard_name, np.flatnonzero(~sides.is_easy), marks, baseline),
        "gap": gap(np.zeros_like(verbs)),
        "adjusted_gap": gap(verbs),
        "resampling": resampled.resampling,
    }
