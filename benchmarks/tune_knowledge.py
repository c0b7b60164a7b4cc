"""Fit the weights of the combined knowledge-based method on development corpora, and print them.

python benchmarks/tune_knowledge.py [SENSEVAL3_TRAIN] [--selector NAME]

SemCor is not among them: WordNet's sense counts come from it, so it would overrate frequency.
"""

import argparse

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.cluster import KMeans

from verbwsd.corpora.reading import read_corpus
from verbwsd.features.target import Site, sites_of
from verbwsd.features.topical import topic_words
from verbwsd.instances import Corpus
from verbwsd.knowledge_based.combined import terms
from verbwsd.knowledge_based.disambiguation import rows_by_entry
from verbwsd.knowledge_based.selection import Selector, nearby_words, select
from verbwsd.lexicon import wordnet
from verbwsd.lexicon.vectors import mean_vector
from verbwsd.parallel import Runtime
from verbwsd.parsing.parser import Parser

Problem = tuple[np.ndarray, np.ndarray]


def by_topic(rows: list[int], sites: list[Site]) -> list[list[int]]:
    """A word's instances cut into a few topics, to stand in for specialised corpora."""
    texts = (" ".join([*sites[row].before, sites[row].sentence, *sites[row].after]) for row in rows)
    topics = KMeans(1 + len(rows) // 30, n_init=1, random_state=0).fit_predict(
        [mean_vector(topic_words(text)) for text in texts]
    )
    return [[row for row, cluster in zip(rows, topics, strict=True) if cluster == topic] for topic in set(topics)]


def problems(corpus: Corpus, selector: str | None, specialised: bool) -> list[Problem]:
    sites = sites_of(corpus)
    words = select(corpus, [Selector(selector)], Parser(), Runtime())[0] if selector else [*map(nearby_words, sites)]
    found = []
    for entry, all_rows in rows_by_entry(corpus).items():
        for rows in by_topic(all_rows, sites) if specialised and len(all_rows) >= 30 else [all_rows]:
            gold = np.array([[sense.key in corpus[row].senses for sense in wordnet.senses(*entry)] for row in rows])
            known = gold.any(1)
            if gold.shape[1] > 1 and known.any():
                evidence = terms(*entry, [sites[row] for row in rows], [words[row] for row in rows])
                found.append((evidence[known], gold[known]))
    return found


def fit(everything: list[Problem]) -> np.ndarray:
    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = 0.05 * weights @ weights, 0.1 * weights
        for evidence, gold in everything:
            chances = softmax(evidence @ weights, 1)
            right = (chances * gold).sum(1, keepdims=True)
            value -= np.log(right).sum()
            slope += np.einsum("is,ist->t", chances - chances * gold / right, evidence)
        return value, slope

    return minimize(loss, np.zeros(everything[0][0].shape[-1]), jac=True, method="L-BFGS-B").x


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("senseval3", nargs="?")
    arguments.add_argument("--selector")
    options = arguments.parse_args()
    sources = {
        "n": ["senseval2:train", "allwords:ALL", options.senseval3],
        "v": ["senseval2:train", "allwords:semeval2007"],
    }
    for pos, names in sources.items():
        corpora = {
            name + ", by topic" * specialised: problems(read_corpus(name, pos=pos), options.selector, specialised)
            for name in filter(None, names)
            for specialised in (False, True)
        }
        weights = fit([problem for some in corpora.values() for problem in some])
        print(pos, weights.round(2).tolist())
        for name, some in corpora.items():
            ours = np.concatenate(
                [gold[np.arange(len(gold)), (evidence @ weights).argmax(1)] for evidence, gold in some]
            )
            first = np.concatenate([gold[:, 0] for _, gold in some])
            print(f"  {name}: {len(ours)} ambiguous instances, {ours.mean():.1%}; first sense {first.mean():.1%}")


if __name__ == "__main__":
    main()
