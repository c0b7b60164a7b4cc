"""Judge senses that only a dictionary describes. `python -m recipes.dictionaries` fits the weights below."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from verbwsd.encoders.base import SenseNetwork
from verbwsd.inventories.registry import named
from verbwsd.sense_model.vectors import log_sum_exp, logistic, products, softmax
from verbwsd.storage import Array

SENSE_WEIGHTS = {"cosine": 9.44, "has examples": -0.88, "known senses": 0.39, "order": 0.56}
FIT_WEIGHTS = {"best": 17.63, "best known": -9.13, "mean known": -8.03, "constant": 0.59}
LONE_FIT_WEIGHTS = {"best": 11.78, "constant": -5.93}  # for a verb that no published inventory has
_LINK_SHARPNESS = 25.0
_USUAL_TRUST, _TRUST_EVIDENCE = 0.7, 3.0  # A dictionary of a few entries is taken to be ordered as most are.


class Known(NamedTuple):
    """An entry's senses in a published inventory. They bring their frequencies and their training."""

    vectors: Array
    biases: Array

    def links(self, senses: Array) -> Array:
        """How each known sense is shared among a dictionary's `senses`."""
        return softmax(_LINK_SHARPNESS * products(self.vectors, senses))


def known_senses(network: SenseNetwork, entry: str) -> Known | None:
    """WordNet's senses of `entry` or, if it has none, PropBank's. Beside WordNet's, those were found to add nothing."""
    for name in ("wordnet", "propbank"):
        if senses := named(name).senses(entry):
            return Known(*network.learned(name, senses))
    return None


def order_trust(entries: Iterable[tuple[Array, Known | None]]) -> float:
    """How far a dictionary lists common senses first: the slope of the known senses' frequency on its order.

    `entries` gives each entry's sense vectors, in order, and its known senses.
    """
    agreement, spread = _USUAL_TRUST * _TRUST_EVIDENCE, _TRUST_EVIDENCE
    for senses, known in entries:
        if known and len(senses) > 1:
            order = -np.log1p(np.arange(len(senses)))
            order -= order.mean()
            agreement += order @ np.log(softmax(2 * known.biases) @ known.links(senses) + 0.01)
            spread += order @ order
    return max(0.0, float(agreement / spread))


class Entry(NamedTuple):
    """One entry's described senses."""

    senses: Array  # a unit vector each
    has_examples: Array  # Such a sense is nearer to every use of its verb, which must be allowed for.
    order: Array  # log priors from the senses' ranks, scaled by the trust in the dictionary's order
    known: Known | None
    scale: float

    def evidence(self, contexts: Array) -> tuple[dict[str, Array], dict[str, Array]]:
        """The terms of each sense's logit, and those of how well any of them fits, for each of `contexts`."""
        cosines = products(contexts, self.senses)
        terms = {"cosine": cosines, "has examples": self.has_examples, "order": self.order, "known senses": np.zeros(1)}
        allowed = cosines + self.has_examples * SENSE_WEIGHTS["has examples"] / SENSE_WEIGHTS["cosine"]
        fit_terms = {"best": self._nearest(allowed, self.order), "constant": np.ones(len(contexts))}
        if self.known:
            nearness = products(contexts, self.known.vectors)
            logits = self.scale * nearness + self.known.biases
            terms["known senses"] = np.log(products(softmax(logits), self.known.links(self.senses).T) + 1e-3)
            # A use that a known sense fits far better than any listed one is a use that the dictionary lacks.
            fit_terms["best known"] = self._nearest(nearness, self.known.biases)
            fit_terms["mean known"] = nearness.mean(1)
        return terms, fit_terms

    def _nearest(self, cosines: Array, priors: Array) -> Array:
        """A soft maximum of each row of `cosines`, in which a rare sense counts for less."""
        return np.asarray((log_sum_exp(self.scale * cosines + priors) - log_sum_exp(priors)) / self.scale)

    def logits_and_fit(self, contexts: Array) -> tuple[Array, Array]:
        terms, fit_terms = self.evidence(contexts)
        fit = logistic(weighted_sum(FIT_WEIGHTS if self.known else LONE_FIT_WEIGHTS, fit_terms))
        return weighted_sum(SENSE_WEIGHTS, terms), fit[:, None]

    @property
    def priors(self) -> Array:
        return SENSE_WEIGHTS["order"] * self.order


def described_entry(
    network: SenseNetwork, entry: str, senses: Sequence[tuple[Array, bool, int]], trust: float
) -> Entry:
    """`senses` gives each sense's vector, whether it has examples, and its rank."""
    vectors, has_examples, ranks = map(np.array, zip(*senses, strict=True))
    return Entry(vectors, has_examples, -trust * np.log1p(ranks), known_senses(network, entry), network.scale)


def weighted_sum(weights: dict[str, float], terms: dict[str, Array]) -> Array:
    return np.asarray(sum(weight * terms[name] for name, weight in weights.items()))
