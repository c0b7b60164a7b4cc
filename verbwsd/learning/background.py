"""The shared sense model: one scorer for every WordNet verb sense, learned from SemCor and the glosses.

It has several heads. Each was trained without one part of SemCor, and alone scores text from that part.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.lexicon.lookup import position
from verbwsd.storage import Array

UNSEEN = -1  # the head of text that is not in SemCor, which all heads score together
_FOLDED_COLUMNS = 512


def context_vectors(table: FeatureTable, groups: Sequence[str]) -> Array:
    """The model's input: dense groups side by side, and sparse ones folded into a few signed columns."""
    features, dense = table.design(groups)
    if not any(name in table.sparse for name in groups):
        return dense
    cells = np.repeat(np.arange(len(table)) * _FOLDED_COLUMNS, np.diff(features.indptr))
    signed = np.where(features.indices & _FOLDED_COLUMNS, features.data, -features.data)
    folded = np.bincount(cells + features.indices % _FOLDED_COLUMNS, signed, len(table) * _FOLDED_COLUMNS)
    return np.hstack([dense, folded.reshape(len(table), -1).astype(np.float16)])


@dataclass(eq=False)
class Background:
    projection: Array  # context dimension, head, hidden unit; the last row is a bias
    synsets: Array  # synset, head, hidden unit
    sense_hashes: Array
    sense_synsets: Array
    sense_biases: Array  # sense, head
    kind_biases: Array  # kind of multiword match, head
    fingerprints: Array
    fingerprint_heads: Array

    @property
    def heads(self) -> int:
        return int(self.projection.shape[1])

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def row_of(self, sense: str) -> int:
        """-1 for a label that is no verb sense of this WordNet."""
        row = position(self.sense_hashes, sense)
        return -1 if row is None else row

    def heads_for(self, fingerprints: Array) -> Array:
        """For each target, the head that never saw its text."""
        at = np.minimum(self.fingerprints.searchsorted(fingerprints), len(self.fingerprints) - 1)
        known = self.fingerprints[at] == fingerprints
        first = at[np.arange(len(at)), known.argmax(1)]
        return np.where(known.any(1), self.fingerprint_heads[first], UNSEEN)

    @cached_property
    def _projection(self) -> Array:
        return self.projection.reshape(len(self.projection), -1).astype(np.float32)

    def embed(self, contexts: Array) -> Array:
        """Instance, head, hidden unit."""
        hidden = contexts.astype(np.float32) @ self._projection[:-1] + self._projection[-1]
        return np.asarray(hidden.reshape(len(contexts), self.heads, -1))

    def scores(self, hidden: Array, rows: Array, kinds: Array) -> Array:
        """Instance, candidate, head: for instances that have the same candidates."""
        senses = self.synsets[self.sense_synsets[rows]].astype(np.float32)
        products = hidden.transpose(1, 0, 2) @ senses.transpose(1, 2, 0)
        return np.asarray(products.transpose(1, 2, 0) + (self.sense_biases[rows] + self.kind_biases[kinds]))
