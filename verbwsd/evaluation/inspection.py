"""Summaries of a corpus and of a model."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from verbwsd.evaluation import Json
from verbwsd.evaluation.mistakes import marked_sentence_of
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.statistics import sense_perplexity
from verbwsd.evaluation.subsets import rows_by_verb
from verbwsd.features.target import sites_of
from verbwsd.instances import Corpus, Instance
from verbwsd.inventories.extended import parts_of
from verbwsd.model.model import Model
from verbwsd.overlap import CERTAIN, fingerprints
from verbwsd.sense_model.described import learned_part

FEW_EXAMPLES = 3


def _fingerprints(instances: Sequence[Instance]) -> list[list[int]]:
    return [fingerprints(site.sentence, site.offset)[:CERTAIN] for site in sites_of(instances)]


def inspect_corpus(corpus: Corpus, other: Corpus | None) -> Json:
    marks = _fingerprints(corpus)
    alike = defaultdict(list)
    for instance, (whole, _, _) in zip(corpus, marks, strict=True):
        alike[whole].append(instance)
    repeats = [
        {
            "sentence": marked_sentence_of(group[0]),
            "ids": [instance.id for instance in group],
            "senses": [list(instance.senses) for instance in group],
        }
        for group in alike.values()
        if len(group) > 1
    ]
    verbs = []
    for verb, rows in rows_by_verb(corpus).items():
        senses = [sense for row in rows for sense in corpus[row].senses]
        counts = dict(Counter(senses).most_common())
        verbs.append({"verb": verb, "instances": len(rows), "senses": counts, "perplexity": sense_perplexity(senses)})
    result = {
        "kind": "corpus",
        "name": corpus.name,
        "instances": len(corpus),
        "unlabelled": sum(not instance.senses for instance in corpus),
        "documents": len({instance.document for instance in corpus} - {None}),
        "metadata": sorted({name for instance in corpus for name in instance.metadata}),
        "verbs": verbs,
        "duplicates": repeats,
        "conflicts": [repeat for repeat in repeats if _conflict(repeat["senses"])],
    }
    if other:
        theirs = {mark for three in _fingerprints(other) for mark in three}
        shared = [instance.id for instance, three in zip(corpus, marks, strict=True) if theirs.intersection(three)]
        result["overlap"] = {"with": other.name, "instances": len(shared), "ids": shared}
    return result


def _conflict(labels: Sequence[Sequence[str]]) -> bool:
    given = [set(senses) for senses in labels if senses]
    return len(given) > 1 and not set.intersection(*given)


def inspect_model(model: Model) -> Json:
    """Also what `train` prints: each verb's held-out accuracy, and its senses with very few examples."""
    verbs = []
    for name, verb in model.verbs.items():
        rare = [label for label, count in verb.counts.items() if count < FEW_EXAMPLES]
        verbs.append({"verb": name, **_estimate([verb.report]), "senses": dict(verb.counts), "rare_senses": rare})
    entries = list(model.inventory.entries())
    published = learned_part(model.listed)
    return {
        "kind": "model",
        "name": model.about.get("name"),
        **_estimate([verb.report for verb in model.verbs.values()]),
        "verbs": verbs,
        "labels": "WordNet sense keys" if published and published.kind == "wordnet" else "opaque",
        "inventory": {
            "kind": parts_of(model.listed)[0].kind,
            "entries": len(entries),
            "senses": sum(len(model.inventory.senses(entry)) for entry in entries),
        },
        "regularisation": model.regularisation,
        "weights": dict(model.stacker.weights),
        "background_overlap": sum(verb.report.get("set_aside", 0) for verb in model.verbs.values()),
        "provenance": {
            "data": {"train": model.about["corpora"]},
            "settings": settings_record(model.settings),
            "versions": model.about["versions"],
        },
    }


def _estimate(reports: Sequence[Mapping[str, int]]) -> Json:
    """A large verb is estimated on a part of its instances, but counts in full."""
    estimated = [Counter(report) for report in reports if report.get("held_out")]
    weights = [tally["instances"] - tally["set_aside"] for tally in estimated]

    def share(name: str) -> float | None:
        return fmean([tally[name] / tally["held_out"] for tally in estimated], weights) if estimated else None

    return {
        "instances": sum(report.get("instances", 0) for report in reports),
        "held_out": sum(tally["held_out"] for tally in estimated),
        "accuracy": share("correct"),
        "baseline": share("baseline"),
    }
