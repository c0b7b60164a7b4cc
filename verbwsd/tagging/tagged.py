"""What tagging takes as options, and what it gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, NamedTuple

from verbwsd.errors import InputError
from verbwsd.instances import Source, normal_lemma
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.registry import named
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED
from verbwsd.parsing.analysis import Analysis
from verbwsd.tagging.sources import Sentence


@dataclass(frozen=True)
class TagOptions:
    min_confidence: float = 0.0
    top: int = 3  # senses per verb, the answer included
    verbs: frozenset[str] | None = None
    sensemap: Mapping[str, str] | None = None  # None: a sense's coarse class is the inventory's
    parse: bool = False  # give every sentence its analysis, whether or not the model needs it

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"the minimum confidence must be between 0 and 1, not {self.min_confidence}")
        if self.top < 1:
            raise InputError(f"top must be 1 or more, not {self.top}")


def lemma_set(verbs: str | Iterable[str] | None) -> frozenset[str] | None:
    """The lemmas that `verbs` lists, with commas between them if it is one string."""
    return frozenset(map(normal_lemma, verbs.split(",") if isinstance(verbs, str) else verbs)) if verbs else None


class Citation(NamedTuple):
    """Where a definition stands in a published inventory, whose text is fetched only if it is read."""

    inventory: str
    entry: str
    id: str


def quoted(definition: str | Sequence[str]) -> str:
    """A `definition` itself, or the one that a `Citation` points to."""
    return definition if isinstance(definition, str) else _cited(*definition)


@lru_cache(WORDS_REMEMBERED)
def _cited(name: str, entry: str, id: str) -> str:
    inventory = named(name)
    sense = inventory.sense(id, entry)
    return inventory.definition(sense) if sense else ""


def all_definitions(inventory: SenseInventory) -> dict[Citation, str]:
    """What `quoted` gives for every sense of a published `inventory`."""
    senses = (sense for entry in inventory.entries() for sense in inventory.senses(entry))
    return {Citation(inventory.kind, sense.entry, sense.id): inventory.definition(sense) for sense in senses}


@dataclass
class TaggedVerb:
    """A verb and its sense. Offsets count characters from the start of the document, as it was given."""

    document: str
    sentence: int  # from 0 in each document
    start: int
    end: int
    word: str
    lemma: str  # the whole phrasal verb, where the sense is one's
    sense: str | None = None  # None where there is no answer
    synset: str | None = None  # or whatever name the inventory has for the sense
    definition: str | Citation = field(default="", repr=False)  # Read it as `gloss`.
    probability: float = 0.0
    fit: float | None = None  # from 0 to 1: how well the best sense fits at all
    source: Source | str = "none"  # also "abstained" and "not-a-verb"
    coarse: str | None = None
    ids: Mapping[str, str] = field(default_factory=dict)  # the sense in other inventories
    parts: list[tuple[int, int]] = field(default_factory=list)  # the other words of a phrasal verb
    runners_up: list[tuple[str, float]] = field(default_factory=list)

    @property
    def gloss(self) -> str:
        """The sense's definition. A published one is fetched on first use, and is empty offline."""
        return quoted(self.definition)

    def to_dict(self) -> dict[str, Any]:
        """The verb as a line of `tag --json` has it."""
        return {name: getattr(self, name) for name in _SHOWN}


_SHOWN = ["gloss" if part.name == "definition" else part.name for part in fields(TaggedVerb)]


class TaggedSentence(NamedTuple):
    sentence: Sentence
    verbs: list[TaggedVerb]
    analysis: Analysis | None = None  # where the options asked for the parse
