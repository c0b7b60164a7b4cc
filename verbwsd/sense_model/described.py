"""Vectors for the senses that a network never learned, made from what their inventory says of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np

from verbwsd.encoders.base import Place
from verbwsd.encoders.networks import load_network
from verbwsd.inventories.base import Description, Sense, SenseInventory
from verbwsd.inventories.extended import parts_of
from verbwsd.lexicon.vectors import unit
from verbwsd.parallel import Runtime, batches
from verbwsd.sense_model.dictionary import known_senses, order_trust
from verbwsd.storage import Array, Bundle

LEARNED = ("wordnet", "propbank", "verbnet")  # the inventories whose senses the networks were trained on
_ONE_EXAMPLE = 0.8  # An example counts so much beside the definition, and n of them the fourth root of n times that.
_CHUNK = 200


@dataclass(eq=False)
class DescribedSenses:
    senses: Sequence[tuple[str, str, bool]]  # entry, id, and whether it has examples
    vectors: Array
    order_trust: float

    @classmethod
    def none(cls) -> Self:
        return cls([], np.empty((0, 0), np.float16), 0.0)

    @cached_property
    def _rows(self) -> dict[tuple[str, str], int]:
        return {(entry, id): row for row, (entry, id, _) in enumerate(self.senses)}

    def get(self, sense: Sense) -> tuple[Array, bool] | None:
        """The vector of `sense`, and whether examples went into it."""
        row = self._rows.get((sense.entry, sense.id))
        return None if row is None else (self.vectors[row].astype(np.float32), self.senses[row][2])

    def to_bundle(self) -> Bundle:
        return {"senses": self.senses, "order_trust": self.order_trust}, {"vectors": self.vectors}

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> Self:
        return cls(bundle[0]["senses"], bundle[1]["vectors"], bundle[0]["order_trust"])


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
    encode, chunks = partial(_encode, network, runtime.cache), list(batches(described, _CHUNK))
    here = Runtime(runtime.jobs)  # Threads share one copy of the network.
    vectors = np.vstack(list(here.map(encode, chunks, "Reading the dictionary", threads=True)))
    rows_of = defaultdict(list)
    for row, (sense, _) in enumerate(described):
        rows_of[sense.entry].append(row)
    trust = order_trust((vectors[rows], known_senses(load_network(network), entry)) for entry, rows in rows_of.items())
    return DescribedSenses(
        [(sense.entry, sense.id, bool(words.examples)) for sense, words in described], vectors, trust
    )


def _unlearned(inventory: SenseInventory) -> list[Sense]:
    learned = learned_part(inventory)
    entries = (entry for part in parts_of(inventory) if part is not learned for entry in part.entries())
    senses = (sense for entry in dict.fromkeys(entries) for sense in inventory.senses(entry))
    return [sense for sense in senses if not (learned and sense in learned.senses(sense.entry))]


def _encode(name: str, cache: bool, described: Sequence[tuple[Sense, Description]]) -> Array:
    network = load_network(name)
    defined = [row for row, (_, words) in enumerate(described) if words.definition or words.synonyms]
    definitions, examples = np.zeros((2, len(described), network.dimensions), np.float32)
    definitions[defined] = network.describe([(described[row][0].entry, described[row][1]) for row in defined], cache)
    counts = np.array([len(words.examples) for _, words in described])
    places = [Place(text, start) for _, words in described for text, start, _ in words.examples]
    np.add.at(examples, np.repeat(np.arange(len(described)), counts), network.vectors(places, cache))
    return unit(definitions + _ONE_EXAMPLE * counts[:, None] ** 0.25 * unit(examples)).astype(np.float16)
