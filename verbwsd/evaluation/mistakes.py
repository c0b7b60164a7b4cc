"""The instances behind the figures: confusions, doubtful labels, and what a variant fixed and broke."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from verbwsd.corpora.targets import mark
from verbwsd.evaluation import Json
from verbwsd.evaluation.scoring import Marks
from verbwsd.evaluation.subsets import rows_by_verb
from verbwsd.instances import Instance, Prediction
from verbwsd.parsing.sentences import split

Gloss = Callable[[str, str], str]  # from a lemma and a sense
_MOST_MISTAKES = 2000
_MOST_SUSPECTS = 100
_MOST_CHANGES = 50


def marked_sentence_of(instance: Instance) -> str:
    spans = [(start, end) for start, end in split(instance.text) if end > instance.start and start < instance.end]
    start, end = spans[0][0], spans[-1][1]
    return " ".join(mark(instance.text[start:end], max(0, instance.start - start), instance.end - start).split())


def _shown(instance: Instance) -> Json:
    return {"id": instance.id, "sentence": marked_sentence_of(instance), "gold": list(instance.senses)}


def _mistake(instance: Instance, prediction: Prediction) -> Json:
    answer = {"predicted": prediction.sense, "probability": prediction.probability}
    return _shown(instance) | {"lemma": instance.lemma} | answer


def confusions(predictions: Sequence[Prediction], instances: Sequence[Instance], gloss: Gloss) -> list[Json]:
    """Per verb: how often each gold sense got each answer, and the misclassified sentences."""
    verbs = rows_by_verb(instances)
    tables = []
    for verb, rows in verbs.items():
        wrong = []
        counts: Counter[tuple[str | None, str | None]] = Counter()
        for row in rows:
            answer, gold = predictions[row].sense, instances[row].senses
            counts[answer if answer in gold else gold[0], answer] += 1
            if answer not in gold:
                wrong.append(row)
        senses = sorted({sense for pair in counts for sense in pair if sense is not None})
        shown = wrong[: max(3, _MOST_MISTAKES // len(verbs))]
        tables.append(
            {
                "verb": verb,
                "glosses": {sense: gloss(verb, sense) for sense in senses},
                "counts": [[gold, answer, count] for (gold, answer), count in counts.most_common()],
                "wrong": len(wrong),
                "mistakes": [_mistake(instances[row], predictions[row]) for row in shown],
            }
        )
    return tables


def suspect_labels(predictions: Sequence[Prediction], instances: Sequence[Instance]) -> list[Json]:
    """The labels that a model which never saw them rejects most firmly, though it knows the sense."""
    suspects = []
    for instance, prediction in zip(instances, predictions, strict=True):
        given = [probability for sense, probability in prediction.ranking if sense in instance.senses]
        if given and prediction.sense not in instance.senses and prediction.probability > 0.5:
            suspects.append((prediction.probability - sum(given), instance, prediction))
    suspects.sort(key=lambda suspect: -suspect[0])
    return [_mistake(instance, prediction) for _, instance, prediction in suspects[:_MOST_SUSPECTS]]


def changes(variant: Marks, reference: Marks, instances: Sequence[Instance]) -> Json:
    """The instances that a variant fixed and broke; over several seeds, with the first."""
    after, before = (marks.runs[0] if marks.runs else marks for marks in (variant, reference))
    gains = after.credit["fine"] - before.credit["fine"]

    def change(row: int) -> Json:
        old, new = (marks.answers[row][0][0] if marks.answers[row] else None for marks in (before, after))
        return _shown(instances[row]) | {"before": old, "after": new}

    return {
        name: {"count": len(rows), "instances": list(map(change, rows[:_MOST_CHANGES]))}
        for name, rows in (("fixed", np.flatnonzero(gains > 0)), ("broken", np.flatnonzero(gains < 0)))
    }
