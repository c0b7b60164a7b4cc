"""Write a transformer as an ONNX graph, with ONNX Runtime's fused 8-bit operators."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import helper, numpy_helper

from verbwsd.storage import Array

FUSED = "com.microsoft"
LARGEST_WEIGHT = 63  # With seven bits, sums of products cannot saturate on a CPU that lacks VNNI.


def _as_array(values: Any) -> Array:
    return np.asarray(values.detach().float().cpu() if hasattr(values, "detach") else values)


def rounded(weights: Any, largest: int) -> tuple[Array, Array]:
    """A tensor as whole numbers up to `largest`, and each row's step."""
    values = _as_array(weights)
    steps = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / largest
    return np.rint(values / steps).astype(np.int8), steps.astype(np.float32)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Add an operator, and give its outputs' names. An input that is no name becomes a constant."""
        names = [f"n{len(self._nodes)}.{at}" for at in range(outputs)]
        self._nodes.append(helper.make_node(kind, list(map(self._name, inputs)), names, **attributes))
        return names if outputs > 1 else names[0]

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(_as_array(value), f"c{len(self._constants)}"))
        return str(self._constants[-1].name)

    def norm(self, states: str, added: Any, norm: Any) -> Any:
        """The sum of `states` and `added`, through a layer norm with the `weight`, `bias` and `eps` of `norm`."""
        return self.node(
            "LayerNormalization", self.node("Add", states, added), norm.weight, norm.bias, epsilon=norm.eps
        )

    def serialised(self, name: str, inputs: Mapping[str, type], outputs: Mapping[str, type]) -> Array:
        """The graph's bytes. `inputs` and `outputs` give each one's NumPy type by its name."""
        ends = [
            [
                helper.make_tensor_value_info(end, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), None)
                for end, kind in named.items()
            ]
            for named in (inputs, outputs)
        ]
        whole = helper.make_graph(self._nodes, name, ends[0], ends[1], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(whole, opset_imports=versions, ir_version=8)
        return np.frombuffer(model.SerializeToString(), np.uint8)
