"""The tables of sinter-perf-mpi's run."""

import re
from dataclasses import replace

from .results import ReportError, Result, Run
from .solves import PEER_SETTINGS, PHASES, table
from .tables import heading, markdown, mean_and_worst, plain, ratio, times

MAIN_GROUP = "ranks.cg.cpu"
MULTIGRID_GROUP = "ranks.amg.cpu"
OPERATIONS = {
    MAIN_GROUP: "CG",
    "ranks.cg.other.cpu": "CG",
    "ranks.pipecg.cpu": "Pipelined CG",
    "ranks.dot.cpu": "Dot product",
}
CASE = re.compile(r"(?P<problem>.+) on (?P<ranks>\d+) ranks?")


def problem_and_ranks(result: Result) -> tuple[str, int]:
    match = CASE.fullmatch(result.case)
    if not match:
        raise ReportError(f"{result.group} has a case of an unknown form: {result.case}")
    return match["problem"], int(match["ranks"])


def machine_and_mean(run: Run) -> str:
    columns = {"Host": plain(run.cpu), "Commit": plain(run.commit)}
    for group in filter(run.has, (MAIN_GROUP, MULTIGRID_GROUP)):
        columns[f"`{group}`: geometric mean, worst"] = mean_and_worst(run.of(group))
    return markdown([list(columns), list(columns.values())])


def scaling(run: Run) -> str:
    """A row for each operation and problem, and a column for each count of ranks."""
    rows: dict[str, dict[int, str]] = {}
    for result in run.of(*filter(run.has, OPERATIONS)):
        problem, ranks = problem_and_ranks(result)
        label = f"{OPERATIONS[result.group]}, {heading(problem)}"
        rows.setdefault(label, {})[ranks] = times([result])
    counts = sorted({count for cells in rows.values() for count in cells})
    body = [[label, *(cells.get(count, "") for count in counts)] for label, cells in rows.items()]
    return markdown([["Ranks", *map(str, counts)], *body])


def multigrid(run: Run) -> str:
    by_ranks = sorted(run.of(MULTIGRID_GROUP), key=lambda result: problem_and_ranks(result)[1])
    write = table(MULTIGRID_GROUP, {**PHASES, "Ratio": ratio, **PEER_SETTINGS})
    return write(replace(run, results=by_ranks))


def ranks_tables(run: Run) -> str:
    tables = [machine_and_mean(run)]
    if any(map(run.has, OPERATIONS)):
        tables.append(scaling(run))
    if run.has(MULTIGRID_GROUP):
        tables.append(multigrid(run))
    return "\n\n".join(tables)
