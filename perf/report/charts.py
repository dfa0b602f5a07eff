"""SVG charts. They have a ground of their own, so that they can be read on a dark page."""

import math
from collections.abc import Callable
from xml.sax.saxutils import escape

from .groups import GROUPS, HEADLINE, summarized_groups
from .results import Run, mean_ratio

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 760, 290, 50, 64, 34
INK, FAINT, RULE, ACCENT = "#1f2328", "#59636e", "#d1d9e0", "#c2410c"


def text(x: float, y: float, words: str, size: int, colour: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )


def frame(title: str, note: str, height: int, ticks: dict[float, float], marks: list[str]) -> str:
    """`ticks` gives the x of each ratio on the axis."""
    bottom = height - BOTTOM
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        text(16, 26, title, 16, INK),
        text(16, 46, note, 12, FAINT),
    ]
    for value, x in ticks.items():
        colour = INK if value == 1 else RULE
        lines.append(f'<path d="M{x:.1f} {TOP}V{bottom}" stroke="{colour}"/>')
        lines.append(text(x, bottom + 18, f"{value:g}×", 12, FAINT, "middle"))
    return "\n".join([*lines, *marks, "</svg>", ""])


def label(y: float, name: str) -> list[str]:
    group = GROUPS[name]
    return [
        text(LEFT - 12, y - 2, group.cases, 13, INK, "end"),
        text(LEFT - 12, y + 12, f"against {group.baseline}", 11, FAINT, "end"),
    ]


def headline(run: Run) -> str:
    """A bar for each group's mean, from 0."""
    pitch = 36
    means = sorted(((mean_ratio(run.of(name)), name) for name in HEADLINE), reverse=True)
    top = math.ceil(means[0][0])
    scale = (WIDTH - LEFT - RIGHT) / top
    marks = []
    for row, (mean, name) in enumerate(means):
        y = TOP + (row + 0.5) * pitch
        marks += label(y, name)
        marks.append(
            f'<rect x="{LEFT}" y="{y - 10:.1f}" width="{mean * scale:.1f}" height="20" '
            f'fill="{ACCENT}" fill-opacity="0.85"/>'
        )
        marks.append(text(LEFT + mean * scale + 6, y + 5, f"{mean:.2f}×", 13, INK))
    ticks = {float(n): LEFT + n * scale for n in range(0, top + 1, max(1, top // 8))}
    return frame(
        "How many times as fast as NVIDIA's libraries",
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


CHARTS: dict[str, Callable[[Run], str]] = {"headline": headline, "every-case": every_case}
