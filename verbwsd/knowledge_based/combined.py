"""Past the paper: sense frequency, two kinds of relatedness, and the corpus's domain, in one log-linear score."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from scipy import sparse

from verbwsd.features.target import Site
from verbwsd.features.topical import topic_words
from verbwsd.knowledge_based.relatedness import Profiles, rows_of
from verbwsd.knowledge_based.selection import FeatureWords
from verbwsd.lexicon import vectors, wordnet
from verbwsd.lexicon.morphology import base_forms
from verbwsd.storage import Array

# Fitted by benchmarks/tune_knowledge.py on development corpora, in the order that `terms` gives them.
WEIGHTS = {
    "n": np.array([0.41, 0.42, -6.61, 1.42, 1.44, 1.34, 2.94, 1.48, 5.38, 3.19, 9.45, 7.61, -9.61, 2.26]),
    "v": np.array([0.19, 0.55, -2.31, 0.29, 0.27, 1.48, 3.76, 2.75, 2.49, 2.22, 0.22, 6.37, -0.65, -0.24]),
}
_FEW_INSTANCES = 5  # With so few, a word's other uses say half as much about the domain.

_TOKEN = re.compile(r"\w+|[^\w\s-]")
_ARTICLES = ("", "a", "an", "the")
_profiles = cache(Profiles)


@lru_cache(wordnet.WORDS_REMEMBERED)
def _word(word: str) -> tuple[int, int, float]:
    """Its column among the gloss words, its row among the vectors, and its rarity."""
    column = _profiles().column_of(word)
    return (
        -1 if column is None else column,
        vectors.row_of(word),
        10.0 if column is None else float(_profiles().rarity[column]),
    )


def _relatedness(senses: list[int], contexts: Sequence[dict[str, float]], lemma: str) -> list[Array]:
    """Context by sense: the cosine of their word vectors, and the overlap of their words."""
    profiles = _profiles()
    cells = [
        (at, weight, *_word(word))
        for at, context in enumerate(contexts)
        for word, weight in context.items()
        if word != lemma
    ]
    if not cells:
        return [np.zeros((len(contexts), len(senses)))] * 2
    owners, weights, columns, rows, rarity = map(np.array, zip(*cells, strict=True))
    strengths = weights * rarity
    strengths /= np.sqrt(np.bincount(owners, strengths**2))[owners]
    bounds = owners.searchsorted(np.arange(len(contexts) + 1))
    centres = sparse.csr_array((strengths.astype(np.float32), rows, bounds), (len(contexts), len(vectors.matrix())))
    cosines = vectors.unit(centres @ vectors.matrix()) @ profiles.embeddings[senses].T.astype(np.float32)
    overlaps = [np.bincount(owners, strengths * profiles.weights(sense, columns), len(contexts)) for sense in senses]
    return [cosines, np.sqrt(overlaps).T]


def _surroundings(text: str, offset: int) -> tuple[str, str, str]:
    """The token before a word, the word, and the token after it."""
    before = ["", *_TOKEN.findall(text[max(0, offset - 40) : offset].lower())]
    word, after, *_ = *_TOKEN.findall(text[offset : offset + 80].lower()), "", ""
    return before[-1], word, after


def _collocations(lemma: str, pos: str, sites: Sequence[Site]) -> list[Array]:
    """Context by sense: whether the target's neighbours are those of a sense's examples, or name a kind of it.

    "merchant bank" is in WordNet, as a kind of the financial bank.
    """
    senses = [wordnet.synset(sense.synset) for sense in wordnet.senses(lemma, pos)]
    examples = [_example_surroundings(sense.id, pos) for sense in senses]
    compound, left, right = np.zeros((3, len(sites), len(senses)))
    for row, site in enumerate(sites):
        before, _, after = _surroundings(site.sentence, site.offset)
        names = (base for phrase in (f"{before}_{lemma}", f"{lemma}_{after}") for base in base_forms(phrase, pos))
        kinds = {
            name for base in names for sense in wordnet.senses(base, pos) for name in wordnet.lineage(sense.synset)
        }
        compound[row] = [sense.name in kinds for sense in senses]
        left[row] = [before not in _ARTICLES and any(before == seen[0] for seen in some) for some in examples]
        right[row] = [any(after == seen[2] for seen in some) for some in examples]
    return [compound, left, right]


@lru_cache(wordnet.WORDS_REMEMBERED)
def _example_surroundings(synset_id: str, pos: str) -> list[tuple[str, str, str]]:
    """The surroundings of a synset's own words in its examples."""
    synset = wordnet.synset(synset_id)
    stems = tuple(lemma[:3] for lemma in synset.lemmas)
    return [
        _surroundings(text, word.start())
        for text in synset.examples
        for word in _TOKEN.finditer(text)
        if word[0].startswith(stems)
        and any(word[0].startswith(base[:3]) and base in synset.lemmas for base in base_forms(word[0], pos))
    ]


def terms(lemma: str, pos: str, sites: Sequence[Site], selected: Sequence[FeatureWords]) -> Array:
    """Instance, sense, term: for all the instances of one word in a corpus."""
    senses = rows_of(lemma, pos)
    counts = np.array([sense.tagged for sense in wordnet.senses(lemma, pos)])
    prior = np.log((counts + 1) / (counts + 1).sum()), -np.log1p(np.arange(len(senses)))
    # Some senses are close to any text at all, which says nothing about this one.
    typical = _profiles().embeddings[senses] @ _profiles().typical_text
    near = [{word: weight for (word, _), weight in context.items()} for context in selected]
    wide = [
        {word: 1.0 for sentence in (*site.before, site.sentence, *site.after) for word in topic_words(sentence)}
        for site in sites
    ]
    measures = _relatedness(senses, near + wide, lemma)
    local = [measure[first : first + len(sites)] for first in (0, len(sites)) for measure in measures]
    # The domain is what the word's uses have in common: a sports page favours a sports sense throughout.
    domain = [values.sum(0) / (len(sites) + _FEW_INSTANCES) for values in local]
    columns = [*prior, typical, *_collocations(lemma, pos, sites), *local, *domain]
    table = np.empty((len(sites), len(senses), len(columns)))
    for at, column in enumerate(columns):
        table[..., at] = column
    return table


def probabilities(lemma: str, pos: str, sites: Sequence[Site], selected: Sequence[FeatureWords]) -> Array:
    scores = terms(lemma, pos, sites, selected) @ WEIGHTS.get(pos, WEIGHTS["n"])
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))
