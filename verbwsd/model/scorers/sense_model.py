"""The sense model as a scorer: it knows every sense that the inventory describes, trained or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.inventories.base import SenseInventory
from verbwsd.model.candidates import Candidates
from verbwsd.model.labelled import LabelledData
from verbwsd.model.scores import Scorer, Scores, Term
from verbwsd.model.settings import Settings
from verbwsd.sense_model.described import DescribedSenses, describe_senses
from verbwsd.sense_model.judging import SenseModel
from verbwsd.storage import Bundle

FAMILY = "background"
SCALES = ("sense model, with few examples", "sense model, with many examples")


@dataclass(eq=False)
class SenseModelScorer(Scorer):
    name = "sense_model"
    terms: ClassVar = {
        SCALES[0]: Term(1.0, FAMILY, (0.5, 1.2)),
        SCALES[1]: Term(0.5, FAMILY, (0, None)),
        # A sense that only labelled lines show is likelier where no described one fits.
        "undescribed sense, with few examples": Term(2.0, "sense frequency"),
        "undescribed sense, with many examples": Term(0.0, "sense frequency"),
        "a described sense fits, with few examples": Term(-5.0, FAMILY),
        "a described sense fits, with many examples": Term(0.0, FAMILY),
        "examples of the sense": Term(0.0, "sense frequency"),  # Both it and the classifier hold a prior.
    }

    model: SenseModel

    @classmethod
    def learn(cls, data: LabelledData) -> tuple[Self, Self] | None:
        if "background" not in data.settings.groups:
            return None
        network = data.settings.sense_network
        model = SenseModel(network, data.inventory, describe_senses(data.inventory, network, data.runtime))
        return None if model.is_empty else (cls(model), cls(model))

    @property
    def groups(self) -> Sequence[str]:
        return ("background",)

    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        vectors = table.vectors[self.model.network_name].astype(np.float32)
        logits, fit = np.zeros((2, len(candidates.examples)), np.float32)
        known = np.zeros(len(logits), bool)
        for options, rows, places in candidates.alike():
            judge = self.model.judge(options.senses, options.kind_names)
            known[places] = judge.knows
            logits[places], fit[places] = judge.logits_and_fit(vectors[rows])
        own, few = candidates.log_softmax(logits, known) * known, candidates.fewness
        best_fit = candidates.spread(candidates.highest(fit * known))
        terms = [values * share for values in (own, ~known, ~known * best_fit) for share in (few, 1 - few)]
        terms.append(np.log1p(candidates.examples))
        return Scores(dict(zip(self.terms, terms, strict=True)), known, np.where(known, fit, np.nan))

    def to_bundle(self) -> Bundle:
        return self.model.described.to_bundle()

    @classmethod
    def from_bundle(cls, bundle: Bundle, settings: Settings, inventory: SenseInventory) -> Self:
        return cls(SenseModel(settings.sense_network, inventory, DescribedSenses.from_bundle(bundle)))
