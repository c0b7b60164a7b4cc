"""The student as an ONNX graph for one sentence, with ONNX Runtime's fused 8-bit operators."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from recipes.network.networks import Finder, Student
from recipes.network.transformer import Dense, Layer, Norm
from verbwsd.encoders.roles import Role
from verbwsd.encoders.student import ALWAYS, IF_VERB
from verbwsd.storage import Array

_FUSED = "com.microsoft"
_LARGEST_WEIGHT = 63  # With seven bits, sums of products cannot saturate on a CPU that lacks VNNI.


def rounded(weights: Tensor, largest: int) -> tuple[Array, Array]:
    """Whole numbers up to `largest`, and each row's step."""
    values = weights.detach().float().cpu().numpy()
    steps = np.maximum(np.abs(values).max(-1, keepdims=True), 1e-12) / largest
    return np.rint(values / steps).astype(np.int8), steps.astype(np.float32)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Add an operator. An input that is no name becomes a constant."""
        names = [f"n{len(self.nodes)}.{at}" for at in range(outputs)]
        self.nodes.append(helper.make_node(kind, list(map(self._name, inputs)), names, **attributes))
        return names if outputs > 1 else names[0]

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().float().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def dense(self, states: str, layer: Dense | nn.Linear) -> Any:
        weights, steps = rounded(layer.weight, _LARGEST_WEIGHT)
        return self.node("DynamicQuantizeMatMul", states, weights.T, steps[:, 0], "", layer.bias, domain=_FUSED)

    def exact(self, states: str, layer: nn.Linear) -> Any:
        return self.node("Add", self.node("MatMul", states, layer.weight.T), layer.bias)

    def norm(self, states: str, added: str, norm: Norm) -> Any:
        # Not the fused SkipLayerNormalization, whose CPU kernel took a fifth of the whole pass.
        summed = self.node("Add", states, added)
        return self.node("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.epsilon)

    def layer(self, states: str, layer: Layer, memory: list[str] | None = None) -> Any:
        attend = self.dense(states, layer.attend)
        parts = [attend, *memory] if memory else self.node("Split", attend, outputs=3, axis=-1)
        attended = self.node("MultiHeadAttention", *parts, num_heads=layer.heads, domain=_FUSED)
        states = self.norm(states, self.dense(attended, layer.merge), layer.first_norm)
        widened = self.node("Gelu", self.dense(states, layer.widen), domain=_FUSED)
        return self.norm(states, self.dense(widened, layer.narrow), layer.second_norm)


def student_graph(student: Student, finder: Finder) -> bytes:
    """It takes rows of ids, shapes and `wanted`, and gives each subword's role and the wanted vectors."""
    graph = _Graph()
    node = graph.node
    ids, shapes, wanted = node("Split", "subwords", outputs=3, axis=0)
    table, steps = rounded(student.words, _LARGEST_WEIGHT)
    words = node("Mul", node("Cast", node("Gather", table, ids), to=TensorProto.FLOAT), node("Gather", steps, ids))
    positions = node("Slice", student.positions, [0], node("Shape", ids, start=1))
    states = graph.norm(words, node("Add", node("Gather", student.shapes, shapes), positions), student.norm)
    for layer in student.word_layers:
        below, states = states, graph.layer(states, layer)
    hidden = node("Relu", graph.dense(node("Concat", below, states, axis=-1), finder.hidden))

    # A word is a verb if its verbal roles together are likelier than not.
    chances = node("Softmax", graph.exact(hidden, finder.roles), axis=-1)
    is_verbal = (np.arange(len(Role)) >= Role.COPULA).astype(np.float32)
    votes = node("MatMul", chances, (is_verbal[:, None] == is_verbal) + 1e-3 * np.eye(len(Role), dtype=np.float32))
    roles = node("ArgMax", votes, axis=-1, keepdims=0)
    is_found = node("And", node("GreaterOrEqual", roles, int(Role.COPULA)), node("Equal", wanted, IF_VERB))
    is_asked = node("Squeeze", node("Or", is_found, node("Equal", wanted, ALWAYS)), [0])

    verbs = node("Compress", states, is_asked, axis=1)
    memory = node("Split", graph.dense(states, student.memory), outputs=2, axis=-1)
    for layer in student.verb_layers:
        verbs = graph.layer(verbs, layer, memory)
    vectors = node("LpNormalization", graph.exact(verbs, student.projection), axis=-1)
    outputs = [
        helper.make_tensor_value_info(node("Squeeze", roles, [0]), TensorProto.INT64, None),
        helper.make_tensor_value_info(node("Squeeze", vectors, [0]), TensorProto.FLOAT, None),
    ]
    inputs = [helper.make_tensor_value_info("subwords", TensorProto.INT64, [3, "length"])]
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    whole = helper.make_graph(graph.nodes, "student", inputs, outputs, graph.constants)
    return bytes(helper.make_model(whole, opset_imports=versions, ir_version=8).SerializeToString())
