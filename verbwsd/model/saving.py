"""A model on disk: a versioned JSON manifest and plain arrays. Loading never runs code."""

import io
import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from verbwsd.errors import ModelError, preview
from verbwsd.features.registry import is_known
from verbwsd.inventories.registry import from_stored, to_stored
from verbwsd.model import format_1
from verbwsd.model.contents import ModelContents
from verbwsd.model.scorers import scorer_types
from verbwsd.model.settings import Settings
from verbwsd.model.stacker import Stacker
from verbwsd.model.verbs import TrainedSense, TrainedVerb
from verbwsd.storage import Array, Bundle, open_model, save_model

FORMAT_VERSION = 2
M = TypeVar("M", bound=ModelContents)


def save(model: ModelContents, folder: Path) -> None:
    model.checksum = save_model(folder, FORMAT_VERSION, *to_bundle(model))
    model.folder = folder.absolute()


def load(folder: Path, kind: type[M]) -> M:
    return open_model(folder, FORMAT_VERSION, partial(_assemble, folder, kind))


def _assemble(folder: Path, kind: type[M], manifest: dict[str, Any], arrays: dict[str, Array]) -> M:
    bundle = format_1.migrate(manifest, arrays) if manifest["format_version"] == 1 else (manifest, arrays)
    model = from_bundle(kind, bundle)
    model.folder, model.checksum = folder.absolute(), manifest["checksum"]
    return model


def to_bytes(model: ModelContents) -> bytes:
    """The model as one NumPy archive."""
    manifest, arrays = to_bundle(model)
    described = np.frombuffer(json.dumps({**manifest, "format_version": FORMAT_VERSION}).encode(), np.uint8)
    named: dict[str, Any] = {"manifest": described, **arrays}
    np.savez(buffer := io.BytesIO(), **named)
    return buffer.getvalue()


def from_bytes(kind: type[M], data: bytes) -> M:
    try:
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        manifest = json.loads(arrays.pop("manifest").tobytes())
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelError(f"the bytes hold a model of format {manifest['format_version']}; upgrade verbwsd")
        return from_bundle(kind, (manifest, arrays))
    except (BadZipFile, EOFError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"the bytes are not a whole verbwsd model ({error})") from None


def to_bundle(model: ModelContents) -> Bundle:
    scorers = {scorer.name: scorer.to_bundle() for scorer in model.scorers}
    manifest = {
        "settings": asdict(model.settings),
        "makers": dict(model.makers),
        "about": dict(model.about),
        "stacker": dict(model.stacker.weights),
        "inventory": to_stored(model.listed),
        "glosses": dict(model.glosses),
        "verbs": {name: {"senses": verb.senses, "report": verb.report} for name, verb in model.verbs.items()},
        "scorers": {name: stored for name, (stored, _) in scorers.items()},
    }
    arrays = {f"{scorer}.{name}": array for scorer, (_, own) in scorers.items() for name, array in own.items()}
    return manifest, {"trained_on": model.trained_on, **arrays}


def from_bundle(kind: type[M], bundle: Bundle) -> M:
    manifest, arrays = bundle
    settings = Settings(**{**manifest["settings"], "groups": tuple(manifest["settings"]["groups"])})
    if unknown := [name for name in settings.groups if not is_known(name)]:
        raise ModelError(
            f"the model uses the feature family {preview(unknown)}; "
            "install its plug-in, or call verbwsd.register_family first"
        )
    inventory = from_stored(manifest["inventory"])
    verbs = {
        name: TrainedVerb(
            [
                TrainedSense(label, count, tuple(entries), unspelled)
                for label, count, entries, unspelled in verb["senses"]
            ],
            verb["report"],
        )
        for name, verb in manifest["verbs"].items()
    }
    scorers = []
    for name, stored in manifest["scorers"].items():
        own = {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{name}.")}
        scorers.append(scorer_types()[name].from_bundle((stored, own), settings, inventory))
    records = (manifest[name] for name in ("makers", "glosses", "about"))
    return kind(settings, inventory, verbs, scorers, Stacker(manifest["stacker"]), arrays["trained_on"], *records)
