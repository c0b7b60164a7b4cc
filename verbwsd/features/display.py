"""One sentence's arguments, features and tree, as plain data to show."""

from collections import defaultdict
from typing import Any

import numpy as np

from verbwsd.features.extraction import Extractor
from verbwsd.features.table import weighted
from verbwsd.features.target import Target, sites_of
from verbwsd.instances import Instance
from verbwsd.parsing.tree import Node
from verbwsd.syntax.objects import particles_of


def target_of(instance: Instance, extractor: Extractor) -> Target:
    extractor.prepare()
    return extractor.targets(sites_of([instance]))[0]


def describe_target(target: Target) -> dict[str, Any]:
    words, complement = target.analysis.words, target.complement
    return {
        "verb": words[target.token],
        "lemma": target.site.lemma,
        "voice": target.voice,
        "arguments": [
            {
                "role": role,
                "head": words[token],
                "preposition": preposition or None,
                "antecedent": target.antecedents[token].word if token in target.antecedents else None,
            }
            for role, token, preposition in target.arguments
        ],
        "particles": [words[token] for token in particles_of(target.analysis, target.token)],
        "complement": complement and f"{complement.kind} ({complement.detail}): {words[complement.predicate]}",
    }


def named_features(target: Target, extractor: Extractor) -> dict[str, dict[str, dict[str, float]]]:
    """By family and group: each feature's name and value. A vector has no names, so its length stands for it."""
    families: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
    for group in extractor.groups:
        if group.extract:
            found: Any = group.extract(target)
            values = {"(vector)": float(np.linalg.norm(found))} if group.dense else weighted(found)
            families[group.family][group.name] = {name: round(value, 3) for name, value in values.items() if value}
    return dict(families)


def tree_of(target: Target, weights: dict[int, float]) -> list[dict[str, Any]]:
    """The tree's nodes, parents first, each with its depth; a selected word also has its weight."""

    def describe(node: Node) -> dict[str, Any]:
        place = {"label": node.label, "depth": sum(1 for _ in node.ancestors())}
        if node.children:
            return place
        word = target.analysis.words[node.start]
        return place | {"word": word, "weight": weights.get(node.start), "is_target": node.start == target.token}

    return list(map(describe, target.analysis.tree.walk()))
