"""Fit one verb's L2 logistic regression with scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from verbwsd.classifiers.all_folds import held_out_logits
from verbwsd.classifiers.maxent import MaxEnt
from verbwsd.storage import Array

_MOST_ROWS_IN_SPAN = 3000  # Above this, the span's quadratic memory costs more than it saves.
_MOST_ROWS_AT_ONCE = 250  # Above this, a fit's arithmetic outweighs its overhead.
_CONSTANT = 0.3  # the feature that every row has
_FREE_INTERCEPT = 4.0  # the square of a constant feature so large that the prior hardly restrains it
_TOLERANCE = 5e-4  # Six times this for a verb too large for the span, where stopping early costs no accuracy.
_MANY_ROWS = 300  # From here on, a feature seen once is left out.
_MOST_ITERATIONS = 1000
_NEGLIGIBLE = 0.004  # A feature that never moves a logit by this much is not stored.


@dataclass
class TrainingSet:
    """One verb's labelled rows."""

    features: sparse.csr_array
    dense: Array
    labels: Array  # one row per instance; each of its k gold senses holds 1/k
    folds: Array
    held_out: Array  # the rows that are also scored by a classifier trained without their fold


class VerbProblem:
    """A verb's training rows, in whichever form is quicker to fit."""

    def __init__(self, data: TrainingSet) -> None:
        self.data = data
        features = data.features
        keys, columns, counts = np.unique(features.indices, return_inverse=True, return_counts=True)
        kept = counts > (features.shape[0] >= _MANY_ROWS)
        self.keys = keys[kept]
        columns = columns.astype(features.indptr.dtype)  # Wider indices would swell every copy by half.
        narrow = sparse.csr_array((features.data, columns, features.indptr), shape=(features.shape[0], len(keys)))
        self.features = narrow if kept.all() else narrow[:, kept]
        self.dense = np.hstack([data.dense, np.full((len(data.dense), 1), _CONSTANT)], dtype=np.float32)
        self.in_span = features.shape[0] <= _MOST_ROWS_IN_SPAN

    def _gram(self) -> Array:
        return np.asarray((self.features @ self.features.T).toarray() + self.dense @ self.dense.T)

    @cached_property
    def rows(self) -> Any:
        """In the span, the best weights are a sum of training rows, so a root of their Gram matrix stands for them."""
        if not self.in_span:
            # In parts, because making a dense matrix sparse takes ten times its memory.
            parts = (slice(first, first + 1000) for first in range(0, len(self.dense), 1000))
            joined = [sparse.hstack([self.features[part], sparse.csr_array(self.dense[part])], "csr") for part in parts]
            return sparse.vstack(joined, "csr")
        gram = self._gram().astype(np.float64)
        gram[np.diag_indices_from(gram)] += 1e-4 * gram.diagonal().mean()
        return linalg.cholesky(gram, lower=True, overwrite_a=True, check_finite=False).astype(np.float32)

    def _fit(self, train: Array, strengths: Sequence[float]) -> list[tuple[Array, Array]]:
        """Weights and intercepts for each C in turn, with zeros for the senses that `train` lacks."""
        from sklearn import config_context
        from sklearn.linear_model import LogisticRegression

        rows, senses = np.nonzero(self.data.labels[train])
        seen = np.unique(senses)
        inputs, shares = self.rows[train[rows]], self.data.labels[train[rows], senses]
        centre = inputs.mean(0) if self.in_span else np.zeros(inputs.shape[1], np.float32)
        inputs = inputs - centre if self.in_span else inputs  # Centred rows converge in half the steps.
        tolerance = _TOLERANCE * (1 if self.in_span else 6)
        classifier = LogisticRegression(warm_start=True, tol=tolerance, max_iter=_MOST_ITERATIONS)
        fits = []
        for strength in strengths:
            weights = np.zeros((self.rows.shape[1], self.data.labels.shape[1]), self.rows.dtype)
            intercepts = np.zeros(weights.shape[1], np.float32)
            if len(seen) > 1:
                # With two senses scikit-learn fits one vector, not two, which halves the penalty's reach.
                classifier.C = strength * (2 if len(seen) == 2 else 1)
                with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "The number of unique classes")  # Rare senses are normal.
                    classifier.fit(inputs, senses, shares)
                fitted = seen[-len(classifier.coef_) :]
                weights[:, fitted], intercepts[fitted] = classifier.coef_.T, classifier.intercept_
            fits.append((weights, intercepts - centre @ weights))
        return fits

    def held_out(self, strengths: Sequence[float]) -> Array:
        """For each C in `strengths`: the logits of the held-out rows, by classifiers that never saw their folds."""
        data = self.data
        folds = data.folds[data.held_out]
        logits = np.zeros((len(strengths), len(folds), data.labels.shape[1]), np.float32)
        if data.labels.shape[1] == 1 or not len(folds):
            return logits
        if len(data.labels) <= _MOST_ROWS_AT_ONCE:
            at_once = held_out_logits(self._gram() + _FREE_INTERCEPT, data.labels, data.folds, strengths)
            if at_once is not None:
                return at_once[:, data.held_out]
        for fold in np.unique(folds):
            for at, (weights, intercepts) in enumerate(self._fit(np.flatnonzero(data.folds != fold), strengths)):
                logits[at, folds == fold] = self.rows[data.held_out[folds == fold]] @ weights + intercepts
        return logits

    def final(self, strength: float) -> MaxEnt:
        """The classifier trained on every row, with `strength` as its C."""
        ((weights, intercepts),) = self._fit(np.arange(self.rows.shape[0]), [strength])
        if self.in_span:
            # A free intercept grows to cancel the features that nearly every row has, and would decide alone where
            # those are missing. So it is spread over them: these are the smallest weights that give the same logits.
            mix = linalg.cho_solve((self.rows, True), self.rows @ weights + intercepts, check_finite=False)
            intercepts = np.zeros_like(intercepts)
            weights = np.vstack([self.features.T @ mix, self.dense.T @ mix])
        largest = np.zeros(len(self.keys), np.float32)
        np.maximum.at(largest, self.features.indices, np.abs(self.features.data))
        kept = np.ptp(weights[: len(self.keys)], axis=1) * largest >= _NEGLIGIBLE
        rows = [weights[: len(self.keys)][kept], weights[len(self.keys) : -1], intercepts + _CONSTANT * weights[-1]]
        return MaxEnt(self.keys[kept], np.vstack(rows).astype(np.float16))
