"""The student as an ONNX graph for one sentence."""

from typing import Any

import numpy as np
from onnx import TensorProto
from torch import nn

from recipes.network.networks import Finder, Student
from recipes.network.transformer import Dense, Layer
from verbwsd.encoders.onnx_graph import FUSED, LARGEST_WEIGHT, Graph, rounded
from verbwsd.encoders.roles import Role
from verbwsd.encoders.student import ALWAYS, IF_VERB
from verbwsd.storage import Array


class _Graph(Graph):
    def dense(self, states: str, layer: Dense | nn.Linear) -> Any:
        weights, steps = rounded(layer.weight, LARGEST_WEIGHT)
        return self.node("DynamicQuantizeMatMul", states, weights.T, steps[:, 0], "", layer.bias, domain=FUSED)

    def exact(self, states: str, layer: nn.Linear) -> Any:
        return self.node("Add", self.node("MatMul", states, layer.weight.T), layer.bias)

    def layer(self, states: str, layer: Layer, memory: list[str] | None = None) -> Any:
        attend = self.dense(states, layer.attend)
        parts = [attend, *memory] if memory else self.node("Split", attend, outputs=3, axis=-1)
        attended = self.node("MultiHeadAttention", *parts, num_heads=layer.heads, domain=FUSED)
        states = self.norm(states, self.dense(attended, layer.merge), layer.first_norm)
        widened = self.node("Gelu", self.dense(states, layer.widen), domain=FUSED)
        return self.norm(states, self.dense(widened, layer.narrow), layer.second_norm)


def student_graph(student: Student, finder: Finder) -> Array:
    """It takes rows of ids, shapes and `wanted`, and gives each subword's role and the wanted vectors."""
    graph = _Graph()
    node = graph.node
    ids, shapes, wanted = node("Split", "subwords", outputs=3, axis=0)
    table, steps = rounded(student.words, LARGEST_WEIGHT)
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
    outputs = {node("Squeeze", roles, [0]): np.int64, node("Squeeze", vectors, [0]): np.float32}
    return graph.serialised("student", {"subwords": np.int64}, outputs)
