"""The Markdown that stands between the docs' markers."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from .groups import GROUPS, summarized_groups
from .results import ReportError, Result, Run, mean_ratio, worst_ratio

Cell = Callable[[list[Result]], str]
Block = Callable[[Run], str]

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
NOT_MEASURED = "The published results do not include this measurement."


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([\\`*|<>\[\]&])", r"\\\1", " ".join(text.split()))


def microseconds(value: float) -> str:
    return f"{value:.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def times(cell: list[Result]) -> str:
    return f"{microseconds(cell[0].own_us)} / {microseconds(cell[0].baseline_us)}"


def milliseconds(cell: list[Result]) -> str:
    return microseconds(cell[0].own_us / 1000)


def ratio(cell: list[Result]) -> str:
    return f"{cell[0].ratio:.2f}"


def mean_and_worst(cell: list[Result]) -> str:
    return f"{mean_ratio(cell):.2f}, {worst_ratio(cell):.2f}"


def terabytes_a_second(cell: list[Result]) -> str:
    return f"{cell[0].moved_bytes / cell[0].own_us / 1e6:.2f}"


def heading(text: str) -> str:
    """A large count becomes the nearest power of two, and a grid's side its cube."""
    if text.isdigit() and int(text) > 1000:
        return "2" + str(round(int(text) * 1.4).bit_length() - 1).translate(SUPERSCRIPTS)
    return plain(re.sub(r"^poisson (\d+)$", r"\1³", text))


