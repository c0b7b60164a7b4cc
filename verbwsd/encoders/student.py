"""The small network: it finds a sentence's verbs and gives their vectors, on ONNX Runtime.

Each sentence has a pass of its own, because 8-bit products take their scale from all that is in a pass.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from verbwsd.encoders.base import Place, Reading
from verbwsd.encoders.inputs import STUDENT_ROOM, description_words, joined, speller, windows, word_at
from verbwsd.encoders.onnx_session import open_session
from verbwsd.encoders.roles import Role, found_verbs
from verbwsd.encoders.weights import TrainedNetwork
from verbwsd.encoders.word_pieces import WordPieces
from verbwsd.encoders.words import cased_words
from verbwsd.inventories.base import Description
from verbwsd.storage import Array

NEVER, IF_VERB, ALWAYS = range(3)  # when the graph gives a subword's vector
_FIRST_VERB = int(Role.COPULA)  # An enum's members are slow to look up.


def _may_be_verb(word: str) -> bool:
    """It must end in a Latin letter. The network never saw other scripts, and guesses."""
    return word[-1].isalpha() and word[-1] < "\u0250"


class Student(TrainedNetwork):
    def __init__(self, folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
        super().__init__(folder, manifest, arrays)
        self.identity = f"student-1 {self.weights}"
        pieces = WordPieces(arrays["vocabulary"].tobytes().decode().split("\n"))
        self._spell = speller(pieces.ids, cased=False)
        self._opening = pieces.numbers["[CLS]"]
        self._session = open_session(arrays["graph"])

    def read(self, sentences: Sequence[str], tokenised: bool = False) -> list[Reading]:
        """The words and verbs of each sentence. If they are `tokenised`, white space alone divides words."""
        readings = []
        for sentence in sentences:
            cased, spans = cased_words(sentence, tokenised)
            roles, vectors = self._pass(cased)
            words = [word.lower() for word in cased]
            readings.append(Reading(words, spans, found_verbs(words, roles), self._stacked(list(vectors.values()))))
        return readings

    def vectors(self, places: Sequence[Place], cache: bool = True) -> Array:
        """A verb that `read` finds has the same vector here. A pass is too quick to be worth a `cache`."""

        @lru_cache(64)
        def read(sentence: str) -> tuple[list[str], list[tuple[int, int]], dict[int, Array]]:
            words, spans = cased_words(sentence if sentence.strip() else "?")
            return words, spans, self._pass(words)[1]

        found = []
        for place in places:
            words, spans, verbs = read(place.sentence)
            token = word_at(spans, place.offset)
            found.append(verbs[token] if token in verbs else self._vector(words, token))
        return self._stacked(found)

    def describe(self, senses: Sequence[tuple[str, Description]], cache: bool = True) -> Array:
        return self._stacked([self._vector(description_words(*sense), 0) for sense in senses])

    def _stacked(self, vectors: list[Array]) -> Array:
        return np.array(vectors, np.float32).reshape(len(vectors), self.dimensions)

    def _vector(self, words: list[str], token: int) -> Array:
        return self._pass(words or ["?"], max(token, 0))[1][max(token, 0)]

    def _pass(self, words: list[str], target: int | None = None) -> tuple[list[int], dict[int, Array]]:
        """Each word's role and, by token, the verbs' vectors; or only the vector of a `target`, whatever it is."""
        pieces = list(map(self._spell, words))
        roles = [int(Role.OTHER)] * len(words)
        vectors: dict[int, Array] = {}
        for read, own in windows(pieces, STUDENT_ROOM):
            if not own or not (target is None or target in own):
                continue
            part = pieces[read.start : read.stop]
            ids, anchors = joined(part, self._opening)
            wanted = [NEVER] * len(ids)
            wanted[0] = ALWAYS  # The graph cannot run on no rows.
            tokens = [token for token in own if _may_be_verb(words[token])] if target is None else [target]
            for token in tokens:
                wanted[anchors[token - read.start]] = IF_VERB if target is None else ALWAYS
            shapes = [0, *[word.shape for word in part for _ in word.ids]]
            labels, rows = self._session.run(None, {"subwords": np.array([ids, shapes, wanted], np.int64)})
            labels = labels.tolist()
            for token in tokens:
                roles[token] = labels[anchors[token - read.start]]
            verbs = [token for token in tokens if roles[token] >= _FIRST_VERB or token == target]
            vectors.update(zip(verbs, rows[1:], strict=True))
        return roles, vectors
