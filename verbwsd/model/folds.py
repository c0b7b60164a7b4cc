"""Folds that keep a document, and a repeated sentence, together."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from verbwsd.instances import Instance, head_word
from verbwsd.overlap import CERTAIN
from verbwsd.storage import Array


def assign_folds(instances: Sequence[Instance], fingerprints: Array, count: int, seed: int) -> Array:
    """Each instance's fold. There are fewer than `count` when fewer groups can be kept apart."""
    groups = _groups(instances, fingerprints, by_document=True)
    if len(groups) < 2:  # All is one document, so sentences are the only units there are.
        groups = _groups(instances, fingerprints, by_document=False)
    count = min(count, len(groups))
    order = np.random.default_rng(seed).permutation(len(groups))
    folds = np.zeros(len(instances), np.intp)
    sizes = np.zeros(count)
    loads: dict[Hashable, Array] = defaultdict(lambda: np.zeros(count))
    # Largest group first, each to the fold that has least of its senses, then of its verbs.
    for rows in sorted((groups[at] for at in order), key=len, reverse=True):
        senses = [loads[instances[row].lemma, instances[row].senses[:1]] for row in rows]
        verbs = [loads[head_word(instances[row].lemma)] for row in rows]
        fold = int(np.lexsort((sizes, np.sum(verbs, 0), np.sum(senses, 0)))[0])
        folds[rows] = fold
        sizes[fold] += len(rows)
        for load in senses + verbs:
            load[fold] += 1
    return folds


def _groups(instances: Sequence[Instance], fingerprints: Array, by_document: bool) -> list[list[int]]:
    from scipy.cluster.hierarchy import DisjointSet

    tied = DisjointSet(range(len(instances)))
    first_with: dict[Hashable, int] = {}
    for row, (instance, marks) in enumerate(zip(instances, fingerprints[:, :CERTAIN].tolist(), strict=True)):
        for tie in [*marks, instance.document] if by_document and instance.document else marks:
            tied.merge(row, first_with.setdefault(tie, row))
    return sorted(map(sorted, tied.subsets()))
