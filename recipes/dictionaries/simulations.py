"""Dictionaries to learn from, each with labelled uses that the network never saw.

`coarse.csv` is model-written, for the sense numbers of MASC's crowd labels, so its wording is new to the network. The
other dictionary is PropBank's. Each is also tried in a random order, and with some or all of its examples left out.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from verbwsd.corpora.dictionaries import read_dictionary
from verbwsd.features.contextual import STUDENT
from verbwsd.instances import Instance
from verbwsd.inventories.dictionary import Dictionary
from verbwsd.inventories.registry import named
from verbwsd.model.model import Model
from verbwsd.parallel import Runtime
from verbwsd.storage import Array

_MOST_USES = 60  # of one verb, so that a few common ones do not decide for all


class Uses(NamedTuple):
    """One verb's labelled uses."""

    verb: str
    vectors: Array
    labels: Array
    keys: list[list[str]]  # the WordNet senses that each may have, where known


class Simulation(NamedTuple):
    dictionary: Dictionary
    uses: list[Uses]


def _rows(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _uses(rows: Sequence[dict[str, Any]], dictionary: Dictionary) -> list[Uses]:
    rows = [
        row for row in rows if len(dictionary.senses(row["lemma"])) > 1 and dictionary.sense(row["id"], row["lemma"])
    ]
    instances = [Instance(row["id"], row["text"], row["start"], row["end"], row["lemma"]) for row in rows]
    model = Model.load("wordnet")
    table = model.extract(instances, Runtime())
    places = defaultdict(list)
    for at in np.random.default_rng(0).permutation(np.flatnonzero(~model.saw(table))):
        places[rows[at]["lemma"]].append(at)
    vectors = table.vectors[STUDENT].astype(np.float32)
    return [
        Uses(verb, vectors[own], np.array([rows[at]["id"] for at in own]), [rows[at].get("wordnet", []) for at in own])
        for verb, every in places.items()
        if len(own := every[:_MOST_USES]) >= 4
    ]


def coarse(data: Path) -> Simulation:
    dictionary = read_dictionary(Path(__file__).with_name("coarse.csv"))
    rows = [row | {"id": row["senses"][0][-3:]} for row in _rows(data / "masc_senses/verbs.jsonl.gz") if row["wordnet"]]
    return Simulation(dictionary, _uses(rows, dictionary))


def rolesets(data: Path) -> Simulation:
    rows = [
        row | {"id": row["senses"][0]} for row in _rows(data / "propbank/ewt.dev.jsonl.gz") if row["upos"] == "VERB"
    ]
    propbank = named("propbank")
    senses = (sense for verb in sorted({row["lemma"] for row in rows}) for sense in sorted(propbank.senses(verb)))
    described = ((sense, propbank.describe(sense)) for sense in senses)
    dictionary = Dictionary(
        (sense, words._replace(synonyms=(), examples=words.examples[:2])) for sense, words in described
    )
    return Simulation(dictionary, _uses(rows, dictionary))


def variants(simulation: Simulation) -> Iterator[Simulation]:
    """The dictionary as it is, shuffled, with up to two examples a sense, and with none."""
    whole, random = simulation.dictionary, Random(0)
    rows = [(sense, whole.describe(sense)) for entry in whole.entries() for sense in whole.senses(entry)]
    fewer = [(sense, words._replace(examples=words.examples[: random.randrange(3)])) for sense, words in rows]
    bare = [(sense, words._replace(examples=())) for sense, words in rows]
    for variant in (rows, random.sample(rows, len(rows)), fewer, bare):
        yield simulation._replace(dictionary=Dictionary(variant))
