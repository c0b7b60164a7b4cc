"""Folds that keep a document, and a repeated sentence, together."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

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
    folds, sizes = [0] * len(instances), [0] * count
    loads: dict[Hashable, list[int]] = defaultdict(lambda: [0] * count)
    # Largest group first, each to the fold that has least of its senses, then of its verbs.
    for rows in sorted((groups[at] for at in order), key=len, reverse=True):
        senses = [loads[instances[row].lemma, instances[row].senses[:1]] for row in rows]
        verbs = [loads[head_word(instances[row].lemma)] for row in rows]
        *_, fold = min(zip(_by_fold(senses), _by_fold(verbs), sizes, range(count), strict=True))
        sizes[fold] += len(rows)
        for row in rows:
            folds[row] = fold
        for load in senses + verbs:
            load[fold] += 1
    return np.array(folds, np.intp)


def _by_fold(loads: list[list[int]]) -> Iterable[int]:
    return map(sum, zip(*loads, strict=True))


def _groups(instances: Sequence[Instance], fingerprints: Array, by_document: bool) -> list[list[int]]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first_with: dict[Hashable, int] = {}
    links = [
        (row, first_with.setdefault(tie, row))
        for row, (instance, marks) in enumerate(zip(instances, fingerprints[:, :CERTAIN].tolist(), strict=True))
        for tie in ([*marks, instance.document] if by_document and instance.document else marks)
    ]
    graph = coo_array((np.ones(len(links), bool), np.array(links, np.int32).reshape(-1, 2).T), (len(instances),) * 2)
    groups: dict[int, list[int]] = defaultdict(list)
    for row, group in enumerate(connected_components(graph, directed=False)[1].tolist()):
        groups[group].append(row)
    return list(groups.values())
