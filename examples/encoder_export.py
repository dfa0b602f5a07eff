"""Downloads a BERT model from Hugging Face, and writes it as a file for the encoder."""

import argparse
import json
from pathlib import Path

import numpy as np
from encoder_balance import balanced
from encoder_file import write_model
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

# What encoder.c takes for granted.
REQUIRED = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "position_embedding_type": "absolute",
    "pad_token_id": 0,
}


def random_sentences(model: str, vocabulary: int) -> list[list[int]]:
    """The same few channels are large for any words, so these stand in for real text."""
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json")).compile()
    start, end = tokenizer.encode("", padding=None).ids
    generator = np.random.default_rng(1)
    lengths = [1, 2, 4, 8, 16, 32, 64] * 2
    return [[start, *generator.integers(1, vocabulary, length), end] for length in lengths]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()

    config = json.loads(Path(hf_hub_download(arguments.model, "config.json")).read_bytes())
    for key, value in REQUIRED.items():
        if config.get(key, value) != value:
            parser.error(f"the encoder needs {key} to be {value}, but it is {config[key]}")
    stored = load_file(hf_hub_download(arguments.model, "model.safetensors"))
    tensors = {name: tensor.astype(np.float32) for name, tensor in stored.items()}
    sentences = random_sentences(arguments.model, config["vocab_size"])
    with arguments.file.open("wb") as file:
        write_model(file, config, balanced(config, tensors, sentences))


if __name__ == "__main__":
    main()
