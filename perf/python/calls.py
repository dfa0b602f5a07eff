"""What a call costs from Python beyond the same call from C, for each library that is installed.

The arrays are tiny, so the time is that of the call itself: on a GPU, the time to enqueue it.
A case with `out` does just what C does. The others also allocate and free their result, which C
does not, so the table says what that alone costs in each library. Python and C take turns on the
same arrays, and each figure is a median.
"""

import argparse
import ctypes
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
import sinter_linalg as sl

GROUP = "python.calls"
SIDE, CALLS, TURNS = 8, 100, 51

# The first word of a case is its name in from_c.c.
CASES = {
    "dot": "sl.dot(x, y)",
    "dot out": "sl.dot(x, y, out=total)",
    "norm2": "sl.norm2(x)",
    "axpy out": "sl.axpy(1e-9, x, y, out=y)",
    "sum": "sl.sum(x, 1)",
    "softmax": "sl.softmax(x)",
    "softmax out": "sl.softmax(x, out=z)",
    "layer_norm": "sl.layer_norm(x, row, row)",
    "layer_norm out": "sl.layer_norm(x, row, row, out=z)",
    "transpose": "sl.transpose(x)",
    "einsum": "sl.einsum('ij,jk->ik', x, y)",
    "einsum out": "sl.einsum('ij,jk->ik', x, y, out=z)",
    "qgemm": "sl.qgemm(q, q)",
    "qgemm out": "sl.qgemm(q, q, out=acc)",
    "solve": "solver.solve(row)",
}

SQUARE = np.ones((SIDE, SIDE), np.float32)
ARRAYS = {
    "x": SQUARE,
    "y": SQUARE,
    "z": SQUARE,
    "q": SQUARE.astype(np.int8),
    "acc": SQUARE.astype(np.int32),
    "row": SQUARE[0],
    "other_row": SQUARE[0],
    "total": SQUARE[0],  # room for a double, which JAX by default does not have
}


class Library(NamedTuple):
    devices: tuple[str, ...]
    put: Callable[[Any, Any, str], Any]  # of the module, a NumPy array and the device
    address_of: Callable[[Any], int]


LIBRARIES = {
    "numpy": Library(("cpu",), lambda m, a, _: m.array(a), lambda a: a.ctypes.data),
    "cupy": Library(("cuda",), lambda m, a, _: m.array(a), lambda a: a.data.ptr),
    "torch": Library(
        ("cpu", "cuda"), lambda m, a, on: m.tensor(a, device=on), lambda a: a.data_ptr()
    ),
    "jax": Library(("cuda",), lambda m, a, _: m.device_put(a), lambda a: a.unsafe_buffer_pointer()),
}


def time_in_turns(c: ctypes.CDLL, case: str, names: dict[str, Any]) -> tuple[float, float]:
    """Python's microseconds and C's."""
    timer = timeit.Timer(CASES[case], globals=names)
    from_python, from_c = [], []
    for _ in range(TURNS):
        from_python.append(timer.timeit(CALLS) / CALLS * 1e6)
        from_c.append(c.microseconds_for(case.split()[0].encode(), CALLS))
    if min(from_c) < 0:
        sys.exit(f"{case} failed in C")
    return statistics.median(from_python), statistics.median(from_c)


def measure(c: ctypes.CDLL, device: str, table: TextIO) -> Iterator[tuple[str, float, float]]:
    if error := c.open_device(device.encode()):
        sys.exit(error.decode())
    solver = sl.Solver(np.eye(SIDE, dtype=np.float32), device=device)
    for name, library in LIBRARIES.items():
        if device not in library.devices:
            continue
        if not importlib.util.find_spec(name):
            print(f"{name} is skipped: it is not installed", file=sys.stderr)
            continue
        module = importlib.import_module(name)
        arrays = {key: library.put(module, array, device) for key, array in ARRAYS.items()}
        c.use_arrays((ctypes.c_void_p * len(arrays))(*map(library.address_of, arrays.values())))
        if name != "jax":
            arrays["total"] = arrays["total"].view(module.float64)[0, ...]
        for case in CASES:
            if not (name == "jax" and "out" in case):
                times = time_in_turns(c, case, arrays | {"sl": sl, "solver": solver})
                yield f"{name} {device} {case}", *times
        maker = module.numpy if name == "jax" else module
        empty = timeit.Timer("empty_like(x)", globals=arrays | {"empty_like": maker.empty_like})
        time = statistics.median(empty.repeat(TURNS, CALLS)) / CALLS * 1e6
        print(f"    {name}'s own empty_like takes {time:.2f} us on {device}", file=table)


def commit() -> str:
    command = ["git", "-C", str(Path(__file__).parent), "rev-parse", "--short", "HEAD"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("from_c", type=Path, help="the library that is built from from_c.c")
    parser.add_argument("--json", action="store_true", help="print what sinter-perf --json would")
    parser.add_argument("--commit", help="the commit to name there, if this is no git checkout")
    arguments = parser.parse_args()
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    c = ctypes.CDLL(str(arguments.from_c.resolve()))
    c.open_device.restype, c.microseconds_for.restype = ctypes.c_char_p, ctypes.c_double

    best, rows = sl.device_info(), []
    table = sys.stderr if arguments.json else sys.stdout
    print(f"{'group':17} {'case':26} {'Python us':>10} {'C us':>8} {'more':>8}", file=table)
    for device in ("cpu", "cuda") if best.device.startswith("cuda") else ("cpu",):
        for case, own, base in measure(c, device, table):
            print(f"{GROUP:17} {case:26} {own:10.2f} {base:8.2f} {own - base:8.2f}", file=table)
            times = {"sinter_us": round(own, 3), "baseline": "C", "baseline_us": round(base, 3)}
            rows.append({"group": GROUP, "case": case, **times, "bytes": 0})
    if arguments.json:
        run = {"device": best.name, "cpu": sl.device_info("cpu").name}
        print(json.dumps(run | {"commit": arguments.commit or commit(), "results": rows}))


if __name__ == "__main__":
    main()
