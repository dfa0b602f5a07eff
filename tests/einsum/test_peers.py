"""Seeded random networks: their values against NumPy, and their orders against opt_einsum.

Usage: test_peers.py LIBRARY DEVICE [TEST]...
"""

import math
import os
import random
import string
import sys
import unittest
from dataclasses import dataclass

import numpy as np
import opt_einsum
from library import Array, Context, SinterError

NO_LIMIT = 1 << 50
context: Context


@dataclass
class Network:
    terms: list[str]
    output: str
    extents: dict[str, int]

    @property
    def spec(self) -> str:
        return ",".join(self.terms) + "->" + self.output

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        return [tuple(self.extents[i] for i in term) for term in [*self.terms, self.output]]

    def size_of(self, indices: set[str]) -> int:
        return math.prod(self.extents[index] for index in indices)

    def cost_of(self, order: list[int]) -> int:
        """Multiply-adds, where an index that only one input has is summed before all else."""
        operands = dict(enumerate(map(set, self.terms)))

        def needed_beside(number: int) -> set[str]:
            return set(self.output).union(*(operands[n] for n in operands if n != number))

        cost = 0
        for number, indices in operands.items():
            if not indices <= needed_beside(number):
                cost += self.size_of(indices)
                indices &= needed_beside(number)
        for pair in range(len(order) // 2):
            number = len(self.terms) + pair
            operands[number] = operands.pop(order[2 * pair]) | operands.pop(order[2 * pair + 1])
            cost += self.size_of(operands[number])
            operands[number] &= needed_beside(number)
        return cost


def random_network(generator: random.Random, count: int, letters: int, longest: int) -> Network:
    """Most indices join two inputs. Some are in one or in three, and some are in the output."""
    network = Network([""] * count, "", {})
    for index in string.ascii_letters[:letters]:
        network.extents[index] = generator.randint(2, generator.choice([min(4, longest), longest]))
        uses = generator.choices([1, 2, 3], [12, 73, 15])[0]
        for number in generator.sample(range(count), min(uses, count)):
            network.terms[number] += index
        if generator.random() < (0.67 if uses == 1 else 0.03):
            network.output += index
    return network


def order_of_peer(network: Network, method: str, limit: int) -> list[int] | None:
    """In Sinter's numbering. None if opt_einsum finds no order of pairs within the limit."""
    try:
        path, _ = opt_einsum.contract_path(
            network.spec,
            *network.shapes[:-1],
            shapes=True,
            optimize=method,
            memory_limit=limit // 8,
        )
    except RuntimeError:
        return None
    left, order = list(range(len(network.terms))), list[int]()
    for step in path:
        taken = [left.pop(place) for place in sorted(step, reverse=True)]
        if len(taken) > 2:
            return None
        if len(taken) == 2:
            order += taken
            taken = [len(network.terms) + len(order) // 2 - 1]
        left += taken
    return order


class Values(unittest.TestCase):
    # The inputs' types, of which the first always occurs, and the output's.
    MIXES = [
        (["float16"], "float16"),
        (["float16"], "float32"),
        (["float32"], "float32"),
        (["float64"], "float64"),
        (["complex64"], "complex64"),
        (["complex64", "float32"], "complex64"),
        (["complex128", "float64"], "complex128"),
    ]

    @staticmethod
    def random_array(numbers: np.random.Generator, shape: tuple[int, ...], dtype: str) -> Array:
        """Its elements have much the same sign, so a lost term cannot hide in a cancellation."""
        real, imaginary = numbers.uniform(0.2, 1, shape), numbers.uniform(-0.2, 0.4, shape)
        return np.asarray(real + 1j * imaginary if "complex" in dtype else real, dtype)

    def test_match_numpy(self) -> None:
        generator, numbers = random.Random(1), np.random.default_rng(1)
        for case in range(210):
            count = 1 + case % 12 if case < 180 else generator.randint(13, 32)
            network = random_network(generator, count, generator.randint(2, 8 + count // 3), 4)
            allowed, dtype = self.MIXES[case % len(self.MIXES)]
            dtypes = [allowed[0], *generator.choices(allowed, k=count - 1)]
            generator.shuffle(dtypes)
            *inputs, old = (
                self.random_array(numbers, shape, own)
                for shape, own in zip(network.shapes, [*dtypes, dtype], strict=True)
            )
            wide = [array.astype("complex128") for array in inputs]
            product = np.einsum(network.spec, *wide, optimize=("greedy", NO_LIMIT))
            size = np.einsum(network.spec, *map(abs, wide), optimize=("greedy", NO_LIMIT))
            alpha, beta = 2.0 ** -round(math.log2(size.max())), generator.choice([0, 0.5])
            got = context.einsum(network.spec, alpha, inputs, beta, old)

            exact = alpha * product + beta * old.astype("complex128")
            of_sums = np.finfo("float32" if dtype == "float16" else dtype).eps
            bound = 8 * (count + 4) * float(of_sums) * (alpha * size + beta * abs(old))
            if dtype == "float16":
                bound += 2**-11 * abs(exact) + 2**-25
            with self.subTest(spec=network.spec, dtypes=dtypes, output=dtype):
                self.assertLessEqual(np.max(abs(got - exact) / bound), 1)


class Orders(unittest.TestCase):
    def compare(self, network: Network, method: str, limit: int, most: float) -> bool:
        """False if the peer has no order that fits.

        Its limit is on each intermediate, and Sinter's on all that exist at one time. So the peer's
        order counts only if Sinter would run it under the same limit.
        """
        theirs = order_of_peer(network, method, limit)
        if not theirs or not context.plan(network.spec, network.shapes, limit, theirs):
            return False
        ours = context.plan(network.spec, network.shapes, limit)
        with self.subTest(spec=network.spec, extents=network.extents, limit=limit):
            assert ours, "it is refused, although the peer's order fits"
            cost = network.cost_of(ours.order)
            self.assertAlmostEqual(ours.operations / cost, 1, places=12)
            self.assertLessEqual(ours.workspace_bytes, limit)
            self.assertLessEqual(cost, most * network.cost_of(theirs))
        return True

    def compare_many(self, counts: range, method: str, most: float) -> None:
        """Each network without a limit, and then with one near what it took."""
        generator, free, limited = random.Random(2), 0, 0
        for case in range(120):
            count = counts[case % len(counts)]
            letters = min(52, int(count * generator.uniform(1, 2.2)))
            network = random_network(generator, count, letters, 12)
            if max(map(math.prod, network.shapes)) > 10**12:
                continue
            free += self.compare(network, method, NO_LIMIT, most)
            if plan := context.plan(network.spec, network.shapes, NO_LIMIT):
                limit = max(512, int(plan.workspace_bytes * generator.uniform(0.5, 1.5)))
                limited += self.compare(network, method, limit, most)
        self.assertGreater(free, 100)
        self.assertGreater(limited, 20)

    def test_of_a_few_operands_cost_no_more_than_dp(self) -> None:
        self.compare_many(range(3, 11), "dp", 1)

    def test_of_many_operands_cost_little_more_than_greedy(self) -> None:
        self.compare_many(range(11, 33), "greedy", 1.5)


if __name__ == "__main__":
    try:
        context = Context(sys.argv[1], sys.argv[2])
    except SinterError as error:
        if sys.argv[2] != "cuda" or os.environ.get("SINTER_REQUIRE_GPU") == "1":
            raise
        print(f"SKIPPED: {error}")
    else:
        unittest.main(argv=sys.argv[:1] + sys.argv[3:])
