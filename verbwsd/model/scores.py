"""The one contract of all scorers: candidates in, named scores out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.inventories.base import SenseInventory
from verbwsd.model.candidates import Candidates
from verbwsd.model.labelled import LabelledData
from verbwsd.model.settings import Settings
from verbwsd.storage import Array, Bundle


class Term(NamedTuple):
    """One of a scorer's scores, as the stacker sees it."""

    prior: float  # its weight before any data is seen
    family: str  # what `explain` credits it to
    bounds: tuple[float | None, float | None] = (None, None)


class Scores(NamedTuple):
    """Arrays with one item per candidate."""

    terms: Mapping[str, Array]
    knows: Array | None = None  # A sense can be chosen if some scorer knows it.
    fit: Array | None = None  # from 0 to 1: how well the sense fits at all; NaN where the scorer cannot tell


@dataclass(eq=False)
class Scorer(ABC):
    """Every module of `model.scorers` defines one."""

    name: ClassVar[str]
    terms: ClassVar[Mapping[str, Term]]

    @classmethod
    @abstractmethod
    def learn(cls, data: LabelledData) -> "tuple[Self, Scorer] | None":
        """The scorer, and one for the held-out rows of `data` that never saw their labels. None if it has no part."""

    @abstractmethod
    def score(self, candidates: Candidates, table: FeatureTable) -> Scores:
        """Score `candidates`, whose instances' features are in `table`."""

    @property
    def groups(self) -> Sequence[str]:
        """The groups that the table must hold. What they need is all that is run."""
        return ()

    def saw(self, fingerprints: Array) -> Array:
        """For each target, whether the scorer came with weights that were trained on its label."""
        return np.zeros(len(fingerprints), bool)

    def updated(self, newer: Self) -> Self:
        """This scorer, with the verbs of a `newer` one in place of its own."""
        return newer

    def to_bundle(self) -> Bundle:
        return {}, {}

    @classmethod
    def from_bundle(cls, bundle: Bundle, settings: Settings, inventory: SenseInventory) -> Self:
        """The scorer that `to_bundle` stored, for a model with these `settings` and this `inventory`."""
        return cls()
