"""Static word vectors, which let "coach" count for a model that only saw "bus"."""

from functools import lru_cache

import numpy as np

from verbwsd.features.collocation import around
from verbwsd.features.group import Group, Need
from verbwsd.features.target import Target
from verbwsd.features.topical import topic_words
from verbwsd.lexicon.vectors import matrix, row_of
from verbwsd.storage import Array


def _unit(vector: Array) -> Array:
    return np.asarray(vector / (float(vector @ vector) ** 0.5 or 1.0))


def _word_vector(target: Target, token: int | None) -> Array:
    return np.asarray(matrix()[0 if token is None else row_of(target.analysis.lowered[token])])


def subject_vector(target: Target) -> Array:
    return _word_vector(target, target.argument("subj") if target.voice == "active" else None)


def object_vector(target: Target) -> Array:
    """What is acted on: the object, a passive's subject, or a complement's subject."""
    roles = ["obj", "inner"] if target.voice == "active" else ["subj", "obj"]
    return _word_vector(target, next((token for token in map(target.argument, roles) if token is not None), None))


def oblique_vector(target: Target) -> Array:
    return _word_vector(target, target.argument("pobj"))


def following_vector(target: Target) -> Array:
    *_, c, d = around(target.analysis.lowered, target.token)
    return np.asarray(matrix()[row_of(c)] + 0.5 * matrix()[row_of(d)])


def tree_vector(target: Target) -> Array:
    words, weights = target.analysis.lowered, target.tree_words
    rows = matrix()[[row_of(words[token]) for token in weights]]
    return _unit(np.fromiter(weights.values(), np.float32) ** 2 @ rows)


@lru_cache(maxsize=64)
def _sentence_vector(sentence: str) -> Array:
    return np.asarray(matrix()[list(map(row_of, topic_words(sentence)))].sum(0))


def topic_vector(target: Target) -> Array:
    site = target.site
    return _unit(sum(map(_sentence_vector, (*site.before, *site.after)), 2 * _sentence_vector(site.sentence)))


GROUPS = [
    Group("subject-vector", "vectors", subject_vector, 0.25, dense=True, role="subj"),
    Group("object-vector", "vectors", object_vector, 0.9, dense=True, role="obj"),
    Group("oblique-vector", "vectors", oblique_vector, 0.45, dense=True, role="pobj"),
    Group("tree-vector", "vectors", tree_vector, 0.85, dense=True),
    Group("following-vector", "vectors", following_vector, 0.75, dense=True, needs=Need.TOKENS),
    Group("topic-vector", "vectors", topic_vector, 2.2, dense=True, needs=Need.TOKENS),
]
