"""Operations on rows and the 8-bit encoder, in ONNX Runtime on one thread."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from encoder_file import Floats, quantize_columns, weight_and_bias
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from random_model import EPSILON, HEADS, LAYER_NAMES, stacked_qkv, tensors
from serve import Way, receive, serve

Operand = str | NDArray[Any] | None  # a value's name, a constant, or an input that is left out

FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
ROW_EPSILON = 1e-5  # as in perf/rows.c


class Graph:
    """An ONNX graph with one input, which is called x."""

    def __init__(self, x: NDArray[Any]) -> None:
        self.x = x
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def name_of(self, operand: Operand) -> str:
        if operand is None or isinstance(operand, str):
            return operand or ""
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(operand, name))
        return name

    def add_many(self, count: int, operator: str, *operands: Operand, **options: Any) -> list[str]:
        outputs = [f"{operator}{len(self.nodes)}_{i}" for i in range(count)]
        inputs = [self.name_of(operand) for operand in operands]
        self.nodes.append(helper.make_node(operator, inputs, outputs, **options))
        return outputs

    def add(self, operator: str, *operands: Operand, **options: Any) -> str:
        return self.add_many(1, operator, *operands, **options)[0]

    def session(self, outputs: list[str]) -> onnxruntime.InferenceSession:
        x_type = helper.np_dtype_to_tensor_dtype(self.x.dtype)
        graph = helper.make_graph(
            self.nodes,
            "case",
            [helper.make_tensor_value_info("x", x_type, self.x.shape)],
            [helper.make_empty_tensor_value_info(name) for name in outputs],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return onnxruntime.InferenceSession(
            model.SerializeToString(),
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # or plain_norm would become fused_norm
        )

    def way(self, *outputs: str) -> Way:
        """Its input and outputs are bound, so that a call neither copies nor allocates them."""
        session = self.session(list(outputs))
        results = session.run(outputs, {"x": self.x})
        binding = session.io_binding()
        binding.bind_cpu_input("x", self.x)
        for name, result in zip(outputs, results, strict=True):
            binding.bind_output(name, "cpu", 0, result.dtype, result.shape, result.ctypes.data)
        return Way(lambda: session.run_with_iobinding(binding), lambda: None, lambda: results)


def softmax(rows: int, columns: int) -> list[Way]:
    graph = Graph(receive(np.float32, rows, columns))
    return [graph.way(graph.add("Softmax", "x"))]


def layer_norm(rows: int, columns: int) -> list[Way]:
    graph = Graph(receive(np.float32, rows, columns))
    weight, bias = receive(np.float32, columns), receive(np.float32, columns)
    return [graph.way(graph.add("LayerNormalization", "x", weight, bias, epsilon=ROW_EPSILON))]


def gelu(rows: int, columns: int) -> list[Way]:
    graph = Graph(receive(np.float32, rows, columns))
    return [graph.way(graph.add("Gelu", "x", domain=FUSED))]


def quantize(rows: int, columns: int) -> list[Way]:
    graph = Graph(receive(np.float32, rows, columns))
    return [graph.way(*graph.add_many(3, "DynamicQuantizeLinear", "x"))]


def linear(graph: Graph, x: str, weight: Floats, bias: Floats) -> str:
    weights, scales = quantize_columns(weight.T)
    return graph.add("DynamicQuantizeMatMul", x, weights, scales, None, bias, domain=FUSED)


def quantized_attention(graph: Graph, x: str, weight: Floats, bias: Floats) -> str:
    """What ONNX Runtime's optimizer and quantizer make of a BERT model."""
    q, scale, zero_point = graph.add_many(3, "DynamicQuantizeLinear", x)
    weights, scales = quantize_columns(weight.T)
    operands: list[Operand] = [q, weights, bias, scale, scales, None, zero_point]
    return graph.add("QAttention", *operands, num_heads=HEADS, domain=FUSED)


def flash_attention(graph: Graph, x: str, weight: Floats, bias: Floats) -> str:
    queries_keys_values = graph.add_many(3, "Split", linear(graph, x, weight, bias), axis=-1)
    return graph.add("MultiHeadAttention", *queries_keys_values, num_heads=HEADS, domain=FUSED)


def fused_norm(graph: Graph, x: str, residual: str, weight: Floats, bias: Floats) -> str:
    operands: list[Operand] = [x, residual, weight, bias]
    return graph.add("SkipLayerNormalization", *operands, epsilon=EPSILON, domain=FUSED)


def plain_norm(graph: Graph, x: str, residual: str, weight: Floats, bias: Floats) -> str:
    total = graph.add("Add", x, residual)
    return graph.add("LayerNormalization", total, weight, bias, epsilon=EPSILON)


def encoder_way(
    tokens: NDArray[np.int32], attention: Callable[..., str], norm: Callable[..., str]
) -> Way:
    """It has no mask, which would slow its attention, because the case has no padding."""
    graph, weights = Graph(tokens), tensors()

    def dense(name: str, x: str) -> str:
        return linear(graph, x, *weight_and_bias(weights, name))

    def add_and_norm(name: str, x: str, residual: str) -> str:
        return norm(graph, x, residual, *weight_and_bias(weights, name))

    tables = [weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position")]
    operands = ["x", None, *tables, None, *weight_and_bias(weights, "embeddings.LayerNorm")]
    hidden, _ = graph.add_many(
        2, "EmbedLayerNormalization", *operands, epsilon=EPSILON, domain=FUSED
    )
    for layer in LAYER_NAMES:
        attended = attention(graph, hidden, *(stacked_qkv(layer, p) for p in ("weight", "bias")))
        change = dense(f"{layer}.attention.output.dense", attended)
        hidden = add_and_norm(f"{layer}.attention.output.LayerNorm", change, hidden)
        inner = graph.add("Gelu", dense(f"{layer}.intermediate.dense", hidden), domain=FUSED)
        change = dense(f"{layer}.output.dense", inner)
        hidden = add_and_norm(f"{layer}.output.LayerNorm", change, hidden)
    mean = graph.add("ReduceMean", hidden, axes=[1], keepdims=0)
    return graph.way(graph.add("LpNormalization", mean))


def encoder(batch: int, length: int) -> list[Way]:
    tokens = receive(np.int32, batch, length)
    return [
        encoder_way(tokens, quantized_attention, fused_norm),
        encoder_way(tokens, quantized_attention, plain_norm),
        encoder_way(tokens, flash_attention, plain_norm),
    ]


if __name__ == "__main__":
    serve({case.__name__: case for case in (softmax, layer_norm, gelu, quantize, encoder)})
