"""A run of sinter-perf or sinter-perf-mpi, and its JSON."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any


class ReportError(Exception):
    """What is wrong with the input, for the user."""


@dataclass(frozen=True)
class Result:
    group: str
    case: str
    own_us: float
    baseline: str
    baseline_us: float
    moved_bytes: int

    @property
    def ratio(self) -> float:
        return self.baseline_us / self.own_us


@dataclass(frozen=True)
class Run:
    device: str
    cpu: str
    commit: str
    results: list[Result]

    @property
    def is_on_ranks(self) -> bool:
        return any(result.group.startswith("ranks.") for result in self.results)

    def has(self, group: str) -> bool:
        return any(result.group == group for result in self.results)

    def of(self, *groups: str) -> list[Result]:
        for group in groups:
            if not self.has(group):
                raise ReportError(
                    f"the run has no case of {group}; the docs need all of "
                    "sinter-perf --threads --json, on a GPU, with SINTER_TEST_DATA and with the "
                    "Python peers' packages"
                )
        return [result for group in groups for result in self.results if result.group == group]


def mean_ratio(results: Iterable[Result]) -> float:
    return geometric_mean(result.ratio for result in results)


def worst_ratio(results: Iterable[Result]) -> float:
    return min(result.ratio for result in results)


def parse_result(row: dict[str, Any]) -> Result:
    result = Result(
        str(row["group"]),
        str(row["case"]),
        float(row["sinter_us"]),
        str(row["baseline"]),
        float(row["baseline_us"]),
        int(row["bytes"]),
    )
    if not (0 < result.own_us < math.inf and 0 < result.baseline_us < math.inf):
        raise ReportError(f"{result.group}, {result.case}: a time is not positive and finite")
    return result


def read_run(path: Path) -> Run:
    try:
        run = json.loads(path.read_bytes())
        results = [parse_result(row) for row in run["results"]]
        return Run(str(run["device"]), str(run["cpu"]), str(run["commit"]), results)
    except KeyError as error:
        raise ReportError(f"{path} lacks the key {error}") from error
    except (ValueError, TypeError, OverflowError) as error:
        raise ReportError(f"{path} is not the output of sinter-perf --json: {error}") from error


def join_runs(parts: Sequence[Run]) -> Run:
    """One run from its parts. A case that is in several has the figures of the last."""
    for key in ("device", "cpu", "commit"):
        values = dict.fromkeys(getattr(part, key) for part in parts)
        if len(values) > 1:
            raise ReportError(f"the parts of a run differ in their {key}: {' and '.join(values)}")
    latest = {(result.group, result.case): result for part in parts for result in part.results}
    return replace(parts[0], results=list(latest.values()))


def as_json(run: Run) -> str:
    """With a line for each case, so that a diff shows which ones changed."""
    head = json.dumps({"device": run.device, "cpu": run.cpu, "commit": run.commit})
    rows = [
        {
            "group": result.group,
            "case": result.case,
            "sinter_us": result.own_us,
            "baseline": result.baseline,
            "baseline_us": result.baseline_us,
            "bytes": result.moved_bytes,
        }
        for result in run.results
    ]
    lines = ",\n".join(f"  {json.dumps(row)}" for row in rows)
    return f'{head.removesuffix("}")}, "results": [\n{lines}\n]}}\n'
