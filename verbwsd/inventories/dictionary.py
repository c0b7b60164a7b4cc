"""A user's own dictionary as a sense inventory."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import Any, Self

from verbwsd.instances import head_word, normal_lemma
from verbwsd.inventories.base import Description, Sense
from verbwsd.inventories.listed import ListedInventory


def plain_id(id: str) -> str:
    """A sense number without what people add to it.

    >>> plain_id("1 (A)"), plain_id("2."), plain_id("1.a"), plain_id("Run.01")
    ('1a', '2', '1a', 'run.01')
    """
    return re.sub(r"(?<=\d)[ .(]+(?=[a-z]+$)", "", id.strip().casefold().lstrip("(").rstrip(".)"))


class Dictionary(ListedInventory):
    """Senses with their definitions and examples, all of which a saved model holds.

    Args:
        rows: Each sense, in the dictionary's order, with its description.

    >>> row = Sense("call_off", "1"), Description("cancel")
    >>> Dictionary([row]).sense("1", "call").entry
    'call_off'
    """

    kind = "dictionary"

    def __init__(self, rows: Iterable[tuple[Sense, Description]] = ()) -> None:
        rows = list(rows)
        super().__init__(sense for sense, _ in rows)
        self._descriptions = {(sense.entry, sense.id): description for sense, description in reversed(rows)}

    def sense(self, label: str, lemma: str) -> Sense | None:
        """A verb's own senses come before its phrasal entries'. `call off 1` says which entry is meant."""
        if exact := super().sense(label, lemma):
            return exact
        lemma, label = normal_lemma(lemma), plain_id(label)
        verb = head_word(lemma)
        # The labels of "call off" are not those of "call", unless the dictionary has no entry for it.
        wider = [verb, *self.phrases(verb)] if lemma == verb or not self.senses(lemma) else []
        for entries in ([lemma], wider[:1], wider[1:]):
            senses = [sense for entry in entries for sense in self.senses(entry)]
            if named := [sense for sense in senses if _is_spelling(label, sense)]:
                return named[0] if len(named) == 1 else None
        return None

    def describe(self, sense: Sense) -> Description:
        return self._descriptions.get((sense.entry, sense.id), Description())

    def only(self, lemmas: Container[str]) -> Self:
        """The entries of `lemmas`, with their phrasal verbs."""
        entries = (entry for entry in self.entries() if entry in lemmas or head_word(entry) in lemmas)
        return type(self)((sense, self.describe(sense)) for entry in entries for sense in self.senses(entry))

    def to_json(self) -> dict[str, Any]:
        senses = (sense for entry in self.entries() for sense in self.senses(entry))
        return {"senses": [sense._asdict() | self.describe(sense)._asdict() for sense in senses]}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            (
                Sense._make(row[name] for name in Sense._fields),
                Description(row["definition"], tuple(row["synonyms"]), tuple(map(tuple, row["examples"]))),
            )
            for row in stored["senses"]
        )


def _is_spelling(label: str, sense: Sense) -> bool:
    own, (front, rest) = plain_id(sense.id), (label[: len(sense.entry)], label[len(sense.entry) :])
    return label == own or (front.replace(" ", "_") == sense.entry and plain_id(rest.lstrip(" _.-#:")) == own)
