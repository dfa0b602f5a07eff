"""Writes a BERT model with 8-bit weights, in the format that encoder_model.c reads."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Tensors = Mapping[str, Floats]  # under the names that Hugging Face's BertModel gives them

MAGIC = b"SINTENC1"
SIZES = [
    "vocab_size",
    "max_position_embeddings",
    "hidden_size",
    "num_attention_heads",
    "intermediate_size",
    "num_hidden_layers",
]


def quantize_columns(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """The integers, and a scale for each column."""
    largest = np.abs(matrix).max(axis=0)
    scales = np.where(largest > 0, largest / 127, 1).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


def weight_and_bias(tensors: Tensors, name: str) -> tuple[Floats, Floats]:
    return tensors[f"{name}.weight"], tensors[f"{name}.bias"]


def fused_qkv(tensors: Tensors, layer: str, heads: int) -> tuple[Floats, Floats]:
    """One linear layer that gives the first head's query, key and value, and then the next's."""
    parts = [
        weight_and_bias(tensors, f"{layer}.attention.self.{name}")
        for name in ("query", "key", "value")
    ]
    width = len(parts[0][1])
    weights = np.stack([weight.reshape(heads, -1, width) for weight, _ in parts], axis=1)
    biases = np.stack([bias.reshape(heads, -1) for _, bias in parts], axis=1)
    return weights.reshape(-1, width), biases.reshape(-1)


def linear(weight: Floats, bias: Floats) -> list[NDArray[Any]]:
    return [*quantize_columns(weight.T), bias]


def norm(tensors: Tensors, name: str) -> list[Floats]:
    """The balance comes from encoder_balance.py."""
    return [*weight_and_bias(tensors, name), tensors[f"{name}.balance"]]


def arrays(config: Mapping[str, Any], tensors: Tensors) -> Iterator[NDArray[Any]]:
    """In the order of the file."""
    yield from quantize_columns(tensors["embeddings.word_embeddings.weight"])
    # A sentence that stands alone has only the first type of token.
    first_type = tensors["embeddings.token_type_embeddings.weight"][0]
    yield tensors["embeddings.position_embeddings.weight"] + first_type
    yield from norm(tensors, "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        yield from linear(*fused_qkv(tensors, layer, config["num_attention_heads"]))
        yield from linear(*weight_and_bias(tensors, f"{layer}.attention.output.dense"))
        yield from norm(tensors, f"{layer}.attention.output.LayerNorm")
        yield from linear(*weight_and_bias(tensors, f"{layer}.intermediate.dense"))
        yield from linear(*weight_and_bias(tensors, f"{layer}.output.dense"))
        yield from norm(tensors, f"{layer}.output.LayerNorm")


def write_model(file: BinaryIO, config: Mapping[str, Any], tensors: Tensors) -> None:
    file.write(MAGIC)
    file.write(struct.pack("=6if", *(config[size] for size in SIZES), config["layer_norm_eps"]))
    for array in arrays(config, tensors):
        file.write(array.tobytes())
