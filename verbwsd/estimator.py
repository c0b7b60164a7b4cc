"""verbwsd as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from verbwsd.api.training import train
from verbwsd.corpora.reading import read_corpus
from verbwsd.errors import InputError
from verbwsd.instances import Instance
from verbwsd.storage import Array

Samples = Iterable[Any]


class SenseClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Samples are `Instance`s, or sentences with the verb in square brackets, in a list or in one column.

    Args:
        preset: `paper`, `default` or `neural`.
        add: Feature families or groups to add to the preset's.
        without: Those to leave out.
        parser: `sm`, `md`, `lg`, `trf`, a spaCy pipeline or `benepar[:MODEL]`; None takes the preset's.
        encoder: An encoder's hub id or folder.
        C: The inverse strength of regularisation; None leaves it to the training.
        dropout: The share of instances that are also trained on without their parse.
        random_state: A seed, a `RandomState`, or None for NumPy's global one.
        n_jobs: Worker processes, as joblib counts them: None is one, -1 all cores, -2 all but one.

    Attributes:
        classes_: The labels, sorted.
        model_: The trained `Model`, which can be saved.

    >>> sentences = ["She [runs] a firm.", "He [runs] the shop.", "He [ran] home.", "They [ran] away."]
    >>> classifier = SenseClassifier(preset="paper").fit(sentences, ["manage", "manage", "move", "move"])
    >>> classifier.predict(["Ann [runs] a company."]).tolist()
    ['manage']
    """

    def __init__(
        self,
        preset: str = "default",
        *,
        add: Sequence[str] = (),
        without: Sequence[str] = (),
        parser: str | None = None,
        encoder: str | None = None,
        C: float | None = None,
        dropout: float = 0.0,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.preset = preset
        self.add = add
        self.without = without
        self.parser = parser
        self.encoder = encoder
        self.C = C
        self.dropout = dropout
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = tags.target_tags.required = False
        return tags

    def fit(self, X: Samples, y: Iterable[Any] | None = None) -> Self:
        """Without `y`, the instances' own senses are the labels."""
        instances = _instances(X)
        if y is None:
            labels = np.array([sense for instance in instances for sense in instance.senses])
        else:
            labels = _labels(y, len(instances))
            pairs = zip(instances, labels, strict=True)
            instances = [replace(instance, senses=(str(label),)) for instance, label in pairs]
        is_seed = isinstance(self.random_state, Integral)
        seed: Any = self.random_state if is_seed else check_random_state(self.random_state).randint(2**31 - 1)
        # A search hands over NumPy's numbers, which a model's manifest cannot hold.
        self.model_ = train(
            instances, preset=self.preset, add=self.add, without=self.without, parser=self.parser, encoder=self.encoder,
            regularisation=None if self.C is None else float(self.C), dropout=float(self.dropout), seed=int(seed),
            jobs=int(effective_n_jobs(self.n_jobs)),
        )  # fmt: skip
        self.classes_ = np.unique(labels)
        return self

    def predict_proba(self, X: Samples) -> Array:
        """Over `classes_`; a row is all zero for a verb that none of them belongs to."""
        check_is_fitted(self)
        columns = {str(label): column for column, label in enumerate(self.classes_)}
        predictions = self.model_.predict(_instances(X), jobs=int(effective_n_jobs(self.n_jobs)))
        chances = np.zeros((len(predictions), len(columns)))
        for row, prediction in zip(chances, predictions, strict=True):
            for sense, probability in prediction.ranking:
                if sense in columns:
                    row[columns[sense]] = probability
        return np.asarray(chances / np.maximum(chances.sum(1, keepdims=True), 1e-300))

    def predict(self, X: Samples) -> Array:
        """No answer is "" among text labels. Among numbers it is -1, or one below the least if that is negative."""
        chances = self.predict_proba(X)
        answers = self.classes_[chances.argmax(1)]
        if chances.any(1).all():
            return np.asarray(answers)
        least = self.classes_[0]
        return np.where(chances.any(1), answers, "" if isinstance(least, str) else np.int64(min(-1, int(least) - 1)))

    def score(self, X: Samples, y: Iterable[Any] | None = None, sample_weight: Array | None = None) -> float:
        """Accuracy. Without `y`, any of an instance's own senses is right."""
        instances = _instances(X)
        if y is None and not all(instance.senses for instance in instances):
            raise InputError("some samples have no sense of their own; give y")
        golds = [instance.senses for instance in instances] if y is None else _labels(y, len(instances))[:, None]
        right = [answer in tuple(gold) for answer, gold in zip(self.predict(instances), golds, strict=True)]
        return float(np.average(right, weights=sample_weight))


def _instances(X: Samples) -> list[Instance]:
    wanted = "X must be a list, or one column, of sentences with the verb in [brackets] or of instances"
    rows = np.asarray(X if hasattr(X, "shape") or isinstance(X, str) else list(X), dtype=object)
    if rows.ndim == 0 or rows.shape[1:] not in [(), (1,)]:
        raise InputError(f"{wanted}, not a {type(X).__name__} of shape {rows.shape}")
    for row, sample in enumerate(samples := rows.ravel().tolist()):
        if not isinstance(sample, str | Instance):
            raise InputError(f"{wanted}, but X[{row}] is {sample!r:.50}")
    return list(read_corpus(samples))


def _labels(y: Iterable[Any], samples: int) -> Array:
    labels: Array = column_or_1d(y if hasattr(y, "shape") else list(y), warn=True)
    if len(labels) != samples:
        raise InputError(f"there are {samples} samples but {len(labels)} labels")
    for row, label in enumerate(labels):
        if not isinstance(label, str | Real | np.bool_) or label != label or label == "":
            raise InputError(f"y[{row}] is {label!r:.50}, which is no label")
    check_classification_targets(labels)
    return labels
