"""The verbs' own classifiers as a scorer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from verbwsd.classifiers.lost_parse import with_stand_ins
from verbwsd.classifiers.maxent import MaxEnt
from verbwsd.features.registry import GROUPS
from verbwsd.features.table import KEYS, FeatureTable
from verbwsd.inventories.base import SenseInventory
from verbwsd.model.candidates import Candidates, Options
from verbwsd.model.labelled import LabelledData
from verbwsd.model.scores import Scorer, Scores, Term
from verbwsd.model.settings import Settings
from verbwsd.parallel import batches, one_thread
from verbwsd.storage import Array, Bundle

if TYPE_CHECKING:
    from verbwsd.classifiers.fitting import TrainingSet

FAMILY = "classifier"  # `explain` shares its push out among the feature families.
_STAND_INS = "stand-ins"  # a block of the table
_ENOUGH_ROWS = 300  # of a verb, to weigh its stand-ins
_ROWS_AT_ONCE = 5000  # Joining a whole table's groups would double its memory.


def without_parse(table: FeatureTable, rows: Array | None = None) -> FeatureTable:
    """`table` with the parses lost, in the rows that a mask picks or in all."""
    blank = table.blanked([name for name, group in GROUPS.items() if group.parsed], rows)
    stand_ins = (blank if rows is None else blank.blanked(blank.sparse, ~rows)).design(blank.sparse)[0]
    stand_ins.indices = KEYS - 1 - stand_ins.indices
    return replace(blank, sparse=blank.sparse | {_STAND_INS: stand_ins})


def has_lost_parses(table: FeatureTable) -> bool:
    return _STAND_INS in table.sparse


@dataclass(eq=False)
class Classifiers(Scorer):
    name = "classifiers"
    # However little it helps on held-out data, a verb's classifier must not be turned upside down.
    terms: ClassVar = {
        "classifier": Term(1.0, FAMILY, (0.3, None)),
        "classifier, with few examples": Term(-0.3, FAMILY, (-0.3, 0.3)),
    }

    by_verb: Mapping[str, MaxEnt]
    feature_groups: Sequence[str]
    regularisation: float
    held_out: Mapping[int, Array] = field(default_factory=dict)  # in training: logits by table row, to use instead

    @classmethod
    def learn(cls, data: LabelledData) -> tuple[Self, Self] | None:
        from verbwsd.classifiers.training import train_classifiers

        settings = data.settings
        if not (data.verbs and settings.feature_groups):
            return None
        shapes = {name: verb.labels.shape for name, verb in data.verbs.items()}
        rows_of = partial(_training_sets, data)
        trained = train_classifiers(shapes, rows_of, settings.regularisation, settings.seed, data.runtime)
        held_out = {
            row: logits
            for name, verb in data.verbs.items()
            for row, logits in zip(verb.rows[verb.held_out].tolist(), trained.held_out[name], strict=True)
        }
        scorer = cls(_ready_for_lost_parses(trained.classifiers, data), settings.feature_groups, trained.strength)
        return scorer, replace(scorer, held_out=held_out)

    @property
    def groups(self) -> Sequence[str]:
        return self.feature_groups

    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        asked = [found for found in candidates.alike() if found[0].verb in self.by_verb]
        by_row = self.held_out or self._logits(asked, table)
        logits = np.zeros(len(candidates.examples), np.float32)
        for options, rows, places in asked:
            logits[places] = np.array([by_row[row] for row in rows.tolist()])[:, options.columns]
        trained = candidates.examples > 0
        own = candidates.log_softmax(logits, trained) * trained
        return Scores({"classifier": own, "classifier, with few examples": own * candidates.fewness}, trained)

    def _logits(self, asked: Iterable[tuple[Options, Array, Array]], table: FeatureTable) -> dict[int, Array]:
        rows_of: dict[str, list[int]] = defaultdict(list)
        for options, rows, _ in asked:
            rows_of[options.verb] += rows.tolist()
        if not rows_of:
            return {}
        order = [row for rows in rows_of.values() for row in rows]
        features, dense = table.design([*self.feature_groups, _STAND_INS])
        features, dense = features[order], dense[order].astype(np.float32)
        logits: list[Array] = []
        with one_thread():
            for verb, own in rows_of.items():
                logits.extend(self.by_verb[verb].logits(features, dense, len(logits), len(logits) + len(own)))
        return dict(zip(order, logits, strict=True))

    def updated(self, newer: Self) -> Self:
        return replace(self, by_verb=dict(sorted({**self.by_verb, **newer.by_verb}.items())))

    def to_bundle(self) -> Bundle:
        shapes = {name: [len(maxent.keys), *maxent.weights.shape] for name, maxent in self.by_verb.items()}
        return {"regularisation": self.regularisation, "shapes": shapes}, {
            "keys": np.concatenate([maxent.keys for maxent in self.by_verb.values()]),
            "weights": np.concatenate([maxent.weights.ravel() for maxent in self.by_verb.values()]),
        }

    @classmethod
    def from_bundle(cls, bundle: Bundle, settings: Settings, inventory: SenseInventory) -> Self:
        stored, arrays = bundle
        by_verb = {}
        first_key = first_weight = 0
        for name, (keys, rows, columns) in stored["shapes"].items():
            weights = arrays["weights"][first_weight : (first_weight := first_weight + rows * columns)]
            by_verb[name] = MaxEnt(
                arrays["keys"][first_key : (first_key := first_key + keys)], weights.reshape(rows, -1)
            )
        return cls(by_verb, settings.feature_groups, stored["regularisation"])


def _ready_for_lost_parses(classifiers: dict[str, MaxEnt], data: LabelledData) -> dict[str, MaxEnt]:
    """Under dropout, the classifiers have learned what to make of a lost parse already."""
    groups = data.settings.feature_groups
    samples = {
        name: verb.rows[:: 1 + len(verb.rows) // _ENOUGH_ROWS]
        for name, verb in data.verbs.items()
        if verb.labels.shape[1] > 1
    }
    is_needed = data.may_lose_parses and not data.settings.dropout and any(GROUPS[name].parsed for name in groups)
    if not (is_needed and samples):
        return classifiers
    ready = {}
    for names in batches(samples, _ROWS_AT_ONCE, lambda name: len(samples[name])):
        table = data.table.take(np.concatenate([samples[name] for name in names]))
        blank = without_parse(table)
        designs, first = [view.design(groups) for view in (table, blank)], 0
        for name in names:
            span = first, (first := first + len(samples[name]))
            whole, remaining = (classifiers[name].logits(*design, *span) for design in designs)
            ready[name] = with_stand_ins(classifiers[name], blank.sparse[_STAND_INS][slice(*span)], whole - remaining)
    return classifiers | ready


def _training_sets(data: LabelledData, names: Sequence[str]) -> Iterator["TrainingSet"]:
    """The rows of each named verb. With dropout, some instances are learned a second time without their parse."""
    from verbwsd.classifiers.fitting import TrainingSet

    settings = data.settings
    is_copied = np.random.default_rng(settings.seed).random(len(data.table)) < settings.dropout
    for verbs in batches(map(data.verbs.__getitem__, names), _ROWS_AT_ONCE, lambda verb: len(verb.rows)):
        pairs = [(verb, np.append(np.arange(len(verb.rows)), np.flatnonzero(is_copied[verb.rows]))) for verb in verbs]
        table = data.table.take(np.concatenate([verb.rows[own] for verb, own in pairs]))
        if settings.dropout:
            table = without_parse(table, np.concatenate([np.arange(len(own)) >= len(verb.rows) for verb, own in pairs]))
        (features, dense), first = table.design([*settings.feature_groups, _STAND_INS]), 0
        for verb, own in pairs:
            rows = slice(first, first := first + len(own))
            yield TrainingSet(features[rows], dense[rows], verb.labels[own], verb.folds[own], verb.held_out)
