"""Why a model chose as it did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from verbwsd.encoders.base import Place
from verbwsd.encoders.networks import load_network
from verbwsd.features.display import describe_target
from verbwsd.features.extraction import Extractor
from verbwsd.features.table import FeatureTable, weighted
from verbwsd.features.target import Target, sites_of
from verbwsd.instances import Instance
from verbwsd.model.candidates import Candidates, Options
from verbwsd.model.model import Model
from verbwsd.model.scorers import classifiers, priors, sense_model
from verbwsd.sense_model.vectors import softmax
from verbwsd.storage import Array

_FEATURES_SHOWN = 8
_SENSES_COMPARED = 3


def explain(model: Model, instance: Instance, use_cache: bool = True) -> dict[str, Any]:
    """Each sense's probability, and the pushes, in log odds, of the chosen sense against the runner-up."""
    model.check_makers()
    extractor = model.extractor(use_cache)
    table, targets = extractor.table_at(sites_of([instance]))
    question = model.question(instance.lemma, instance.entry, table)
    ((options, source, places, probabilities, fit),) = model.rank([question], table)
    senses = [
        {"sense": options.labels[at], "probability": chance, "gloss": _gloss(model, options, at)}
        for at, chance in zip(places, probabilities, strict=True)
    ]
    unparsed = {"verb": instance.word, "lemma": instance.lemma, "voice": None, "complement": None}
    result: dict[str, Any] = describe_target(targets[0]) if targets else {**unparsed, "arguments": [], "particles": []}
    result |= {
        "source": source,
        "fit": fit,
        "senses": senses,
        "resembles": [],
        "families": {},
        "for": [],
        "against": [],
    }
    scorer = next((found for found in model.scorers if isinstance(found, sense_model.SenseModelScorer)), None)
    biases = scorer.model.judge(options.senses, options.kind_names).biases if scorer and places else None
    if scorer and biases is not None:
        for sense, prior in zip(senses, softmax(biases[list(places)]).tolist(), strict=True):
            sense["prior"] = prior
        network, compared = scorer.model.network_name, places[:_SENSES_COMPARED]
        result["resembles"] = _resemblances(model, network, table.vectors[network][0], options, compared)
    if len(places) < 2 or not (candidates := model.candidates([question])):
        return result

    pair = list(places[:2])
    terms = {name: term for found in model.scorers for name, term in found.terms.items()}
    families: dict[str, float] = defaultdict(float)
    for name, values in model.stacker.pushes(model.scores(candidates, table)).items():
        families[terms[name].family] += float(np.subtract(*values[pair]))
    if biases is not None:  # The sense model's prior is no evidence from the context.
        prior = _weight(model, candidates, *sense_model.SCALES) * float(np.subtract(*biases[pair]))
        families[sense_model.FAMILY] -= prior
        families[priors.FAMILY] += prior
    pushes = sorted(_feature_pushes(model, candidates, pair, extractor, table, targets), key=lambda push: -push[3])
    for family, _, _, push in pushes:
        families[family] += push
    # What the features leave of the classifier's push is its intercepts.
    families[priors.FAMILY] += families.pop(classifiers.FAMILY, 0) - sum(push for *_, push in pushes)
    listed: list[dict[str, Any]] = [{"group": group, "feature": name, "push": push} for _, group, name, push in pushes]
    return result | {
        "families": {name: push for name, push in families.items() if push},
        "for": [row for row in listed[:_FEATURES_SHOWN] if row["push"] > 0],
        "against": [row for row in listed[::-1][:_FEATURES_SHOWN] if row["push"] < 0],
    }


def _gloss(model: Model, options: Options, place: int) -> str:
    label, sense, _, _ = options.candidates[place]
    return model.gloss(sense.entry, label)


def _weight(model: Model, candidates: Candidates, with_few: str, with_many: str) -> float:
    few, weights = float(candidates.fewness[0]), model.stacker.weights
    return few * weights[with_few] + (1 - few) * weights[with_many]


def _resemblances(model: Model, name: str, context: Array, options: Options, places: Sequence[int]) -> list[Any]:
    """The definitions and examples of some senses, those most like the context first."""
    network, found = load_network(name), []
    for place in places:
        sense = options.senses[place]
        words = model.inventory.describe(sense)
        texts = [("definition", words.definition)] * bool(words.definition)
        texts += [("example", text) for text, _, _ in words.examples]
        vectors = [*network.describe([(sense.entry, words)] * bool(words.definition))]
        vectors += [*network.vectors([Place(text, start) for text, start, _ in words.examples], cache=False)]
        found += [
            {"sense": options.labels[place], "kind": kind, "text": text, "similarity": float(context @ vector)}
            for (kind, text), vector in zip(texts, vectors, strict=True)
        ]
    return sorted(found, key=lambda row: -row["similarity"])


def _feature_pushes(
    model: Model,
    candidates: Candidates,
    pair: list[int],
    extractor: Extractor,
    table: FeatureTable,
    targets: list[Target],
) -> Iterator[tuple[str, str, str, float]]:
    """The family, group, name and push of each feature that the verb's classifier has a weight for."""
    options, weights = candidates.options[0], model.stacker.weights
    trained = [column for column in options.columns if column >= 0]
    if not model.classifiers or len(trained) < 2:
        return
    maxent = model.classifiers.by_verb[options.verb]
    # A sense without examples has no weights, so the other is set against the verb's average sense.
    columns = [[options.columns[at]] if options.columns[at] >= 0 else trained for at in pair]
    scale = weights["classifier"] + weights["classifier, with few examples"] * candidates.fewness[0]
    leaning = scale * np.subtract(*(maxent.weights[:, side].astype(np.float32).mean(1) for side in columns))
    first_dense = len(maxent.keys)
    for group in extractor.groups:
        if group.name not in model.classifiers.feature_groups:
            continue
        if group.dense:
            vector = table.dense[group.name][0]
            found = {"(vector)": float(leaning[first_dense : (first_dense := first_dense + len(vector))] @ vector)}
        elif group.extract:
            block = table.sparse[group.name]
            rows, known = maxent.rows_of(block.indices)
            names = weighted(group.extract(targets[0]))
            found = dict(zip(names, (leaning[rows] * known * block.data).tolist(), strict=True))
        yield from ((group.family, group.name, name, push) for name, push in found.items() if push)
