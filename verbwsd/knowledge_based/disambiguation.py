"""Answer for instances without any labelled data."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from verbwsd.errors import unknown_name
from verbwsd.features.target import Site, sites_of
from verbwsd.instances import Instance, Prediction
from verbwsd.knowledge_based import combined, paper
from verbwsd.knowledge_based.selection import FeatureWords, Selector, nearby_words, select
from verbwsd.lexicon import wordnet
from verbwsd.parallel import Runtime, one_thread
from verbwsd.parsing.parser import Parser
from verbwsd.syntax.selectors import SELECTORS

METHODS = ("combined", "paper")


def disambiguate(
    instances: Sequence[Instance], method: str, selector: str | None, parser: Parser, runtime: Runtime
) -> list[Prediction]:
    if method not in METHODS:
        raise unknown_name("method", method, METHODS)
    if selector is not None and selector not in SELECTORS:
        raise unknown_name("selector", selector, SELECTORS)
    sites = sites_of(instances)
    if selector or method == "paper":
        (selected,) = select(instances, [Selector(selector or "ptree")], parser, runtime)
    else:
        selected = list(map(nearby_words, sites))
    return answer(instances, sites, method, [selected])[0]


def rows_by_entry(instances: Sequence[Instance]) -> dict[tuple[str, str], list[int]]:
    """The instances of each WordNet entry. A phrasal mark that WordNet lacks falls back on the lemma."""
    rows = defaultdict(list)
    for row, instance in enumerate(instances):
        if entry := next(
            (name for name in (instance.entry, instance.lemma) if name and wordnet.senses(name, instance.pos)), None
        ):
            rows[entry, instance.pos].append(row)
    return rows


def answer(
    instances: Sequence[Instance], sites: Sequence[Site], method: str, selections: Sequence[Sequence[FeatureWords]]
) -> list[list[Prediction]]:
    """Predictions for each selection of feature words.

    A word that WordNet lacks gets no answer. With no feature words the paper's method gives none
    either, and the combined one goes by its other evidence.
    """
    answers = [[Prediction(instance.id, instance.lemma, "none") for instance in instances] for _ in selections]
    with one_thread():
        for (lemma, pos), rows in rows_by_entry(instances).items():
            keys = [sense.key for sense in wordnet.senses(lemma, pos)]
            contexts = [[selected[row] for row in rows] for selected in selections]
            if len(keys) == 1:
                scores = np.ones((len(selections), len(rows), 1))
            elif method == "paper":
                scores = paper.scores(lemma, pos, [context for some in contexts for context in some]).reshape(
                    len(selections), len(rows), -1
                )
            else:
                scores = np.array(
                    [combined.probabilities(lemma, pos, [sites[row] for row in rows], some) for some in contexts]
                )
            for found, block in zip(answers, scores.tolist(), strict=True):
                for row, values in zip(rows, block, strict=True):
                    if (total := sum(values)) > 0:
                        ranking = sorted(
                            zip(keys, (value / total for value in values), strict=True), key=lambda pair: -pair[1]
                        )
                        found[row] = Prediction(instances[row].id, instances[row].lemma, "knowledge", tuple(ranking))
    return answers


def first_senses(instances: Sequence[Instance]) -> list[str | None]:
    firsts = {row: wordnet.senses(*entry)[0].key for entry, rows in rows_by_entry(instances).items() for row in rows}
    return [firsts.get(row) for row in range(len(instances))]
