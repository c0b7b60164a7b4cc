"""One verb's classifier: a multinomial logistic regression, as plain arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from verbwsd.storage import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(eq=False)
class MaxEnt:
    keys: Array  # the sparse features that have weights, in order
    weights: Array  # a column per sense; a row per key, then per dense feature, then the intercepts

    @cached_property
    def _dense_weights(self) -> Array:
        return self.weights[len(self.keys) :].astype(np.float32)

    def rows_of(self, keys: Array) -> tuple[Array, Array]:
        """For each of `keys`: its row of weights, and whether it has one."""
        if not len(self.keys):
            return np.zeros(len(keys), np.intp), np.zeros(len(keys), bool)
        rows = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return rows, self.keys[rows] == keys

    def logits(self, features: "csr_array", dense: Array, first: int, end: int) -> Array:
        """Each sense's logit, for rows `first` to `end` of the sparse `features` and the `dense` ones."""
        logits = np.zeros((end - first, self.weights.shape[1]), np.float32)
        if logits.shape[1] > 1:
            bounds = features.indptr[first : end + 1]
            rows, known = self.rows_of(features.indices[bounds[0] : bounds[-1]])
            terms = np.zeros((int(known.sum()) + 1, logits.shape[1]), np.float32)
            np.multiply(self.weights[rows[known]], features.data[bounds[0] : bounds[-1]][known, None], out=terms[:-1])
            starts = np.append(0, known.cumsum())[bounds - bounds[0]]
            logits += np.add.reduceat(terms, starts[:-1]) * (starts[1:] > starts[:-1])[:, None]
            logits += dense[first:end] @ self._dense_weights[:-1] + self._dense_weights[-1]
        return logits
