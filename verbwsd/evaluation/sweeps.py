"""Score the knowledge-based disambiguator, and reproduce Lu, Huang & Zhu's Table 1 and Figures 4 to 7."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from verbwsd.errors import preview
from verbwsd.evaluation import Json
from verbwsd.evaluation.held_out import assess
from verbwsd.evaluation.scorecard import Scorecard
from verbwsd.features.target import sites_of
from verbwsd.instances import Corpus, Prediction
from verbwsd.inventories.wordnet_labels import wordnet_key
from verbwsd.knowledge_based.disambiguation import answer, first_senses
from verbwsd.knowledge_based.selection import Selector, select
from verbwsd.lexicon.keys import is_sense_key
from verbwsd.model.glosses import gloss_of
from verbwsd.parallel import Runtime
from verbwsd.parsing.parser import Parser
from verbwsd.progress import log
from verbwsd.syntax.selectors import SELECTORS

_STEPS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
# Per figure: the parameter along the axis, the one that tells the lines apart, and the runs.
FIGURES = {
    "Window size": ("size", None, [Selector("window", {"size": size}) for size in range(2, 31, 2)]),
    "PTree, number of words": (
        "count",
        None,
        [Selector("ptree", {"count": count, "alpha": 0, "beta": 0}) for count in range(1, 17)],
    ),
    "PTree with 8 words": (
        "alpha",
        "beta",
        [Selector("ptree", {"alpha": a, "beta": b}) for b in _STEPS for a in _STEPS],
    ),
    "DTree": (
        "max_distance",
        "alpha",
        [Selector("dtree", {"max_distance": most, "alpha": alpha}) for alpha in _STEPS for most in range(1, 8)],
    ),
}


def with_wordnet_keys(corpus: Corpus) -> Corpus:
    """Labels that name a sense by its synset, or by a newer key, become the keys that answers have."""
    keys = {
        (label, instance.lemma): wordnet_key(label, instance.lemma) for instance in corpus for label in instance.senses
    }
    if not any(map(is_sense_key, keys.values())):
        labels = preview(list(dict.fromkeys(label for label, _ in keys)))
        log.warning("%s: no label names a sense of WordNet, so every answer counts as wrong: %s", corpus.name, labels)
    keyed = corpus.holding(
        replace(instance, senses=tuple(keys[label, instance.lemma] for label in instance.senses)) for instance in corpus
    )
    if groups := corpus.sensemap:
        keyed.sensemap = {key: groups[label] for (label, _), key in keys.items() if label in groups} | groups
    return keyed


def knowledge_scores(card: Scorecard, predictions: Sequence[Prediction]) -> Json:
    """The baseline here is WordNet's first sense."""
    baseline = card.mark_senses(first_senses(card.instances))
    return {
        "kind": "knowledge",
        "background_overlap": 0,
        **assess(card, [predictions], baseline, partial(gloss_of, None)),
    }


def sweep(card: Scorecard, parser: Parser, runtime: Runtime) -> Json:
    """The four selectors at the paper's settings, and each parameter varied, all with the paper's scoring."""
    corpus = card.instances
    runs = [*map(Selector, SELECTORS), *(run for _, _, varied in FIGURES.values() for run in varied)]
    remaining = map(card.mark, answer(corpus, sites_of(corpus), "paper", select(corpus, runs, parser, runtime)))
    marks = {name: next(remaining) for name in SELECTORS}
    figures = []
    for title, (axis, series, varied) in FIGURES.items():
        points = [
            {"x": run.parameters[axis], "series": f"{series} = {run.parameters[series]}" if series else "",
             "recall": accuracy["micro"], "interval": accuracy["interval"]}
            for run, accuracy in zip(varied, map(card.accuracy, remaining), strict=False)
        ]  # fmt: skip
        figures.append({"title": title, "axis": axis, "points": points})
    baseline = card.mark_senses(first_senses(corpus))
    return {
        "kind": "sweep",
        "baseline": card.averages("first sense", baseline),
        "variants": card.compared(marks, {name: "window" for name in marks if name != "window"}),
        "verbs": card.verb_table({"first sense": baseline, **marks}),
        "figures": figures,
        "resampling": card.resampling,
    }
