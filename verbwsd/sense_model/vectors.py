"""Arithmetic on vectors whose result for one row does not depend on the other rows."""

import numpy as np

from verbwsd.storage import Array


def products(rows: Array, others: Array) -> Array:
    """Each of `rows` times each of `others`. BLAS would round differently for each size of batch."""
    return np.asarray(
        np.einsum("ij,kj->ik", rows.astype(np.float32, copy=False), others.astype(np.float32, copy=False))
    )


def logistic(logits: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logits)))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def log_sum_exp(logits: Array) -> Array:
    highest = logits.max(-1)
    return np.asarray(highest + np.log(np.exp(logits - highest[..., None]).sum(-1)))
