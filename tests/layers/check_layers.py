"""Holds the includes of the library's sources against its layers (docs/architecture.md).

Usage: check_layers.py [ROOT]
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

# From the bottom up. A file may include those of its own layer and of the layers before it. A
# folder within a layer, such as host/cpu/slice, belongs to that layer.
LAYERS = [
    "include",
    "reductions",
    "device",
    "host/common",
    "host/core",
    "host/io",
    "host/backend",
    "host/jit",
    "host/cpu",
    "host/cuda",
    "host/graph",
    "host/transfer",
    "host/ranks",
    "host/context",
    "host/reduce",
    "host/functors",
    "host/reducers",
    "host/slice",
    "host/contract",
    "host/einsum",
    "host/attention",
    "host/quantized",
    "host/sparse",
    "host/bsr",
    "host/multigrid",
    "host/factor",
    "host/solvers",
    "host/cli",
    "host/mpi",
    "bindings",
]
# These are built on the public API, so they see nothing of the library's inside.
OUTSIDE = {"include", "host/common", "host/cli", "host/mpi", "bindings"}
# Where the folders are named after the features.
BY_FEATURE = ["device", "host/cpu"]

SOURCE_SUFFIXES = {".c", ".h", ".cu", ".cuh", ".def"}
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


class Include(NamedTuple):
    place: str
    source: PurePosixPath
    target: PurePosixPath


def layer_of(path: PurePosixPath) -> str | None:
    return next((layer for layer in LAYERS if path.is_relative_to(layer)), None)


def sources(root: Path) -> list[PurePosixPath]:
    tops = {layer.split("/")[0] for layer in LAYERS}
    found = (path for top in tops for path in (root / top).rglob("*"))
    return sorted(
        PurePosixPath(path.relative_to(root)) for path in found if path.suffix in SOURCE_SUFFIXES
    )


def includes(root: Path, source: PurePosixPath) -> Iterator[Include]:
    """Leaves out the system's headers."""
    for number, line in enumerate((root / source).read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            bracket, name = match.groups()
            if (root / "include" / name).is_file():
                name = f"include/{name}"
            if bracket == '"' or (root / name).is_file():
                yield Include(f"{source}:{number}", source, PurePosixPath(name))


def needs_cuda(path: PurePosixPath) -> bool:
    if path.is_relative_to("device"):
        return "formulas" not in path.parts
    return path.is_relative_to("reductions/gpu") or (
        path.is_relative_to("host/cuda") and path.name != "backend.h"
    )


def fault_of(include: Include) -> str | None:
    own, other = layer_of(include.source), layer_of(include.target)
    if own is None:  # which is reported once for its folder
        return None
    if other is None or ".." in include.target.parts:
        return "which is not a path from the root into a layer"
    if LAYERS.index(other) > LAYERS.index(own):
        return f"but {other} is above {own}"
    if own in OUTSIDE and other not in OUTSIDE:
        return f"but {own} may use only the public API"
    if needs_cuda(include.target) and not needs_cuda(include.source):
        return "which needs CUDA; what both back ends use belongs in a folder named formulas"
    return None


def cycles(every_include: list[Include]) -> Iterator[str]:
    """The order of the layers cannot see a cycle among the folders within one."""
    graph: dict[PurePosixPath, set[PurePosixPath]] = {}
    for _, source, target in every_include:
        if source.parent != target.parent and layer_of(source) == layer_of(target):
            graph.setdefault(source.parent, set()).add(target.parent)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "these folders include each other: " + " <- ".join(map(str, error.args[1]))


def stray_folders(files: list[PurePosixPath]) -> Iterator[str]:
    for folder in sorted({path.parent for path in files}):
        if layer_of(folder) is None:
            yield f"{folder} is in no layer: add it to LAYERS in {Path(__file__).name}"
        for parent in BY_FEATURE:
            feature = folder.relative_to(parent).parts[:1] if folder.is_relative_to(parent) else ()
            if feature and f"host/{feature[0]}" not in LAYERS:
                yield f"{folder} is not named after a feature: there is no host/{feature[0]}"


def faults(root: Path) -> list[str]:
    files = sources(root)
    every_include = [include for source in files for include in includes(root, source)]
    wrong = [
        f"{include.place}: includes {include.target}, {fault}"
        for include in every_include
        if (fault := fault_of(include))
    ]
    return [*stray_folders(files), *wrong, *cycles(every_include)]


if __name__ == "__main__":
    found = faults(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2])
    sys.exit("\n".join(found) or None)
