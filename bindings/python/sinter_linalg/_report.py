"""What Sinter says of a solve and of a set-up. The fields are in the order of core/report.c."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core


class Attempt(NamedTuple):
    """One method with one preconditioner, which a solve has run. `why` can follow "because"."""

    method: str
    preconditioner: str
    restart: int
    reason: str
    iterations: int
    why: str


class Choice(NamedTuple):
    """What a solver's next solve will start with."""

    method: str
    preconditioner: str
    restart: int
    why: str


class Hierarchy(NamedTuple):
    """Multigrid's matrices, from A itself to the coarsest, and the memory that they take."""

    rows: tuple[int, ...]
    entries: tuple[int, ...]
    block_size: int
    nbytes: int


class Factors(NamedTuple):
    """The factors of an LU or ILU, or the inverses of block Jacobi."""

    preconditioner: str
    entries: int
    nbytes: int
    failed_pivots: int
    failed_row: int | None
    shift: float


class PreconditionerInfo(NamedTuple):
    """What a Preconditioner consists of, and how long it last took to build or refresh."""

    preconditioner: str
    setup_seconds: float
    hierarchy: Hierarchy | None
    factors: Factors | None


@dataclass(init=False)
class Report:
    """How a solve ended. Printing it gives a summary.

    Attributes:
        reason: "converged", "iteration_limit", "stagnation", "breakdown", "indefinite",
            "not_finite", "stopped", "diverged" or "rounding_level".
        iterations: Those of all attempts together.
        residual: |b - A x|, recomputed from the final x.
        relative_residual: That over |b|.
        scaled_residual: The same, with each equation divided by its row's largest entry.
        tolerance: The relative tolerance that applied.
        method, preconditioner: Those of the last attempt.
        looks_singular: Whether it did not converge, and A seems to have a null direction.
        singular_row: If A is singular whatever its nonzero entries are, a row without a pivot.
        setup_seconds: Spent on hierarchies and factors since the last solve.
        lu_entries, lu_work: What complete LU was foreseen to take, or 0.
        lu_is_over_budget: Whether that is why it was not used.
        attempts: What was tried, why, and how it ended.
        hierarchy, factors: Those of the last attempt that had any.
        history: If it was asked for, the estimate of the relative residual after each iteration,
            from 0 on.
    """

    reason: str
    iterations: int
    residual: float
    relative_residual: float
    scaled_residual: float
    tolerance: float
    method: str
    preconditioner: str
    looks_singular: bool
    singular_row: int | None
    setup_seconds: float
    lu_entries: float
    lu_work: float
    lu_is_over_budget: bool
    attempts: tuple[Attempt, ...]
    hierarchy: Hierarchy | None
    factors: Factors | None
    history: NDArray[np.float64] | None

    def __init__(self, record: bytes, history: NDArray[np.float64] | None) -> None:
        """Decoding C's record takes as long as a tiny solve, so it waits for the first reader."""
        self._record = record
        self.history = None if history is None else history[: self.iterations + 1].copy()

    def _decode(self) -> None:
        if record := vars(self).get("_record"):
            *plain, attempts, hierarchy, factors = _core.read_report(record)
            values = *plain, tuple(map(Attempt._make, attempts)), *_parts(hierarchy, factors)
            vars(self).update(zip(Report.__annotations__, values, strict=False))
            self._record = b""

    if not TYPE_CHECKING:  # which would then allow any name

        def __getattr__(self, name: str) -> Any:
            self._decode()
            return object.__getattribute__(self, name)

    def __getstate__(self) -> dict[str, Any]:
        self._decode()  # the record has addresses of this process
        return vars(self)

    @property
    def converged(self) -> bool:
        """Whether x meets the tolerance."""
        return self.reason == "converged"

    def __str__(self) -> str:
        lines = [
            f"{self.reason} after {self.iterations} iterations, with a relative residual of "
            f"{self.relative_residual:.2e} for a tolerance of {self.tolerance:g}"
        ]
        lines += [
            f"  {attempt.method} with {attempt.preconditioner}, because {attempt.why}: "
            f"{attempt.reason} after {attempt.iterations}"
            for attempt in self.attempts
        ]
        if self.looks_singular:
            lines.append("  the matrix looks singular")
        return "\n".join(lines)


def _parts(hierarchy: Any, factors: Any) -> tuple[Hierarchy | None, Factors | None]:
    return hierarchy and Hierarchy(*hierarchy), factors and Factors(*factors)


def make_preconditioner_info(facts: tuple[Any, ...]) -> PreconditionerInfo:
    return PreconditionerInfo(facts[0], facts[1], *_parts(*facts[2:]))
