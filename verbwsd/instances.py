"""The records that flow through verbwsd: instances in, predictions out."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from verbwsd import limits
from verbwsd.errors import InputError

CONTEXT_SENTENCES = 2  # on each side of the target's own, in training and in tagging alike
Source = Literal["model", "background", "knowledge", "first-sense", "none"]


@dataclass(frozen=True, slots=True)
class Instance:
    """One occurrence of a word in its context, with its gold senses where they are known.

    `senses` are alternatives: any of them is a right answer. `entry` is the phrasal mark: the
    dictionary entry that the corpus says this is (`call_for`, or plain `call`), or None when
    the corpus does not say.

    >>> Instance("1", "He kept calm.", 3, 7, "keep").word
    'kept'
    """

    id: str
    text: str
    start: int
    end: int
    lemma: str
    senses: tuple[str, ...] = ()
    entry: str | None = None
    pos: str = "v"
    document: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if len(self.text) > limits.CONTEXT_CHARACTERS:
            raise InputError(f"the text is over the limit of {limits.CONTEXT_CHARACTERS:,} characters")
        if not 0 <= self.start < self.end <= len(self.text) or self.word.isspace():
            raise InputError(f"the target at {self.start}:{self.end} is empty or outside the text")
        if isinstance(self.senses, str):
            object.__setattr__(self, "senses", (self.senses,))

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Prediction:
    """The answer for one instance, and where it came from."""

    id: str
    lemma: str
    source: Source
    ranking: tuple[tuple[str, float], ...] = ()  # (sense, probability), best first
    overlaps_background: bool = False  # Pretrained weights were trained on this very target's label.
    fit: float | None = None  # from 0 to 1: how well the best sense fits at all; None without a sense network

    @property
    def sense(self) -> str | None:
        return self.ranking[0][0] if self.ranking else None

    @property
    def probability(self) -> float:
        return self.ranking[0][1] if self.ranking else 0.0


class Corpus(list[Instance]):
    """A list of instances that also knows its name, and its sense map if it came with one."""

    def __init__(
        self, instances: Iterable[Instance] = (), name: str = "corpus", sensemap: dict[str, str] | None = None
    ) -> None:
        super().__init__(instances)
        self.name = name
        self.sensemap = sensemap

    def holding(self, instances: Iterable[Instance]) -> "Corpus":
        return Corpus(instances, self.name, self.sensemap)


def normal_lemma(lemma: str) -> str:
    """Spell a lemma as WordNet does.

    >>> normal_lemma(" Call Off ")
    'call_off'
    """
    return "_".join(unicodedata.normalize("NFKC", lemma).lower().replace("’", "'").split()).rstrip(".,;")


def head_word(lemma: str) -> str:
    return lemma.partition("_")[0] or lemma
