"""What `evaluate`, `crossval` and `knowledge` report of a model's answers."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from verbwsd.evaluation import Json, statistics
from verbwsd.evaluation.answer_files import score
from verbwsd.evaluation.answering import Reference
from verbwsd.evaluation.mistakes import Gloss, confusions
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.scoring import Marks
from verbwsd.instances import Prediction


def assess(
    card: Scorecard, runs: Sequence[Sequence[Prediction]], baseline: Marks, gloss: Gloss, by: str | None = None
) -> Json:
    """`runs` has the predictions under each seed. Sources and confusions are those of the first."""
    run_marks = [card.mark(predictions) for predictions in runs]
    marks = Marks.mean(run_marks)
    return {
        **score(card, marks, by, baseline),
        **card.macro(marks),
        "baseline": card.scores(baseline),
        "over_baseline": card.effect(marks, baseline),
        "calibration_error": float(np.mean(list(map(_calibration_error, runs, run_marks)))),
        "sources": dict(Counter(prediction.source for prediction in runs[0])),
        "verbs": card.verb_table({"baseline": baseline, "model": marks}),
        "confusions": confusions(runs[0], card.instances, gloss),
    }


def _calibration_error(predictions: Sequence[Prediction], marks: Marks) -> float:
    answered = marks.attempted > 0
    confidences = np.array([prediction.probability for prediction in predictions])
    return statistics.calibration_error(confidences[answered], marks.credit["fine"][answered])


def by_frequency(card: Scorecard, predictions: Sequence[Prediction], references: Sequence[Reference]) -> list[Json]:
    """Accuracy where the gold sense is the baseline's answer, another one that training showed, or one it did not."""
    marks, taught = card.mark(predictions), np.array([reference.was_taught for reference in references])
    usual = card.mark_senses(reference.usual_sense for reference in references).credit["fine"] > 0
    bands = {"commonest": taught & usual, "rarer": taught & ~usual, "unseen": ~taught}
    return [card.part(name, np.flatnonzero(mask), marks) for name, mask in bands.items() if mask.any()]
