"""All that is known of format 1: how to turn a model of that format into the next, with the same answers."""

from typing import Any

import numpy as np

from verbwsd.features.registry import expand
from verbwsd.inventories.labels import Labels
from verbwsd.inventories.registry import to_stored
from verbwsd.inventories.wordnet import WordNet
from verbwsd.storage import Array, Bundle

_KINDS = ("plain", "particle", "adverb", "preposition", "idiom", "loose", "unspelled")
# The blend's columns, under the names of the terms that they became.
_TERMS = (
    "classifier", "classifier, with few examples", "untrained sense", "untrained sense, with many examples",
    "examples of a stored sense", "stored model", "stored model, with few examples", "not a stored sense",
    *(f"phrase: {kind}" for kind in _KINDS[1:]),
)  # fmt: skip
# What the shared sense model read where there was no encoder.
_STATIC_CONTEXT = "vectors,frame,words,tags,voice,particles,prepositions,complements,noun-classes,arcs"


def migrate(manifest: dict[str, Any], arrays: dict[str, Array]) -> Bundle:
    """The manifest and arrays of format 2, given those of format 1."""
    groups = [name for name in manifest["settings"]["groups"] if name != "background"]
    groups += ["get-passives"] * (manifest["settings"]["preset"] != "paper")  # It was no switch, and always on.
    verbs, versions = manifest["verbs"], manifest["about"].get("versions", {})
    shapes = {name: [verb["keys"], verb["rows"], len(verb["senses"])] for name, verb in verbs.items()}
    scorers = {"classifiers": {"regularisation": manifest["regularisation"], "shapes": shapes}, "priors": {}}
    kept = {"trained_on": arrays["trained_on"], **{f"classifiers.{name}": arrays[name] for name in ("keys", "weights")}}
    if "background_projection" in arrays:
        scorers["stored_sense_model"], shared = _sense_model(arrays, "encoder" in groups)
        kept |= {f"stored_sense_model.{name}": array for name, array in shared.items()}
    return {
        "settings": manifest["settings"] | {"groups": groups},
        "inventory": to_stored(WordNet() if manifest["wordnet_labels"] else Labels()),
        "verbs": {
            name: {
                "senses": list(zip(verb["senses"], verb["counts"], verb["entries"], verb["unspelled"], strict=True)),
                "report": verb["report"],
            }
            for name, verb in verbs.items()
        },
        "scorers": scorers,
        "stacker": dict(zip(_TERMS, manifest["blend"][-1], strict=True)),  # The other rows served SemCor's own text.
        "makers": {step: versions[step] for step in ("pipeline", "wordnet") if step in versions},
        "glosses": manifest["glosses"],
        "about": manifest["about"],
    }, kept


def _sense_model(arrays: dict[str, Array], reads_encoder: bool) -> Bundle:
    """New text got the mean of four heads, which is one model with their hidden units side by side."""
    old = {name.removeprefix("background_"): array for name, array in arrays.items()}
    inputs, heads, _ = old["projection"].shape
    stored = {
        "context_groups": ["encoder"] if reads_encoder else sorted(expand(_STATIC_CONTEXT)),
        "kind_biases": dict(zip(_KINDS, old["kind_biases"].mean(1).tolist(), strict=True)),
    }
    return stored, {
        "projection": old["projection"].reshape(inputs, -1).astype(np.float32) / heads,
        "synsets": old["synsets"].reshape(len(old["synsets"]), -1),
        "sense_biases": old["sense_biases"].mean(1),
        **{name: old[name] for name in ("sense_hashes", "sense_synsets", "fingerprints")},
    }
