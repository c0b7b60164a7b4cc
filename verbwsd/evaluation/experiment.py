"""The one runner behind cross-validation, ablation and robustness, and the only place here that trains."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from verbwsd.corpora.reading import describe_corpus
from verbwsd.errors import InputError
from verbwsd.evaluation import Json
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.scoring import Marks
from verbwsd.evaluation.subsets import verb_of
from verbwsd.features.extraction import Extractor, extract_together
from verbwsd.features.group import Group
from verbwsd.features.registry import GROUPS
from verbwsd.features.table import FeatureTable
from verbwsd.instances import Corpus, Instance, Prediction
from verbwsd.model.folds import assign_folds
from verbwsd.model.model import Model
from verbwsd.model.pipeline import versions
from verbwsd.model.settings import Settings
from verbwsd.model.training import fit
from verbwsd.overlap import CERTAIN
from verbwsd.parallel import Runtime
from verbwsd.parsing.parser import Parser
from verbwsd.storage import Array

Runs = list[list[Prediction]]  # the answers to the test set, under each seed
_TableKey = tuple[int, frozenset[str], Parser]  # the corpus, the switches and the parser


class Split(NamedTuple):
    seed: int
    train_rows: Array
    test_rows: Array


class Experiment:
    """Trains variants of `settings` and answers for `test` or, with none, for `train` by cross-validation.

    Everything is repeated under `seeds` seeds, from that of the settings on. `on_answers` is given each variant's
    name, the test set and the answers by seed.
    """

    def __init__(
        self,
        train: Corpus,
        test: Corpus | None,
        settings: Settings,
        runtime: Runtime,
        *,
        folds: int = 5,
        seeds: int = 1,
        resample: str = "documents",
        on_answers: Callable[[str, Corpus, dict[int, list[Prediction]]], None] | None = None,
    ) -> None:
        if folds < 2:
            raise InputError(f"cross-validation needs at least 2 folds, not {folds}")
        if seeds < 1:
            raise InputError(f"an experiment needs at least 1 seed, not {seeds}")
        self.train, self.test = train, test or train
        self.is_cross_validated = test is None
        self.settings, self.runtime, self.folds = settings, runtime, folds
        self.seeds = [(settings.seed + step) % 2**32 for step in range(seeds)]
        sensemap = self.test.sensemap if self.test.sensemap is not None else train.sensemap
        self.card = Scorecard(self.test, sensemap, resample, settings.seed)
        self._on_answers = on_answers
        self._tables: dict[_TableKey, FeatureTable] = {}
        self._groups: dict[_TableKey, set[Group]] = defaultdict(set)
        self._own_answers: Runs = []
        self._usual: dict[int, list[str | None]] = {seed: [None] * len(self.test) for seed in self.seeds}
        self.was_taught = [False] * len(self.test)  # whether training showed the gold sense, under the first seed

    def table(self, corpus: Corpus, settings: Settings) -> FeatureTable:
        return self.tables(corpus, [settings])[0]

    def tables(self, corpus: Corpus, variants: Sequence[Settings]) -> list[FeatureTable]:
        """Variants with the same switches differ only by a mask of groups, so they share one table."""
        keys = []
        missing: dict[_TableKey, Extractor] = {}
        for settings in variants:
            extractor = settings.extractor(self.runtime.cache)
            switches = frozenset(group.name for group in extractor.groups if group.family == "switches")
            keys.append(key := (id(corpus), switches, extractor.parser))
            known = self._groups[key]
            if not known.issuperset(extractor.groups):
                known.update(extractor.groups)
                missing[key] = replace(extractor, groups=tuple(group for group in GROUPS.values() if group in known))
        if missing:
            self._tables |= zip(missing, extract_together(list(missing.values()), corpus, self.runtime), strict=True)
        return [self._tables[key] for key in keys]

    @cached_property
    def splits(self) -> list[Split]:
        """Rows of `train` to learn from, and rows of `test` to answer for."""
        if not self.is_cross_validated:
            return [Split(seed, np.arange(len(self.train)), np.arange(len(self.test))) for seed in self.seeds]
        fingerprints = self.table(self.train, self.settings).fingerprints
        splits = []
        for seed in self.seeds:
            folds = assign_folds(self.train, fingerprints, self.folds, seed)
            if not folds.any():
                raise InputError(f"{self.train.name}: cross-validation needs at least two different sentences")
            splits += [Split(seed, np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in np.unique(folds)]
        return splits

    def _sample(self, split: Split, share: float) -> Split:
        """A `share` of each verb's training rows. A smaller sample lies within a larger one."""
        by_verb = defaultdict(list)
        for row in np.random.default_rng(split.seed).permutation(split.train_rows):
            by_verb[verb_of(self.train[row])].append(row)
        kept = [row for rows in by_verb.values() for row in rows[: max(1, round(share * len(rows)))]]
        return split._replace(train_rows=np.sort(kept))

    def training_size(self, share: float) -> int:
        return round(float(np.mean([len(self._sample(split, share).train_rows) for split in self.splits])))

    def _models(self, settings: Settings, splits: Sequence[Split]) -> Iterator[tuple[Split, Model]]:
        table = self.table(self.train, settings)
        for split in splits:
            rows, seeded = split.train_rows, replace(settings, seed=split.seed)
            own = table if len(rows) == len(table) else table.take(rows)
            yield split, fit([self.train[row] for row in rows], own, seeded, self.runtime, estimate=False)

    def answers(
        self, settings: Settings, tables: Sequence[FeatureTable], splits: Sequence[Split] | None = None
    ) -> list[Runs]:
        """Train `settings` on each split, and answer from each of several tables of `test`."""
        is_own = settings == self.settings and splits is None
        found: list[dict[tuple[int, int], Prediction]] = [{} for _ in tables]
        for (seed, _, rows), model in self._models(settings, splits or self.splits):
            instances = [self.test[row] for row in rows]
            for answers, table in zip(found, tables, strict=True):
                predictions = model.answer_instances(instances, table if len(rows) == len(table) else table.take(rows))
                answers.update(zip(((seed, row) for row in rows.tolist()), predictions, strict=True))
            for row, instance in zip(rows, instances, strict=True) if is_own else ():
                self._usual[seed][row] = model.usual_sense(instance.lemma, instance.entry)
                self.was_taught[row] |= seed == self.seeds[0] and was_taught(model, instance)
        return [[[answers[seed, row] for row in range(len(self.test))] for seed in self.seeds] for answers in found]

    def own_answers(self, other_tables: Sequence[FeatureTable] = ()) -> list[Runs]:
        """The answers of the experiment's own settings: from the test set as it is, then from each other table."""
        if self._own_answers and not other_tables:
            return [self._own_answers]
        found = self.answers(self.settings, [self.table(self.test, self.settings), *other_tables])
        self._own_answers = found[0]
        return found

    def predictions(self, settings: Settings, share: float = 1.0) -> Runs:
        """The answers of a variant that is trained on a `share` of the training data."""
        if settings == self.settings and share == 1:
            return self.own_answers()[0]
        splits = None if share == 1 else [self._sample(split, share) for split in self.splits]
        return self.answers(settings, [self.table(self.test, settings)], splits)[0]

    def marks(self, name: str, runs: Runs) -> Marks:
        if self._on_answers:
            self._on_answers(name, self.test, dict(zip(self.seeds, runs, strict=True)))
        return Marks.mean([self.card.mark(predictions) for predictions in runs])

    @cached_property
    def baseline(self) -> Marks:
        """The usual sense, as the models of the experiment's own settings know it."""
        self.own_answers()
        return Marks.mean([self.card.mark_senses(senses) for senses in self._usual.values()])

    def record(self) -> Json:
        """What every experiment reports beside its figures."""
        data = {"train": describe_corpus(self.train)}
        overlap = 0  # Folds keep a repeated sentence together.
        if not self.is_cross_validated:
            data["test"] = describe_corpus(self.test)
            train, test = (self.table(corpus, self.settings).fingerprints for corpus in (self.train, self.test))
            overlap = count_overlap(test, train[:, :CERTAIN])
        return {
            "resampling": self.card.resampling,
            "training_overlap": overlap,
            "background_overlap": sum(prediction.overlaps_background for prediction in self.own_answers()[0][0]),
            "provenance": {
                "data": data,
                "folds": len(self.splits) // len(self.seeds) if self.is_cross_validated else None,
                "seeds": self.seeds,
                "settings": settings_record(self.settings),
                "versions": versions(self.settings.extractor().prepare()),
            },
        }


def count_overlap(fingerprints: Array, trained_on: Array) -> int:
    return int(np.isin(fingerprints, trained_on).any(1).sum())


def was_taught(model: Model, instance: Instance) -> bool:
    """Whether the model's training data showed one of the instance's gold senses."""
    verb = model.verbs.get(model.inventory.verb_of(instance.lemma))
    return verb is not None and not set(instance.senses).isdisjoint(verb.counts)
