"""A BERT model with the shape of all-MiniLM-L6-v2, and random weights."""

from functools import cache

import numpy as np
from encoder_file import Floats, Tensors

VOCABULARY, POSITIONS, WIDTH, HEADS, INNER_WIDTH, LAYERS = 30522, 512, 384, 12, 1536, 6
EPSILON = 1e-12
CONFIG = {
    "vocab_size": VOCABULARY,
    "max_position_embeddings": POSITIONS,
    "hidden_size": WIDTH,
    "num_attention_heads": HEADS,
    "intermediate_size": INNER_WIDTH,
    "num_hidden_layers": LAYERS,
    "layer_norm_eps": EPSILON,
}
LAYER_NAMES = [f"encoder.layer.{number}" for number in range(LAYERS)]


@cache
def tensors() -> Tensors:
    generator = np.random.default_rng(1)

    def normal(deviation: float, *shape: int) -> Floats:
        return generator.standard_normal(shape, np.float32) * np.float32(deviation)

    def linear(name: str, inputs: int, outputs: int) -> dict[str, Floats]:
        weight = normal(inputs**-0.5, outputs, inputs)
        return {f"{name}.weight": weight, f"{name}.bias": normal(0.1, outputs)}

    def norm(name: str) -> dict[str, Floats]:
        return {
            f"{name}.weight": 1 + normal(0.1, WIDTH),
            f"{name}.bias": normal(0.1, WIDTH),
            f"{name}.balance": np.ones(WIDTH, np.float32),
        }

    made = {
        "embeddings.word_embeddings.weight": normal(1, VOCABULARY, WIDTH),
        "embeddings.position_embeddings.weight": normal(0.5, POSITIONS, WIDTH),
        "embeddings.token_type_embeddings.weight": np.zeros((1, WIDTH), np.float32),
        **norm("embeddings.LayerNorm"),
    }
    for layer in LAYER_NAMES:
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            made |= linear(f"{layer}.attention.{name}", WIDTH, WIDTH)
        made |= norm(f"{layer}.attention.output.LayerNorm")
        made |= linear(f"{layer}.intermediate.dense", WIDTH, INNER_WIDTH)
        made |= linear(f"{layer}.output.dense", INNER_WIDTH, WIDTH)
        made |= norm(f"{layer}.output.LayerNorm")
    return made


def stacked_qkv(layer: str, part: str) -> Floats:
    """The weights or the biases of all queries, then all keys, and then all values."""
    names = (f"{layer}.attention.self.{name}.{part}" for name in ("query", "key", "value"))
    return np.concatenate([tensors()[name] for name in names])
