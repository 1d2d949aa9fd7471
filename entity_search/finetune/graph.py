"""The transformer as an ONNX graph of fused operators with 8-bit weights.

Tracing leaves attention as a dozen small operators, so this graph is written out directly.
"""

from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .transformer import EPSILON, Layer, Transformer

FUSED = "com.microsoft"
# Without VNNI, x86 sums pairs of byte products in 16 bits. Weights within 64 cannot overflow.
_WEIGHT_RANGE = 63


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Tensor | np.ndarray) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        self.constants.append(numpy_helper.from_array(array, f"weight_{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str | Tensor | np.ndarray, name: str = "", **more: Any) -> str:
        name = name or f"value_{len(self.nodes)}"
        names = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, names, [name], **more))
        return name

    def linear(self, x: str, weight: Tensor, bias: Tensor | str) -> str:
        integers, scales = _quantise(weight, _WEIGHT_RANGE)
        return self.op(
            "DynamicQuantizeMatMul", x, integers.T.copy(), scales, "", bias, domain=FUSED
        )

    def add_norm(self, x: str, y: str, norm: nn.LayerNorm) -> str:
        return self.op(
            "SkipLayerNormalization", x, y, norm.weight, norm.bias, domain=FUSED, epsilon=EPSILON
        )

    def layer(self, states: str, layer: Layer) -> str:
        parts = zip(layer.qkv.weight.chunk(3), layer.qkv.bias.chunk(3), strict=True)
        qkv = [self.linear(states, weight, bias) for weight, bias in parts]
        attended = self.op("MultiHeadAttention", *qkv, domain=FUSED, num_heads=layer.n_heads)
        merged = self.linear(attended, layer.merge.weight, layer.merge.bias)
        states = self.add_norm(merged, states, layer.first_norm)
        inner = self.op("Gelu", self.linear(states, layer.up.weight, layer.up.bias), domain=FUSED)
        change = self.linear(inner, layer.down.weight, layer.down.bias)
        return self.add_norm(change, states, layer.second_norm)


def _quantise(rows: Tensor, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Integers, and a scale for each row."""
    values = rows.detach().numpy()
    scales = np.maximum(np.abs(values).max(1), 1e-8) / limit
    return np.rint(values / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def transformer_graph(transformer: Transformer) -> GraphProto:
    """From one window's `pieces` and `shapes` to `piece_states` and `embedded`."""
    graph, zero = _Graph(), np.zeros(1, np.int64)
    table, scales = _quantise(transformer.pieces.weight, 127)
    rows = graph.op("Cast", graph.op("Gather", table, "pieces"), to=TensorProto.FLOAT)
    embedded = graph.op("Mul", rows, graph.op("Gather", scales[:, None], "pieces"), name="embedded")
    positions = graph.op("Slice", transformer.positions.weight, zero, graph.op("Shape", "pieces"))
    extras = graph.op("Add", positions, graph.op("Gather", transformer.shapes.weight, "shapes"))
    batches = [graph.op("Unsqueeze", x, zero) for x in (embedded, extras)]
    states = graph.add_norm(batches[0], batches[1], transformer.norm)
    for layer in transformer.layers:
        assert isinstance(layer, Layer)
        states = graph.layer(states, layer)
    graph.op("Squeeze", states, zero, name="piece_states")
    shape: list[str | int] = ["n_pieces", transformer.pieces.embedding_dim]
    value = helper.make_tensor_value_info
    return helper.make_graph(
        graph.nodes,
        "transformer",
        [value(name, TensorProto.INT64, shape[:1]) for name in ("pieces", "shapes")],
        [value(name, TensorProto.FLOAT, shape) for name in ("piece_states", "embedded")],
        graph.constants,
    )
