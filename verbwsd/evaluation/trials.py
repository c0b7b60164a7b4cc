"""Train many models and take their answers, side by side where that is quicker."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from verbwsd.evaluation.answering import Examinee, Reference
from verbwsd.features.group import Group
from verbwsd.features.registry import adopt, own_groups
from verbwsd.features.table import FeatureTable
from verbwsd.instances import Instance, Prediction
from verbwsd.inventories.base import SenseInventory
from verbwsd.inventories.extended import parts_of
from verbwsd.inventories.labels import Labels
from verbwsd.model.scorers.classifiers import has_lost_parses
from verbwsd.model.settings import Settings
from verbwsd.model.training import fit
from verbwsd.parallel import Runtime, without_collector
from verbwsd.progress import track
from verbwsd.sense_model.described import LEARNED

_LABEL = "Training models"
_OVERHEAD_ROWS = 200  # what a trial costs besides its rows
_FEWEST_ROWS = 10_000  # in all; fewer are done before workers would have started
_MOST_ROWS = 10_000  # in one trial; more would fill every worker's memory with a table


class Trial(NamedTuple):
    """One model to train, and what it is asked."""

    settings: Settings
    train: Sequence[Instance]
    table: FeatureTable
    test: Sequence[Instance]
    test_tables: Sequence[FeatureTable]
    wants_references: bool


class Outcome(NamedTuple):
    answers: list[list[Prediction]]  # from each test table
    references: list[Reference]


def expect_trials(size: int, runtime: Runtime) -> None:
    """Say that trials on about `size` instances are coming. A worker takes over a second to import the learner."""
    if _MOST_ROWS / 10 <= size <= _MOST_ROWS:
        runtime.warm_up("sklearn.linear_model")


def run_trials(
    trials: Iterable[Trial], sizes: Sequence[int], inventory: SenseInventory, runtime: Runtime
) -> Iterator[Outcome]:
    """The outcome of each of `trials`, which train on `sizes` instances.

    Half of a training is not parallel, so workers take whole trials. With a dictionary they do not, since each would
    run the network on it again.
    """
    is_described = any(part.kind not in (*LEARNED, Labels.kind) for part in parts_of(inventory))
    is_worth_it = len(sizes) > 1 and sum(sizes) + _OVERHEAD_ROWS * len(sizes) >= _FEWEST_ROWS
    if is_worth_it and max(sizes) <= _MOST_ROWS and not is_described:
        sent = ((trial, own_groups(trial.settings.groups)) for trial in trials)
        return runtime.map(partial(_run_in_worker, inventory, runtime.inline()), sent, _LABEL, total=len(sizes))
    return track(map(partial(_run, inventory, runtime), trials), _LABEL, len(sizes))


@without_collector()
def _run_in_worker(inventory: SenseInventory, runtime: Runtime, sent: tuple[Trial, Sequence[Group]]) -> Outcome:
    trial, groups = sent
    adopt(groups)
    return _run(inventory, runtime, trial)


def _run(inventory: SenseInventory, runtime: Runtime, trial: Trial) -> Outcome:
    lost = any(map(has_lost_parses, trial.test_tables))
    model = fit(
        trial.train, trial.table, trial.settings, runtime, inventory=inventory, estimate=False, may_lose_parses=lost
    )
    examinee = Examinee(model, trial.test)
    references = examinee.references() if trial.wants_references else []
    return Outcome(list(map(examinee.answers, trial.test_tables)), references)
