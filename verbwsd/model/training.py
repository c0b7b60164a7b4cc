"""Train a model: every scorer learns, and the stacker is fitted on their held-out scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from verbwsd.features.table import FeatureTable
from verbwsd.instances import Instance
from verbwsd.inventories.base import SenseInventory
from verbwsd.model import held_out
from verbwsd.model.labelled import LabelledData
from verbwsd.model.labels import inventory_for
from verbwsd.model.model import Model
from verbwsd.model.scorers import scorer_types
from verbwsd.model.settings import Settings
from verbwsd.model.stacker import prior_stacker
from verbwsd.model.verbs import TrainedVerb
from verbwsd.overlap import CERTAIN
from verbwsd.parallel import Runtime, one_thread


def fit(
    instances: Sequence[Instance],
    table: FeatureTable,
    settings: Settings,
    runtime: Runtime,
    *,
    inventory: SenseInventory | None = None,
    base: Model | None = None,
    estimate: bool = True,
    may_lose_parses: bool = True,
) -> Model:
    """Train on `instances`, of which there may be none if the inventory describes its senses.

    Args:
        instances: The labelled instances.
        table: Their features.
        settings: The groups to use, and how.
        runtime: The workers.
        inventory: The senses to choose among. By default, the inventory that the labels are from.
        base: A model whose other verbs are kept, with the stacker that their probabilities rest on.
        estimate: Whether to record each verb's held-out accuracy.
        may_lose_parses: Whether to prepare for sentences that have no parse.
    """
    inventory = inventory or inventory_for(instances)
    seen = settings.extractor().saw(table.fingerprints) | (base.saw(table) if base else False)
    data = LabelledData(instances, table, inventory, settings, runtime, seen, may_lose_parses)
    learned = {name: both for name, kind in scorer_types().items() if (both := kind.learn(data))}
    older = {scorer.name: scorer for scorer in base.scorers} if base else {}
    scorers = older | {name: older[name].updated(new) if name in older else new for name, (new, _) in learned.items()}
    judges = list((older | {name: judge for name, (_, judge) in learned.items()}).values())
    terms = {name: term for scorer in judges for name, term in scorer.terms.items()}

    verbs = {name: verb.trained for name, verb in data.verbs.items()}
    judging = Model(settings, inventory, verbs, judges, prior_stacker(terms))
    with one_thread():
        keeps_stacker = base and (base.verbs or not settings.feature_groups)
        stacker = base.stacker if base and keeps_stacker else held_out.calibrated(judging, data, terms)
        reports = held_out.reports(replace(judging, stacker=stacker), data) if estimate else {}
    verbs = {name: TrainedVerb(verb.senses, reports.get(name, {})) for name, verb in verbs.items()}
    verbs = dict(sorted({**(base.verbs if base else {}), **verbs}.items()))
    trained_on = np.union1d(table.fingerprints[:, :CERTAIN], (base or judging).trained_on)
    return Model(settings, inventory, verbs, list(scorers.values()), stacker, trained_on)
