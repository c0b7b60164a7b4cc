"""Labelled instances, sorted by verb and into folds: what every scorer learns from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.instances import Instance
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.lexicon.keys import is_sense_key, key_lemma
from verbwsd.model.folds import assign_folds
from verbwsd.model.labels import qualified
from verbwsd.model.phrasal import matches_at
from verbwsd.model.settings import Settings
from verbwsd.model.verbs import TrainedSense, TrainedVerb
from verbwsd.parallel import Runtime
from verbwsd.storage import Array

FOLDS = 5
_ENOUGH_HELD_OUT = 600  # A large verb is estimated on as many folds as hold this many instances.


@dataclass(eq=False)
class VerbRows:
    trained: TrainedVerb
    rows: Array  # in the table
    labels: Array  # a row per instance, a column per trained sense; each of k gold senses holds 1/k
    folds: Array
    held_out: Array  # among `rows`: those that are scored as if their fold had not been trained on

    @cached_property
    def examples_outside_fold(self) -> Array:
        """By fold and sense."""
        return np.array([self.labels[self.folds != fold].sum(0) for fold in range(FOLDS)])


@dataclass(eq=False)
class LabelledData:
    instances: Sequence[Instance]
    table: FeatureTable
    inventory: SenseInventory
    settings: Settings
    runtime: Runtime
    seen: Array  # Pretrained weights know these instances' labels, so nothing is estimated or calibrated on them.
    may_lose_parses: bool = True  # whether the model may be asked about a sentence that has no parse

    @cached_property
    def verbs(self) -> dict[str, VerbRows]:
        if not self.instances:
            return {}
        rows_of: dict[str, list[int]] = defaultdict(list)
        for row, instance in enumerate(self.instances):
            rows_of[self.inventory.verb_of(instance.lemma)].append(row)
        folds = assign_folds(self.instances, self.table.fingerprints, FOLDS, self.settings.seed)
        return {verb: self._verb_rows(verb, np.array(rows), folds[rows]) for verb, rows in sorted(rows_of.items())}

    @cached_property
    def held_out(self) -> Array:
        """The held-out rows of the table, in order."""
        return np.sort(
            np.concatenate([np.empty(0, np.intp), *(verb.rows[verb.held_out] for verb in self.verbs.values())])
        )

    def _verb_rows(self, verb: str, rows: Array, folds: Array) -> VerbRows:
        tallies: dict[Sense | str, _Tally] = defaultdict(_Tally)
        for at, row in enumerate(rows.tolist()):
            instance = self.instances[row]
            for label in instance.senses:
                listed = self.inventory.sense(label, instance.entry or instance.lemma)
                entry = listed.entry if listed else key_lemma(label) if is_sense_key(label) else instance.entry
                tally = tallies[listed or label]
                tally.shares[at] += 1 / len(instance.senses)
                tally.spellings[listed.id if listed and label == qualified(listed) else label] += 1
                tally.entries |= {name for name in (entry, instance.entry) if name}
                tally.unspelled += -1 if entry in (None, verb) or entry in self._matches(row, entry) else 1
        ordered = sorted(tallies.values(), key=lambda tally: (-tally.sense.examples, tally.sense.label))
        labels = np.zeros((len(rows), len(ordered)), np.float32)
        for column, tally in enumerate(ordered):
            labels[list(tally.shares), column] = list(tally.shares.values())
        usable = ~self.seen[rows]
        before = np.cumsum([0, *np.bincount(folds[usable], minlength=FOLDS)])
        held_out = np.flatnonzero(usable & (before[folds] < _ENOUGH_HELD_OUT))
        return VerbRows(TrainedVerb([tally.sense for tally in ordered]), rows, labels, folds, held_out)

    def _matches(self, row: int, entry: str) -> dict[str, str]:
        return matches_at(self.table, row, (entry,), by_words=self.settings.finds_phrases_by_words)


class _Tally:
    """What the instances show of one sense."""

    def __init__(self) -> None:
        self.shares: dict[int, float] = defaultdict(float)
        self.spellings: Counter[str] = Counter()
        self.entries: set[str] = set()
        self.unspelled = 0

    @cached_property
    def sense(self) -> TrainedSense:
        label, examples = self.spellings.most_common(1)[0][0], round(sum(self.shares.values()), 4)
        return TrainedSense(label, examples, tuple(sorted(self.entries)), self.unspelled >= 0)
