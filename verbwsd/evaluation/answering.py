"""Put a model's answers, its baseline's and its groups of senses in the terms of a test corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from verbwsd.errors import InputError
from verbwsd.evaluation.scoring import SenseMap, SenseMaps
from verbwsd.features.table import FeatureTable
from verbwsd.instances import Corpus, Instance, Prediction
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.own_senses import dictionaries_in, merged
from verbwsd.model.labels import qualified
from verbwsd.model.model import Model
from verbwsd.storage import Array


class Reference(NamedTuple):
    """What a model knows of an instance without its context."""

    usual_sense: str | None
    was_taught: bool  # whether its training showed a gold sense


class Examinee:
    """A model before some labelled instances. A sense that they spell otherwise is answered as they spell it."""

    def __init__(self, model: Model, instances: Sequence[Instance]) -> None:
        self._model, self._instances, self._respelled = model, instances, model.respelled(instances)
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for instance, respelled in zip(instances, self._respelled, strict=True):
            if respelled.senses != instance.senses:
                self._spellings[instance.entry or instance.lemma] |= zip(respelled.senses, instance.senses, strict=True)

    def _spelling(self, row: int, label: str) -> str:
        instance, own = self._instances[row], self._respelled[row].senses
        if label in own:
            return instance.senses[own.index(label)]
        return self._spellings.get(instance.entry or instance.lemma, {}).get(label, label)

    def answers(self, table: FeatureTable) -> list[Prediction]:
        return [
            replace(answer, ranking=tuple((self._spelling(row, label), share) for label, share in answer.ranking))
            if self._spellings
            else answer
            for row, answer in enumerate(self._model.answer_instances(self._instances, table))
        ]

    def references(self) -> list[Reference]:
        entries = {(instance.lemma, instance.entry) for instance in self._instances}
        usual = {entry: self._model.usual_sense(*entry) for entry in entries}
        return [
            Reference(label and self._spelling(row, label), self._was_taught(instance))
            for row, instance in enumerate(self._respelled)
            for label in [usual[instance.lemma, instance.entry]]
        ]

    def _was_taught(self, instance: Instance) -> bool:
        """A ready model has no corpus, so the counts of its inventory stand in."""
        model = self._model
        if not model.verbs:
            senses = (model.listed.sense(label, instance.lemma) for label in instance.senses)
            return any(sense and sense.count for sense in senses)
        verb = model.verbs.get(model.inventory.verb_of(instance.lemma))
        return verb is not None and any(sense.label in instance.senses for sense in verb.senses)


def scored_rows(corpus: Corpus, was_seen: Array) -> Array:
    """The rows that may be scored: those whose labels no pretrained weights saw."""
    if was_seen.all():
        raise InputError(
            f"{corpus.name}: the pretrained weights saw the label of every instance, so nothing can be scored; "
            "use other text, or the preset linguistic or paper"
        )
    return np.flatnonzero(~was_seen)


def count_overlap(fingerprints: Array, trained_on: Array) -> int:
    return int(np.isin(fingerprints, trained_on).any(1).sum())


def dictionary_groups(inventory: SenseInventory | None, instances: Sequence[Instance]) -> SenseMaps | None:
    """The coarse groups of a user's dictionary, if it has any. Its ids need only be unique within a lemma."""
    if not (dictionary := merged(dictionaries_in(inventory))):
        return None
    labels: dict[str, set[str]] = defaultdict(set)
    for instance in instances:
        labels[instance.lemma].update(instance.senses)
    groups: dict[str, SenseMap] = {}
    for lemma, given in labels.items():
        listed = [sense for entry in (lemma, *dictionary.phrases(lemma)) for sense in dictionary.senses(entry)]
        spellings = given.union((sense.id for sense in listed), map(qualified, listed))
        senses = {label: dictionary.sense(label, lemma) for label in spellings}
        groups[lemma] = {
            label: f"{sense.entry} {sense.group}" for label, sense in senses.items() if sense and sense.group
        }
    return groups.__getitem__ if any(groups.values()) else None
