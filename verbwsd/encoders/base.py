"""What a sense network offers: verbs and senses as vectors in one space."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from verbwsd.inventories.base import Description, Sense
from verbwsd.storage import Array


class Place(NamedTuple):
    """A word in its sentence."""

    sentence: str
    offset: int


class FoundVerb(NamedTuple):
    token: int
    lemma: str
    particles: tuple[int, ...]  # tokens
    is_copula: bool = False  # "be" before a predicate, which treebanks count among the auxiliaries


class Reading(NamedTuple):
    """What one pass over a sentence finds."""

    words: list[str]  # normalised and in lower case
    spans: list[tuple[int, int]]  # of each word, in the sentence as given
    verbs: list[FoundVerb]  # main verbs and copulas
    vectors: Array  # one row per verb


class SenseNetwork(Protocol):
    """A verb's vector times a sense's vector, times `scale`, is the sense's logit. Threads may share one."""

    weights: str  # a checksum of what we trained, the same on every machine
    dimensions: int
    scale: float
    phrase_biases: Mapping[str, float]  # by `phrases.KINDS`: added to a matched phrase's logits, against its verb's
    held_out: frozenset[str]  # the SemCor documents that training left out

    @property
    def identity(self) -> str:
        """Changes with anything that changes the vectors: weights, revision, precision."""

    def vectors(self, places: Sequence[Place], cache: bool = True) -> Array:
        """A unit vector for the verb at each place, whatever else is in the batch."""

    def describe(self, senses: Sequence[tuple[str, Description]], cache: bool = True) -> Array:
        """A unit vector for each entry and description, from its synonyms and definition alone."""

    def learned(self, inventory: str, senses: Sequence[Sense]) -> tuple[Array, Array]:
        """The vectors and biases that training gave some senses of `wordnet`, `propbank` or `verbnet`.

        Both are zero for a sense that the inventory lacked.
        """

    def definitions(self, inventory: str, senses: Sequence[Sense]) -> Array:
        """What `describe` gives for those inventories' own descriptions, without needing their text."""

    def saw(self, fingerprints: Array) -> Array:
        """For each row of `overlap.fingerprints`, whether the weights were trained on that target's label."""
