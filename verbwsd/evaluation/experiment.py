"""The one runner behind cross-validation, ablation and robustness."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np

from verbwsd.corpora.reading import describe_corpus
from verbwsd.errors import InputError
from verbwsd.evaluation import Json
from verbwsd.evaluation.answering import Reference, count_overlap, dictionary_groups, scored_rows
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.evaluation.scoring import Marks
from verbwsd.evaluation.subsets import verb_of
from verbwsd.evaluation.table_cache import tables_of
from verbwsd.evaluation.trials import Trial, run_trials
from verbwsd.features.extraction import Extractor, start_table
from verbwsd.features.group import Group
from verbwsd.features.registry import GROUPS
from verbwsd.features.table import FeatureTable
from verbwsd.features.target import sites_of
from verbwsd.instances import Corpus, Prediction
from verbwsd.inventories.base import SenseInventory
from verbwsd.model.folds import assign_folds
from verbwsd.model.glosses import gloss_of
from verbwsd.model.labels import inventory_for
from verbwsd.model.pipeline import versions
from verbwsd.model.settings import Settings
from verbwsd.overlap import CERTAIN
from verbwsd.parallel import Runtime
from verbwsd.parsing.parser import Parser
from verbwsd.storage import Array, digest

Runs = list[list[Prediction]]  # the answers to the test set, under each seed
_Value = TypeVar("_Value")
_TableKey = tuple[int, tuple[str, ...], Parser]  # the corpus, the switches and the parser


class Split(NamedTuple):
    seed: int
    train_rows: Array
    test_rows: Array


class _Request(NamedTuple):
    settings: Settings
    tables: Sequence[FeatureTable]  # views of the test set
    splits: Sequence[Split] | None  # None: the experiment's own


class Experiment:
    """Trains variants of `settings` and answers for `test` or, with none, for `train` by cross-validation.

    Everything is repeated under `seeds` seeds, from that of the settings on. `on_answers` is given each variant's
    name, the test set and the answers by seed. Every model learns from the `dictionary`, and from at most so many
    `lines` of each verb. Variants may use no pretrained weights but those of `settings`.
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
        dictionary: SenseInventory | None = None,
        lines: int | None = None,
        on_answers: Callable[[str, Corpus, dict[int, list[Prediction]]], None] | None = None,
    ) -> None:
        if folds < 2:
            raise InputError(f"cross-validation needs at least 2 folds, not {folds}")
        if seeds < 1:
            raise InputError(f"an experiment needs at least 1 seed, not {seeds}")
        if lines is not None and lines < 0:
            raise InputError(f"the number of lines cannot be negative, as {lines} is")
        if (lines == 0 or not train) and not dictionary:
            raise InputError("with no labelled lines there must be a dictionary; name it with --glosses")
        self.train, self._whole_test, self.is_cross_validated = train, test or train, test is None
        self.dictionary, self._lines = dictionary, lines
        self.gloss = partial(gloss_of, dictionary)
        self._inventory = inventory_for(train or self._whole_test, dictionary)
        self._scored = scored_rows(self._whole_test, _was_seen(self._whole_test, settings))
        self.test = self._whole_test.holding(self._whole_test[row] for row in self._scored)
        self.settings, self.runtime, self.folds = settings, runtime, folds
        self.seeds = [(settings.seed + step) % 2**32 for step in range(seeds)]
        sensemap = self.test.sensemap if self.test.sensemap is not None else train.sensemap
        groups = dictionary_groups(dictionary, self.test) if sensemap is None else sensemap
        self.card = Scorecard(self.test, groups, resample, settings.seed)
        self._on_answers = on_answers
        self._tables: dict[_TableKey, FeatureTable] = {}
        self._groups: dict[_TableKey, set[Group]] = defaultdict(set)
        self._own_answers: Runs = []
        self._references: dict[tuple[int, int], Reference] = {}  # by seed and test row

    def table(self, corpus: Corpus, settings: Settings) -> FeatureTable:
        return self.tables(corpus, [settings])[0]

    def tables(self, corpus: Corpus, variants: Sequence[Settings]) -> list[FeatureTable]:
        """Variants with the same switches differ only by a mask of groups, so they share one table."""
        if corpus is self.test and self.is_cross_validated:
            whole = self.tables(self.train, variants)
            return whole if len(corpus) == len(self.train) else [table.take(self._scored) for table in whole]
        keys = []
        missing: dict[_TableKey, Extractor] = {}
        for settings in variants:
            extractor = settings.extractor(self.runtime.cache)
            keys.append(key := (id(corpus), settings.switches, extractor.parser))
            known = self._groups[key]
            if not known.issuperset(extractor.groups):
                known.update(extractor.groups)
                missing[key] = replace(extractor, groups=tuple(group for group in GROUPS.values() if group in known))
        if missing:
            self._tables |= zip(missing, tables_of(list(missing.values()), corpus, self.runtime), strict=True)
        return [self._tables[key] for key in keys]

    def extract(self, variants: Sequence[Settings]) -> None:
        """Make all the variants' tables in one pass over the text."""
        for corpus in [self.train] if self.is_cross_validated else [self.train, self.test]:
            self.tables(corpus, variants)

    @cached_property
    def splits(self) -> list[Split]:
        """Rows of `train` to learn from, and rows of `test` to answer for."""
        if self.is_cross_validated and self._lines != 0:
            splits = [split for seed in self.seeds for split in self._folds(seed)]
        else:
            splits = [Split(seed, np.arange(len(self.train)), np.arange(len(self.test))) for seed in self.seeds]
        return splits if self._lines is None else [self._sample(split, most=self._lines) for split in splits]

    def _folds(self, seed: int) -> list[Split]:
        folds = assign_folds(self.train, self.table(self.train, self.settings).fingerprints, self.folds, seed)
        if not folds.any():
            raise InputError(f"{self.train.name}: cross-validation needs at least two different sentences")
        scored = folds[self._scored]
        return [Split(seed, np.flatnonzero(folds != n), np.flatnonzero(scored == n)) for n in np.unique(scored)]

    def _sample(self, split: Split, share: float = 1.0, most: int | None = None) -> Split:
        """A `share` of each verb's training rows, or the `most`. A smaller sample lies within a larger one."""
        by_verb = defaultdict(list)
        for row in np.random.default_rng(split.seed).permutation(split.train_rows):
            by_verb[verb_of(self.train[row])].append(row)
        kept = [row for rows in by_verb.values() for row in rows[: max(share > 0, round(share * len(rows)))][:most]]
        return split._replace(train_rows=np.array(sorted(kept), np.intp))

    def training_size(self, share: float) -> int:
        return round(float(np.mean([len(self._sample(split, share).train_rows) for split in self.splits])))

    def _trial(self, request: _Request, split: Split) -> Trial:
        def part(table: FeatureTable, rows: Array) -> FeatureTable:
            return table if len(rows) == len(table) else table.take(rows)

        return Trial(
            replace(request.settings, seed=split.seed),
            [self.train[row] for row in split.train_rows],
            part(self.table(self.train, request.settings), split.train_rows),
            [self.test[row] for row in split.test_rows],
            [part(table, split.test_rows) for table in request.tables],
            request.settings == self.settings and request.splits is None,
        )

    def _answer_all(self, requests: Sequence[_Request]) -> list[list[Runs]]:
        """For each request, the answers from each of its tables."""
        for request in requests:
            self.table(self.train, request.settings)  # before the workers are busy with trials
        planned = [(at, split) for at, request in enumerate(requests) for split in request.splits or self.splits]
        trials = (self._trial(requests[at], split) for at, split in planned)
        outcomes = run_trials(trials, [len(split.train_rows) for _, split in planned], self._inventory, self.runtime)
        found: list[list[dict[tuple[int, int], Prediction]]] = [[{} for _ in request.tables] for request in requests]
        for (at, (seed, _, rows)), outcome in zip(planned, outcomes, strict=True):
            places = [(seed, row) for row in rows.tolist()]
            for answers, new in zip(found[at], outcome.answers, strict=True):
                answers |= zip(places, new, strict=True)
            self._references |= zip(places, outcome.references, strict=False)
        return [list(map(self._by_seed, by_table)) for by_table in found]

    def answers(
        self, settings: Settings, tables: Sequence[FeatureTable], splits: Sequence[Split] | None = None
    ) -> list[Runs]:
        """Train `settings` on each split, and answer from each of several tables of `test`."""
        return self._answer_all([_Request(settings, tables, splits)])[0]

    def _by_seed(self, found: Mapping[tuple[int, int], _Value]) -> list[list[_Value]]:
        return [[found[seed, row] for row in range(len(self.test))] for seed in self.seeds]

    def own_answers(self, other_tables: Sequence[FeatureTable] = ()) -> list[Runs]:
        """The answers of the experiment's own settings: from the test set as it is, then from each other table."""
        if self._own_answers and not other_tables:
            return [self._own_answers]
        found = self.answers(self.settings, [self.table(self.test, self.settings), *other_tables])
        self._own_answers = found[0]
        return found

    def predictions(self, variants: Sequence[tuple[Settings, float]]) -> list[Runs]:
        """The answers of some variants, each trained on a share of the training data."""
        own = self.settings, 1.0
        found = {own: self._own_answers} if self._own_answers else {}
        requests = {
            (settings, share): _Request(
                settings,
                [self.table(self.test, settings)],
                None if share == 1 else [self._sample(split, share) for split in self.splits],
            )
            for settings, share in variants
            if (settings, share) not in found
        }
        found |= {
            variant: runs for variant, (runs,) in zip(requests, self._answer_all([*requests.values()]), strict=True)
        }
        self._own_answers = found.get(own, [])
        return [found[variant] for variant in variants]

    def marks(self, name: str, runs: Runs) -> Marks:
        if self._on_answers:
            self._on_answers(name, self.test, dict(zip(self.seeds, runs, strict=True)))
        return Marks.mean([self.card.mark(predictions) for predictions in runs])

    @cached_property
    def references(self) -> list[list[Reference]]:
        """Under each seed: what the models of the experiment's own settings know without the context."""
        self.own_answers()
        return self._by_seed(self._references)

    @cached_property
    def baseline(self) -> Marks:
        return Marks.mean([self.card.mark_senses(known.usual_sense for known in run) for run in self.references])

    def record(self) -> Json:
        """What every experiment reports beside its figures."""
        data = {"train": describe_corpus(self.train)}
        overlap = 0  # Folds keep a repeated sentence together.
        if not self.is_cross_validated:
            data["test"] = describe_corpus(self._whole_test)
            train, test = (self.table(corpus, self.settings).fingerprints for corpus in (self.train, self.test))
            overlap = count_overlap(test, train[self.splits[0].train_rows, :CERTAIN])
        return {
            "resampling": self.card.resampling,
            "training_overlap": overlap,
            "background_overlap": len(self._whole_test) - len(self.test),
            "provenance": {
                "data": data,
                "folds": len(self.splits) // len(self.seeds) if self.is_cross_validated else None,
                "lines per verb": self._lines,
                "dictionary": self.dictionary and digest(json.dumps(self.dictionary.to_json()).encode()),
                "seeds": self.seeds,
                "settings": settings_record(self.settings),
                "versions": versions(self.settings.extractor().prepare()),
            },
        }


def _was_seen(corpus: Corpus, settings: Settings) -> Array:
    extractor = settings.extractor()
    if not extractor.networks:
        return np.zeros(len(corpus), bool)
    return extractor.saw(start_table(sites_of(corpus), with_words=False).fingerprints)
