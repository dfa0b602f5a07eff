"""A preconditioner on its own."""

from functools import cache
from typing import Any, Unpack

import numpy as np

from . import _core
from ._matrices import Matrix, as_csr, is_csr, is_operator
from ._report import PreconditionerInfo, make_preconditioner_info
from ._system import Recipe, SetupOptions, check_names, target_for
from ._types import TYPE_NAMES, Array, DType


@cache
def _is_complex(dtype: DType) -> bool:
    return "complex" in str(dtype)


class Preconditioner:
    """An M that is near the inverse of A. It works as the `M` of SciPy's and CuPy's solvers.

    A is a matrix as for Solver, and is copied. The keywords are those of SetupOptions, and the
    default `preconditioner` is "amg". M is Hermitian if A is, though "ilut" only with
    method="cg" or "minres". With method="minres", M is also positive definite. It has no
    adjoint, which SciPy's bicg and qmr need.
    """

    def __init__(self, A: Matrix, **options: Unpack[SetupOptions]) -> None:
        check_names(options, SetupOptions)
        if is_operator(A):
            raise TypeError("a Preconditioner needs the entries of A, which an operator lacks")
        matrix = as_csr(A)
        self._recipe = Recipe(options, is_preconditioner=True)
        self._system = self._recipe.build_on_copy(
            target_for(options, matrix.values), matrix, is_csr(A)
        )

    @property
    def shape(self) -> tuple[int, int]:
        """That of A."""
        return self._system.rows, self._system.rows

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type that M computes in."""
        return np.dtype(TYPE_NAMES[self._system.target.dtype])

    @property
    def info(self) -> PreconditionerInfo:
        """Its kind, and its hierarchy or factors."""
        return make_preconditioner_info(_core.describe_system(self._system.handle))

    def matvec(self, x: Array, *, out: Array = None) -> Array:
        """M x, for a vector or one column."""
        if _is_complex(getattr(x, "dtype", None)) and self.dtype.kind != "c":
            product = self.matvec(x.real) + 1j * self.matvec(x.imag)
            return product if out is None else _core.copy(product, None, out)
        return _core.precondition(self._system.handle, x, out)

    def __matmul__(self, x: Array) -> Array:
        """As matvec, and also for several columns, which SciPy's lobpcg passes."""
        shape = np.shape(x)
        if len(shape) != 2 or shape[1] == 1:
            return self.matvec(x)
        is_complex = _is_complex(getattr(x, "dtype", None))
        product = _core.copy(x, None if is_complex else self._system.target.dtype, None)
        for j in range(shape[1]):
            self.matvec(product[:, j], out=product[:, j])
        return product

    def update(self, A: Matrix | Array) -> None:
        """Follows a new matrix or new values, as Solver.update does."""
        self._system = self._recipe.update(self._system, A)
