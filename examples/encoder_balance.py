"""Evens out the channels of a BERT model's hidden states, so that 8 bits are enough for them.

A few channels are many times larger than the rest, and would set each row's scale alone. So each
layer norm gets a *balance*, which multiplies its output before that is quantized. The weights that
read the output are divided by the same factors, which leaves their product as it was.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from encoder_file import Floats, Tensors, weight_and_bias


def norm_outputs(
    config: Mapping[str, Any], tensors: Tensors, tokens: Sequence[int]
) -> Iterator[Floats]:
    """Runs the model on one sentence, and gives the output of each layer norm in turn."""

    def linear(name: str, x: Floats) -> Floats:
        weight, bias = weight_and_bias(tensors, name)
        return x @ weight.T + bias

    def norm(name: str, x: Floats) -> Floats:
        weight, bias = weight_and_bias(tensors, name)
        deviation = np.sqrt(x.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        return np.asarray((x - x.mean(axis=1, keepdims=True)) / deviation * weight + bias)

    def attend(name: str, x: Floats) -> Floats:
        queries, keys, values = (
            linear(f"{name}.{part}", x).reshape(len(x), config["num_attention_heads"], -1)
            for part in ("query", "key", "value")
        )
        scores = np.einsum("qhd,khd->hqk", queries, keys) / keys.shape[2] ** 0.5
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        shares /= shares.sum(axis=2, keepdims=True)
        return np.asarray(np.einsum("hqk,khd->qhd", shares, values)).reshape(x.shape)

    def gelu(x: Floats) -> Floats:
        """NumPy has no erf, and this is near enough to find the large channels."""
        return np.asarray(x * (1 + np.tanh(0.79788456 * (x + 0.044715 * x * x * x))) / 2)

    words = tensors["embeddings.word_embeddings.weight"][list(tokens)]
    positions = tensors["embeddings.position_embeddings.weight"][: len(tokens)]
    first_type = tensors["embeddings.token_type_embeddings.weight"][0]
    hidden = norm("embeddings.LayerNorm", words + positions + first_type)
    yield hidden
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        change = linear(
            f"{layer}.attention.output.dense", attend(f"{layer}.attention.self", hidden)
        )
        hidden = norm(f"{layer}.attention.output.LayerNorm", hidden + change)
        yield hidden
        change = linear(
            f"{layer}.output.dense", gelu(linear(f"{layer}.intermediate.dense", hidden))
        )
        hidden = norm(f"{layer}.output.LayerNorm", hidden + change)
        yield hidden


def norms_and_readers(layers: int) -> Iterator[tuple[str, list[str]]]:
    """Each layer norm in turn, with the weights that multiply its output."""
    norm = "embeddings.LayerNorm"
    for number in range(layers):
        layer = f"encoder.layer.{number}"
        yield norm, [f"{layer}.attention.self.{part}.weight" for part in ("query", "key", "value")]
        yield f"{layer}.attention.output.LayerNorm", [f"{layer}.intermediate.dense.weight"]
        norm = f"{layer}.output.LayerNorm"
    yield norm, []


def peaks_of(matrices: Sequence[Floats]) -> Floats:
    """The largest magnitude in each column, but never 0."""
    return np.asarray(np.abs(np.concatenate(matrices)).max(axis=0, initial=1e-6))


def balanced(
    config: Mapping[str, Any], tensors: Tensors, sentences: Sequence[Sequence[int]]
) -> Tensors:
    """On these sentences, each channel then peaks as high as the weights that multiply it."""
    result = dict(tensors)
    runs = [norm_outputs(config, tensors, tokens) for tokens in sentences]
    norms = norms_and_readers(config["num_hidden_layers"])
    for (norm, readers), *outputs in zip(norms, *runs, strict=True):
        peaks = peaks_of(outputs)
        weight_peaks = peaks_of([tensors[name] for name in readers]) if readers else peaks
        balance = result[f"{norm}.balance"] = np.sqrt(weight_peaks / peaks)
        result |= {name: tensors[name] / balance for name in readers}
    return result
