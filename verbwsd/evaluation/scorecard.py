"""Marks systems against one test set, and turns their marks into figures with intervals and tests."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from verbwsd.errors import InputError
from verbwsd.evaluation import Json, statistics
from verbwsd.evaluation.mistakes import changes
from verbwsd.evaluation.scoring import Answer, Marks, SenseMap, SenseMaps, mark, sense_scores
from verbwsd.evaluation.subsets import clusters_of, rows_by_verb
from verbwsd.instances import Instance, Prediction
from verbwsd.storage import Array

Rows = Sequence[int] | Array


class Scorecard:
    """Figures over instances resample `unit`. Figures over verbs or senses resample verbs."""

    def __init__(
        self,
        instances: Sequence[Instance],
        sensemap: SenseMap | SenseMaps | None,
        unit: str = "documents",
        seed: int = 0,
    ) -> None:
        if seed < 0:
            raise InputError(f"the seed cannot be negative, as {seed} is")
        self.instances, self.sensemap, self.unit, self.seed = instances, sensemap, unit, seed
        self.golds = [instance.senses for instance in instances]
        self.verbs = rows_by_verb(instances)
        found_unit, self.clusters = clusters_of(instances, unit)
        self.resampling = {"unit": found_unit, "count": int(self.clusters.max()) + 1}

    def take(self, rows: Rows) -> "Scorecard":
        return Scorecard([self.instances[row] for row in rows], self.sensemap, self.unit, self.seed)

    def mark_answers(self, answers: Sequence[Answer]) -> Marks:
        if (groups := self.sensemap) is None:
            return mark(answers, self.golds, None)
        maps = [groups(instance.lemma) if callable(groups) else groups for instance in self.instances]
        return mark(answers, self.golds, maps)

    def mark_senses(self, senses: Iterable[str | None]) -> Marks:
        return self.mark_answers([() if sense is None else ((sense, 1.0),) for sense in senses])

    def mark(self, predictions: Iterable[Prediction]) -> Marks:
        return self.mark_senses(prediction.sense for prediction in predictions)

    def accuracy(self, marks: Marks, grain: str = "fine") -> Json:
        credit = marks.credit[grain]
        figures = {"micro": float(credit.mean()), "interval": statistics.interval(credit, self.clusters, self.seed)}
        return figures | ({"by_seed": [float(run.credit[grain].mean()) for run in marks.runs]} if marks.runs else {})

    def scores(self, marks: Marks) -> Json:
        """Senseval's figures at each grain: the shape that `evaluate`, `score` and `knowledge` share."""
        attempted, total = float(marks.attempted.sum()), len(self.instances)
        scores = {}
        for grain, credit in marks.credit.items():
            correct, accuracy = float(credit.sum()), self.accuracy(marks, grain)
            scores[grain] = {
                "correct": round(correct, 6),
                "attempted": round(attempted, 6),
                "total": total,
                "precision": correct / attempted if attempted else 0.0,
                "recall": accuracy.pop("micro"),
                "f1": 2 * correct / (attempted + total),
                **accuracy,
            }
        return scores

    def macro(self, marks: Marks, grain: str = "fine") -> Json:
        """The mean of the verbs' accuracies. That of a single verb is its accuracy, with that one's interval."""
        means = np.array([marks.credit[grain][rows].mean() for rows in self.verbs.values()])
        if len(means) == 1:
            return {"macro": float(means[0]), "macro_interval": self.accuracy(marks, grain)["interval"]}
        interval = statistics.ratio_interval(means, np.ones(len(means)), self.seed, lowest=0.0)
        return {"macro": float(means.mean()), "macro_interval": interval}

    def _senses_by_verb(self, marks: Marks) -> list[list[Json]]:
        return [
            sense_scores(verb, [marks.answers[row] for row in rows], [self.golds[row] for row in rows])
            for verb, rows in self.verbs.items()
        ]

    def _sense_f1(self, marks: Marks) -> tuple[Array, Array]:
        """Per verb: the sum of its gold senses' F1, and their number. Over several seeds, the means of those."""
        if marks.runs:
            totals, sizes = np.mean([self._sense_f1(run) for run in marks.runs], 0)
            return totals, sizes
        scores = [[sense["f1"] for sense in senses if sense["instances"]] for senses in self._senses_by_verb(marks)]
        return np.array(list(map(sum, scores)), float), np.array(list(map(len, scores)), float)

    def senses(self, marks: Marks) -> Json:
        """Each sense's scores, and the mean F1 over the gold senses."""
        totals, sizes = self._sense_f1(marks)
        interval = statistics.ratio_interval(totals, sizes, self.seed, lowest=0.0) if len(sizes) > 1 else None
        return {
            "sense_f1": float(totals.sum() / sizes.sum()),
            "sense_f1_interval": interval,
            "senses": [sense for senses in self._senses_by_verb(marks) for sense in senses],
        }

    def averages(self, name: str, marks: Marks) -> Json:
        """The means over instances and over verbs at each grain, and the mean F1 over senses."""
        totals, sizes = self._sense_f1(marks)
        grains = {grain: self.accuracy(marks, grain) | self.macro(marks, grain) for grain in marks.credit}
        return {"name": name, **grains, "sense_f1": float(totals.sum() / sizes.sum())}

    def part(self, name: str, rows: Rows, marks: Marks, baseline: Marks | None = None) -> Json:
        """The accuracy on some of the instances."""
        card, own = self.take(rows), marks.take(rows)
        part = {"name": name, "instances": len(rows), **{grain: card.accuracy(own, grain) for grain in marks.credit}}
        part |= {"baseline": card.accuracy(baseline.take(rows))} if baseline else {}
        return part | {"resampling": card.resampling}

    def effect(self, first: Marks, second: Marks) -> Json:
        """First minus second at each grain, with a paired test."""
        effects = {}
        for grain in first.credit:
            gains = first.credit[grain] - second.credit[grain]
            p = statistics.paired_test(gains, self.clusters, self.seed)
            interval = statistics.difference_interval(gains, self.clusters, self.seed)
            effects[grain] = {"difference": float(gains.mean()), "interval": interval, "p": p, "p_corrected": p}
            if first.runs and second.runs:
                pairs = zip(first.runs, second.runs, strict=True)
                effects[grain]["by_seed"] = [float(np.mean(a.credit[grain] - b.credit[grain])) for a, b in pairs]
        return effects

    def compared(
        self, marks: Mapping[str, Marks], references: Mapping[str, str], *, list_changes: bool = False
    ) -> list[Json]:
        """Each variant's averages and, where it has a reference variant, its difference from that."""
        effects = {name: self.effect(marks[name], marks[reference]) for name, reference in references.items()}
        correct_together(list(effects.values()))
        return [
            self.averages(name, own)
            | {"against": references.get(name), "effect": effects.get(name)}
            | (changes(own, marks[references[name]], self.instances) if list_changes and name in references else {})
            for name, own in marks.items()
        ]

    def verb_table(self, systems: Mapping[str, Marks]) -> list[Json]:
        """Per verb: its size and difficulty, and each system's accuracy at each grain."""
        table = []
        for verb, rows in self.verbs.items():
            senses = [self.golds[row][0] for row in rows]
            scores = {
                name: {grain: float(credit[rows].mean()) for grain, credit in marks.credit.items()}
                for name, marks in systems.items()
            }
            size = {"verb": verb, "instances": len(rows), "senses": len(set(senses))}
            table.append(size | {"perplexity": statistics.sense_perplexity(senses), "scores": scores})
        return table


def correct_together(effects: Sequence[Json]) -> None:
    """Correct the p-values of one table's effects for their number, grain by grain."""
    for grain in effects[0] if effects else ():
        tests = [effect[grain] for effect in effects]
        for test, corrected in zip(tests, statistics.holm([test["p"] for test in tests]), strict=True):
            test["p_corrected"] = corrected
