"""Train, load and use models."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from verbwsd.api.options import (
    SettingsOptions,
    TrainingOptions,
    UsingOptions,
    corpus_of,
    gold_corpus_of,
    model_of,
    runtime_of,
    settings_of,
)
from verbwsd.corpora.reading import FilePath
from verbwsd.corpora.side_tables import read_glosses
from verbwsd.corpora.targets import marked_sentence
from verbwsd.errors import InputError, unknown_name
from verbwsd.evaluation import Json as Result
from verbwsd.evaluation.crossval import evaluate_model
from verbwsd.evaluation.inspection import inspect_corpus, inspect_model
from verbwsd.instances import Instance, Prediction, normal_lemma
from verbwsd.learning import explanation, saving
from verbwsd.learning.model import Model
from verbwsd.learning.pipeline import train_model
from verbwsd.storage import MANIFEST
from verbwsd.syntax.selectors import SELECTORS


def train(
    *corpora: Any,
    output: FilePath | None = None,
    update: Model | FilePath | None = None,
    glosses: FilePath | None = None,
    **options: Unpack[TrainingOptions],
) -> Model:
    """Train on one or more corpora, and save to `output` if it is given.

    With `update`, that model's settings are used and its other verbs are kept.

    >>> from verbwsd import read_corpus
    >>> corpus = read_corpus("semcor", verbs="begin")
    >>> train(corpus, preset="paper").predict(["It [began] to rain."])[0].sense
    'begin%2:30:00::'
    """
    if not corpora:
        raise InputError("name a corpus to train on")
    base = None if update is None else model_of(update)
    settings = settings_of(options)
    if base:
        if settings != settings_of({}):
            raise InputError("an updated model keeps its own settings; leave out the preset, groups, parser and seed")
        settings = replace(base.settings, regularisation=base.regularisation)
    if output is not None:
        saving.check_destination(Path(output))
    own_glosses = read_glosses(Path(glosses)) if glosses else {}
    runtime = runtime_of(options)
    model = train_model([gold_corpus_of(each, options) for each in corpora], settings, runtime, base)
    model.glosses = model.glosses | own_glosses
    if output is not None:
        model.save(output)
    return model


def load(folder: FilePath) -> Model:
    return Model.load(folder)


def predict(model: Model | FilePath, corpus: Any, **options: Unpack[UsingOptions]) -> list[Prediction]:
    model, instances = model_of(model), corpus_of(corpus, options)
    return model.answer_instances(instances, model.extract(instances, runtime_of(options)))


def evaluate(model: Model | FilePath, corpus: Any, *, seed: int = 0, **options: Unpack[UsingOptions]) -> Result:
    return evaluate_model(model_of(model), gold_corpus_of(corpus, options), runtime_of(options), seed)


def inspect(subject: Any, *, against: Any = None, **options: Unpack[UsingOptions]) -> Result:
    """Summarise a model, or a corpus and its overlap with the corpus `against`."""
    if isinstance(subject, Model) or (isinstance(subject, str | os.PathLike) and (Path(subject) / MANIFEST).exists()):
        return inspect_model(model_of(subject))
    other = None if against is None else corpus_of(against, {})
    return inspect_corpus(corpus_of(subject, options), other)


def _instance(sentence: str | Instance, lemma: str | None) -> Instance:
    instance = marked_sentence(sentence) if isinstance(sentence, str) else sentence
    return replace(instance, lemma=normal_lemma(lemma)) if lemma else instance


def extract_features(
    sentence: str | Instance,
    *,
    lemma: str | None = None,
    tree: bool = False,
    selector: str = "ptree",
    cache: bool = True,
    **options: Unpack[SettingsOptions],
) -> Result:
    """One marked sentence's arguments and features; with `tree`, its tree and the words that `selector` picks.

    >>> extract_features("He [kept] his face expressionless.", preset="paper")["complement"]
    'small (ADJP): expressionless'
    """
    if selector not in SELECTORS:
        raise unknown_name("selector", selector, SELECTORS)
    settings = settings_of(options)
    extractor = settings.changed(without="background").extractor(cache)
    target = explanation.target_of(_instance(sentence, lemma), extractor)
    result = {"kind": "features", **explanation.describe_target(target)}
    result["features"] = explanation.named_features(target, extractor)
    if tree:
        result |= {
            "selector": selector,
            "tree": explanation.tree_of(target, SELECTORS[selector](target.analysis, target.token)),
        }
    return result


def explain(
    model: Model | FilePath, sentence: str | Instance, *, lemma: str | None = None, cache: bool = True
) -> Result:
    return {"kind": "explain", **explanation.explain(model_of(model), _instance(sentence, lemma), cache)}
