"""Rewrites the docs' tables and charts from the JSON of sinter-perf --threads --json."""

import argparse
import re
import sys
from pathlib import Path

from .charts import CHARTS
from .results import ReportError, Run, parse_run
from .tables import BLOCKS

PAGES = ["README.md", "docs/performance.md"]
KEPT_RUN = "perf/results.json"
MARKED = re.compile(r"(<!-- figures (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill_in(page: str, run: Run) -> str:
    def block(match: re.Match[str]) -> str:
        if match[2] not in BLOCKS:
            raise ReportError(f"a page asks for the unknown figures {match[2]}")
        return f"{match[1]}\n{BLOCKS[match[2]](run)}\n\n{match[3]}"

    return MARKED.sub(block, page)


def render(root: Path, content: bytes) -> dict[Path, bytes]:
    """Makes everything before anything is written, so a bad run changes no file."""
    run = parse_run(content)
    texts = {root / page: fill_in((root / page).read_text("utf-8"), run) for page in PAGES}
    texts |= {root / f"docs/charts/{name}.svg": draw(run) for name, draw in CHARTS.items()}
    return {path: text.encode() for path, text in texts.items()} | {root / KEPT_RUN: content}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/report", description=__doc__)
    parser.add_argument("run", nargs="?", type=Path, help=f"replaces {KEPT_RUN}, the default")
    parser.add_argument("--check", action="store_true", help="only say what is out of date")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the checkout")
    arguments = parser.parse_args()
    try:
        files = render(arguments.root, (arguments.run or arguments.root / KEPT_RUN).read_bytes())
        stale = [p for p, content in files.items() if not p.exists() or p.read_bytes() != content]
        for path in stale:
            if not arguments.check:
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(files[path])
            print(f"{path} is out of date" if arguments.check else f"wrote {path}")
    except (ReportError, OSError) as error:
        print(f"scripts/report: {error}", file=sys.stderr)
        return 2
    return int(arguments.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
