"""Answer for training instances as if they had not been trained on: to fit the stacker, and to estimate accuracy.

The `model` here has the scorers that `Scorer.learn` gave for held-out rows.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from verbwsd.model.candidates import Candidates, Question
from verbwsd.model.labelled import LabelledData
from verbwsd.model.model import Model
from verbwsd.model.ranking import rank, usual_sense
from verbwsd.model.scores import Term
from verbwsd.model.stacker import Stacker, fit_stacker
from verbwsd.parallel import batches
from verbwsd.storage import Array

_INSTANCES = 12_000  # enough for the stacker, and as many as are answered at once


def calibrated(model: Model, data: LabelledData, terms: Mapping[str, Term]) -> Stacker:
    """The stacker that fits the held-out rows of `data` best."""
    rows = np.random.default_rng(data.settings.seed).permutation(data.held_out)[:_INSTANCES].tolist()
    # Raw text has no phrasal marks, so marked instances also teach the stacker without theirs.
    asked = [(row, data.instances[row].entry) for row in rows]
    asked += [(row, None) for row, entry in asked if entry and _unmarked(model, data, row).matches]
    if not (found := _candidates(model, data, asked)):
        return model.stacker
    return fit_stacker(terms, found[0], model.scores(found[0], data.table), found[1])


def reports(model: Model, data: LabelledData) -> dict[str, dict[str, int]]:
    """Each verb's held-out tallies: how often the model was right, and how often the usual sense."""
    tallies = {
        name: Counter(instances=len(verb.rows), set_aside=int(data.seen[verb.rows].sum()))
        for name, verb in data.verbs.items()
    }
    for rows in batches(data.held_out.tolist(), _INSTANCES):
        if not (found := _candidates(model, data, [(row, data.instances[row].entry) for row in rows])):
            continue
        candidates, gold = found
        rankings = rank(candidates, model.scores(candidates, data.table), model.stacker, top=1)
        for ranking, start in zip(rankings, candidates.starts.tolist(), strict=True):
            own = slice(start, start + len(ranking.options.candidates))
            usual = usual_sense(ranking.options, candidates.examples[own])
            correct, baseline = (int(gold[own][list(answer.places)].sum()) for answer in (ranking, usual))
            tallies[ranking.options.verb].update(held_out=1, correct=correct, baseline=baseline)
    return {name: dict(tally) for name, tally in tallies.items()}


def _unmarked(model: Model, data: LabelledData, row: int) -> Question:
    return model.question(model.inventory.verb_of(data.instances[row].lemma), None, data.table, row)


def _candidates(
    model: Model, data: LabelledData, asked: Sequence[tuple[int, str | None]]
) -> tuple[Candidates, Array] | None:
    """For rows, each with a phrasal mark or none: the candidates, counted without the row's fold, and the gold ones."""
    rows, all_options = [], []
    for row, entry in asked:
        instance = data.instances[row]
        is_unmarked = entry != instance.entry
        options = model.options(
            _unmarked(model, data, row) if is_unmarked else model.question(instance.lemma, entry, data.table, row)
        )
        if options.candidates:
            rows.append(row)
            all_options.append(options)
    if not rows:
        return None
    size = sum(len(options.candidates) for options in all_options)
    candidates, gold = Candidates(np.array(rows), all_options, np.empty(size, np.float32)), np.empty(size, bool)
    for options, own, places in candidates.alike():
        verb, trained = data.verbs[options.verb], options.columns >= 0
        at = verb.rows.searchsorted(own)[:, None]
        candidates.examples[places] = verb.examples_outside_fold[verb.folds[at], options.columns] * trained
        gold[places] = (verb.labels[at, options.columns] > 0) & trained
    return candidates, gold
