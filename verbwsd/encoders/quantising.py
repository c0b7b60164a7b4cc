"""Turn a RoBERTa model into the arrays and 8-bit graphs that `quantised` runs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from verbwsd.encoders.onnx_graph import FUSED, LARGEST_WEIGHT, Graph, rounded
from verbwsd.storage import Array, Bundle

_SAMPLE = (
    "The harbour office opened at 7:30, as it had every weekday since 1952. Mrs. Okafor, who kept the accounts, "
    'called out the names of the boats and asked why two were missing. "They ran into fog," somebody said; '
    "it was hard to tell whether he meant it. Prices fell sharply that spring (by about 12%), and few could pay."
)
_ZERO, _LARGEST_INPUT = np.uint8(128), np.float32(127)
_WEIGHTS_SHARE = 0.35  # leaves the vectors nearest to those in floats


@torch.no_grad()
def quantise(tokenizer: Any, model: Any) -> Bundle:
    """A graph for the embeddings and one for each layer, so that loading never holds two copies of all."""
    samples = _inputs_of(model, tokenizer.encode(_SAMPLE))
    layers = {
        f"layer_{number}": _LayerGraph(samples).of(layer, model.config.num_attention_heads)
        for number, layer in enumerate(model.encoder.layer)
    }
    return {"layers": list(layers)}, {
        "tokenizer": np.frombuffer(tokenizer.backend_tokenizer.to_str().encode(), np.uint8),
        "words": model.embeddings.word_embeddings.weight.half().numpy(),
        "embeddings": _embeddings(model.embeddings),
        **layers,
    }


def _inputs_of(model: Any, ids: Sequence[int]) -> dict[Any, Any]:
    """For each linear layer, its input for each token of a text."""
    samples = {}

    def note(layer: Any, inputs: Any) -> None:
        samples[layer] = inputs[0].flatten(0, -2)

    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_pre_hook(note)
    model(input_ids=torch.tensor([ids]))
    return samples


def _embeddings(embeddings: Any) -> Array:
    graph = Graph()
    table = (
        embeddings.position_embeddings.weight[embeddings.padding_idx + 1 :] + embeddings.token_type_embeddings.weight
    )
    positions = graph.node("Slice", table, [0], graph.node("Shape", "words", start=1, end=2))
    states = graph.norm("words", positions, embeddings.LayerNorm)
    return graph.serialised("embeddings", {"words": np.float32}, {states: np.float32})


class _LayerGraph(Graph):
    def __init__(self, samples: Mapping[Any, Any]) -> None:
        super().__init__()
        self._samples = samples

    def of(self, layer: Any, heads: int) -> Array:
        """From the `states` of some texts of one length to the next layer's, for the wanted `rows` of all tokens."""
        node, attention = self.node, layer.attention
        states = node("Flatten", "states", axis=2)
        parts = self._dense(states, attention.self.query, attention.self.key, attention.self.value)
        parts = node("Reshape", parts, node("Mul", node("Shape", "states"), [1, 1, 3]))
        attended = node("MultiHeadAttention", *node("Split", parts, outputs=3, axis=-1), num_heads=heads, domain=FUSED)
        states, attended = (node("Gather", rows, "rows") for rows in (states, node("Flatten", attended, axis=2)))
        states = self.norm(states, self._dense(attended, attention.output.dense), attention.output.LayerNorm)
        widened = node("Gelu", self._dense(states, layer.intermediate.dense), domain=FUSED)
        states = self.norm(states, self._dense(widened, layer.output.dense), layer.output.LayerNorm)
        return self.serialised("layer", {"states": np.float32, "rows": np.int64}, {states: np.float32})

    def _dense(self, rows: str, *layers: Any) -> Any:
        """Linear layers that read the same `rows`. Each row has its own scale, so none depends on the others."""
        node, sample = self.node, self._samples[layers[0]]
        exact, bias = (torch.cat([getattr(layer, part) for layer in layers]) for part in ("weight", "bias"))
        # A few inputs are huge. Their usual value goes into the bias unrounded, and the weights take some of the rest.
        usual = sample.median(0).values
        peaks = (sample - usual).abs().amax(0) + 1e-6
        damping = (peaks / peaks.median()).clamp(min=1) ** -_WEIGHTS_SHARE
        weights, steps = rounded(exact / damping, LARGEST_WEIGHT)
        rows = node("Mul", node("Sub", rows, usual), damping)
        sizes = node("Div", node("ReduceMax", node("Abs", rows), axes=[1]), _LARGEST_INPUT)
        whole = node("QuantizeLinear", node("Div", rows, sizes), np.float32(1), _ZERO)
        product = node("MatMulIntegerToFloat", whole, weights.T, np.float32(1), steps[:, 0], _ZERO, domain=FUSED)
        return node("Add", node("Mul", product, sizes), bias + exact @ usual)
