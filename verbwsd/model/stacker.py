"""Weigh the scorers' terms, by name. It is a conditional logit fitted on held-out scores, so it is calibrated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from verbwsd.model.candidates import Candidates
from verbwsd.model.scores import Scores, Term
from verbwsd.storage import Array

_PULL_TO_PRIOR = 4.0  # Keeps the weights sensible on a corpus of a few dozen sentences.


def possible(candidates: Candidates, scores: Sequence[Scores]) -> Array:
    """The candidates that some scorer knows."""
    known = [found.knows for found in scores if found.knows is not None]
    return np.asarray(np.any([np.zeros(len(candidates.examples), bool), *known], axis=0))


@dataclass(frozen=True)
class Stacker:
    weights: Mapping[str, float]  # A term that is not named counts for nothing.

    def pushes(self, scores: Sequence[Scores]) -> dict[str, Array]:
        """What each term adds to each candidate's logit."""
        terms = {name: values for found in scores for name, values in found.terms.items()}
        return {name: self.weights[name] * terms[name] for name in terms if self.weights.get(name)}

    def probabilities(self, candidates: Candidates, scores: Sequence[Scores]) -> Array:
        """Each candidate's probability; 0 for one that no scorer knows."""
        among = possible(candidates, scores)
        logits = sum(self.pushes(scores).values(), np.zeros(len(among)))
        return np.asarray(np.exp(candidates.log_softmax(logits, among)) * among)


def prior_stacker(terms: Mapping[str, Term]) -> Stacker:
    return Stacker({name: term.prior for name, term in terms.items()})


def fit_stacker(terms: Mapping[str, Term], candidates: Candidates, scores: Sequence[Scores], gold: Array) -> Stacker:
    """The weights of `terms` under which the `gold` candidates are likeliest, given held-out `scores`."""
    from scipy.optimize import minimize

    among = possible(candidates, scores)
    gold = gold & among
    counted = candidates.spread(candidates.totals(gold * 1.0) > 0)
    named = {name: values for found in scores for name, values in found.terms.items()}
    columns = np.column_stack([named[name] for name in terms]).astype(np.float64)
    priors = np.array([term.prior for term in terms.values()])

    def loss(weights: Array) -> tuple[float, Array]:
        logits = columns @ weights
        everything, right = candidates.log_softmax(logits, among), candidates.log_softmax(logits, gold)
        share_right = np.exp(right) * counted
        drift = weights - priors
        value = (share_right * gold) @ (right - everything) + _PULL_TO_PRIOR / 2 * drift @ drift
        return float(value), (np.exp(everything) * counted - share_right) @ columns + _PULL_TO_PRIOR * drift

    bounds = [term.bounds for term in terms.values()]
    fitted = minimize(loss, priors, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5).x
    return Stacker(dict(zip(terms, fitted.tolist(), strict=True)))
