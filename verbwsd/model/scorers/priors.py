"""What can be said of a candidate without its context: whether training showed it, and how its entry was found."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.model.candidates import KINDS, Candidates
from verbwsd.model.labelled import LabelledData
from verbwsd.model.scores import Scorer, Scores, Term

FAMILY = "sense frequency"


@dataclass(eq=False)
class Priors(Scorer):
    name = "priors"
    terms: ClassVar = {
        "untrained sense": Term(0.0, FAMILY),
        "untrained sense, with many examples": Term(-0.8, FAMILY),
        **{f"phrase: {kind}": Term(0.0, FAMILY) for kind in KINDS[1:]},
    }

    @classmethod
    def learn(cls, data: LabelledData) -> tuple[Self, Self]:
        return cls(), cls()

    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        untrained = candidates.examples == 0
        rivals = np.log1p(candidates.spread(candidates.totals(candidates.examples)))
        kinds = {f"phrase: {kind}": candidates.kinds == at for at, kind in enumerate(KINDS) if at}
        return Scores(
            {"untrained sense": untrained, "untrained sense, with many examples": untrained * rivals, **kinds}
        )
