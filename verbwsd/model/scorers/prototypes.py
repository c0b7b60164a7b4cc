"""How much a context is like a sense's labelled lines. It needs no rival sense, so it serves from a single line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.inventories.base import SenseInventory
from verbwsd.lexicon.vectors import unit
from verbwsd.model.candidates import Candidates
from verbwsd.model.labelled import LabelledData
from verbwsd.model.scores import Scorer, Scores, Term
from verbwsd.model.settings import Settings
from verbwsd.sense_model.vectors import logistic, products
from verbwsd.storage import Array, Bundle

LIKENESS_WEIGHTS = {"cosine": 9.71, "constant": -7.07}  # `python -m recipes.dictionaries` fits them.


def likeness(cosines: Array) -> Array:
    """The log odds that a use has the sense of some lines, given its cosine to their mean."""
    return LIKENESS_WEIGHTS["cosine"] * cosines + LIKENESS_WEIGHTS["constant"]


@dataclass(eq=False)
class Prototypes(Scorer):
    name = "prototypes"
    terms: ClassVar = {"like the labelled lines": Term(0.5, "background")}

    network: str
    by_verb: Mapping[str, Array]  # the direction of each trained sense's mean vector
    held_out: Mapping[int, Array] = field(default_factory=dict)  # in training: cosines by table row, to use instead

    @classmethod
    def learn(cls, data: LabelledData) -> tuple[Self, Self] | None:
        if not (data.verbs and "background" in data.settings.groups):
            return None
        network, by_verb = data.settings.sense_network, {}
        held_out: dict[int, Array] = {}
        for name, verb in data.verbs.items():
            vectors = data.table.vectors[network][verb.rows].astype(np.float32)
            by_verb[name] = unit(verb.labels.T @ vectors).astype(np.float16)
            for fold in np.unique(verb.folds[verb.held_out]):
                inside, outside = verb.held_out[verb.folds[verb.held_out] == fold], verb.folds != fold
                cosines = products(vectors[inside], unit(verb.labels[outside].T @ vectors[outside]))
                held_out.update(zip(verb.rows[inside].tolist(), cosines, strict=True))
        return cls(network, by_verb), cls(network, by_verb, held_out)

    @property
    def groups(self) -> Sequence[str]:
        return ("background",)

    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        cosines = np.zeros(len(candidates.examples), np.float32)
        for options, rows, places in candidates.alike():
            if options.verb not in self.by_verb:
                continue
            if self.held_out:
                found = np.array([self.held_out[row] for row in rows.tolist()])
            else:
                found = products(table.vectors[self.network][rows], self.by_verb[options.verb])
            cosines[places] = found[:, options.columns]
        trained = candidates.examples > 0
        odds = likeness(cosines)
        return Scores({"like the labelled lines": odds * trained}, trained, np.where(trained, logistic(odds), np.nan))

    def updated(self, newer: Self) -> Self:
        return replace(self, by_verb=dict(sorted({**self.by_verb, **newer.by_verb}.items())))

    def to_bundle(self) -> Bundle:
        sizes = {verb: len(vectors) for verb, vectors in self.by_verb.items()}
        return {"senses": sizes}, {"vectors": np.vstack(list(self.by_verb.values()))}

    @classmethod
    def from_bundle(cls, bundle: Bundle, settings: Settings, inventory: SenseInventory) -> Self:
        sizes = bundle[0]["senses"]
        blocks = np.split(bundle[1]["vectors"], np.cumsum(list(sizes.values()))[:-1])
        return cls(settings.sense_network, dict(zip(sizes, blocks, strict=True)))
