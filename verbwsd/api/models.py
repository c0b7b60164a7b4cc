"""Load, use and look into models."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from verbwsd.corpora.reading import FilePath, labelled, read_corpus
from verbwsd.evaluation.crossval import evaluate_model
from verbwsd.evaluation.inspection import inspect_corpus, inspect_model
from verbwsd.instances import Prediction
from verbwsd.model.model import Model, chosen_model
from verbwsd.model.ready import READY
from verbwsd.parallel import Runtime
from verbwsd.results.scores import Evaluation
from verbwsd.results.summaries import CorpusSummary, ModelSummary
from verbwsd.storage import MANIFEST


def load(folder: FilePath) -> Model:
    """Open a model.

    Args:
        folder: A model's folder, or a ready model's name: `wordnet`, `wordnet-neural`, `propbank` or `verbnet`.

    Example:
        >>> load("wordnet").inventory.senses("sing")[0].name
        'sing.v.01'
    """
    return Model.load(folder)


def predict(
    model: Model | FilePath,
    corpus: Any,
    *,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> list[Prediction]:
    """Answer for each instance of a corpus.

    Args:
        model: A model, its folder or a ready model's name.
        corpus: Anything that `read_corpus` takes.
        key, sensemap, verbs, columns, sheet, marks: How to read it; see `read_corpus`.
        jobs, cache, scheduler: How to run; see `train`.

    Example:
        >>> predict("wordnet", ["It [began] to rain."])[0].sense
        'begin%2:30:00::'
    """
    loaded = chosen_model(model)
    instances = read_corpus(corpus, key=key, sensemap=sensemap, verbs=verbs, columns=columns, sheet=sheet, marks=marks)
    return loaded.answer_instances(instances, loaded.extract(instances, Runtime(jobs, cache, scheduler)))


def evaluate(
    model: Model | FilePath,
    corpus: Any,
    *,
    by: str | None = None,
    resample: str = "documents",
    seed: int = 0,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
    jobs: int | None = None,
    cache: bool = True,
    scheduler: str | None = None,
) -> Evaluation:
    """Score a model on a labelled corpus. Instances whose labels its pretrained weights saw are set aside.

    Args:
        model: A model, its folder or a ready model's name.
        corpus: Anything that `read_corpus` takes.
        by: A column by whose values the score is also broken down.
        resample: The unit that intervals resample: `documents`, `verbs` or `instances`.
        seed: The seed of that resampling.
        key, sensemap, verbs, columns, sheet, marks: How to read the corpus; see `read_corpus`.
        jobs, cache, scheduler: How to run; see `train`.

    Example:
        >>> from verbwsd import Instance
        >>> evaluate("wordnet", [Instance("1", "It began to rain.", 3, 8, "begin", ("get_down.v.07",))]).fine.recall
        1.0
    """
    loaded = chosen_model(model)
    instances = read_corpus(corpus, key=key, sensemap=sensemap, verbs=verbs, columns=columns, sheet=sheet, marks=marks)
    return Evaluation(evaluate_model(loaded, labelled(instances), Runtime(jobs, cache, scheduler), seed, by, resample))


def inspect(
    subject: Any,
    *,
    against: Any = None,
    key: FilePath | None = None,
    sensemap: FilePath | None = None,
    verbs: str | Iterable[str] | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    marks: bool = True,
) -> CorpusSummary | ModelSummary:
    """Summarise a model or a corpus.

    Args:
        subject: A model, its folder or a ready model's name; or anything that `read_corpus` takes.
        against: A second corpus, with which the first's overlap is counted.
        key, sensemap, verbs, columns, sheet, marks: How to read the corpus; see `read_corpus`.

    Example:
        >>> inspect(["He [ran] home.", "He [ran] home."])["duplicates"][0]["ids"]
        ['1', '2']
    """
    path = Path(subject) if isinstance(subject, str | os.PathLike) else None
    if isinstance(subject, Model) or (
        path and ((path / MANIFEST).exists() or (str(path) in READY and not path.exists()))
    ):
        return ModelSummary(inspect_model(chosen_model(subject)))
    corpus = read_corpus(subject, key=key, sensemap=sensemap, verbs=verbs, columns=columns, sheet=sheet, marks=marks)
    return CorpusSummary(inspect_corpus(corpus, None if against is None else read_corpus(against)))
