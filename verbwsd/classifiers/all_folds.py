"""The classifiers of all of a small verb's folds, fitted as one problem.

A fit of a hundred rows is nearly all overhead, and training needs fifteen of them a verb. The objective is that of
scikit-learn's logistic regression, which fits every classifier that is kept. The descent is scaled along the
eigenvectors of the rows, where the objective's curvature is nearly known.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from verbwsd.storage import Array

_USUAL_CURVATURE = 0.02  # p (1 - p) in a well-fitted classifier. It only scales the steps.
_FIRST_RATE = 0.2
_TOLERANCE = 3e-5
_MOST_STEPS = 200
_ABSENT = -1e4


def held_out_logits(gram: Array, labels: Array, folds: Array, strengths: Sequence[float]) -> Array | None:
    """For each C in `strengths`: every row's logits, by the classifier that was trained without its fold.

    Args:
        gram: The dot products of the rows.
        labels: A row per instance and a column per sense.
        folds: Each row's fold.
        strengths: The values of C, in rising order.

    Returns:
        None if the descent did not converge.
    """
    spreads, directions = linalg.eigh(gram.astype(np.float32), driver="evd", check_finite=False)
    spreads = np.maximum(spreads, 0)
    rows = directions * np.sqrt(spreads)
    numbers, own_fold = np.unique(folds, return_inverse=True)
    # The axes are sense, fold, and row or direction.
    is_trained_on = (folds != numbers[:, None]).astype(np.float32)
    targets = labels.T[:, None, :] * is_trained_on
    is_known = targets.any(2, keepdims=True)
    offsets, weights = np.where(is_known, 0, _ABSENT).astype(np.float32), np.zeros_like(targets)

    def times(values: Array, matrix: Array) -> Array:
        return np.asarray(values.reshape(-1, len(rows)) @ matrix).reshape(targets.shape)

    def gradient_at(weights: Array, strength: float) -> Array:
        logits = times(weights, rows.T) + offsets
        odds = np.exp(logits - logits.max(0))
        return times(odds * (is_trained_on / odds.sum(0)) - targets, rows) + weights / strength

    found = []
    for strength in strengths:
        scales = 1 / (_USUAL_CURVATURE * spreads + 1 / strength)
        gradient, rates = gradient_at(weights, strength), np.full((len(numbers), 1), _FIRST_RATE, np.float32)
        for _ in range(_MOST_STEPS):
            step = scales * gradient
            if (step * gradient).max() < _TOLERANCE:
                break
            weights = weights - rates * step
            change = gradient - (gradient := gradient_at(weights, strength))
            # Barzilai and Borwein's shorter step, for each fold.
            ratios = _dots(step, change) / (_dots(scales * change, change) + 1e-20)
            rates = np.clip(rates * ratios[:, None], 1e-3, 10)
        else:
            return None
        found.append((times(weights, rows.T) * is_known)[:, own_fold, np.arange(len(rows))].T)
    return np.array(found)


def _dots(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("sfd,sfd->f", first, second))
