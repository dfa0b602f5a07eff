"""A run of one of the benchmarks, and its JSON."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Any, TypeVar

Details = TypeVar("Details")


class ReportError(Exception):
    """What is wrong with the input, for the user."""


@dataclass(frozen=True)
class SolverRun:
    settings: str
    setup_us: float
    solve_us: float
    iterations: int
    levels: int
    complexity: float
    history: list[tuple[int, float]]  # iterations and their relative residuals; mostly empty

    @property
    def total_us(self) -> float:
        return self.setup_us + self.solve_us


@dataclass(frozen=True)
class SolveDetails:
    rows: int
    matrix_bytes: int
    peak_over_matrix: float
    solvers: dict[str, SolverRun]


@dataclass(frozen=True)
class Factors:
    settings: str
    setup_us: float  # 0 if it was not timed apart
    entries: int


@dataclass(frozen=True)
class FactorDetails:
    rows: int
    own_factors: Factors
    baseline_factors: Factors


@dataclass(frozen=True)
class Integration:
    us: float
    steps: int
    iterations: int


@dataclass(frozen=True)
class IntegratorDetails:
    steps: int
    iterations: int
    baseline_steps: int
    baseline_iterations: int
    baseline_settings: str
    sinter_gmres: Integration


AnyDetails = SolveDetails | FactorDetails | IntegratorDetails


@dataclass(frozen=True)
class Result:
    group: str
    case: str
    own_us: float
    baseline: str
    baseline_us: float
    moved_bytes: int
    details: AnyDetails | None

    @property
    def ratio(self) -> float:
        return self.baseline_us / self.own_us

    @property
    def solve_details(self) -> SolveDetails:
        return self.details_of(SolveDetails)

    @property
    def factor_details(self) -> FactorDetails:
        return self.details_of(FactorDetails)

    def details_of(self, kind: type[Details]) -> Details:
        if not isinstance(self.details, kind):
            raise ReportError(f"{self.group}, {self.case}: the case lacks its details")
        return self.details

    def solver(self, name: str) -> SolverRun:
        if name not in self.solve_details.solvers:
            raise ReportError(f"{self.group}, {self.case}: the details lack the solver {name}")
        return self.solve_details.solvers[name]


@dataclass(frozen=True)
class Run:
    device: str
    cpu: str
    commit: str
    results: list[Result]

    def has_family(self, name: str) -> bool:
        return any(result.group.startswith(f"{name}.") for result in self.results)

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


def parse_solver_run(run: dict[str, Any]) -> SolverRun:
    solver = SolverRun(
        str(run["settings"]),
        float(run["setup_us"]),
        float(run["solve_us"]),
        int(run["iterations"]),
        int(run["levels"]),
        float(run["complexity"]),
        [(int(iteration), float(residual)) for iteration, residual in run["history"]],
    )
    if not (0 < solver.setup_us < math.inf and 0 < solver.solve_us < math.inf):
        raise ValueError("a solver's time is not positive and finite")
    return solver


def parse_factors(factors: dict[str, Any]) -> Factors:
    parsed = Factors(str(factors["settings"]), float(factors["setup_us"]), int(factors["entries"]))
    if not 0 <= parsed.setup_us < math.inf:
        raise ValueError("the time of a set-up is negative or not finite")
    return parsed


def parse_integrator(details: dict[str, Any]) -> IntegratorDetails:
    gmres = details["sinter_gmres"]
    return IntegratorDetails(
        int(details["steps"]),
        int(details["iterations"]),
        int(details["baseline_steps"]),
        int(details["baseline_iterations"]),
        str(details["baseline_settings"]),
        Integration(float(gmres["us"]), int(gmres["steps"]), int(gmres["iterations"])),
    )


def parse_details(details: dict[str, Any]) -> AnyDetails:
    if "baseline_steps" in details:
        return parse_integrator(details)
    if "own_factors" in details:
        return FactorDetails(
            int(details["rows"]),
            parse_factors(details["own_factors"]),
            parse_factors(details["baseline_factors"]),
        )
    return SolveDetails(
        int(details["rows"]),
        int(details["matrix_bytes"]),
        float(details["peak_over_matrix"]),
        {name: parse_solver_run(run) for name, run in dict(details["solvers"]).items()},
    )


def parse_result(row: dict[str, Any]) -> Result:
    result = Result(
        str(row["group"]),
        str(row["case"]),
        float(row["sinter_us"]),
        str(row["baseline"]),
        float(row["baseline_us"]),
        int(row["bytes"]),
        parse_details(row["details"]) if "details" in row else None,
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
        | ({"details": asdict(result.details)} if result.details else {})
        for result in run.results
    ]
    lines = ",\n".join(f"  {json.dumps(row)}" for row in rows)
    return f'{head.removesuffix("}")}, "results": [\n{lines}\n]}}\n'
