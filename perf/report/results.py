"""One run of sinter-perf."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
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
    moved_bytes: float

    @property
    def ratio(self) -> float:
        return self.baseline_us / self.own_us


@dataclass(frozen=True)
class Run:
    device: str
    cpu: str
    commit: str
    results: list[Result]

    def of(self, *groups: str) -> list[Result]:
        found = [result for group in groups for result in self.results if result.group == group]
        for group in groups:
            if not any(result.group == group for result in found):
                raise ReportError(
                    f"the run has no case of {group}; the docs need all of "
                    "sinter-perf --threads --json, on a GPU and with SINTER_TEST_DATA"
                )
        return found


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
        float(row["bytes"]),
    )
    if not (0 < result.own_us < math.inf and 0 < result.baseline_us < math.inf):
        raise ReportError(f"{result.group}, {result.case}: a time is not positive and finite")
    return result


def parse_run(content: bytes) -> Run:
    try:
        run = json.loads(content)
        results = [parse_result(row) for row in run["results"]]
        return Run(str(run["device"]), str(run["cpu"]), str(run["commit"]), results)
    except KeyError as error:
        raise ReportError(f"the JSON lacks the key {error}") from error
    except (ValueError, TypeError) as error:
        raise ReportError(f"this is not the output of sinter-perf --json: {error}") from error
