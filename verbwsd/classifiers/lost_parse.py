"""Estimate what a lost parse would have said, from the words that are left.

Features that are trained together share the work, so those that need no parse are too weak to do it alone. A row
without its parse therefore also gets a stand-in for each feature that it still has, which no other row has.
"""

from typing import TYPE_CHECKING

import numpy as np

from verbwsd.classifiers.maxent import MaxEnt
from verbwsd.storage import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_ROWS = 2  # Rarer features, which are most, would swell the model and help little.
_RIDGE = 0.1


def with_stand_ins(classifier: MaxEnt, stand_ins: "csr_array", lost: Array) -> MaxEnt:
    """Add weights for the stand-ins, by ridge regression.

    Args:
        classifier: One that has no such weights.
        stand_ins: The stand-ins of some training rows.
        lost: What those rows' parses add to their logits.
    """
    keys, columns, counts = np.unique(stand_ins.indices, return_inverse=True, return_counts=True)
    kept = (counts >= _FEWEST_ROWS) & ~classifier.rows_of(keys)[1]
    narrow = type(stand_ins)((stand_ins.data, columns, stand_ins.indptr), shape=(len(lost), len(keys)))
    rows = narrow[:, kept].toarray()
    gram = rows @ rows.T
    gram[np.diag_indices_from(gram)] += _RIDGE * gram.diagonal().mean() + 1e-3
    places = classifier.keys.searchsorted(keys[kept])
    weights = rows.T @ np.linalg.solve(gram, lost)
    return MaxEnt(np.insert(classifier.keys, places, keys[kept]), np.insert(classifier.weights, places, weights, 0))