def markdown(rows: Sequence[Sequence[str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def grid(corner: str, groups: dict[str, str], pattern: str, cell: Cell = times) -> Block:
    """The pattern cuts a case into a `row` and a `column`. The group's label is one it lacks."""

    def write(run: Run) -> str:
        cells: dict[tuple[str, str], list[Result]] = defaultdict(list)
        for result in run.of(*groups):
            match = re.fullmatch(pattern, result.case)
            if not match:
                raise ReportError(f"{result.group} has a case of an unknown form: {result.case}")
            parts, label = match.groupdict(), groups[result.group]
            cells[parts.get("row") or label, heading(parts.get("column") or label)].append(result)
        rows, columns = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
        body = [
            [plain(row), *(cell(cells[row, c]) if (row, c) in cells else "" for c in columns)]
            for row in rows
        ]
        return markdown([[corner, *columns], *body])

    return write


def listing(corner: str, groups: Sequence[str], columns: dict[str, Cell]) -> Block:
    """A row for each case."""

    def write(run: Run) -> str:
        body = [
            [plain(result.case), *(cell([result]) for cell in columns.values())]
            for result in run.of(*groups)
        ]
        return markdown([[corner, *columns], *body])

    return write


def summary(run: Run) -> str:
    rows = [["Group", "Cases", "Baseline", "Geometric mean", "Worst"]]
    for name in summarized_groups(run):
        group, results = GROUPS[name], run.of(name)
        rows.append(
            [f"`{name}`", *group, f"{mean_ratio(results):.2f}", f"{worst_ratio(results):.2f}"]
        )
    return markdown(rows)


def machine(run: Run) -> str:
    rows = [["GPU", "Host", "Commit"], [plain(run.device), plain(run.cpu), plain(run.commit)]]
    return markdown(rows)


def floors(run: Run) -> str:
    rates = {r.baseline: r.moved_bytes / r.baseline_us / 1e6 for r in run.of("reduce.stream")}
    return markdown(
        [["Floor", *map(plain, rates)], ["TB/s", *(f"{rate:.2f}" for rate in rates.values())]]
    )


def memory_speed(run: Run) -> str:
    reductions, slices, transposes = (
        f"{mean_ratio(run.of(group)):.0%}" for group in ("reduce.stream", "slice", "slice.permute")
    )
    return (
        f"Long reductions run at {reductions} of memory speed, slices at {slices} "
        f"and common transposes at {transposes}."
    )


def shared_cores(run: Run) -> str:
    if not run.has("cg.shared"):
        return NOT_MEASURED
    columns: dict[str, Cell] = {
        "Microseconds": times,
        "Slowdown": lambda cell: f"{1 / cell[0].ratio:.2f}",
    }
    return listing("Solves", ["cg.shared"], columns)(run)


def baseline_note(pattern: str) -> Cell:
    """A figure that the benchmark gives in its baseline's name."""

    def write(cell: list[Result]) -> str:
        match = re.search(pattern, cell[0].baseline)
        return plain(match[1]) if match else ""

    return write


BY_LENGTH = r"(?P<row>\S+) f64 (?P<column>.+)"
BY_ROW_LENGTH = r"(?P<row>.+), rows of (?P<column>\d+)"
TIMES_AND_RATIO: dict[str, Cell] = {"Microseconds": times, "Ratio": ratio}

BLOCKS: dict[str, Block] = {
    "machine": machine,
    "summary": summary,
    "memory-speed": memory_speed,
    "floors": floors,
    "reduce.stream": grid("Call", {"reduce.stream": ""}, r"(?P<row>\S+) (?P<column>\S+)", ratio),
    "reduce.host": grid("F64, n =", {"reduce.host": ""}, BY_LENGTH),
    "reduce.device": grid("F64, n =", {"reduce.device": ""}, BY_LENGTH),
    "reduce.block": grid("F64, n = 2²²", {"reduce.block": ""}, BY_LENGTH),
    "reduce.cub": grid("F64, n =", {"reduce.cub": ""}, BY_LENGTH),
    "reduce.axis": grid("F32", {"reduce.axis": ""}, r"(?P<row>\S+) f32 (?P<column>.+)"),
    "reduce.cpu": grid("F64, n =", {"reduce.cpu": ""}, BY_LENGTH),
    "functor.user": grid("F64, n ≈", {"functor.user": ""}, BY_LENGTH),
    "functor.start": grid(
        "Milliseconds", {"functor.start": ""}, r"(?P<row>.+), (?P<column>.+)", milliseconds
    ),
    "cg": grid("Baseline", {"cg.first": "in a graph", "cg.host": "host scalars"}, "(?P<column>.+)"),
    "krylov": grid("Method", {"krylov": ""}, r"(?P<row>\S+) (?P<column>.+)"),
    "spmv": listing("Matrix", ["spmv"], {"Microseconds": times, "TB/s": terabytes_a_second}),
    "slice": listing("Slice", ["slice"], TIMES_AND_RATIO),
    "rows.norms": grid("Rows of", {"rows.norms": ""}, BY_ROW_LENGTH, ratio),
    "rows.user": listing("Functor", ["rows.user"], TIMES_AND_RATIO),
    "rows.quantize": listing("Quantization", ["rows.quantize"], TIMES_AND_RATIO),
    "rows.cpu": listing("F32", ["rows.cpu"], TIMES_AND_RATIO),
    "encoder": listing("Tokens", ["encoder"], TIMES_AND_RATIO),
    "rows.gather": listing("Gather", ["rows.gather"], TIMES_AND_RATIO),
    "copies": listing("Copy", ["slice.permute", "slice.other"], TIMES_AND_RATIO),
    "contract.eigen": grid(
        "m, k, n",
        {"contract.eigen": "GPU, against cuBLAS", "contract.cpu": ""},
        r"(?P<row>\S+)( on (?P<column>.+))?",
    ),
    "contract.threads": grid(
        "Threads",
        {"contract.threads": "Geometric mean, worst"},
        r"\S+ on (?P<column>\d+) threads?",
        mean_and_worst,
    ),
    "contract.tccg": grid(
        "Family",
        {"contract.tccg.f32": "F32", "contract.tccg.f64": "F64", "contract.f16": "F16"},
        r"(?P<row>\S+) \S+",
        mean_and_worst,
    ),
    "contract.cache": listing("Call", ["contract.cache"], {"Microseconds": times}),
    "qgemm.fused": listing(
        "m, n, k",
        ["qgemm.fused"],
        {"GPU": times, "cuBLASLt to I32 alone": baseline_note(r"\((\S+) alone\)")},
    ),
    "qgemm.cpu": listing("m, n, k", ["qgemm.cpu"], {"CPU": times}),
    "qgemm.offset": listing("Offset contribution", ["qgemm.offset"], TIMES_AND_RATIO),
    "cg.shared": shared_cores,
    "read.scaling": listing(
        "File",
        ["read.scaling"],
        {"Microseconds": times, "Peak memory": baseline_note(r"peak (.+)")},
    ),
}
