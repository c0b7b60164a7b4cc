"""A feature group: the unit that users switch on and off."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Flag, auto

from verbwsd.features.target import Target
from verbwsd.storage import Array

# Names, or names with weights. A name that begins with a role and a colon (`obj:head=face`) has that role.
Features = Iterable[str] | Mapping[str, float]


class Need(Flag):
    """What must have been done to a sentence before a group can be filled. Only what some group needs is run."""

    NOTHING = 0
    TOKENS = auto()  # with their tags and lemmas
    PARSE = auto()
    ENTITIES = auto()
    NETWORK = auto()  # the sense network's vector of the verb
    ENCODER = auto()  # a large encoder's


SPACY = Need.TOKENS | Need.PARSE | Need.ENTITIES


@dataclass(frozen=True)
class Group:
    name: str
    family: str
    extract: Callable[[Target], Features | Array] | None = None  # None: a network's vectors, a scorer or a switch
    weight: float = 1.0  # the group's scale beside the others in a verb's classifier
    unit_length: bool = False  # scale each target's features to length one, however many they are
    dense: bool = False  # a vector of fixed length
    needs: Need = Need.PARSE
    role: str | None = None  # of a dense group, whose features have no names

    @property
    def parsed(self) -> bool:
        """Whether the group is lost when a sentence has no parse."""
        return Need.PARSE in self.needs

    @property
    def has_features(self) -> bool:
        return self.extract is not None or self.dense
