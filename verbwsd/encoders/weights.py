"""A network's folder, and the tables of senses that the student and its teacher share."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from verbwsd import overlap
from verbwsd.errors import ModelError
from verbwsd.inventories.base import Sense
from verbwsd.lexicon.vectors import unit
from verbwsd.storage import MANIFEST, Array, Bundle, read_arrays, read_manifest

READY = Path(__file__).parent.parent / "ready"
FORMAT = "verbwsd-network-1"
SENSES = "senses"  # the tables' folder: in a network's own, beside it, or the shipped one
_DROPPED_BITS = np.uint64(24)  # With 40 bits of a fingerprint, about two targets in a million match by chance.


def read_weights(folder: Path) -> Bundle:
    """The manifest and arrays in `folder`, checked against their checksums."""
    try:
        manifest = read_manifest(folder)
        if manifest.get("format") != FORMAT:
            raise ValueError(f"{MANIFEST} is not in the format {FORMAT}")
        return manifest, read_arrays(folder, manifest)
    except (OSError, ValueError) as error:
        remedy = "reinstall verbwsd" if folder.is_relative_to(READY) else "copy the folder again"
        raise ModelError(f"{folder}: the network's weights are missing or damaged ({error}); {remedy}") from None


def sense_hash(inventory: str, entry: str, sense_id: str) -> int:
    """A sense's key in the tables. Only VerbNet's ids need their entry."""
    return xxh3_64_intdigest(f"{inventory} {entry if inventory == 'verbnet' else ''} {sense_id}".encode())


def seen_gaps(fingerprints: Array) -> Array:
    """Rows of `overlap.fingerprints` as the tables hold them: shortened, sorted, and as differences."""
    return np.diff(np.unique(_shortened(fingerprints)), prepend=np.uint64(0))


def _shortened(fingerprints: Array) -> Array:
    return np.asarray(fingerprints, np.uint64)[:, : overlap.CERTAIN] >> _DROPPED_BITS


@cache
def _tables(folder: Path) -> Bundle:
    return read_weights(folder)


class TrainedNetwork:
    """The part of a `SenseNetwork` that is looked up, not computed."""

    def __init__(self, folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        home = next((place for place in (folder / SENSES, folder.parent / SENSES) if place.is_dir()), READY / SENSES)
        shared, self._tables = _tables(home)
        if shared["checksum"] != manifest["senses"]:
            raise ModelError(f"{folder}: the network was not trained with the senses in {home}")
        self._biases = arrays["biases"]
        self.weights: str = manifest["checksum"]
        self.scale: float = manifest["scale"]
        self.phrase_biases: Mapping[str, float] = manifest["phrase_biases"]
        self.held_out: frozenset[str] = frozenset(shared["held_out"])
        self.dimensions: int = self._tables["learned"].shape[1]

    def learned(self, inventory: str, senses: Sequence[Sense]) -> tuple[Array, Array]:
        rows, known = self._rows(inventory, senses)
        vectors = unit(self._tables["learned"][rows] * known[:, None].astype(np.float32))
        return vectors, self._biases[rows].astype(np.float32) * known

    def definitions(self, inventory: str, senses: Sequence[Sense]) -> Array:
        rows, known = self._rows(inventory, senses)
        return unit(self._tables["definitions"][rows] * known[:, None].astype(np.float32))

    def saw(self, fingerprints: Array) -> Array:
        if not len(fingerprints):
            return np.zeros(0, bool)
        return np.asarray(_found(self._seen, _shortened(fingerprints))[1].any(1))

    @cached_property
    def _seen(self) -> Array:
        return np.cumsum(self._tables["seen"], dtype=np.uint64)

    def _rows(self, inventory: str, senses: Sequence[Sense]) -> tuple[Array, Array]:
        hashes = np.array([sense_hash(inventory, sense.entry, sense.id) for sense in senses], np.uint64)
        return _found(self._tables["hashes"], hashes)


def _found(ordered: Array, wanted: Array) -> tuple[Array, Array]:
    rows = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return rows, ordered[rows] == wanted
