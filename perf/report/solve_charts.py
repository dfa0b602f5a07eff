"""The charts of whole solves."""

import math

from .results import ReportError, Result, Run, SolverRun
from .svg import ACCENT, FAINT, INK, RULE, TOP, WIDTH, bar, page, text
from .tables import microseconds

PEER_COLOUR = "#0969da"
CURVES = {
    "multigrid": ("Sinter with multigrid", ACCENT),
    "hypre": ("hypre", PEER_COLOUR),
    "jacobi": ("Sinter with Jacobi", FAINT),
}


def duration(solver: SolverRun) -> str:
    return f"{microseconds(solver.total_us / 1000)} ms"


def time_to_solution(run: Run) -> str | None:
    """Two bars for each problem. The longer fills the width, since the problems differ in size."""
    if not run.has("amg.total"):
        return None
    left, right, pitch, thickness = 130, 230, 44, 16
    results = run.of("amg.total")
    marks = []
    for row, result in enumerate(results):
        y = TOP + row * pitch
        sides = [("Sinter", result.solver("sinter"), ACCENT)]
        sides += [("hypre", result.solver("hypre"), PEER_COLOUR)]
        scale = (WIDTH - left - right) / max(solver.total_us for _, solver, _ in sides)
        marks.append(text(left - 12, y + thickness + 5, result.case, 13, INK, "end"))
        for name, solver, colour in sides:
            ready, done = left + solver.setup_us * scale, left + solver.total_us * scale
            words = f"{name}: {duration(solver)}, {solver.iterations} iterations"
            marks.append(bar(left, y, ready - left, thickness, colour, 0.4))
            marks.append(bar(ready, y, done - ready, thickness, colour, 0.9))
            marks.append(text(done + 6, y + thickness - 4, words, 12, colour))
            y += thickness + 1
    return page(
        "Time to a solution with multigrid",
        f"{run.device}. Pale is the set-up and dark is the solve. Each problem has its own scale.",
        TOP + len(results) * pitch + 6,
        marks,
    )


def charted_case(run: Run) -> Result | None:
    """The one whose residuals were recorded."""
    results = run.of("solve.auto") if run.has("solve.auto") else []
    for result in results:
        solvers = result.solve_details.solvers
        if all(name in solvers and solvers[name].history for name in CURVES):
            return result
    return None


def curve(solver: SolverRun) -> list[tuple[float, float]]:
    """Powers of ten of the milliseconds and of the residual. Iterations take equal times."""
    step_us = solver.solve_us / max(1, solver.iterations)
    points = [
        (math.log10(elapsed_us / 1000), math.log10(residual))
        for iteration, residual in solver.history
        if (elapsed_us := solver.setup_us + iteration * step_us) > 0 and residual > 0
    ]
    if not points:
        raise ReportError("a history of residuals holds nothing positive")
    return points


def convergence(run: Run) -> str | None:
    result = charted_case(run)
    if not result:
        return None
    left, right, top, bottom = 64, WIDTH - 36, TOP + 6, 350
    curves = {name: curve(result.solver(name)) for name in CURVES}
    times = [time for points in curves.values() for time, _ in points]
    residuals = [residual for points in curves.values() for _, residual in points]
    # The axis leaves out the first iterations of a solver whose set-up is far shorter than others'.
    last = math.floor(max(times)) + 1
    first = max(math.floor(min(times)), math.floor(curves["multigrid"][0][0]) - 1)
    lowest, highest = math.floor(min(residuals)), math.floor(max(residuals)) + 1

    def x_of(power: float) -> float:
        return left + (max(power, first) - first) / (last - first) * (right - left)

    def y_of(power: float) -> float:
        return bottom - (power - lowest) / (highest - lowest) * (bottom - top)

    marks = []
    for power in range(first, last + 1):
        marks.append(f'<path d="M{x_of(power):.1f} {top}V{bottom}" stroke="{RULE}"/>')
        marks.append(text(x_of(power), bottom + 18, f"{10.0**power:g} ms", 12, FAINT, "middle"))
    for power in range(lowest + lowest % 2, highest + 1, 2):
        marks.append(f'<path d="M{left} {y_of(power):.1f}H{right}" stroke="{RULE}"/>')
        marks.append(
            text(left - 8, y_of(power) + 4, f"1e{power}" if power else "1", 12, FAINT, "end")
        )
    for row, (name, (label, colour)) in enumerate(CURVES.items()):
        solver = result.solver(name)
        shown = [(first, 0), *(point for point in curves[name] if point[0] >= first)]
        path = " ".join(f"{x_of(time):.1f},{y_of(residual):.1f}" for time, residual in shown)
        words = f"{label}: {duration(solver)}, {solver.iterations} iterations"
        marks.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        marks.append(text(left, bottom + 44 + 18 * row, words, 13, colour))
    return page(
        f"The relative residual against time, on {result.case}",
        f"{run.device}. A curve stays at 1 until its set-up has ended.",
        bottom + 44 + 18 * len(CURVES),
        marks,
    )
