"""What training showed of each verb: its senses, and how often each occurred."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.inventories.extended import Extended
from verbwsd.inventories.labels import Labels


class TrainedSense(NamedTuple):
    label: str  # as the training data spelled it, which is how answers spell it
    examples: float  # An instance with k gold senses counts 1/k for each.
    entries: tuple[str, ...]  # the entries that it belongs to; none if the data never said
    unspelled: bool  # phrasal, but its words are seldom found in the sentence

    def sense_in(self, inventory: SenseInventory, verb: str) -> Sense:
        entries = self.entries or (verb,)
        for entry in entries:
            if found := inventory.sense(self.label, entry):
                return found
        return Sense(entries[-1], self.label)


@dataclass(eq=False)
class TrainedVerb:
    senses: list[TrainedSense]  # the most frequent first
    report: dict[str, int] = field(default_factory=dict)  # held-out tallies

    @property
    def counts(self) -> Counter[str]:
        return Counter({sense.label: sense.examples for sense in self.senses})


def with_trained_senses(inventory: SenseInventory, verbs: Mapping[str, TrainedVerb]) -> SenseInventory:
    """`inventory`, followed by the labels of `verbs` that it lacks."""
    lacking: dict[str, list[str]] = defaultdict(list)
    for name, verb in verbs.items():
        for trained in verb.senses:
            entries: Iterable[str] = trained.entries or (name,)
            if not any(inventory.sense(trained.label, entry) for entry in entries):
                lacking[trained.sense_in(inventory, name).entry].append(trained.label)
    return Extended(inventory, Labels(lacking)) if lacking else inventory
