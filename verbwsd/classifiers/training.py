"""Train every verb's classifier, with one C for all that cross-validation chooses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from verbwsd.classifiers.fitting import TrainingSet, VerbProblem
from verbwsd.classifiers.maxent import MaxEnt
from verbwsd.parallel import Runtime, batches, one_thread
from verbwsd.storage import Array

STRENGTHS = (2.0, 10.0, 50.0)  # the values of C that are tried
_TUNING_INSTANCES = 6000
_TASK_ROWS = 700
_FEWEST_ROWS = 2500  # in all; fewer are done before workers would have started
_OVERHEAD_ROWS = 20  # what a verb costs besides its rows


class Trained(NamedTuple):
    classifiers: dict[str, MaxEnt]
    held_out: dict[str, Array]  # per verb: the logits of its held-out rows
    strength: float


class _Task(NamedTuple):
    verb: str
    data: TrainingSet
    held_out_with: Sequence[float]
    final_with: float | None


def train_classifiers(
    shapes: Mapping[str, tuple[int, int]],
    training_sets: Callable[[Sequence[str]], Iterable[TrainingSet]],
    strength: float | None,
    seed: int,
    runtime: Runtime,
) -> Trained:
    """Train a classifier for each verb.

    Args:
        shapes: Each verb's number of instances and of senses.
        training_sets: Yields some verbs' rows in turn, so that only a few verbs' are in memory at once.
        strength: scikit-learn's C, or None to choose it.
        seed: Picks the verbs on which C is chosen.
        runtime: The workers.
    """
    if sum(rows + _OVERHEAD_ROWS for rows, _ in shapes.values()) < _FEWEST_ROWS:
        runtime = runtime.inline()
    verbs = sorted(shapes, key=lambda verb: (-shapes[verb][0], verb))
    held_out: dict[str, Array] = {}
    sample = [] if strength else _tuning_verbs(verbs, shapes, seed)
    if tuning := {verb: data for verb, data in zip(sample, training_sets(sample), strict=True) if len(data.held_out)}:
        tasks = [_Task(verb, data, STRENGTHS, None) for verb, data in tuning.items()]
        trials = {verb: logits for verb, logits, _ in _run(tasks, runtime, "Choosing C")}
        best = int(np.sum([_losses(trials[verb], data) for verb, data in tuning.items()], axis=0).min(1).argmin())
        strength, held_out = STRENGTHS[best], {verb: logits[best] for verb, logits in trials.items()}
    strength = strength or STRENGTHS[1]

    classifiers = {}
    finals = (
        _Task(verb, data, [] if verb in held_out else [strength], strength)
        for verb, data in zip(verbs, training_sets(verbs), strict=True)
    )
    for verb, logits, classifier in _run(finals, runtime, "Training"):
        assert classifier is not None
        classifiers[verb] = classifier
        held_out[verb] = logits[0] if len(logits) else held_out[verb]
    return Trained(dict(sorted(classifiers.items())), held_out, strength)


def _tuning_verbs(verbs: Sequence[str], shapes: Mapping[str, tuple[int, int]], seed: int) -> list[str]:
    """One C serves all verbs, since a verb's own few examples choose it too noisily. A sample is enough."""
    ambiguous = [verb for verb in verbs if shapes[verb][1] > 1]
    usual = [verb for verb in ambiguous if 20 <= shapes[verb][0] <= _TUNING_INSTANCES // 4] or ambiguous
    shuffled = [usual[at] for at in np.random.default_rng(seed).permutation(len(usual))]
    return next(batches(shuffled, _TUNING_INSTANCES, lambda verb: shapes[verb][0] + _OVERHEAD_ROWS), [])


def _losses(logits: Array, data: TrainingSet) -> Array:
    """Held-out log loss by C and temperature. At its best temperature, a C is not rewarded for mere confidence."""
    folds, gold = data.folds[data.held_out], data.labels[data.held_out] > 0
    seen = np.zeros_like(gold)
    for fold in np.unique(folds):
        seen[folds == fold] = data.labels[data.folds != fold].any(0)
    scaled = np.where(seen, np.geomspace(0.5, 4, 13)[:, None, None] * logits[:, None], -1e4)
    return np.asarray(-np.log((softmax(scaled, -1) * gold).sum(-1) + 0.01).sum(-1))


def _run(tasks: Iterable[_Task], runtime: Runtime, label: str) -> Iterator[tuple[str, Array, MaxEnt | None]]:
    grouped = batches(tasks, _TASK_ROWS, lambda task: len(task.data.labels) + _OVERHEAD_ROWS)
    return (result for results in runtime.map(_run_tasks, grouped, label) for result in results)


def _run_tasks(tasks: list[_Task]) -> list[tuple[str, Array, MaxEnt | None]]:
    import sklearn.linear_model  # noqa: F401  (its BLAS must be loaded before it can be limited)

    results = []
    with one_thread():
        for verb, data, held_out_with, final_with in tasks:
            problem = VerbProblem(data)
            logits = problem.held_out(held_out_with) if held_out_with else np.empty(0)
            results.append((verb, logits, problem.final(final_with) if final_with else None))
    return results
