"""Run an encoder in 8-bit integers on ONNX Runtime, for CPUs that lack bfloat16."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from verbwsd.encoders import pretrained
from verbwsd.encoders.onnx_session import open_session
from verbwsd.errors import missing_extra
from verbwsd.parallel import Runtime, batches
from verbwsd.storage import Array, Bundle, built_once, digest

_BATCH_TOKENS = 128  # enough to pay for reading the weights from memory


def is_best() -> bool:
    return (pretrained.device(), pretrained.precision()) == ("cpu", "float32")


class QuantisedEncoder:
    """It is made once from the tokenizer and the model that `load` gives, and kept on disk under `identity`."""

    def __init__(self, identity: str, load: Callable[[], tuple[Any, Any]]) -> None:
        from tokenizers import Tokenizer

        def build() -> Bundle:
            if not find_spec("onnx"):
                raise missing_extra("the teacher", "neural")
            from verbwsd.encoders.quantising import quantise

            return quantise(*load())

        manifest, arrays = built_once(f"quantised-{digest(identity.encode())}", build)
        self.tokenizer = Tokenizer.from_str(arrays["tokenizer"].tobytes().decode())
        self._words, self._embeddings = arrays["words"], open_session(arrays["embeddings"])
        self._layers = [open_session(arrays[name]) for name in manifest["layers"]]

    def top_states(self, inputs: Sequence[pretrained.Input]) -> Array:
        """For each input's ids and one token among them, that token's last state. It is the same in any company."""
        tokens_of: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for ids, token in inputs:
            tokens_of[ids].add(token)
        by_length = defaultdict(list)
        for ids, tokens in tokens_of.items():
            by_length[len(ids)].append([(ids, token) for token in tokens])
        tasks = [
            [wanted for text in batch for wanted in text]
            for length in sorted(by_length, reverse=True)
            for batch in batches(by_length[length], _BATCH_TOKENS / length)
        ]
        found: dict[pretrained.Input, Array] = {}
        passes = Runtime(pretrained.threads()).map(self._pass, tasks, None, threads=True)
        for task, states in zip(tasks, passes, strict=True):
            found.update(zip(task, states, strict=True))
        return np.array([found[wanted] for wanted in inputs])

    def _pass(self, inputs: Sequence[pretrained.Input]) -> Array:
        """Texts of one length, which need no mask."""
        texts = list(dict.fromkeys(ids for ids, _ in inputs))
        (states,) = self._embeddings.run(None, {"words": self._words[np.array(texts)].astype(np.float32)})
        shape, everything = states.shape, np.arange(len(texts) * len(texts[0]))
        for layer in self._layers[:-1]:
            states = layer.run(None, {"states": states, "rows": everything})[0].reshape(shape)
        wanted = np.array([texts.index(ids) * len(ids) + token for ids, token in inputs], np.int64)
        return np.asarray(self._layers[-1].run(None, {"states": states, "rows": wanted})[0])
