"""The features of many targets, group by group."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from verbwsd.features.group import Features, Group
from verbwsd.features.target import Target
from verbwsd.storage import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array  # Slow to import, and a ready model has no sparse features.

KEYS = 2**31 - 1  # A feature's column is a hash of its group and its name.


def keys_of(group: str, names: Iterable[str]) -> Array:
    hashes = np.fromiter(map(xxh32_intdigest, map(str.encode, names)), np.uint32)
    return np.asarray((hashes ^ np.uint32(xxh32_intdigest(group.encode()))) % KEYS, np.int32)


def weighted(features: Features) -> dict[str, float]:
    return features if isinstance(features, dict) else dict.fromkeys(features, 1.0)


class Wording(NamedTuple):
    """A verb among the words of its sentence, from which phrasal entries are found without a parse."""

    words: Sequence[str] = ()
    token: int = 0
    particles: tuple[int, ...] = ()


@dataclass
class FeatureTable:
    """One row per target. Values already carry their group's weight."""

    fingerprints: Array
    wordings: list[Wording]  # empty ones where no network ran
    multiwords: list[dict[str, str]]  # by the parse: WordNet's entries that each verb may begin, and how each matched
    sparse: dict[str, "csr_array"] = field(default_factory=dict)
    dense: dict[str, Array] = field(default_factory=dict)
    vectors: dict[str, Array] = field(default_factory=dict)  # each sense network's unit vectors
    measures: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.multiwords)

    def take(self, rows: Sequence[int] | Array) -> "FeatureTable":
        rows = np.asarray(rows, np.intp)
        blocks = (self.sparse, self.dense, self.vectors, self.measures)
        return FeatureTable(
            self.fingerprints[rows],
            [self.wordings[row] for row in rows],
            [self.multiwords[row] for row in rows],
            *({name: block[rows] for name, block in named.items()} for named in blocks),
        )

    def blanked(self, groups: Collection[str], rows: Array | None = None) -> "FeatureTable":
        """The table as if `groups` had found nothing, in the rows that a mask picks or in all."""
        keep = np.zeros(len(self), bool) if rows is None else ~rows
        blocks = dict(self.sparse)
        for name in blocks.keys() & groups:
            blocks[name] = blocks[name].copy()
            blocks[name].data *= np.repeat(keep, np.diff(blocks[name].indptr))
            blocks[name].eliminate_zeros()
        dense = {name: block * keep[:, None] if name in groups else block for name, block in self.dense.items()}
        vectors = {
            name: rows * keep[:, None] if "background" in groups else rows for name, rows in self.vectors.items()
        }
        return replace(self, sparse=blocks, dense=dense, vectors=vectors)

    def design(self, groups: Iterable[str]) -> tuple["csr_array", Array]:
        """The sparse and the dense features of `groups`, each joined into one matrix."""
        names = list(groups)
        blocks = [self.sparse[name] for name in names if name in self.sparse]
        bounds = sum((block.indptr.astype(np.int64) for block in blocks), np.zeros(len(self) + 1, np.int64))
        keys, values = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
        filled = bounds[:-1].copy()
        for block in blocks:
            counts = np.diff(block.indptr)
            places = np.repeat(filled - block.indptr[:-1], counts) + np.arange(block.nnz)
            keys[places], values[places] = block.indices, block.data
            filled += counts
        dense = [np.empty((len(self), 0), np.float16), *(self.dense[name] for name in names if name in self.dense)]
        return _matrix(values, keys, bounds), np.hstack(dense)

    def fill(
        self,
        targets: Sequence[Target],
        groups: Sequence[Group],
        role: str | None = None,
        like: "FeatureTable | None" = None,
    ) -> None:
        """Extract `groups` from the rows' `targets`.

        With a `role`, the groups that need a parse keep only the features that have it. `like` is a table of the same
        targets under other switches; what no switch can change is taken from it.
        """
        self.multiwords = [{entry: kind for entry, (kind, _) in target.multiwords.items()} for target in targets]
        for group in groups:
            if not group.extract:
                continue
            if like and not group.parsed and group.name in like.sparse:
                self.sparse[group.name] = like.sparse[group.name]
                continue
            found = list(map(group.extract, targets))
            narrowed = role and group.parsed
            if group.dense:
                scale = 0.0 if narrowed and group.role != role else group.weight
                self.dense[group.name] = (np.array(found, np.float32) * scale).astype(np.float16)
                continue
            rows = list(map(weighted, found))
            if narrowed:
                rows = [{name: value for name, value in row.items() if name.startswith(f"{role}:")} for row in rows]
            self.sparse[group.name] = _block(group, rows)


def stack(tables: Sequence[FeatureTable]) -> FeatureTable:
    from scipy.sparse import vstack

    if len(tables) == 1:
        return tables[0]
    first = tables[0]
    return FeatureTable(
        np.vstack([table.fingerprints for table in tables]),
        [wording for table in tables for wording in table.wordings],
        [entries for table in tables for entries in table.multiwords],
        {name: vstack([table.sparse[name] for table in tables], "csr") for name in first.sparse},
        {name: np.vstack([table.dense[name] for table in tables]) for name in first.dense},
        {name: np.vstack([table.vectors[name] for table in tables]) for name in first.vectors},
        {name: np.concatenate([table.measures[name] for table in tables]) for name in first.measures},
    )


def _matrix(values: Array, keys: Array, bounds: Array) -> "csr_array":
    from scipy.sparse import csr_array

    narrow = bounds.astype(np.int32) if bounds[-1] < KEYS else bounds
    return csr_array((values, keys, narrow), shape=(len(bounds) - 1, KEYS))


def _block(group: Group, rows: list[dict[str, float]]) -> "csr_array":
    values = np.fromiter(chain.from_iterable(map(dict.values, rows)), np.float32)
    bounds = np.cumsum([0, *map(len, rows)])
    if group.unit_length:
        owners = np.repeat(np.arange(len(rows)), np.diff(bounds))
        values /= np.sqrt(np.bincount(owners, values**2))[owners]
    return _matrix(values * np.float32(group.weight), keys_of(group.name, chain.from_iterable(rows)), bounds)
