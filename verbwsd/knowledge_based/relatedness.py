"""Vectors for WordNet's senses, whose cosine is their relatedness."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from scipy import sparse

from verbwsd.features.topical import topic_words
from verbwsd.lexicon import vectors, wordnet
from verbwsd.lexicon.lookup import position, sorted_hashes
from verbwsd.lexicon.wordnet_files import FILES
from verbwsd.progress import track
from verbwsd.storage import Array, Bundle, built_once

# Also-see, attribute, holonyms, hypernyms, hyponyms, meronyms, pertainym and similar.
_PAPER_LINKS = ("^", "=", "#m", "#s", "#p", "@", "@i", "~", "~i", "%m", "%s", "%p", "\\", "&")
_WIDER_LINKS = (*_PAPER_LINKS, "+", ";c", "-c", "$", "*", ">")
_MOST_GLOSSES = 1500  # A word in more, such as "especially" or "genus", is a stop word of the glosses.
_NEIGHBOUR_WEIGHT = 0.5
_ROWS_AT_ONCE = 500


def _ids() -> list[str]:
    return [id for pos in FILES for id in wordnet.synset_ids(pos)]


@cache
def _rows() -> dict[str, int]:
    return {id: row for row, id in enumerate(_ids())}


def rows_of(lemma: str, pos: str) -> list[int]:
    return [_rows()[sense.synset] for sense in wordnet.senses(lemma, pos)]


def _incidence(rows: Iterable[Iterable[str]], columns: dict[str, int]) -> sparse.csr_array:
    """Which of `columns` each row has. Names that are new get new columns."""
    lists = [sorted({columns.setdefault(name, len(columns)) for name in row}) for row in rows]
    flat = np.array([column for row in lists for column in row], np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, np.cumsum([0, *map(len, lists)], dtype=np.int32)))


def _widened(matrix: sparse.csr_array, width: int) -> sparse.csr_array:
    matrix.resize(matrix.shape[0], width)
    return matrix


def _links(synsets: Sequence[wordnet.Synset], symbols: Sequence[str]) -> sparse.csr_array:
    return _widened(_incidence((synset.related(*symbols) for synset in synsets), dict(_rows())), len(synsets))


def _parts(name: str, matrix: sparse.csr_array) -> dict[str, Array]:
    return {f"{name}_data": matrix.data, f"{name}_indices": matrix.indices, f"{name}_indptr": matrix.indptr}


def _matrix(name: str, arrays: dict[str, Array], width: int) -> sparse.csr_array:
    data, indices, indptr = (arrays[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array((data, indices, indptr), (len(indptr) - 1, width))


def _compile_context_vectors() -> Bundle:
    """WordNet::Similarity's measure. The sense vectors, `words @ cooccurrence`, are stored as those factors."""
    synsets = list(map(wordnet.synset, _ids()))
    columns: dict[str, int] = {}
    texts = (" ".join([synset.definition, *synset.examples]) for synset in synsets)
    glosses = _incidence(map(topic_words, texts), columns)
    definitions = _incidence((topic_words(synset.definition) for synset in synsets), columns)
    synonyms = _incidence((topic_words(" ".join(synset.lemmas)) for synset in synsets), columns)
    glosses, definitions, synonyms = (_widened(matrix, len(columns)) for matrix in (glosses, definitions, synonyms))
    telling = glosses @ sparse.diags_array((glosses.sum(0) < _MOST_GLOSSES).astype(np.float32))
    cooccurrence = (telling.T @ telling).tocsr()
    cooccurrence.setdiag(0)  # A word does not co-occur with itself.
    words = (glosses + synonyms + _links(synsets, _PAPER_LINKS) @ definitions).sign()

    def lengths_from(first: int) -> Array:
        vectors = words[first : first + _ROWS_AT_ONCE] @ cooccurrence
        vectors.data **= 2
        return np.asarray(np.sqrt(vectors @ np.ones(vectors.shape[1], np.float32)))

    starts = range(0, len(synsets), _ROWS_AT_ONCE)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as threads:  # SciPy's products run outside the GIL.
        lengths = np.concatenate(list(track(threads.map(lengths_from, starts), "Building gloss vectors", len(starts))))
    words = (sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ words).tocsr()
    return {"words": len(columns)}, {**_parts("words", words), **_parts("cooccurrence", cooccurrence)}


@cache
def _context_vectors() -> tuple[sparse.csr_array, sparse.csr_array]:
    manifest, arrays = built_once("context-vectors-1", _compile_context_vectors)
    return _matrix("words", arrays, manifest["words"]), _matrix("cooccurrence", arrays, manifest["words"])


def context_relatedness(senses: Sequence[int], others: Sequence[int]) -> Array:
    """The paper's measure, between each of `others` (rows) and each of `senses` (columns)."""
    words, cooccurrence = _context_vectors()
    own = (words[senses] @ cooccurrence).T.toarray()
    return np.asarray(words[others] @ (cooccurrence @ own))


def _compile_profiles() -> Bundle:
    """Each sense's words, weighted by rarity and spread along WordNet's links: as they are, and as word vectors."""
    synsets = list(map(wordnet.synset, _ids()))
    columns: dict[str, int] = {}
    texts = (" ".join([*synset.lemmas, synset.definition, *synset.examples]) for synset in synsets)
    words = _incidence(map(topic_words, texts), columns)
    rarity = np.log(len(synsets) / words.sum(0)).astype(np.float32)
    links = _links(synsets, _WIDER_LINKS)
    weighted_vectors = vectors.matrix()[list(map(vectors.row_of, columns))] * rarity[:, None]
    example_words = _widened(
        _incidence((topic_words(" ".join(synset.examples)) for synset in synsets), columns), len(columns)
    )
    own = vectors.unit(words @ weighted_vectors)
    own = vectors.unit(own - own.mean(0))
    smoothed = vectors.unit(own + vectors.unit(links @ own))
    profiles = (words + _NEIGHBOUR_WEIGHT * links @ words).sqrt() @ sparse.diags_array(rarity)
    profiles = sparse.diags_array(1 / np.sqrt(profiles.power(2).sum(1) + 1e-9)) @ profiles
    hashes, order = sorted_hashes(columns)
    return {"words": len(columns)}, {
        "embeddings": vectors.unit(smoothed + 0.5 * vectors.unit(links @ smoothed)).astype(np.float16),
        "typical": vectors.unit(example_words.sum(0) @ weighted_vectors),
        "hashes": hashes,
        "rarity": rarity[order],
        **_parts("profiles", profiles.tocsr()[:, order]),
    }


class Profiles:
    """Relatedness of senses to words, by shared gloss words and by word vectors."""

    def __init__(self) -> None:
        manifest, self._arrays = built_once("sense-profiles-1", _compile_profiles)
        self._words = _matrix("profiles", self._arrays, manifest["words"])
        self.embeddings, self.rarity, self.typical_text = (
            self._arrays[name] for name in ("embeddings", "rarity", "typical")
        )

    def column_of(self, word: str) -> int | None:
        return position(self._arrays["hashes"], word)

    def weights(self, sense: int, columns: Array) -> Array:
        """The weight of some words in a sense's profile. Column -1 is a word that no gloss has."""
        part = slice(*self._words.indptr[sense : sense + 2])
        profile = np.zeros(len(self.rarity) + 1, np.float32)
        profile[self._words.indices[part]] = self._words.data[part]
        return np.asarray(profile[columns])
