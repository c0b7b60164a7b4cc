"""The senses that each instance chooses among."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verbwsd.encoders import phrases
from verbwsd.inventories.base import Sense, SenseInventory
from verbwsd.inventories.own_senses import shared_ids
from verbwsd.model.labels import qualified
from verbwsd.model.verbs import TrainedVerb
from verbwsd.sense_model.described import learned_part
from verbwsd.storage import Array
from verbwsd.syntax import multiwords

# How a candidate's entry was found: given or plain, matched by the parse or by the words, or not matched at all.
KINDS = ("plain", *multiwords.KINDS, *phrases.KINDS, "unspelled")
_FEW_EXAMPLES = 10
_IMPOSSIBLE = -1e4


class Question(NamedTuple):
    """All that decides an instance's candidates."""

    verb: str
    entry: str | None  # the phrasal mark
    matches: tuple[tuple[str, str], ...] = ()  # where there is no mark: the entries found, and how

    @property
    def entries(self) -> dict[str, str]:
        """Each possible entry, with its kind."""
        return {self.entry or self.verb: "plain", **dict(self.matches)}


class Candidate(NamedTuple):
    label: str
    sense: Sense
    kind: str
    column: int  # among the verb's trained senses, or -1


@dataclass(eq=False)
class Options:
    """The candidates of every instance that asks one question."""

    verb: str
    candidates: tuple[Candidate, ...]
    examples: Array  # of each, in training
    shared_ids: frozenset[str]  # those that name no sense without its entry, be the other entry a candidate or not
    ids_are_published: bool  # Such an id means the same under every entry.

    @cached_property
    def senses(self) -> tuple[Sense, ...]:
        return tuple(candidate.sense for candidate in self.candidates)

    @cached_property
    def labels(self) -> list[str]:
        """As answers spell them. A dictionary may number a phrasal entry's senses as it does the verb's."""
        uses = Counter(candidate.label for candidate in self.candidates)
        clashing = self.shared_ids | {label for label in uses if uses[label] > 1 and not self.ids_are_published}
        return [
            qualified(sense) if kind != "plain" and label in clashing else label
            for label, sense, kind, _ in self.candidates
        ]

    @cached_property
    def repeats_a_label(self) -> bool:
        """A verb and its phrasal entry may be in one class of VerbNet, which is then one answer."""
        return len(set(self.labels)) < len(self.labels)

    @cached_property
    def kind_names(self) -> tuple[str, ...]:
        return tuple(candidate.kind for candidate in self.candidates)

    @cached_property
    def columns(self) -> Array:
        return np.array([candidate.column for candidate in self.candidates], np.intp)

    @cached_property
    def kinds(self) -> Array:
        return np.array(list(map(KINDS.index, self.kind_names)), np.intp)


def options_for(question: Question, trained: TrainedVerb | None, inventory: SenseInventory) -> Options:
    """The trained senses of the question's entries, then the others that `inventory` lists."""
    entries = question.entries
    found: dict[Sense, Candidate] = {}
    for column, sense in enumerate(trained.senses if trained else ()):
        kinds = [entries[entry] for entry in sense.entries if entry in entries] if sense.entries else ["plain"]
        if kinds or (sense.unspelled and not question.entry):
            listed = sense.sense_in(inventory, question.verb)
            found.setdefault(listed, Candidate(sense.label, listed, kinds[0] if kinds else "unspelled", column))
    for entry, kind in entries.items():
        for listed in inventory.senses(entry):
            found.setdefault(listed, Candidate(listed.id, listed, kind, -1))
    examples = [trained.senses[column].examples if trained and column >= 0 else 0 for *_, column in found.values()]
    shared, is_published = shared_ids(inventory, question.verb), learned_part(inventory) is not None
    return Options(question.verb, tuple(found.values()), np.array(examples, np.float32), shared, is_published)


@dataclass(eq=False)
class Candidates:
    """Many instances' candidates, laid end to end. Every instance has at least one."""

    rows: Array  # each instance's row in the feature table
    options: Sequence[Options]
    examples: Array  # per candidate: how many training examples the scorers had of it

    @cached_property
    def sizes(self) -> Array:
        return np.array([len(options.candidates) for options in self.options])

    @cached_property
    def starts(self) -> Array:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    @cached_property
    def kinds(self) -> Array:
        return np.concatenate([options.kinds for options in self.options])

    @cached_property
    def fewness(self) -> Array:
        """Per candidate: 1 when its instance's candidates have no training examples, towards 0 with many."""
        return self.spread(_FEW_EXAMPLES / (_FEW_EXAMPLES + self.totals(self.examples)))

    def alike(self) -> Iterator[tuple[Options, Array, Array]]:
        """For each question: its options, its instances' table rows, and a row of their candidates' places each."""
        asking: dict[Options, list[int]] = defaultdict(list)
        for at, options in enumerate(self.options):
            asking[options].append(at)
        for options, instances in asking.items():
            yield options, self.rows[instances], self.starts[instances][:, None] + np.arange(len(options.candidates))

    def spread(self, per_instance: Array) -> Array:
        return np.repeat(per_instance, self.sizes, axis=0)

    def totals(self, per_candidate: Array) -> Array:
        return np.asarray(np.add.reduceat(per_candidate, self.starts))

    def highest(self, per_candidate: Array) -> Array:
        return np.asarray(np.maximum.reduceat(per_candidate, self.starts))

    def log_softmax(self, scores: Array, among: Array) -> Array:
        """Log probabilities within each instance, of the candidates that the mask `among` picks."""
        scores = np.where(among, scores, _IMPOSSIBLE)
        scores = scores - self.spread(self.highest(scores))
        return np.asarray(scores - self.spread(np.log(self.totals(np.exp(scores)))))
