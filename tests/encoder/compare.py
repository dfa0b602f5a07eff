"""Holds the encoder's embeddings against ONNX Runtime's, in a folder that prepare.py has filled.

Usage: compare.py ENCODER FOLDER
"""

import math
import subprocess
import sys
from pathlib import Path

LEAST_COSINE = 0.99

Rows = list[list[float]]


def parse(text: str) -> Rows:
    return [[float(word) for word in line.split()] for line in text.splitlines()]


def embed(encoder: str, folder: Path, batch: int, length: int) -> Rows:
    command = [encoder, str(folder / "model.bin"), str(batch), str(length)]
    tokens = (folder / "tokens.txt").read_text()
    done = subprocess.run(command, input=tokens, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr or f"the encoder ended with {done.returncode}")
    return parse(done.stdout)


def cosine(got: list[float], wanted: list[float]) -> float:
    if not math.isclose(math.hypot(*got), 1, abs_tol=1e-4):
        sys.exit(f"an embedding has the length {math.hypot(*got)}")
    return sum(a * b for a, b in zip(got, wanted, strict=True)) / math.hypot(*wanted)


def main(encoder: str, folder: Path) -> None:
    wanted = parse((folder / "embeddings.txt").read_text())
    # Both replay their graph. The first ends on a batch that is not full.
    for batch, length in [(8, 128), (1, 131)]:
        got = embed(encoder, folder, batch, length)
        cosines = [cosine(*pair) for pair in zip(got, wanted, strict=True)]
        worst, mean = min(cosines), sum(cosines) / len(cosines)
        print(f"{batch} x {length}: the mean cosine is {mean:.4f}, and the worst {worst:.4f}")
        if worst < LEAST_COSINE:
            sys.exit(f"sentence {cosines.index(worst) + 1} is below {LEAST_COSINE}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
