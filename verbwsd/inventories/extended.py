"""One inventory with another's senses added."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from verbwsd.inventories.base import Description, Sense, SenseInventory
from verbwsd.inventories.registry import from_stored, to_stored


class Extended(SenseInventory):
    """Each entry has the senses of `base`, followed by those of `extra` that `base` lacks.

    Args:
        base: The inventory whose senses, ranks and handling of phrasal verbs stay as they are.
        extra: New senses. Where it describes a sense of `base`, its words are used.
    """

    kind = "extended"

    def __init__(self, base: SenseInventory, extra: SenseInventory) -> None:
        self.base, self.extra = base, extra

    def entries(self) -> Iterable[str]:
        return dict.fromkeys([*self.base.entries(), *self.extra.entries()]).keys()

    def senses(self, entry: str) -> tuple[Sense, ...]:
        own = self.base.senses(entry)
        if not (extra := self.extra.senses(entry)):
            return own
        known = {sense.id for sense in own}
        added = (sense for sense in extra if sense.id not in known)
        return (*own, *(sense._replace(rank=rank) for rank, sense in enumerate(added, len(own))))

    def phrases(self, verb: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.base.phrases(verb), *self.extra.phrases(verb)]))

    def sense(self, label: str, lemma: str) -> Sense | None:
        # An id of `extra`, as written, counts for more than a loose spelling of one of `base`.
        added = self.extra.sense(label, lemma)
        if not (added and added.id == label) and (own := self.base.sense(label, lemma)):
            return own
        for entry in () if added else self.extra.phrases(self.verb_of(lemma)):
            added = added or self.extra.sense(label, entry)
        return _among(self, added) if added else None

    def describe(self, sense: Sense) -> Description:
        own, added = _among(self.base, sense), _among(self.extra, sense)
        described = self.extra.describe(added) if added else Description()
        if not own or not any(described):
            return self.base.describe(own) if own else described
        original = self.base.describe(own)
        return Description(
            described.definition or original.definition,
            described.synonyms or original.synonyms,
            tuple(dict.fromkeys(original.examples + described.examples)),
        )

    def other_ids(self, sense: Sense) -> Mapping[str, str]:
        for inventory in (self.base, self.extra):
            if found := _among(inventory, sense):
                return inventory.other_ids(found)
        return {}

    def verb_of(self, entry: str) -> str:
        return self.base.verb_of(entry)

    def to_json(self) -> dict[str, Any]:
        return {"base": to_stored(self.base), "extra": to_stored(self.extra)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(from_stored(stored["base"]), from_stored(stored["extra"]))


def parts_of(inventory: SenseInventory) -> list[SenseInventory]:
    """The inventory that `inventory` began as, then each that it was extended with."""
    return [*parts_of(inventory.base), inventory.extra] if isinstance(inventory, Extended) else [inventory]


def _among(inventory: SenseInventory, sense: Sense) -> Sense | None:
    """The same sense as `inventory` has it, with the rank that it has there."""
    return next((found for found in inventory.senses(sense.entry) if found.id == sense.id), None)
