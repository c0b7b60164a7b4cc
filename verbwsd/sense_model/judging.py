"""The sense model: a logit and a fit for each sense, against a verb's vector."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from verbwsd.encoders.networks import load_network
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.sense_model.described import DescribedSenses, learned_part
from verbwsd.sense_model.dictionary import Entry, described_entry, known_senses
from verbwsd.sense_model.vectors import log_sum_exp, logistic, products
from verbwsd.storage import Array

# `python -m recipes.dictionaries` fits these.
LEARNED_FIT_WEIGHTS = {"cosine": 9.3, "constant": -6.38}
ADDED_SENSE_WEIGHTS = {"has examples": -1.27, "constant": 0.66}  # its bias, from the highest of its learned rivals'
# The networks' priors were fitted mostly on SemCor, whose counts they come from. On SemEval-2007 and on Senseval-2's
# training verbs, both networks do best when WordNet's count for less; below this, MASC's dev part is ill calibrated.
_PRIOR_WEIGHTS = {"wordnet": 0.75}
_JUDGES_REMEMBERED = 8192


class Learned(NamedTuple):
    """Senses that the network was trained on, with any that were added to them."""

    senses: Array  # a unit vector each
    priors: Array
    scale: float

    def logits_and_fit(self, contexts: Array) -> tuple[Array, Array]:
        cosines = products(contexts, self.senses)
        fit = logistic(LEARNED_FIT_WEIGHTS["cosine"] * cosines + LEARNED_FIT_WEIGHTS["constant"])
        return self.scale * cosines + self.priors, fit


class Judge(NamedTuple):
    """Judges one list of senses, in parts."""

    parts: list[tuple[list[int], Learned | Entry]]  # each with the places of its senses in the list
    phrase_biases: Array
    knows: Array

    @property
    def biases(self) -> Array:
        """What each sense's logit is before any context is seen."""
        biases = self.phrase_biases.copy()
        for places, part in self.parts:
            biases[places] += part.priors
        return biases

    def logits_and_fit(self, contexts: Array) -> tuple[Array, Array]:
        logits, fit = np.zeros((2, len(contexts), len(self.knows)), np.float32)
        for places, part in self.parts:
            logits[:, places], fit[:, places] = part.logits_and_fit(contexts)
        return logits + self.phrase_biases, fit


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
        return lru_cache(_JUDGES_REMEMBERED)(self._judge)

    def _judge(self, senses: Sequence[Sense], kinds: Sequence[str]) -> Judge:
        network, published = load_network(self.network_name), learned_part(self.inventory)
        biases = np.array([network.phrase_biases.get(kind, 0.0) for kind in kinds], np.float32)
        described = {at: found for at, sense in enumerate(senses) if (found := self.described.get(sense))}
        listed = (
            {sense for entry in {sense.entry for sense in senses} for sense in published.senses(entry)}
            if published
            else ()
        )
        learned = [at for at, sense in enumerate(senses) if sense in listed]
        knows = np.zeros(len(senses), bool)
        knows[[*learned, *described]] = True
        if published and learned:
            vectors, priors = network.learned(published.kind, [senses[at] for at in learned])
            priors = _tempered(priors, [senses[at].entry for at in learned], _PRIOR_WEIGHTS.get(published.kind, 1.0))
            added = [_added_bias(priors, has_examples) for _, has_examples in described.values()]
            vectors = np.vstack([vectors, *(vector for vector, _ in described.values())])
            part = Learned(vectors, np.append(priors, added).astype(np.float32), network.scale)
            return Judge([([*learned, *described], part)], biases, knows)

        places_of: dict[str, list[int]] = defaultdict(list)
        for at in described:
            places_of[senses[at].entry].append(at)
        parts: list[tuple[list[int], Learned | Entry]] = []
        for entry, places in places_of.items():
            own = [(*described[at], senses[at].rank) for at in places]
            parts.append((places, described_entry(network, entry, own, self.described.order_trust)))
            biases[places] += 0 if kinds[places[0]] == "plain" else self._phrase_odds(entry)
        return Judge(parts, biases, knows)

    def _phrase_odds(self, entry: str) -> float:
        """The log odds that words which spell a phrasal entry mean it: low for "go on", high for "call off"."""
        network = load_network(self.network_name)
        phrase, verb = (known_senses(network, name) for name in (entry, self.inventory.verb_of(entry)))
        return float(log_sum_exp(phrase.biases) - log_sum_exp(verb.biases)) if phrase and verb else 0.0


def _tempered(priors: Array, entries: Sequence[str], weight: float) -> Array:
    """Each entry's senses keep their order but draw nearer to its commonest, which stays where it was."""
    commonest: dict[str, float] = {}
    for entry, prior in zip(entries, priors.tolist(), strict=True):
        commonest[entry] = max(prior, commonest.get(entry, prior))
    return np.asarray(weight * priors + (1 - weight) * np.array([commonest[entry] for entry in entries]))


def _added_bias(learned_priors: Array, has_examples: bool) -> float:
    weights = ADDED_SENSE_WEIGHTS
    return float(learned_priors.max() + weights["constant"] + weights["has examples"] * has_examples)
