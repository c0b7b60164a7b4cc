"""What every sense inventory offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

from verbwsd.instances import head_word


class Sense(NamedTuple):
    """One sense of one entry. An id need only be unique within its entry."""

    entry: str  # `call`, or a phrasal verb such as `call_off`
    id: str  # the label that answers carry
    rank: int = 0  # its place among the entry's senses, from 0
    count: int = 0  # type: ignore[assignment]  # how often the inventory's makers found it, where they say
    name: str | None = None  # a readable name, such as WordNet's synset
    group: str | None = None  # its coarse group


class Description(NamedTuple):
    """What an inventory says of a sense, in words."""

    definition: str = ""
    synonyms: tuple[str, ...] = ()
    examples: tuple[tuple[str, int, int], ...] = ()  # each text, with the start and end of its verb


class SenseInventory(ABC):
    """A dictionary of verb senses."""

    kind: ClassVar[str]  # its name in a saved model

    @abstractmethod
    def entries(self) -> Iterable[str]:
        """Every entry that has senses."""

    @abstractmethod
    def senses(self, entry: str) -> tuple[Sense, ...]:
        """An entry's senses in the inventory's order; none for a word that it lacks."""

    @abstractmethod
    def phrases(self, verb: str) -> tuple[str, ...]:
        """The phrasal entries that begin with `verb`."""

    @abstractmethod
    def sense(self, label: str, lemma: str) -> Sense | None:
        """The sense that `label`, as people write it, names for `lemma` or one of its phrasal entries."""

    def describe(self, sense: Sense) -> Description:
        """A sense's definition and examples. Others' text is fetched on first use, and is empty offline."""
        return Description()

    def definition(self, sense: Sense) -> str:
        """The definition of `sense`, for where its examples are not wanted."""
        return self.describe(sense).definition

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        """The ids of the same sense elsewhere, by inventory."""
        return {}

    def verb_of(self, entry: str) -> str:
        """The verb whose classifier decides on an entry: a phrasal verb competes with its verb's own senses."""
        return head_word(entry)

    def to_json(self) -> dict[str, Any]:
        """What a saved model must hold to rebuild this inventory."""
        return {}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Rebuild the inventory from `stored`, as `to_json` gave it."""
        return cls()
