"""What the charts share. They have a ground of their own, so they can be read on a dark page."""

from xml.sax.saxutils import escape

WIDTH, TOP = 760, 64
INK, FAINT, RULE, ACCENT = "#1f2328", "#59636e", "#d1d9e0", "#c2410c"


def text(x: float, y: float, words: str, size: int, colour: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )


def bar(x: float, y: float, width: float, height: int, colour: str, opacity: float) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" '
        f'fill="{colour}" fill-opacity="{opacity}"/>'
    )


def page(title: str, note: str, height: int, marks: list[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        text(16, 26, title, 16, INK),
        text(16, 46, note, 12, FAINT),
    ]
    return "\n".join([*lines, *marks, "</svg>", ""])
