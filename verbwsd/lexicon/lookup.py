"""Read-only dictionaries that live in memory-mapped arrays, so opening one costs nothing."""

import json
from bisect import bisect_left
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from verbwsd.storage import Array

_decode = json.JSONDecoder().raw_decode


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode(errors="replace"))


def sorted_hashes(keys: Collection[str]) -> tuple[Array, Array]:
    """The keys' hashes in order, and the position in `keys` of each."""
    hashes = np.fromiter(map(_hash, keys), np.uint64, len(keys))
    order = hashes.argsort()
    return hashes[order], order


def position(hashes: Array, key: str) -> int | None:
    # For a single item, a plain view is several times as fast as NumPy.
    view, wanted = hashes.data, _hash(key)
    at = bisect_left(view, wanted)
    return at if at < len(view) and view[at] == wanted else None


def compile_lookup(name: str, entries: Mapping[str, Any]) -> dict[str, Array]:
    hashes, order = sorted_hashes(entries)
    values = [json.dumps(value, separators=(",", ":")).encode() for value in entries.values()]
    values = [values[at] for at in order]
    return {
        f"{name}_hashes": hashes,
        f"{name}_bounds": np.cumsum([0, *map(len, values)]),
        f"{name}_values": np.frombuffer(b"".join(values), np.uint8),
    }


class Lookup:
    """A mapping from strings to JSON values, as `compile_lookup` wrote it."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self._hashes = arrays[f"{name}_hashes"]
        self._bounds, self._values = arrays[f"{name}_bounds"].data, arrays[f"{name}_values"].data

    @cached_property
    def _present(self) -> frozenset[int]:
        return frozenset(self._hashes.tolist())

    def __contains__(self, key: str) -> bool:
        """Several times as quick as `get`, once a set of the keys has been made."""
        return _hash(key) in self._present

    def get(self, key: str, default: Any = None) -> Any:
        at = position(self._hashes, key)
        if at is None:
            return default
        return _decode(str(self._values[self._bounds[at] : self._bounds[at + 1]], "ascii"))[0]
