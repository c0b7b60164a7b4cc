"""The large network: a pretrained encoder with our low-rank changes merged in."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from verbwsd.encoders import pretrained, quantised
from verbwsd.encoders.base import Place
from verbwsd.encoders.inputs import TEACHER_ROOM, Speller, calmed, description_words, joined, speller, windows, word_at
from verbwsd.encoders.weights import TrainedNetwork
from verbwsd.encoders.words import cased_words
from verbwsd.errors import ModelError
from verbwsd.inventories.base import Description
from verbwsd.lexicon.vectors import unit
from verbwsd.storage import Array

# Each adapter of a layer, and the modules whose rows it changes.
ADAPTED = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "merge": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
_GPU_BATCH_TOKENS = 8192


def cased_speller(tokenizer: Any) -> Speller:
    """A word's subwords by a `tokenizers.Tokenizer`."""
    return speller(lambda word: tokenizer.encode(word, add_special_tokens=False).ids, cased=True)


class Teacher(TrainedNetwork):
    """The encoder is loaded when a vector is first missing from the cache."""

    def __init__(
        self, folder: Path, manifest: Mapping[str, Any], arrays: Mapping[str, Array], encoder: str | None = None
    ) -> None:
        super().__init__(folder, manifest, arrays)
        self._manifest, self._arrays = manifest, arrays
        self._encoder: str = pretrained.full_name(encoder or manifest["encoder"])
        self._revision: str | None = manifest["revision"] if self._encoder == manifest["encoder"] else None
        self._lock = threading.Lock()  # One pass already uses every core.

    @cached_property
    def identity(self) -> str:
        encoder = pretrained.identity(self._encoder, self._revision)
        return f"teacher-1 {self.weights} {encoder}{' 8-bit' if quantised.is_best() else ''}"

    def vectors(self, places: Sequence[Place], cache: bool = True) -> Array:
        """It reads the verb's own sentence: neighbours help on the corpora that it learned from, but hurt elsewhere."""
        split, targets = lru_cache(64)(cased_words), []
        for place in places:
            words, spans = split(place.sentence)
            targets.append((" ".join(calmed(words)) or "?", max(word_at(spans, place.offset), 0)))
        return self._encoded(targets, cache)

    def describe(self, senses: Sequence[tuple[str, Description]], cache: bool = True) -> Array:
        return self._encoded([(" ".join(description_words(*sense)), 0) for sense in senses], cache)

    def _encoded(self, targets: list[tuple[str, int]], cache: bool) -> Array:
        if not targets:
            return np.zeros((0, self.dimensions), np.float32)
        return unit(pretrained.remembered_vectors(self.identity, targets, self._run, cache).astype(np.float32))

    def _run(self, targets: list[tuple[str, int]]) -> Array:
        """The vectors of some texts' words, which single spaces divide."""
        with self._lock:
            spell, (opening, closing), top_states = self._loaded
            inputs = []
            for text, token in targets:
                pieces = [spell(word) for word in text.split(" ")]
                read = next(window.read for window in windows(pieces, TEACHER_ROOM) if token in window.own)
                ids, anchors = joined(pieces[read.start : read.stop], opening)
                inputs.append(((*ids, closing), anchors[token - read.start]))
            states = top_states(inputs)
        projection = self._arrays["projection"].astype(np.float32)
        return unit(np.array([projection[:, :-1] @ state + projection[:, -1] for state in states]))

    @cached_property
    def _loaded(self) -> tuple[Speller, list[int], Callable[[Sequence[pretrained.Input]], Array]]:
        """The encoder's spelling of a word, the ids that open and close a text, and its last states."""
        if quantised.is_best():
            encoder = quantised.QuantisedEncoder(self.identity, self._adapted)
            return cased_speller(encoder.tokenizer), encoder.tokenizer.encode("").ids, encoder.top_states
        tokenizer, model = self._adapted()
        # On a CPU a text runs alone, which makes its vector the same in any company.
        batch_tokens = 1 if pretrained.device() == "cpu" else _GPU_BATCH_TOKENS
        states = partial(pretrained.states, tokenizer, pretrained.on_device(model), layers=1, batch_tokens=batch_tokens)
        return cased_speller(tokenizer.backend_tokenizer), tokenizer.encode(""), lambda inputs: states(inputs)[:, 0]

    def _adapted(self) -> tuple[Any, Any]:
        """The tokenizer, and the PyTorch model with our changes."""
        import torch

        layers, _, width = self._arrays["attend_down"].shape
        tokenizer, model = pretrained.load(self._encoder, self._revision, layers)
        if (model.config.model_type, model.config.hidden_size, model.config.num_hidden_layers) != (
            "roberta",
            width,
            layers,
        ):
            raise ModelError(f"the encoder {self._encoder!r} is not a copy of {self._manifest['encoder']}")
        for name, modules in ADAPTED.items():
            down, up = (
                torch.tensor(self._arrays[f"{name}_{side}"] * self._arrays[f"{name}_{side}_steps"])
                for side in ("down", "up")
            )
            for number, layer in enumerate(model.encoder.layer):
                for module, change in zip(modules, (up[number].T @ down[number]).chunk(len(modules)), strict=True):
                    layer.get_submodule(module).weight.data += change
        return tokenizer, model
