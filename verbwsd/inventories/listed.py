"""Inventories that hold their senses in memory."""

from collections import defaultdict
from collections.abc import Iterable

from verbwsd.instances import head_word, normal_lemma
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.lexicon.keys import normal_label


class ListedInventory(SenseInventory):
    """Look-ups in a list of senses. Each sense's rank is its place among its entry's."""

    def __init__(self, senses: Iterable[Sense] = ()) -> None:
        by_entry: dict[str, dict[str, Sense]] = defaultdict(dict)
        for sense in senses:
            siblings = by_entry[sense.entry]
            siblings.setdefault(sense.id, sense._replace(rank=len(siblings)))
        self._by_entry = dict(by_entry)
        self._phrases: dict[str, list[str]] = {}
        for entry in sorted(by_entry):
            if head_word(entry) != entry:
                self._phrases.setdefault(head_word(entry), []).append(entry)

    def entries(self) -> Iterable[str]:
        return self._by_entry.keys()

    def senses(self, entry: str) -> tuple[Sense, ...]:
        return tuple(self._by_entry.get(entry, {}).values())

    def phrases(self, verb: str) -> tuple[str, ...]:
        return tuple(self._phrases.get(verb, ()))

    def sense(self, label: str, lemma: str) -> Sense | None:
        own = self._by_entry.get(lemma) or self._by_entry.get(normal_lemma(lemma), {})
        return own.get(label) or own.get(normal_label(label))
