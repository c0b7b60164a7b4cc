"""The user's own dictionaries within an inventory, however often it has been extended."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce

from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.dictionary import Dictionary
from verbwsd.inventories.extended import Extended, parts_of


def dictionaries_in(inventory: SenseInventory | None) -> list[Dictionary]:
    return [part for part in (parts_of(inventory) if inventory else ()) if isinstance(part, Dictionary)]


def merged(dictionaries: Sequence[Dictionary]) -> Dictionary | None:
    """One dictionary with each sense once. Where several describe a sense, the last one's words are used."""
    if len(dictionaries) < 2:
        return next(iter(dictionaries), None)
    whole = reduce(Extended, dictionaries[2:], Extended(*dictionaries[:2]))
    return Dictionary((sense, whole.describe(sense)) for entry in whole.entries() for sense in whole.senses(entry))


def shared_ids(inventory: SenseInventory, verb: str) -> frozenset[str]:
    """The ids that the user's dictionaries give to more than one among `verb` and its phrasal entries."""
    senses = {
        (sense.id, entry)
        for dictionary in dictionaries_in(inventory)
        for entry in (verb, *dictionary.phrases(verb))
        for sense in dictionary.senses(entry)
    }
    return frozenset(id for id, uses in Counter(id for id, _ in senses).items() if uses > 1)
