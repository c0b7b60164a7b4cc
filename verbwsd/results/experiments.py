"""The results of `ablate`, `robustness`, `replicate` and a sweep. Scores are fractions."""

from collections.abc import Sequence
from typing import Any, ClassVar

from verbwsd.results.base import Interval, Record, Result
from verbwsd.results.scores import Confusions, Effect, Effects, Part, Resampling, Variant, VerbScores


class _Experiment(Result):
    resampling: Resampling
    training_overlap: int | None
    background_overlap: int | None
    confusions: list[Confusions] | None
    provenance: dict[str, Any]


class Ablation(_Experiment):
    """Each variant's scores. `without_pretrained` repeats them without the parts named in `pretrained`."""

    main_tables: ClassVar[Sequence[str]] = ("variants",)
    baseline: Variant
    variants: list[Variant]
    pretrained: list[str] | None
    without_pretrained: list[Variant] | None
    verbs: list[VerbScores]


class Split(Record):
    """The gaps are easy minus hard; the adjusted one compares the sides within each verb."""

    split: str
    easy: Part
    hard: Part
    gap: Effect
    adjusted_gap: Effect | None
    resampling: Resampling


class Degradation(Variant):
    model: str
    damage: str
    parses_lost: float | None


class TransferCell(Part):
    """`effect` is the difference from the model that was trained on the test domain."""

    train: str
    test: str
    effect: Effects | None


class Transfer(Record):
    """`gap` is accuracy within a domain minus accuracy across domains, on the same instances."""

    column: str
    domains: list[str]
    training_size: int
    left_out: int
    cells: list[TransferCell]
    gap: Effects
    resampling: Resampling


class Robustness(_Experiment):
    """The experiments that were asked for; the others are None."""

    main_tables: ClassVar[Sequence[str]] = ("difficulty", "features", "degradation", "transfer")
    whole: Variant
    difficulty: list[Split] | None
    features: list[Variant] | None
    degradation: list[Degradation] | None
    transfer: Transfer | None

    def _tables(self) -> dict[str, Any]:
        return super()._tables() | ({"transfer": self.transfer.cells} if self.transfer else {})


class Replication(Ablation, Robustness):
    """Chen & Palmer's tables, with the percentages that they `published`."""

    published: dict[str, float]


class SweepPoint(Record):
    x: float
    series: str
    recall: float
    interval: Interval


class SweepFigure(Record):
    title: str
    axis: str
    points: list[SweepPoint]


class Sweep(Ablation):
    """The feature-word selectors compared, and their parameters varied."""

    figures: list[SweepFigure]
