"""Print the weights in verbwsd/sense_model/, model/scorers/prototypes.py and model/ready.py, fitted on simulations.

python -m recipes.dictionaries DATA

DATA holds masc_senses/verbs.jsonl.gz and propbank/ewt.dev.jsonl.gz, as the networks' recipe takes them.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from recipes.dictionaries.simulations import Simulation, Uses, coarse, rolesets, variants
from verbwsd.encoders.networks import load_network
from verbwsd.features.contextual import STUDENT
from verbwsd.inventories.registry import named
from verbwsd.lexicon.vectors import unit
from verbwsd.model.scorers.prototypes import likeness
from verbwsd.parallel import Runtime
from verbwsd.sense_model import dictionary, judging
from verbwsd.sense_model.described import DescribedSenses, describe_senses
from verbwsd.sense_model.vectors import log_sum_exp, softmax
from verbwsd.storage import Array

Terms = dict[str, Array]
Choices = tuple[Terms, Array]  # terms by use and candidate, and which candidates are right
_LINES = (1, 3, 3, 8)  # how many a new sense is given
_RARER = 1.0  # A sense that WordNet really lacks is taken to be this much rarer, in log odds, than one taken out.


def show(name: str, weights: dict[str, float]) -> None:
    print(name, "=", {term: round(float(weight), 2) for term, weight in weights.items()})


def fit_choices(names: Sequence[str], problems: Sequence[Choices]) -> dict[str, float]:
    """A conditional logit. The term "fixed", if there is one, has the weight 1."""
    stacked = [np.stack([terms[name] + 0.0 * gold for name in names], -1) for terms, gold in problems]

    def loss(weights: Array) -> tuple[float, Array]:
        total, gradient = 0.0, np.zeros(len(names))
        for columns, (terms, gold) in zip(stacked, problems, strict=True):
            chances = softmax(columns @ weights + terms.get("fixed", 0.0))
            right = (chances * gold).sum(1, keepdims=True)
            total -= np.log(right).sum()
            gradient += np.einsum("nk,nkt->t", chances - chances * gold / right, columns)
        return total, gradient

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x, strict=True))


def fit_verdicts(names: Sequence[str], cases: Sequence[tuple[Terms, Array]]) -> dict[str, float]:
    """A logistic regression in which yes and no count alike, so that 0.5 is where they are equally likely."""
    columns = np.vstack([np.column_stack([terms[name] + 0.0 * truth for name in names]) for terms, truth in cases])
    regression = LogisticRegression(C=1e3, fit_intercept=False, class_weight="balanced", solver="newton-cholesky")
    return dict(
        zip(names, regression.fit(columns, np.concatenate([truth for _, truth in cases])).coef_[0], strict=True)
    )


def entries(simulation: Simulation) -> Iterator[tuple[Uses, DescribedSenses]]:
    described = describe_senses(simulation.dictionary, STUDENT, Runtime())
    return ((uses, described) for uses in simulation.uses)


def from_a_dictionary(simulations: Sequence[Simulation]) -> None:
    """Choose among an entry's senses; and, with each attested one removed in turn, tell its uses from the others."""
    choices, verdicts = [], []
    for simulation in simulations:
        for uses, described in entries(simulation):
            senses = simulation.dictionary.senses(uses.verb)
            for removed in (None, *np.unique(uses.labels)):
                kept = [sense for sense in senses if sense.id != removed]
                own = [(*found, rank) for rank, sense in enumerate(kept) if (found := described.get(sense))]
                entry = dictionary.described_entry(load_network(), uses.verb, own, described.order_trust)
                terms, fit_terms = entry.evidence(uses.vectors)
                if removed is None:
                    choices.append((terms, uses.labels[:, None] == [sense.id for sense in kept]))
                elif entry.known:
                    verdicts.append((fit_terms, uses.labels != removed))
    show("SENSE_WEIGHTS", fit_choices(list(dictionary.SENSE_WEIGHTS), choices))
    show("FIT_WEIGHTS", fit_verdicts(list(dictionary.FIT_WEIGHTS), verdicts))
    show("LONE_FIT_WEIGHTS", fit_verdicts(list(dictionary.LONE_FIT_WEIGHTS), verdicts))


def without_a_sense(uses: Uses) -> Iterator[tuple[str, judging.Learned, Array]]:
    """For each coarse sense: WordNet without the senses that it covers, and which of the rest are right for a use."""
    network, senses = load_network(), named("wordnet").senses(uses.verb)
    for label in np.unique(uses.labels):
        covered = {key for keys, own in zip(uses.keys, uses.labels, strict=True) if own == label for key in keys}
        if kept := [sense for sense in senses if sense.id not in covered]:
            gold = np.array([[sense.id in keys for sense in kept] for keys in uses.keys])
            yield label, judging.Learned(*network.learned("wordnet", [*kept]), network.scale), gold


def beside_wordnet(simulations: Sequence[Simulation]) -> None:
    """Take a coarse sense out of WordNet, and put it back as a description or as a few labelled lines."""
    fits, described_back, likenesses, lined_back = [], [], [], []
    for simulation in simulations:
        for uses, described in entries(simulation):
            for label, rest, gold in without_a_sense(uses):
                is_new, (logits, fit) = uses.labels == label, rest.logits_and_fit(uses.vectors)
                gold = np.column_stack([gold, is_new])
                usable, new = gold.any(1), np.arange(gold.shape[1]) == gold.shape[1] - 1
                best = (uses.vectors @ rest.senses.T)[np.arange(len(logits)), logits.argmax(1)]
                fits.append(({"cosine": best, "constant": np.ones(1)}, ~is_new))
                vector, has_examples = described.get(simulation.dictionary.sense(label, uses.verb))
                fixed = np.column_stack([logits, rest.scale * uses.vectors @ vector + rest.priors.max() + _RARER])
                described_back.append(
                    ({"fixed": fixed[usable], "has examples": new * has_examples, "constant": new}, gold[usable])
                )
                for count in (count for count in _LINES if simulation is simulations[0] and count < is_new.sum()):
                    asked = usable & ~np.isin(np.arange(len(usable)), lines := np.flatnonzero(is_new)[:count])
                    cosines = uses.vectors[asked] @ unit(uses.vectors[lines].sum(0))
                    likenesses.append(({"cosine": cosines, "constant": np.ones(1)}, is_new[asked]))
                    terms = {
                        "fixed": np.column_stack([logits - log_sum_exp(logits)[:, None], 0 * best + _RARER])[asked],
                        "like the labelled lines": likeness(cosines)[:, None] * new,
                        "undescribed sense": new,
                        "a described sense fits": fit.max(1)[asked, None] * new,
                    }
                    lined_back.append((terms, gold[asked]))
    show("LEARNED_FIT_WEIGHTS", fit_verdicts(list(judging.LEARNED_FIT_WEIGHTS), fits))
    show("ADDED_SENSE_WEIGHTS", fit_choices(list(judging.ADDED_SENSE_WEIGHTS), described_back))
    show("LIKENESS_WEIGHTS", fit_verdicts(["cosine", "constant"], likenesses))
    show("the ready models' stacker", fit_choices(list(lined_back[0][0])[1:], lined_back))


def main(data: Path) -> None:
    simulated = list(variants(coarse(data)))
    from_a_dictionary([*simulated, *variants(rolesets(data))])
    beside_wordnet(simulated)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
