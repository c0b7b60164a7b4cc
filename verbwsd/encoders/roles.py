"""The part that the student gives each word, and the verbs that follow from those."""

from collections.abc import Sequence
from enum import IntEnum

from verbwsd.encoders.base import FoundVerb
from verbwsd.encoders.phrases import PARTICLES
from verbwsd.lexicon.morphology import lemma_of


class Role(IntEnum):
    OTHER = 0  # auxiliaries too
    PARTICLE = 1
    COPULA = 2  # this and the rest are verbs
    BE = 3  # as in "there is"
    BASE = 4  # spelled as its lemma
    INFLECTED = 5


def found_verbs(words: Sequence[str], roles: Sequence[int]) -> list[FoundVerb]:
    """The verbs among `words`, given each word's role. A particle belongs to the last verb before it."""
    verbs: list[FoundVerb] = []
    for token, role in enumerate(roles):
        if role >= Role.COPULA:
            verbs.append(FoundVerb(token, _lemma(words[token], role), (), role == Role.COPULA))
        elif role == Role.PARTICLE and verbs and words[token] in PARTICLES:
            verbs[-1] = verbs[-1]._replace(particles=(*verbs[-1].particles, token))
    return verbs


def _lemma(word: str, role: int) -> str:
    if role <= Role.BE:
        return "be"
    if word in ("'s", "'ve", "'d"):
        return "have"
    if role == Role.BASE:
        return lemma_of(word, "VB")
    return lemma_of(word, "VBG" if word.endswith(("ing", "in")) else "VBZ" if word.endswith("s") else "VBD")
