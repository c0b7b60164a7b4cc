"""The sense model: a logit and a fit for each sense, against a verb's vector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from verbwsd.encoders.networks import load_network
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.sense_model.described import DescribedSenses, learned_part
from verbwsd.sense_model.vectors import logistic, products, unit
from verbwsd.storage import Array


class Judge(NamedTuple):
    """Judges one list of senses."""

    knows: Array
    senses: Array  # a unit vector each
    biases: Array
    scale: float

    def logits_and_fit(self, contexts: Array) -> tuple[Array, Array]:
        cosines = products(contexts, self.senses)
        return self.scale * cosines + self.biases, logistic(10 * (cosines - 0.4))


@dataclass(eq=False)
class SenseModel:
    network_name: str
    inventory: SenseInventory
    described: DescribedSenses

    @property
    def is_empty(self) -> bool:
        return not (self.described.senses or learned_part(self.inventory))

    @cached_property
    def judge(self) -> Callable[[Sequence[Sense], Sequence[str]], Judge]:
        """The judge of some senses, given how the entry of each was found."""
        return lru_cache(WORDS_REMEMBERED // 8)(self._judge)

    def _judge(self, senses: Sequence[Sense], kinds: Sequence[str]) -> Judge:
        network, published = load_network(self.network_name), learned_part(self.inventory)
        is_learned = np.array([bool(published and sense in published.senses(sense.entry)) for sense in senses])
        rows: dict[int, Array] = {}
        biases = np.array([network.phrase_biases.get(kind, 0.0) for kind in kinds], np.float32)
        if published and is_learned.any():
            places = np.flatnonzero(is_learned)
            vectors, learned_biases = network.learned(published.kind, [senses[at] for at in places.tolist()])
            rows.update(zip(places.tolist(), vectors, strict=True))
            biases[places] += learned_biases
        for at, sense in enumerate(senses):
            if own := self.described.get(sense):
                rows[at] = unit(own.examples.sum(0) + (0 if own.definition is None else own.definition))
        matrix = np.zeros((len(senses), network.dimensions), np.float32)
        for at, vector in rows.items():
            matrix[at] = vector
        return Judge(np.isin(np.arange(len(senses)), list(rows)), matrix, biases, network.scale)
