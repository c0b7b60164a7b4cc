"""Summaries of a corpus and of a model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from verbwsd.evaluation import Json
from verbwsd.evaluation.mistakes import marked_sentence_of
from verbwsd.evaluation.provenance import settings_record
from verbwsd.evaluation.statistics import sense_perplexity
from verbwsd.evaluation.subsets import rows_by_verb
from verbwsd.features.target import sites_of
from verbwsd.instances import Corpus, Instance
from verbwsd.learning.model import Model
from verbwsd.overlap import CERTAIN, fingerprints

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

    def estimate(tally: Counter[str]) -> Json:
        accuracy, baseline = (
            tally[name] / tally["held_out"] if tally["held_out"] else None for name in ("correct", "baseline")
        )
        return {
            "instances": tally["instances"],
            "held_out": tally["held_out"],
            "accuracy": accuracy,
            "baseline": baseline,
        }

    verbs = []
    total: Counter[str] = Counter()
    for name, verb in model.verbs.items():
        tally = Counter(verb.report)
        counts = dict(zip(verb.inventory.senses, verb.inventory.counts, strict=True))
        rare = [sense for sense, count in counts.items() if count < FEW_EXAMPLES]
        verbs.append({"verb": name, **estimate(tally), "senses": counts, "rare_senses": rare})
        # A large verb is estimated on a part of its instances, but counts in full.
        total.update(
            {
                key: count * tally["instances"] / tally["held_out"]
                for key, count in tally.items()
                if key != "instances" and tally["held_out"]
            }
        )
        total["instances"] += tally["instances"]
    return {
        "kind": "model",
        **estimate(total),
        "held_out": sum(summary["held_out"] for summary in verbs),
        "verbs": verbs,
        "labels": "WordNet sense keys" if model.wordnet_labels else "opaque",
        "regularisation": model.regularisation,
        "background_overlap": round(total["overlap"]),
        "provenance": {
            "data": {"train": model.about["corpora"]},
            "settings": settings_record(model.settings),
            "versions": model.about["versions"],
        },
    }
