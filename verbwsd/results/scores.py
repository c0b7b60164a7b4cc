"""The results of `score`, `compare`, `evaluate`, `crossval` and `knowledge`. Scores are fractions."""

from typing import Any

from verbwsd.results.base import Interval, Record, Result


class Score(Record):
    """Senseval's figures at one grain. The interval is the recall's; `by_seed` has each run's recall."""

    correct: float
    attempted: float
    total: int
    precision: float
    recall: float
    f1: float
    interval: Interval
    by_seed: list[float] | None


class Scores(Record):
    fine: Score
    coarse: Score | None


class Effect(Record):
    """A difference in accuracy. `p_corrected` is corrected over its table by Holm's method."""

    difference: float
    interval: Interval
    p: float
    p_corrected: float
    by_seed: list[float] | None


class Effects(Record):
    fine: Effect
    coarse: Effect | None


class Resampling(Record):
    """What intervals and tests resample, and how many of those there are."""

    unit: str
    count: int


class Accuracy(Record):
    """`micro` is the mean over instances, and `macro` the mean over verbs, whose interval resamples verbs."""

    micro: float
    interval: Interval
    macro: float | None
    macro_interval: Interval | None
    by_seed: list[float] | None


class Part(Record):
    """The scores on some of the instances."""

    name: str
    instances: int
    fine: Accuracy
    coarse: Accuracy | None
    baseline: Accuracy | None
    resampling: Resampling


class VerbScores(Record):
    verb: str
    instances: int
    senses: int
    perplexity: float
    scores: dict[str, dict[str, float]]  # by system and grain


class SenseScore(Record):
    verb: str
    sense: str
    instances: float
    answers: float
    precision: float
    recall: float
    f1: float


class Mistake(Record):
    id: str
    lemma: str
    sentence: str
    gold: list[str]
    predicted: str | None
    probability: float


class Confusions(Record):
    verb: str
    glosses: dict[str, str]
    counts: list[list[Any]]  # gold sense, answer, count
    wrong: int
    mistakes: list[Mistake]


class Change(Record):
    """An instance that a variant answers otherwise than its reference."""

    id: str
    sentence: str
    gold: list[str]
    before: str | None
    after: str | None


class Changes(Record):
    count: int
    instances: list[Change]  # the first of them


class Variant(Record):
    """One system's accuracy and, where it has a reference (`against`), its difference from that."""

    name: str
    fine: Accuracy
    coarse: Accuracy | None
    sense_f1: float
    against: str | None
    effect: Effects | None
    fixed: Changes | None
    broken: Changes | None
    groups: list[str] | None


class CurvePoint(Variant):
    share: float
    lines: int


class Scoring(Result, Scores):
    """An answer file's scores. `sense_f1` is the mean F1 over the gold senses."""

    main_tables = ("by", "scores")
    sense_f1: float
    sense_f1_interval: Interval | None
    senses: list[SenseScore]
    column: str | None
    by: list[Part] | None
    resampling: Resampling
    provenance: dict[str, Any]

    def _tables(self) -> dict[str, Any]:
        scores = [{"grain": grain, **self[grain]} for grain in ("fine", "coarse") if grain in self]
        return super()._tables() | {"scores": scores}


class Evaluation(Scoring):
    """A model's scores, beside the baseline's. `frequency` parts them by how common the gold sense was in training."""

    main_tables = ("by", "verbs")
    baseline: Scores
    over_baseline: Effects
    macro: float
    macro_interval: Interval
    frequency: list[Part] | None
    calibration_error: float
    sources: dict[str, int]
    training_overlap: int | None
    background_overlap: int
    verbs: list[VerbScores]
    confusions: list[Confusions]


class CrossValidation(Evaluation):
    """An evaluation by folds, with the labels most likely to be wrong and perhaps a learning curve."""

    curve: list[CurvePoint]
    suspects: list[Mistake]


class System(Scores):
    name: str
    coverage: float


class Pair(Record):
    """Two systems on the same instances, and the first minus the second."""

    name: str | None
    instances: int
    systems: list[System]
    difference: Effects
    resampling: Resampling


class Comparison(Result, Pair):
    """Two answer files on the whole key, and under `both` on the instances that both answered."""

    main_tables = ("systems",)
    both: Pair | None
    column: str | None
    by: list[Pair] | None
    provenance: dict[str, Any]
