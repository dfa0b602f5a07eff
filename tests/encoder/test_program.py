"""The encoder's program on a tiny model, with good input and with bad.

Usage: test_program.py ENCODER
"""

import math
import os
import random
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

VOCABULARY, POSITIONS, WIDTH, HEADS, INNER_WIDTH, LAYERS = 20, 16, 12, 3, 20, 2
MAGIC = b"SINTENC1"
HEADER = struct.Struct("=6if")


def tiny_model() -> bytes:
    generator = random.Random(1)

    def floats(count: int, low: float, high: float) -> bytes:
        return struct.pack(f"={count}f", *(generator.uniform(low, high) for _ in range(count)))

    def quantized(rows: int, columns: int) -> bytes:
        return generator.randbytes(rows * columns) + floats(columns, 0.002, 0.004)

    def linear(inputs: int, outputs: int) -> bytes:
        return quantized(inputs, outputs) + floats(outputs, -0.1, 0.1)

    def norm() -> bytes:
        return floats(WIDTH, 0.5, 1.5) + floats(WIDTH, -0.1, 0.1) + floats(WIDTH, 0.5, 1.5)

    model = MAGIC + HEADER.pack(VOCABULARY, POSITIONS, WIDTH, HEADS, INNER_WIDTH, LAYERS, 1e-12)
    model += quantized(VOCABULARY, WIDTH) + floats(POSITIONS * WIDTH, -0.2, 0.2) + norm()
    for _ in range(LAYERS):
        model += linear(WIDTH, 3 * WIDTH) + linear(WIDTH, WIDTH) + norm()
        model += linear(WIDTH, INNER_WIDTH) + linear(INNER_WIDTH, WIDTH) + norm()
    return model


def with_field(model: bytes, field: int, value: float) -> bytes:
    header = list(HEADER.unpack_from(model, len(MAGIC)))
    header[field] = value
    return MAGIC + HEADER.pack(*header) + model[len(MAGIC) + HEADER.size :]


class Program(unittest.TestCase):
    def setUp(self) -> None:
        self.path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "model.bin"
        self.model = tiny_model()
        self.path.write_bytes(self.model)

    def run_encoder(
        self, tokens: str, shape: str, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        command = [sys.argv[1], str(self.path), *shape.split()]
        return subprocess.run(
            command,
            input=tokens,
            capture_output=True,
            text=True,
            check=False,
            env=os.environ | variables,
        )

    def embed(self, tokens: str, shape: str = "2 8") -> list[list[float]]:
        done = self.run_encoder(tokens, shape)
        self.assertEqual(done.returncode, 0, done.stderr)
        return [[float(word) for word in line.split()] for line in done.stdout.splitlines()]

    def assert_refused(self, words: str, tokens: str = "1 2\n", shape: str = "2 8") -> None:
        # A refusal ends the program at once, and frees nothing.
        done = self.run_encoder(tokens, shape, LSAN_OPTIONS="detect_leaks=0")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn(words, done.stderr)

    def test_a_sentence_does_not_depend_on_its_padding_or_its_neighbours(self) -> None:
        (alone,) = self.embed("3 7 19", "1 3")
        first, other, last = self.embed("3 7 19\n5 1 1 8 2 9 4 6\n 3  7\t19 \r\n", "2 16")
        self.assertAlmostEqual(math.hypot(*alone), 1, places=4)
        self.assertLess(math.dist(first, alone), 0.02)
        self.assertGreater(math.dist(other, alone), 0.2)
        self.assertEqual(first, last)

    def test_an_empty_line_gives_zeros_and_no_line_gives_nothing(self) -> None:
        self.assertEqual(self.embed("\n"), [[0] * WIDTH])
        self.assertEqual(self.embed(""), [])

    def test_a_truncated_model_is_refused(self) -> None:
        for length in [len(MAGIC), 20, 100, len(self.model) // 2, len(self.model) - 1]:
            self.path.write_bytes(self.model[:length])
            self.assert_refused(f"{self.path} is cut short")

    def test_a_wrong_or_damaged_model_is_refused(self) -> None:
        for contents, words in [
            (b"", "is not a model from encoder_export.py"),
            (b'{"model_type": "bert"}', "is not a model from encoder_export.py"),
            (self.model + b"\0", "goes on after the model ends"),
            (self.model[:-4] + struct.pack("=f", math.inf), "holds the number inf"),
            (with_field(self.model, 0, -1), "its number of words is -1"),
            (with_field(self.model, 2, 2**31 - 1), "its width is 2147483647"),
            (with_field(with_field(self.model, 0, 2**22), 2, 3 * 2**20), str(self.path)),
            (with_field(self.model, 3, 0), "its number of heads is 0"),
            (with_field(self.model, 3, 5), "5 heads cannot share a width of 12"),
            (with_field(self.model, 5, LAYERS + 1), "is cut short"),
            (with_field(self.model, 6, math.nan), "its epsilon is nan"),
        ]:
            self.path.write_bytes(contents)
            self.assert_refused(words)

    def test_a_model_that_cannot_be_read_is_named(self) -> None:
        self.path.unlink()
        self.assert_refused(f"cannot open {self.path}")
        self.path.mkdir()
        self.assert_refused(f"cannot read {self.path}")

    def test_bad_tokens_are_refused_with_their_line(self) -> None:
        for token in ["20", "-1", "cat", "3,", "1.5", "9" * 30]:
            self.assert_refused(
                "line 2 has a token that is not a number from 0 to 19", f"1\n2 {token}\n"
            )
        self.assert_refused("line 1 has more than 8 tokens", "1 " * 9)

    def test_bad_shapes_are_refused(self) -> None:
        self.assert_refused("the model has 16 positions, and not 17", shape="1 17")
        for shape in ["0", "two", "1 -8", "1 8 8"]:
            self.assert_refused("usage: encoder MODEL", shape=shape)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
