"""Solving A x = b."""

from collections.abc import Callable
from typing import Any, TypedDict, Unpack

import numpy as np

from . import _core
from ._errors import InvalidArgument, NotConverged
from ._matrices import Matrix, Operator, as_csr, as_function, is_csr, is_operator
from ._report import Choice, Report
from ._system import Recipe, SetupOptions, System, check_names, target_for
from ._types import Array

_DEFAULT_MAX_ITERATIONS = 10_000
_LONGEST_HISTORY = 1 << 22


class SolveOptions(TypedDict, total=False):
    """The keywords of one solve.

    Attributes:
        x0: The guess to start from, which is not changed. By default it is 0.
        out: The array that receives x. It may be x0 or b.
        tolerance, rtol: The residual to reach, relative to b. By default it is 1e-8, or 1e-5 in
            single precision.
        absolute_tolerance, atol: A residual that is small enough for any b, 0 by default. With both
            tolerances 0, the solve is a fixed count of iterations, and raises no NotConverged.
        max_iterations, maxiter: The limit for all methods together, 10,000 by default.
        history: Whether the report gets the residuals of the first four million iterations.
        monitor: Is called with the count of iterations and the estimated relative residual. If it
            returns True, the solve stops and returns. On a GPU each call costs a wait.
        monitor_every: The iterations between its calls, 1 by default.

    rtol, atol and maxiter are SciPy's names for the same options.
    """

    x0: Array
    out: Array
    tolerance: float | None
    rtol: float | None
    absolute_tolerance: float | None
    atol: float | None
    max_iterations: int | None
    maxiter: int | None
    history: bool
    monitor: Callable[[int, float], object] | None
    monitor_every: int


class Options(SetupOptions, SolveOptions, total=False):
    """The keywords of a set-up and those of a solve."""


def _either(options: Any, name: str, scipy_name: str) -> Any:
    if name in options and scipy_name in options:
        raise TypeError(f"{name} and {scipy_name} are the same option")
    return options.get(name, options.get(scipy_name))


def _limits(options: SolveOptions) -> tuple[Any, ...]:
    """The options of _core.solve from x0 to monitor_every."""
    check_names(options, SolveOptions)
    count = _either(options, "max_iterations", "maxiter")
    history = None
    if options.get("history"):
        longest = _DEFAULT_MAX_ITERATIONS if count is None else max(count, 0)
        history = np.empty(min(longest + 1, _LONGEST_HISTORY))
    return (
        options.get("x0"),
        options.get("out"),
        _either(options, "tolerance", "rtol"),
        _either(options, "absolute_tolerance", "atol"),
        count,
        history,
        options.get("monitor"),
        options.get("monitor_every", 1),
    )


_HISTORY = 5  # its place among those


def _callbacks(a: Any, m: Any, options: SetupOptions) -> tuple[Any, ...]:
    """The last options of _core.solve."""
    apply = as_function(a) if is_operator(a) else None
    return apply, None if m is None else as_function(m), options.get("progress")


def _build_for(b: Array, operator: Operator, recipe: Recipe, kept: System | None) -> System:
    """Only b tells an operator's length and device, and often its type."""
    target = target_for(recipe.options, b, dtype=getattr(operator, "dtype", None))
    shape = np.shape(b)
    if not shape:
        raise InvalidArgument("b must be a vector, but has no axes")
    if kept and (kept.target, kept.rows) == (target, shape[0]):
        return kept
    return recipe.build(target, shape[0], None)


def _build_once(a: Matrix | Operator, b: Array, recipe: Recipe) -> System:
    if is_operator(a):
        return _build_for(b, a, recipe, None)
    matrix = as_csr(a)
    return recipe.build(target_for(recipe.options, matrix.values, b), matrix.rows, matrix)


