"""The tables of whole solves, and the links to their charts. A run may lack any of them."""

from collections.abc import Callable

from .results import Result, Run, SolverRun, mean_ratio
from .solve_charts import charted_case
from .tables import NOT_MEASURED, Block, Cell, listing, microseconds, plain, ratio

Figure = Callable[[SolverRun], str]


def in_milliseconds(value_us: float) -> str:
    return microseconds(value_us / 1000)


def setup_time(solver: SolverRun) -> str:
    return in_milliseconds(solver.setup_us)


def solve_time(solver: SolverRun) -> str:
    return in_milliseconds(solver.solve_us)


def total_time(solver: SolverRun) -> str:
    return in_milliseconds(solver.total_us)


def iterations(solver: SolverRun) -> str:
    return str(solver.iterations)


def levels(solver: SolverRun) -> str:
    return str(solver.levels)


def complexity(solver: SolverRun) -> str:
    return f"{solver.complexity:.2f}"


def settings(solver: SolverRun) -> str:
    return plain(solver.settings)


def of(figure: Figure, *names: str) -> Cell:
    return lambda cell: " / ".join(figure(cell[0].solver(name)) for name in names)


def both(figure: Figure) -> Cell:
    return of(figure, "sinter", "hypre")


def rows(cell: list[Result]) -> str:
    return f"{cell[0].solve_details.rows:,}"


def memory(cell: list[Result]) -> str:
    return f"{cell[0].solve_details.peak_over_matrix:.2f}"


def table(group: str, columns: dict[str, Cell]) -> Block:
    write = listing("Problem", [group], columns)
    return lambda run: write(run) if run.has(group) else NOT_MEASURED


def whole_solves(run: Run) -> str:
    if not (run.has("amg.total") and run.has("amg.solve")):
        return NOT_MEASURED
    total, solve = (mean_ratio(run.of(group)) for group in ("amg.total", "amg.solve"))
    return (
        f"With multigrid, Sinter solves the model problems {total:.1f} times as fast as hypre on "
        f"the same GPU, set-up included,\nand {solve:.1f} times as fast once it is set up."
    )


def solves_chart(run: Run) -> str:
    link = "![The time of set-up and solve on each problem, beside hypre's](charts/solves.svg)"
    return link if run.has("amg.total") else NOT_MEASURED


def convergence_chart(run: Run) -> str:
    link = "![The residual against time, with multigrid, hypre and Jacobi](charts/convergence.svg)"
    return link if charted_case(run) else NOT_MEASURED


PHASES = {"Set-up": both(setup_time), "Solve": both(solve_time), "Iterations": both(iterations)}
PEER_SETTINGS = {"hypre's settings": of(settings, "hypre")}

SOLVE_BLOCKS: dict[str, Block] = {
    "whole-solves": whole_solves,
    "solves-chart": solves_chart,
    "convergence-chart": convergence_chart,
    "amg.total": table("amg.total", {"Rows": rows, **PHASES, "Ratio": ratio}),
    "amg.hierarchy": table(
        "amg.total",
        {"Levels": both(levels), "Complexity": both(complexity), "Memory": memory, **PEER_SETTINGS},
    ),
    "amg.solve": table(
        "amg.solve",
        {"Solve": both(solve_time), "Iterations": both(iterations), "Ratio": ratio} | PEER_SETTINGS,
    ),
    "amg.refresh": table(
        "amg.refresh",
        {
            "Refresh / first set-up": of(setup_time, "sinter", "first"),
            "Iterations after each": of(iterations, "sinter", "first"),
            "Ratio": ratio,
        },
    ),
    "solve.auto": table(
        "solve.auto",
        {
            "Defaults / hypre / Jacobi": of(total_time, "sinter", "hypre", "jacobi"),
            "Iterations": of(iterations, "sinter", "hypre", "jacobi"),
            "Ends as": of(settings, "sinter"),
            "Ratio": ratio,
        },
    ),
    "amg.scaling": table(
        "amg.scaling",
        {
            "Rows": rows,
            "Set-up": of(setup_time, "sinter"),
            "Solve": of(solve_time, "sinter"),
            "Iterations": of(iterations, "sinter"),
            "Levels": of(levels, "sinter"),
            "Memory": memory,
            "Ratio": ratio,
        },
    ),
    "amg.cpu": table("amg.cpu", {**PHASES, "Ratio": ratio, **PEER_SETTINGS}),
}
