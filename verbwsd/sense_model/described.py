"""Vectors for the senses that a network never learned, made from what their inventory says of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, Self

import numpy as np

from verbwsd.encoders.base import Place
from verbwsd.encoders.networks import load_network
from verbwsd.features.contextual import STUDENT
from verbwsd.inventories.base import Description, Sense, SenseInventory
from verbwsd.inventories.extended import Extended
from verbwsd.parallel import Runtime, batches
from verbwsd.storage import Array, Bundle

LEARNED = ("wordnet", "propbank", "verbnet")  # the inventories whose senses the networks were trained on
_CHUNK = 1000


class SenseVectors(NamedTuple):
    definition: Array | None  # of its definition and synonyms
    examples: Array  # a row for the verb of each


@dataclass(eq=False)
class DescribedSenses:
    senses: Sequence[tuple[str, str, bool, int]]  # entry, id, whether it is defined, and how many examples it has
    vectors: Array  # for each sense in turn: its definition, if any, then its examples

    @classmethod
    def none(cls) -> Self:
        return cls([], np.empty((0, 0), np.float16))

    @cached_property
    def _places(self) -> dict[tuple[str, str], tuple[int, bool, int]]:
        places, first = {}, 0
        for entry, id, is_defined, examples in self.senses:
            places[entry, id] = first, is_defined, examples
            first += is_defined + examples
        return places

    def get(self, sense: Sense) -> SenseVectors | None:
        if (sense.entry, sense.id) not in self._places:
            return None
        first, is_defined, examples = self._places[sense.entry, sense.id]
        own = self.vectors[first : first + is_defined + examples].astype(np.float32)
        return SenseVectors(own[0] if is_defined else None, own[int(is_defined) :])

    def to_bundle(self) -> Bundle:
        return {"senses": self.senses}, {"vectors": self.vectors}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(bundle[0]["senses"], bundle[1]["vectors"])


def parts_of(inventory: SenseInventory) -> list[SenseInventory]:
    """The inventory that `inventory` began as, then each that it was extended with."""
    return [*parts_of(inventory.base), inventory.extra] if isinstance(inventory, Extended) else [inventory]


def learned_part(inventory: SenseInventory) -> SenseInventory | None:
    """The inventory that `inventory` is or extends, if the networks learned its senses."""
    base = parts_of(inventory)[0]
    return base if base.kind in LEARNED else None


@lru_cache(maxsize=2)  # Every fold of an experiment asks for the same.
def describe_senses(inventory: SenseInventory, network: str, runtime: Runtime) -> DescribedSenses:
    """Run `network` on the descriptions of the senses of `inventory` that it has not learned."""
    senses = ((sense, inventory.describe(sense)) for sense in _unlearned(inventory))
    described = [(sense, words) for sense, words in senses if any(words)]
    if not described:
        return DescribedSenses.none()
    workers = runtime if network == STUDENT else runtime.inline()  # One copy of a large network is enough.
    encode = partial(_encode, network, runtime.cache)
    vectors = list(workers.map(encode, list(batches(described, _CHUNK)), "Reading the dictionary"))
    listed = [(sense.entry, sense.id, _is_defined(words), len(words.examples)) for sense, words in described]
    return DescribedSenses(listed, np.vstack(vectors))


def _unlearned(inventory: SenseInventory) -> list[Sense]:
    learned = learned_part(inventory)
    entries = (entry for part in parts_of(inventory) if part is not learned for entry in part.entries())
    senses = (sense for entry in dict.fromkeys(entries) for sense in inventory.senses(entry))
    return [sense for sense in senses if not (learned and sense in learned.senses(sense.entry))]


def _is_defined(words: Description) -> bool:
    return bool(words.definition or words.synonyms)


def _encode(name: str, cache: bool, described: Sequence[tuple[Sense, Description]]) -> Array:
    network = load_network(name)
    defined = [(sense.entry, words) for sense, words in described if _is_defined(words)]
    places = [Place(text, start) for _, words in described for text, start, _ in words.examples]
    definitions = iter(network.describe(defined) if defined else ())
    examples = iter(network.vectors(places, cache=cache) if places else ())
    rows = []
    for _, words in described:
        rows += [next(definitions)] if _is_defined(words) else []
        rows += [next(examples) for _ in words.examples]
    return np.array(rows, np.float16)
