"""Rewrites the docs' tables and charts from the JSON of the benchmarks."""

import argparse
import re
import sys
from pathlib import Path

from .bindings import python_tables, sundials_tables
from .charts import CHARTS
from .factors import FACTOR_BLOCKS
from .ranks import ranks_tables
from .results import ReportError, Run, as_json, join_runs, read_run
from .solves import SOLVE_BLOCKS
from .tables import BLOCKS, NOT_MEASURED

PAGES = ["README.md", "docs/performance.md"]
KEPT_RUN = "perf/results.json"
# These families of groups have programs of their own, so each has its own run and block.
SIDE_RUNS = {"ranks": ranks_tables, "python": python_tables, "sundials": sundials_tables}
KEPT_SIDE_RUN = "perf/results-{}.json"
MARKED = re.compile(r"(<!-- figures (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill_in(page: str, blocks: dict[str, str]) -> str:
    def block(match: re.Match[str]) -> str:
        if match[2] not in blocks:
            raise ReportError(f"a page asks for the unknown figures {match[2]}")
        return f"{match[1]}\n{blocks[match[2]]}\n\n{match[3]}"

    return MARKED.sub(block, page)


def read_new_runs(paths: list[Path]) -> dict[str, Run]:
    """Each under the name of the kept file that it replaces."""
    parts: dict[str, list[Run]] = {}
    for part in map(read_run, paths):
        family = next(filter(part.has_family, SIDE_RUNS), None)
        parts.setdefault(KEPT_SIDE_RUN.format(family) if family else KEPT_RUN, []).append(part)
    return {name: join_runs(runs) for name, runs in parts.items()}


def render(root: Path, new_runs: dict[str, Run]) -> dict[Path, bytes]:
    """Makes everything before anything is written, so a bad run changes no file."""
    run = new_runs.get(KEPT_RUN) or read_run(root / KEPT_RUN)
    blocks = {name: write(run) for name, write in (BLOCKS | SOLVE_BLOCKS | FACTOR_BLOCKS).items()}
    for family, write in SIDE_RUNS.items():
        name = KEPT_SIDE_RUN.format(family)
        side_run = new_runs.get(name) or ((root / name).exists() and read_run(root / name))
        blocks[family] = write(side_run) if side_run else NOT_MEASURED
    texts = {page: fill_in((root / page).read_text("utf-8"), blocks) for page in PAGES}
    texts |= {f"docs/charts/{name}.svg": svg for name, draw in CHARTS.items() if (svg := draw(run))}
    texts |= {name: as_json(new_run) for name, new_run in new_runs.items()}
    return {root / name: text.encode() for name, text in texts.items()}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/report", description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        help=f"output of --json. Together, sinter-perf's files replace {KEPT_RUN}, and "
        f"those of each other benchmark replace its {KEPT_SIDE_RUN.format('NAME')}. A case in "
        "several files has the last one's figures. A run without a file stays as it is.",
    )
    parser.add_argument("--check", action="store_true", help="only say what is out of date")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the checkout")
    arguments = parser.parse_args()
    try:
        files = render(arguments.root, read_new_runs(arguments.files))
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
