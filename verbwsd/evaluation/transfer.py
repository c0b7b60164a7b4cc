"""Train on each domain and test on each, at equal training size."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from verbwsd.errors import InputError, preview
from verbwsd.evaluation import Json
from verbwsd.evaluation.difficulty import metadata_split
from verbwsd.evaluation.experiment import Experiment, Split
from verbwsd.evaluation.scorecard import correct_together
from verbwsd.evaluation.scoring import Marks
from verbwsd.evaluation.subsets import column_of, verb_of
from verbwsd.instances import Instance
from verbwsd.progress import track
from verbwsd.storage import Array

MOST_DOMAINS = 20


class Transfer:
    """The domains are the values of `column` or, given some `easy` values, those and the rest."""

    def __init__(self, experiment: Experiment, column: str, easy: Sequence[str]) -> None:
        self.experiment, self.column = experiment, column
        train, test = experiment.train, experiment.test
        for corpus in (train, test):
            column_of(corpus, column)  # Each must have it.
        domains = _domains([*train, *test], column, easy)
        self.train_domains, self.test_domains = np.array(domains[: len(train)]), np.array(domains[len(train) :])
        self.domains = sorted(set(domains[: len(train)]) & set(domains[len(train) :]))
        if not 2 <= len(self.domains) <= MOST_DOMAINS:
            raise InputError(
                f"transfer needs 2 to {MOST_DOMAINS} domains to train and test on, and {column!r} has "
                f"{len(self.domains)}: {preview(self.domains)}. With --easy A,B, those are one and the rest another"
            )

    def _equal_samples(self, split: Split) -> dict[str, list[int]]:
        """Each domain gives as many rows of a verb as the domain that has fewest, so the mix of verbs is equal too."""
        rows: dict[str, dict[str, list[int]]] = defaultdict(lambda: {domain: [] for domain in self.domains})
        for row in np.random.default_rng(split.seed).permutation(split.train_rows):
            if self.train_domains[row] in self.domains:
                rows[verb_of(self.experiment.train[row])][self.train_domains[row]].append(row)
        return {
            domain: sorted(row for verb in rows.values() for row in verb[domain][: min(map(len, verb.values()))])
            for domain in self.domains
        }

    def run(self) -> Json:
        experiment = self.experiment
        samples = list(map(self._equal_samples, experiment.splits))
        scored = np.isin(self.test_domains, self.domains)
        for split, sample in zip(experiment.splits, samples, strict=True):
            taught = {verb_of(experiment.train[row]) for row in sample[self.domains[0]]}
            scored[split.test_rows] &= [verb_of(experiment.test[row]) in taught for row in split.test_rows]
        if not (scored.any() and all(sample[self.domains[0]] for sample in samples)):
            raise InputError(
                f"no verb has training instances in every {self.column!r} ({preview(self.domains)}); "
                "with --easy A,B, those are one domain and the rest another"
            )
        marks = {}
        table = experiment.table(experiment.test, experiment.settings)
        for domain in track(self.domains, "Domains"):
            pairs = zip(experiment.splits, samples, strict=True)
            splits = [split._replace(train_rows=np.array(sample[domain])) for split, sample in pairs]
            (runs,) = experiment.answers(experiment.settings, [table], splits)
            marks[domain] = experiment.marks(f"trained on {domain}", runs)
        rows = np.flatnonzero(scored)
        card, own = experiment.card.take(rows), self.test_domains[rows]
        marks = {domain: found.take(rows) for domain, found in marks.items()}
        within = np.array([own == domain for domain in self.domains], float)
        across = (1 - within) / (len(self.domains) - 1)
        cells: list[Json] = []
        for test in self.domains:
            if (own == test).any():
                part = np.flatnonzero(own == test)
                for train, found in marks.items():
                    effect = None if train == test else card.take(part).effect(found.take(part), marks[test].take(part))
                    cell = {"train": train, "test": test, "effect": effect}
                    cells.append(card.part(f"{train} / {test}", part, found) | cell)
        correct_together([cell["effect"] for cell in cells if cell["effect"]])
        return {
            "column": self.column,
            "domains": self.domains,
            "training_size": round(float(np.mean([len(sample[self.domains[0]]) for sample in samples]))),
            "left_out": int((~scored).sum()),
            "cells": cells,
            "gap": card.effect(*(_mixed(list(marks.values()), weights) for weights in (within, across))),
            "resampling": card.resampling,
        }


def _domains(instances: Sequence[Instance], column: str, easy: Sequence[str]) -> list[str]:
    if not easy:
        return column_of(instances, column)
    sides = metadata_split(instances, column, easy)
    return [sides.easy_name if is_easy else sides.hard_name for is_easy in sides.is_easy]


def _mixed(systems: Sequence[Marks], weights: Array) -> Marks:
    """The credit of a mixture that gives each system a weight on each instance."""
    credit = {grain: (weights * [marks.credit[grain] for marks in systems]).sum(0) for grain in systems[0].credit}
    runs = [_mixed(same_seed, weights) for same_seed in zip(*(marks.runs for marks in systems), strict=True)]
    return Marks([], systems[0].attempted, credit, runs)
