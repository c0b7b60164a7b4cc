"""Sense scoring exactly as Lu, Huang & Zhu give it, in their Equations 3 and 4."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from verbwsd.knowledge_based.relatedness import context_relatedness, rows_of
from verbwsd.knowledge_based.selection import FeatureWords
from verbwsd.storage import Array


def scores(lemma: str, pos: str, contexts: Sequence[FeatureWords]) -> Array:
    """One row per context and one column per sense; all zero where no feature word says anything."""
    senses = rows_of(lemma, pos)
    meanings = {
        word: rows for word in sorted({word for context in contexts for word in context}) if (rows := rows_of(*word))
    }
    if not meanings:
        return np.zeros((len(contexts), len(senses)))
    related = context_relatedness(senses, [row for rows in meanings.values() for row in rows])
    # Equation 4: a feature word counts by whichever of its senses is closest.
    closest = np.maximum.reduceat(related, np.cumsum([0, *map(len, meanings.values())])[:-1])
    # Equation 3. A word related to no sense would divide by zero, and adds nothing.
    shares = closest / np.maximum(closest.sum(1, keepdims=True), 1e-12)
    columns = {word: at for at, word in enumerate(meanings)}
    cells = [
        (row, columns[word], weight)
        for row, context in enumerate(contexts)
        for word, weight in context.items()
        if word in columns
    ]
    owners, words, weights = zip(*cells, strict=True)
    return np.asarray(sparse.csr_array((weights, (owners, words)), (len(contexts), len(columns))) @ shares)
