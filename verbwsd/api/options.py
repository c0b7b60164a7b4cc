"""The keyword options that many functions share."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from verbwsd.corpora.reading import FilePath, labelled, read_corpus
from verbwsd.errors import unknown_name
from verbwsd.instances import Corpus
from verbwsd.model.model import Model
from verbwsd.model.settings import Settings, choose_settings
from verbwsd.parallel import Runtime


class ReadingOptions(TypedDict, total=False):
    key: FilePath | None
    sensemap: FilePath | None
    verbs: str | Iterable[str] | None
    columns: Mapping[str, str] | None
    sheet: str | None
    marks: bool


class RunningOptions(TypedDict, total=False):
    jobs: int | None
    cache: bool
    scheduler: str | None


class SettingsOptions(TypedDict, total=False):
    preset: str
    add: str | Iterable[str]
    without: str | Iterable[str]
    parser: str | None
    encoder: str | None
    seed: int
    dropout: float
    regularisation: float | None


class UsingOptions(ReadingOptions, RunningOptions, total=False):
    """For using a model on a corpus."""


class TrainingOptions(UsingOptions, SettingsOptions, total=False):
    """For training on one."""


def _picked(options: Mapping[str, Any], kind: type) -> dict[str, Any]:
    for name in options.keys() - TrainingOptions.__annotations__.keys():
        raise unknown_name("option", name, TrainingOptions.__annotations__)
    return {name: value for name, value in options.items() if name in kind.__annotations__}


def runtime_of(options: Mapping[str, Any]) -> Runtime:
    return Runtime(**_picked(options, RunningOptions))


def settings_of(options: Mapping[str, Any]) -> Settings:
    return choose_settings(**_picked(options, SettingsOptions))


def corpus_of(source: Any, options: Mapping[str, Any], **changes: Any) -> Corpus:
    return read_corpus(source, **_picked(options, ReadingOptions) | changes)


def gold_corpus_of(source: Any, options: Mapping[str, Any], **changes: Any) -> Corpus:
    return labelled(corpus_of(source, options, **changes))


def model_of(model: Model | FilePath) -> Model:
    return model if isinstance(model, Model) else Model.load(model)