def _solve(handle: object, b: Array, arguments: tuple[Any, ...]) -> tuple[Array, Report]:
    """`arguments` are the limits and then the callbacks."""
    x, record, miss = _core.solve(handle, b, arguments)
    report = Report(record, arguments[_HISTORY])
    if miss is not None:
        del handle  # or the traceback would keep the memory of a solve that is over
        raise NotConverged(miss, x, report)
    return x, report


class Solver:
    """Solves A x = b for many b, and keeps its set-up between the solves.

    A is a sparse matrix of SciPy, CuPy or PyTorch in any format, a dense matrix, or an operator: a
    function, or an object with `matvec` such as a LinearOperator. An operator gets and returns
    vectors of b's library. M is a matrix or an operator that is near the inverse of A. The solver
    has its own copy of a matrix A, so use `update` for new values.

    The other keywords are those of SetupOptions. With none, Sinter chooses the method and the
    preconditioner, and the next solve starts with what worked. Threads take turns at one solver,
    and run at once in different ones.
    """

    def __init__(
        self,
        A: Matrix | Operator,
        M: Matrix | Operator | None = None,
        **options: Unpack[SetupOptions],
    ) -> None:
        check_names(options, SetupOptions)
        self._recipe = Recipe(options, has_m=M is not None)
        self._callbacks = _callbacks(A, M, options)
        self._default_arguments = _limits({}) + self._callbacks
        self._operator = A if is_operator(A) else None
        self._system: System | None = None
        if self._operator is None:
            matrix = as_csr(A)
            self._system = self._recipe.build_on_copy(
                target_for(options, matrix.values), matrix, is_csr(A)
            )

    def solve(self, b: Array, **options: Unpack[SolveOptions]) -> tuple[Array, Report]:
        """Returns x, in b's library and shape and in the solver's type, and a Report.

        b is a vector or one column. The keywords are those of SolveOptions. It waits for the GPU.

        Raises:
            NotConverged: It missed its tolerance. The exception holds x and the report.
        """
        arguments = _limits(options) + self._callbacks if options else self._default_arguments
        system = self._system
        if system is None or system.matrix is None:
            system = self._system = _build_for(b, self._operator, self._recipe, system)
        return _solve(system.handle, b, arguments)

    def update(self, A: Matrix | Array) -> None:
        """Follows a new matrix, or if the last one was in CSR, a vector of new values for it.

        If the pattern is the same, multigrid keeps its aggregates and a factorization its ordering,
        which is cheaper than a new set-up. Otherwise it sets up again.
        """
        if self._system is None or self._system.matrix is None:
            raise InvalidArgument("the solver has an operator, so it has no values to update")
        self._system = self._recipe.update(self._system, A)

    @property
    def choice(self) -> Choice | None:
        """What the next solve will start with. For an operator it is None until the first solve."""
        return Choice(*_core.describe_system(self._system.handle)) if self._system else None


def solve(
    A: Matrix | Operator,
    b: Array,
    *,
    M: Matrix | Operator | None = None,
    **options: Unpack[Options],
) -> tuple[Array, Report]:
    """Solves A x = b once. Returns x, in b's library and shape, and a Report.

    A and M are as for Solver, but a CSR matrix is used where it lies, without a copy. It runs on
    the GPU if A or b is there, and in the type that they promote to. For SciPy's matrices, pass
    device="cuda" or device="auto" to use a GPU.

    The keywords are those of SetupOptions and SolveOptions, such as x0, tolerance, max_iterations,
    method and preconditioner. With none, Sinter chooses a method and a preconditioner, and goes on
    with stronger ones if those fail or are too slow.

    Raises:
        NotConverged: It missed its tolerance. The exception holds x and the report.
    """
    check_names(options, Options)
    setup: Any = {
        key: value for key, value in options.items() if key in SetupOptions.__annotations__
    }
    others: Any = {key: value for key, value in options.items() if key not in setup}
    arguments = _limits(others) + _callbacks(A, M, setup)
    return _solve(_build_once(A, b, Recipe(setup, has_m=M is not None)).handle, b, arguments)
