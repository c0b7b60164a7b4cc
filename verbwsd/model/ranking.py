"""From the scorers' scores to each instance's senses, best first."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from verbwsd.instances import Source
from verbwsd.model.candidates import Candidates, Options
from verbwsd.model.scores import Scores
from verbwsd.model.stacker import Stacker, possible
from verbwsd.storage import Array


class Ranking(NamedTuple):
    options: Options
    source: Source
    places: Sequence[int] = ()  # among the options' candidates
    probabilities: Sequence[float] = ()
    fit: float | None = None


def rank(candidates: Candidates, scores: Sequence[Scores], stacker: Stacker, top: int | None) -> list[Ranking]:
    """Each instance's `top` senses. Where no scorer knows a candidate, the usual sense answers."""
    probabilities, starts = stacker.probabilities(candidates, scores), candidates.starts
    among = possible(candidates, scores)
    owners = candidates.spread(np.arange(len(starts)))
    order = np.lexsort((~among, -probabilities, owners))
    places, values = (order - starts[owners]).tolist(), probabilities[order].tolist()
    ends = starts + candidates.totals(among * 1)
    fits = np.fmax.reduce([np.full(len(order), np.nan), *(found.fit for found in scores if found.fit is not None)])
    best_fits = [None if np.isnan(fit) else fit for fit in fits[order[starts]].tolist()]
    trained = (candidates.totals(candidates.examples) > 0).tolist()
    return [
        Ranking(
            options,
            "model" if has_examples else "background",
            *_best(options, places[start:end], values[start:end], top),
            fit,
        )
        if end > start
        else usual_sense(options, candidates.examples[start : start + len(options.candidates)])
        for options, start, end, fit, has_examples in zip(
            candidates.options, starts.tolist(), ends.tolist(), best_fits, trained, strict=True
        )
    ]


def _best(
    options: Options, places: list[int], probabilities: list[float], top: int | None
) -> tuple[list[int], list[float]]:
    """The `top` answers. Candidates that share a label pool their probabilities in the likeliest of them."""
    if options.repeats_a_label:
        first: dict[str, int] = {}
        pooled: dict[int, float] = defaultdict(float)
        for place, probability in zip(places, probabilities, strict=True):
            pooled[first.setdefault(options.labels[place], place)] += probability
        places = sorted(pooled, key=lambda place: -pooled[place])
        probabilities = [min(pooled[place], 1.0) for place in places]
    return places[: top or None], probabilities[: top or None]


def usual_sense(options: Options, examples: Array) -> Ranking:
    """The given entry's sense with most `examples`. With none, the first listed, at its share of the counts."""
    plain = np.array([kind == "plain" for kind in options.kind_names], bool)
    if (examples * plain).any():
        best = int((examples * plain).argmax())
        return Ranking(options, "model", [best], [float(examples[best] / examples[plain].sum())])
    certain = [sense.entry for _, sense, kind, _ in options.candidates if kind in ("particle", "idiom")]
    entry = max(certain, key=len, default=None)
    listed = [
        (sense.rank, at, sense.count + 1)
        for at, (_, sense, kind, column) in enumerate(options.candidates)
        if (sense.entry == entry if entry else kind == "plain") and (column < 0 or sense.name)
    ]
    if not listed:
        return Ranking(options, "none")
    _, first, count = min(listed)
    return Ranking(options, "first-sense", [first], [count / sum(count for *_, count in listed)])
