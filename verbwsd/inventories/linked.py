"""What PropBank and VerbNet have in common: a shipped table of senses that are linked to WordNet's."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from verbwsd.instances import head_word, normal_lemma
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.lexicon.shipped import shipped
from verbwsd.lexicon.wordnet import WORDS_REMEMBERED


class Links(NamedTuple):
    """A sense's counterparts. Each list has the commonest first."""

    wordnet: tuple[str, ...] = ()
    others: tuple[str, ...] = ()  # a roleset's VerbNet classes, or a class's rolesets


@lru_cache(WORDS_REMEMBERED)
def _linked_senses(kind: str, entry: str) -> dict[Sense, Links]:
    rows = shipped(kind, "senses").get(entry, ())
    return {
        Sense(entry, id, rank, count, group=group): Links(tuple(keys), tuple(others))
        for rank, (id, count, group, keys, others) in enumerate(rows)
    }


class LinkedInventory(SenseInventory):
    """Senses in the order of their counts in the training part of the English Web Treebank."""

    def entries(self) -> Iterable[str]:
        return list(shipped(self.kind, "ids").get("entries"))

    def senses(self, entry: str) -> tuple[Sense, ...]:
        return tuple(_linked_senses(self.kind, entry))

    def phrases(self, verb: str) -> tuple[str, ...]:
        return tuple(shipped(self.kind, "phrases").get(verb, ()))

    def links(self, sense: Sense) -> Links:
        """Every counterpart of `sense`, where `other_ids` gives only the first."""
        siblings = _linked_senses(self.kind, sense.entry)
        return next((links for sibling, links in siblings.items() if sibling.id == sense.id), Links())

    def sense(self, label: str, lemma: str) -> Sense | None:
        lemma = normal_lemma(lemma)
        verb, spelled = head_word(lemma), label.strip().lower()
        by_entry = [_linked_senses(self.kind, entry) for entry in dict.fromkeys([lemma, verb, *self.phrases(verb)])]
        family = [sense for senses in by_entry for sense in senses]
        if own := next((sense for sense in family if sense.id.lower() == spelled), None):
            return own
        for senses in by_entry:
            if named := [sense for sense in senses if self.is_spelling(spelled, sense)]:
                return named[0] if len(named) == 1 else None
        key = wordnet_key(label, lemma)
        for senses in by_entry:
            if named := [sense for sense, ids in senses.items() if key in ids.wordnet or spelled in ids.others]:
                return named[0] if len(named) == 1 else None
        return None

    def is_spelling(self, label: str, sense: Sense) -> bool:
        """Whether `label`, in lower case, is another way to write the id of `sense`."""
        return False
