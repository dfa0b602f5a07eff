"""Turns each line of standard input into a line of token numbers for the encoder."""

import argparse
import sys

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="such as sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--length", type=int, default=128, help="cut sentences to so many tokens")
    arguments = parser.parse_args()

    tokenizer = Tokenizer.from_file(hf_hub_download(arguments.model, "tokenizer.json")).compile()
    truncation = Truncation(arguments.length)
    for sentence in sys.stdin:
        print(*tokenizer.encode(sentence, padding=None, truncation=truncation).ids)


if __name__ == "__main__":
    main()
