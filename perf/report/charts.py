"""The charts of ratios, and the list of all charts."""

import math
from collections.abc import Callable

from .groups import GROUPS, HEADLINE, HEADLINE_SOLVES, summarized_groups
from .results import Run, mean_ratio
from .solve_charts import convergence, time_to_solution
from .svg import ACCENT, FAINT, INK, RULE, TOP, WIDTH, bar, page, text

LEFT, RIGHT, BOTTOM = 290, 50, 34


def frame(title: str, note: str, height: int, ticks: dict[float, float], marks: list[str]) -> str:
    """`ticks` gives the x of each ratio on the axis."""
    bottom = height - BOTTOM
    axis = []
    for value, x in ticks.items():
        colour = INK if value == 1 else RULE
        axis.append(f'<path d="M{x:.1f} {TOP}V{bottom}" stroke="{colour}"/>')
        axis.append(text(x, bottom + 18, f"{value:g}×", 12, FAINT, "middle"))
    return page(title, note, height, [*axis, *marks])


def label(y: float, name: str) -> list[str]:
    group = GROUPS[name]
    return [
        text(LEFT - 12, y - 2, group.cases, 13, INK, "end"),
        text(LEFT - 12, y + 12, f"against {group.baseline}", 11, FAINT, "end"),
    ]


def headline(run: Run) -> str:
    """A bar for each group's mean, from 0. Whole solves come first."""
    pitch = 36
    solves = [(mean_ratio(run.of(name)), name) for name in HEADLINE_SOLVES if run.has(name)]
    others = [name for name in summarized_groups(run) if name in HEADLINE]
    means = solves + sorted(((mean_ratio(run.of(name)), name) for name in others), reverse=True)
    top = math.ceil(max(means)[0])
    scale = (WIDTH - LEFT - RIGHT) / top
    marks = []
    for row, (mean, name) in enumerate(means):
        y = TOP + (row + 0.5) * pitch
        marks += label(y, name)
        marks.append(bar(LEFT, y - 10, mean * scale, 20, ACCENT, 0.85))
        marks.append(text(LEFT + mean * scale + 6, y + 5, f"{mean:.2f}×", 13, INK))
    ticks = {float(n): LEFT + n * scale for n in range(0, top + 1, max(1, top // 8))}
    return frame(
        f"How many times as fast as {'hypre and ' if solves else ''}NVIDIA's libraries",
        f"Geometric means on {run.device}",
        TOP + len(means) * pitch + BOTTOM,
        ticks,
        marks,
    )


def every_case(run: Run) -> str:
    """A dot for each case, on a logarithmic axis."""
    pitch = 34
    names = summarized_groups(run)
    powers = [math.log2(result.ratio) for result in run.of(*names)]
    low, high = min(-1, math.floor(min(powers))), max(1, math.ceil(max(powers)))

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    marks = []
    for row, name in enumerate(names):
        y = TOP + (row + 0.5) * pitch
        marks += label(y, name)
        marks += [
            f'<circle cx="{x_of(result.ratio):.1f}" cy="{y:.1f}" r="4" fill="{ACCENT}" '
            'fill-opacity="0.45"/>'
            for result in run.of(name)
        ]
    return frame(
        "The baseline's time over Sinter's, in every case",
        f"{run.device} and {run.cpu}. Right of the dark line, Sinter is faster.",
        TOP + len(names) * pitch + BOTTOM,
        {2.0**power: x_of(2.0**power) for power in range(low, high + 1)},
        marks,
    )


# A chart is None if the run lacks its figures.
CHARTS: dict[str, Callable[[Run], str | None]] = {
    "headline": headline,
    "every-case": every_case,
    "solves": time_to_solution,
    "convergence": convergence,
}
