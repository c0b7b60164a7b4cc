"""A sense model whose weights lie in the model's own folder: a bilinear form of a context and a WordNet sense.

Nothing trains one. Models that were saved with one keep it, also when they are updated.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.inventories.base import SenseInventory
from verbwsd.lexicon.lookup import position
from verbwsd.model.candidates import KINDS, Candidates
from verbwsd.model.labelled import LabelledData
from verbwsd.model.scores import Scorer, Scores, Term
from verbwsd.model.settings import Settings
from verbwsd.storage import Array, Bundle

_FOLDED_COLUMNS = 512


@dataclass(eq=False)
class StoredSenseModel(Scorer):
    name = "stored_sense_model"
    terms: ClassVar = {
        "stored model": Term(0.5, "background"),
        "stored model, with few examples": Term(0.5, "background"),
        "examples of a stored sense": Term(0.0, "sense frequency"),
        "not a stored sense": Term(0.0, "sense frequency"),
    }

    context_groups: Sequence[str]
    kind_biases: dict[str, float]
    projection: Array  # from a context to the hidden units; the last row is a bias
    synsets: Array  # in hidden units
    sense_hashes: Array
    sense_synsets: Array
    sense_biases: Array
    fingerprints: Array  # of the text that it learned from, in order

    @classmethod
    def learn(cls, data: LabelledData) -> None:
        return None

    @property
    def groups(self) -> Sequence[str]:
        return self.context_groups

    def saw(self, fingerprints: Array) -> Array:
        at = np.minimum(self.fingerprints.searchsorted(fingerprints), len(self.fingerprints) - 1)
        return np.asarray((self.fingerprints[at] == fingerprints).any(1))

    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        projection = self.projection.astype(np.float32)
        hidden = self._contexts(table).astype(np.float32) @ projection[:-1] + projection[-1]
        logits = np.array([self.kind_biases.get(kind, 0.0) for kind in KINDS])[candidates.kinds]
        known = np.zeros(len(logits), bool)
        for options, rows, places in candidates.alike():
            found = [position(self.sense_hashes, sense.id) for sense in options.senses]
            known[places], senses = [row is not None for row in found], [row or 0 for row in found]
            vectors = self.synsets[self.sense_synsets[senses]].astype(np.float32)
            logits[places] += hidden[rows] @ vectors.T + self.sense_biases[senses]
        own = candidates.log_softmax(logits, known) * known
        terms = (own, own * candidates.fewness, np.log1p(candidates.examples), ~known)
        return Scores(dict(zip(self.terms, terms, strict=True)), known)

    def _contexts(self, table: FeatureTable) -> Array:
        """Dense groups side by side, and sparse ones folded into a few signed columns."""
        features, dense = table.design(self.context_groups)
        if not any(name in table.sparse for name in self.context_groups):
            return dense
        cells = np.repeat(np.arange(len(table)) * _FOLDED_COLUMNS, np.diff(features.indptr))
        signed = np.where(features.indices & _FOLDED_COLUMNS, features.data, -features.data)
        folded = np.bincount(cells + features.indices % _FOLDED_COLUMNS, signed, len(table) * _FOLDED_COLUMNS)
        return np.hstack([dense, folded.reshape(len(table), -1).astype(np.float16)])

    def to_bundle(self) -> Bundle:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return {"context_groups": list(self.context_groups), "kind_biases": self.kind_biases}, arrays

    @classmethod
    def from_bundle(cls, bundle: Bundle, settings: Settings, inventory: SenseInventory) -> Self:
        fields: dict[str, Any] = bundle[0] | bundle[1]
        return cls(**fields)
