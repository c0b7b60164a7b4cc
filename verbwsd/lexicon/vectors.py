"""Static word vectors: those of spaCy's medium pipeline, whichever parser is in use."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from verbwsd.lexicon.lookup import position, sorted_hashes
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.resources import spacy_models
from verbwsd.storage import Array, Bundle, built_once

WIDTH = 80


def unit(rows: Array) -> Array:
    """Scale vectors to length one; a zero vector stays zero."""
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))


def principal_axes(rows: Array, count: int) -> Array:
    """The `count` directions of greatest spread, as columns, with a sign that is the same everywhere."""
    axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))[1][:, ::-1][:, :count]
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(0), np.arange(axes.shape[1])]), np.float32)


def _compile() -> Bundle:
    from spacy.vocab import Vocab

    folder = spacy_models.spacy_pipeline(spacy_models.DEFAULT)
    with spacy_models.reading_pipeline(folder):
        vocab = Vocab().from_disk(folder / "vocab")
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    rows = {word.lower(): row for word, row in rows.items()} | {
        word: row for word, row in rows.items() if word.islower()
    }
    vectors = unit(np.asarray(vocab.vectors.data))
    vectors -= vectors.mean(0)
    vectors = unit(vectors @ principal_axes(vectors, WIDTH))
    hashes, order = sorted_hashes(rows)
    return {}, {
        "hashes": hashes,
        "rows": np.array(list(rows.values()), np.int32)[order] + 1,
        "vectors": np.vstack([np.zeros(WIDTH), vectors]).astype(np.float32),
    }


@cache
def _compiled() -> dict[str, Array]:
    return built_once("vectors-1", _compile)[1]


def matrix() -> Array:
    """One unit vector per row; row 0 is zero and stands for unknown words."""
    return _compiled()["vectors"]


@lru_cache(WORDS_REMEMBERED)
def row_of(word: str) -> int:
    at = position(_compiled()["hashes"], word.lower())
    return 0 if at is None else int(_compiled()["rows"][at])


def mean_vector(words: Iterable[str]) -> Array:
    return unit(matrix()[[0, *map(row_of, words)]].sum(0))
