"""Senseval's official scoring rules."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from verbwsd.evaluation import Json
from verbwsd.storage import Array

Answer = Sequence[tuple[str, float]]  # senses and their weights
SenseMap = Mapping[str, str]
SenseMaps = Callable[[str], SenseMap]  # by lemma


@dataclass
class Marks:
    """A system's answers and, per instance, how much of one it gave and the credit that it earned at each grain.

    Over several seeds these are means, and `runs` has each seed's own.
    """

    answers: Sequence[Answer]
    attempted: Array
    credit: dict[str, Array]  # under "fine" and, with a sense map, "coarse"
    runs: Sequence["Marks"] = ()

    def take(self, rows: Sequence[int] | Array) -> "Marks":
        credit = {grain: values[rows] for grain, values in self.credit.items()}
        answers = [self.answers[row] for row in rows]
        return Marks(answers, self.attempted[rows], credit, [run.take(rows) for run in self.runs])

    @classmethod
    def mean(cls, runs: Sequence["Marks"]) -> "Marks":
        if len(runs) == 1:
            return runs[0]
        answers = [
            [(sense, weight / len(runs)) for answer in alternatives for sense, weight in answer]
            for alternatives in zip(*(run.answers for run in runs), strict=True)
        ]
        credit = {grain: np.mean([run.credit[grain] for run in runs], 0) for grain in runs[0].credit}
        return cls(answers, np.mean([run.attempted for run in runs], 0), credit, runs)


def weighted_answer(senses: Sequence[str], weights: Sequence[float | None]) -> Answer:
    """Weights are uniform when any is missing, and scaled down when they sum past 1.

    >>> weighted_answer(["a", "b"], [3, 1]), weighted_answer(["a", "b"], [0.2, None])
    ([('a', 0.75), ('b', 0.25)], [('a', 0.5), ('b', 0.5)])
    """
    given = [weight for weight in weights if weight is not None]
    shares = given if len(given) == len(senses) else [1.0] * len(senses)
    total = max(1.0, sum(shares))
    return [(sense, share / total) for sense, share in zip(senses, shares, strict=True)]


def _credit(answer: Answer, gold: Sequence[str], groups: SenseMap) -> float:
    right = {groups.get(sense, sense) for sense in gold}
    return sum(weight for sense, weight in answer if groups.get(sense, sense) in right)


def mark(answers: Sequence[Answer], golds: Sequence[Sequence[str]], sensemaps: Sequence[SenseMap] | None) -> Marks:
    """Each instance has an answer, its gold senses and, for coarse credit, a sense map."""
    grains: dict[str, Sequence[SenseMap]] = {"fine": [{}] * len(golds), **({"coarse": sensemaps} if sensemaps else {})}
    credit = {grain: np.fromiter(map(_credit, answers, golds, maps), float) for grain, maps in grains.items()}
    return Marks(answers, np.array([sum(weight for _, weight in answer) for answer in answers], float), credit)


def sense_scores(verb: str, answers: Sequence[Answer], golds: Sequence[Sequence[str]]) -> list[Json]:
    """Precision, recall and F1 of each sense of one verb. Of alternative gold senses, the one answered counts."""
    instances: dict[str, float] = defaultdict(float)
    answered: dict[str, float] = defaultdict(float)
    right: dict[str, float] = defaultdict(float)
    for answer, gold in zip(answers, golds, strict=True):
        missed = 1.0
        for sense, weight in answer:
            answered[sense] += weight
            if sense in gold:
                right[sense] += weight
                instances[sense] += weight
                missed -= weight
        if missed > 1e-9:
            instances[gold[0]] += missed
    return [
        {
            "verb": verb,
            "sense": sense,
            "instances": round(instances[sense], 6),
            "answers": round(answered[sense], 6),
            "precision": right[sense] / (answered[sense] or 1),
            "recall": right[sense] / (instances[sense] or 1),
            "f1": 2 * right[sense] / (instances[sense] + answered[sense] or 1),
        }
        for sense in sorted({*instances, *answered}, key=lambda sense: (-instances[sense], sense))
    ]
