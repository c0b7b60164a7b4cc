"""Cross-validation, ablation, robustness and the paper's tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from verbwsd.api.training import carried_dictionary, dictionary_for
from verbwsd.corpora.reading import FilePath, labelled, read_corpus
from verbwsd.corpora.side_tables import with_metadata
from verbwsd.errors import InputError
from verbwsd.evaluation import ablation, replication
from verbwsd.evaluation import robustness as stress
from verbwsd.evaluation.crossval import cross_validate
from verbwsd.evaluation.difficulty import MEASURES
from verbwsd.evaluation.experiment import Experiment
from verbwsd.evaluation.transfer import Transfer
from verbwsd.evaluation.trials import expect_trials
from verbwsd.instances import Corpus
from verbwsd.model.glosses import gloss_of
from verbwsd.model.settings import Settings, choose_settings
from verbwsd.parallel import Runtime
from verbwsd.reports.variant_answers import AnswerFolder
from verbwsd.results.experiments import Ablation, Replication, Robustness
from verbwsd.results.scores import CrossValidation

Names = str | Iterable[str]


def crossval(
    corpus: Any,
    *,
    curve: bool = False,
    by: str | None = None,
    folds: int | None = None,
    seeds: int = 1,
    resample: str = "documents",
    answers: FilePath | None = None,
    glosses: Any = None,
    lines: int | None = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: Names | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    preset: str = "default",
    add: Names = (),
    without: Names = (),
    parser: str | None = None,
    encoder: str | None = None,
    dropout: float = 0.0,
    regularisation: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> CrossValidation:
    """Cross-validate, and list the labels most likely to be wrong.

    Args:
        corpus: Labelled instances, in any form that `read_corpus` takes.
        curve: Also train on growing shares of the data.
        by: A column of the metadata, or "verb", "sense" or "document": also score each of its values.
        folds: The number of folds; 5 by default.
        seeds: Repeat under so many seeds, from `seed` on, and report the mean and the range.
        resample: What intervals and tests resample: "documents", "verbs" or "instances".
        answers: A folder for each variant's answers, as sheets that `compare` reads.
        glosses: A dictionary that every model also learns from, as for `train`.
        lines: Learn from at most so many labelled lines of each verb. With 0, from the dictionary alone.
        key, sensemap, verbs, columns, sheet, marks: How to read the corpus, as for `read_corpus`.
        preset, add, without, parser, encoder, dropout, regularisation, seed: The settings, as for `train`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        result = verbwsd.crossval("data/examples/verbs.csv", by="genre", seeds=3)
        print(result.fine.recall, result.fine.interval)
    """
    read = _reader(sensemap, verbs, columns, sheet, marks)
    settings = choose_settings(
        preset, add=add, without=without, parser=parser, encoder=encoder, seed=seed, dropout=dropout,
        regularisation=regularisation,
    )  # fmt: skip
    glosses = carried_dictionary([corpus]) if glosses is None else glosses
    design = _Design(Runtime(jobs, cache, scheduler), folds, seeds, resample, answers, glosses, lines)
    experiment = design.experiment(read(corpus, key), None, settings)
    return CrossValidation(cross_validate(experiment, curve, by))


def ablate(
    train: Any,
    test: Any = None,
    *,
    mode: str = "leave-one-out",
    groups: Names = (),
    folds: int | None = None,
    seeds: int = 1,
    resample: str = "documents",
    answers: FilePath | None = None,
    glosses: Any = None,
    lines: int | None = None,
    train_key: FilePath | None = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: Names | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    preset: str = "default",
    add: Names = (),
    without: Names = (),
    parser: str | None = None,
    encoder: str | None = None,
    dropout: float = 0.0,
    regularisation: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Ablation:
    """Retrain with families or groups removed, alone or added in turn, and test each difference.

    Args:
        train: The corpus to learn from, in any form that `read_corpus` takes; None for a dictionary alone.
        test: The corpus to score on. Without one, `train` is cross-validated.
        mode: "leave-one-out", "one-alone", "cumulative", "table1" or "selectors".
        groups: The families or groups to vary; `a+b` varies two as one. By default, every family in use.
        folds, seeds, resample, answers, glosses, lines: As for `crossval`.
        key, train_key: The answers of `test` and of `train`, where the corpora do not hold them.
        sensemap, verbs, columns, sheet, marks: How to read the corpora, as for `read_corpus`.
        preset, add, without, parser, encoder, dropout, regularisation, seed: The settings, as for `train`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        result = verbwsd.ablate("data/examples/verbs.csv", preset="paper", groups="topical,syntactic+semantic")
        print(result.to_frame()[["name", "fine.micro", "effect.fine.p_corrected"]])
    """
    read = _reader(sensemap, verbs, columns, sheet, marks)
    settings = choose_settings(
        preset, add=add, without=without, parser=parser, encoder=encoder, seed=seed, dropout=dropout,
        regularisation=regularisation,
    )  # fmt: skip
    glosses = carried_dictionary([train]) if glosses is None else glosses
    design = _Design(Runtime(jobs, cache, scheduler), folds, seeds, resample, answers, glosses, lines)
    variants = ablation.plan(settings, mode, _listed(groups))
    held_out = None if test is None else read(test, key)
    expect_trials(len(held_out or ()), design.runtime)
    taught = Corpus() if train is None and held_out else read(train, train_key if held_out else train_key or key)
    experiment = design.experiment(taught, held_out, ablation.richest(variants))
    return Ablation(ablation.ablate(experiment, variants))


def robustness(
    train: Any,
    test: Any = None,
    hard: Any = None,
    *,
    parts: Names = stress.DEFAULT_PARTS,
    by: str | None = None,
    easy: Names = (),
    metadata: FilePath | None = None,
    folds: int | None = None,
    seeds: int = 1,
    resample: str = "documents",
    answers: FilePath | None = None,
    glosses: Any = None,
    lines: int | None = None,
    train_key: FilePath | None = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: Names | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    preset: str = "default",
    add: Names = (),
    without: Names = (),
    parser: str | None = None,
    encoder: str | None = None,
    dropout: float = 0.0,
    regularisation: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Robustness:
    """Test on easy against hard text, with poor features, on damaged input, and across domains.

    Args:
        train: The corpus to learn from, in any form that `read_corpus` takes.
        test: The corpus to score on. Without one, `train` is cross-validated.
        hard: A second test corpus; `test` is then the easy one.
        parts: The experiments: "difficulty", "features", "degradation" and, only if it is named, "transfer".
        by: The column of the metadata that splits the text, or a built-in measure of difficulty. Without one,
            "transfer" takes each corpus as a domain, and cross-validates.
        easy: The easy values of that column. For "transfer", they are one domain and the rest another.
        metadata: A table with an `id` column, whose other columns join the metadata.
        folds, seeds, resample, answers, glosses, lines: As for `crossval`.
        key, train_key: The answers of `test` and of `train`, where the corpora do not hold them.
        sensemap, verbs, columns, sheet, marks: How to read the corpora, as for `read_corpus`.
        preset, add, without, parser, encoder, dropout, regularisation, seed: The settings, as for `train`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        result = verbwsd.robustness("data/examples/verbs.csv", parts="transfer", by="genre")
        print(result.transfer.gap.fine.difference)
    """
    read = _reader(sensemap, verbs, columns, sheet, marks)
    settings = choose_settings(
        preset, add=add, without=without, parser=parser, encoder=encoder, seed=seed, dropout=dropout,
        regularisation=regularisation,
    )  # fmt: skip
    glosses = carried_dictionary([train]) if glosses is None else glosses
    design = _Design(Runtime(jobs, cache, scheduler), folds, seeds, resample, answers, glosses, lines)
    parts, easy = _listed(parts), _listed(easy)
    stress.check_parts(parts, by, easy)
    if hard is not None and test is None:
        raise InputError("a hard corpus needs an easy one: give `test` too")
    tests = [read(corpus, key) for corpus in (test, hard) if corpus is not None]
    taught = read(train, train_key if tests else train_key or key)
    if metadata:
        tests = [with_metadata(corpus, Path(metadata)) for corpus in tests]
        taught = with_metadata(taught, Path(metadata)) if "transfer" in parts or not tests else taught
    held_out = _joined(tests, "test file", ["first", "second"]) if len(tests) > 1 else next(iter(tests), None)
    by_corpus = "transfer" in parts and (by is None or (by in MEASURES and not easy))
    experiment = replace(design, folds=None if by_corpus and tests else folds).experiment(taught, held_out, settings)
    transfer = None
    if by_corpus:
        if not tests:
            raise InputError("transfer needs domains: name their column with --by, or give a corpus for each")
        corpora = [taught, *tests]
        pooled = _joined(corpora, "corpus", [f"{at}: {Path(part.name).name}" for at, part in enumerate(corpora, 1)])
        transfer = Transfer(design.experiment(pooled, None, settings), "corpus", ())
    elif by and "transfer" in parts:
        transfer = Transfer(experiment, by, easy)
    if hard is not None and by is None:
        by, easy = "test file", ["first"]
    result = stress.robustness(experiment, by, easy, parts)
    return Robustness(result | ({"transfer": transfer.run()} if transfer else {}))


def replicate(
    train: Any = "senseval2:train",
    test: Any = "senseval2:test",
    *,
    seeds: int = 1,
    resample: str = "documents",
    answers: FilePath | None = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: Names | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    preset: str = "paper",
    add: Names = (),
    without: Names = (),
    parser: str | None = None,
    encoder: str | None = None,
    dropout: float = 0.0,
    regularisation: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Replication:
    """Chen & Palmer's Tables 1 to 4 on the Senseval-2 verbs, beside their figures.

    Args:
        train, test: Senseval-2's lexical sample, by name or as files.
        seeds, resample, answers: As for `crossval`.
        key, sensemap, verbs, columns, sheet, marks: How to read the corpora, as for `read_corpus`; `key` is for `test`.
        preset, add, without, parser, encoder, dropout, regularisation, seed: The settings, as for `train`.
        jobs, cache, scheduler: Where the work runs, as for `train`.

    Example:
        verbwsd.write_report(verbwsd.replicate(), "replication.tex")
    """
    read = _reader(sensemap, verbs, columns, sheet, marks)
    settings = choose_settings(
        preset, add=add, without=without, parser=parser, encoder=encoder, seed=seed, dropout=dropout,
        regularisation=regularisation,
    )  # fmt: skip
    design = _Design(Runtime(jobs, cache, scheduler), None, seeds, resample, answers, None, None)
    full = ablation.richest(ablation.plan(settings, "table1"))
    experiment = design.experiment(read(train, None), replication.with_sources(read(test, key)), full)
    return Replication(replication.replicate(experiment))


@dataclass
class _Design:
    """What the experiments share, besides their corpora and settings."""

    runtime: Runtime
    folds: int | None
    seeds: int
    resample: str
    answers: FilePath | None
    glosses: Any
    lines: int | None

    def experiment(self, train: Corpus, test: Corpus | None, settings: Settings) -> Experiment:
        if self.folds is not None and test is not None:
            raise InputError("folds are for cross-validation; with a test corpus, leave out --folds")
        dictionary = dictionary_for([train, test or Corpus()], self.glosses)
        folder = None if self.answers is None else AnswerFolder(Path(self.answers), partial(gloss_of, dictionary))
        return Experiment(
            train, test, settings, self.runtime, folds=5 if self.folds is None else self.folds, seeds=self.seeds,
            resample=self.resample, dictionary=dictionary, lines=self.lines,
            on_answers=folder.write if folder else None,
        )  # fmt: skip


def _reader(
    sensemap: FilePath | None, verbs: Names | None, columns: Mapping[str, str] | None, sheet: str | None, marks: bool
) -> Callable[[Any, FilePath | None], Corpus]:
    lemmas = None if verbs is None else _listed(verbs)  # An iterator would be spent on the first corpus.
    return lambda source, key: labelled(
        read_corpus(source, key=key, sensemap=sensemap, verbs=lemmas, columns=columns, sheet=sheet, marks=marks)
    )


def _listed(names: Names) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names) if name.strip()]


def _joined(corpora: Sequence[Corpus], column: str, values: Sequence[str]) -> Corpus:
    """One corpus, in which a new column says where each instance came from."""
    instances = (
        replace(instance, metadata={**instance.metadata, column: value})
        for corpus, value in zip(corpora, values, strict=True)
        for instance in corpus
    )
    sensemap = next((corpus.sensemap for corpus in corpora if corpus.sensemap is not None), None)
    return Corpus(instances, " + ".join(corpus.name for corpus in corpora), sensemap)
