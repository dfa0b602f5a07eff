"""From the matrices and operators of each library to CSR arrays and plain functions."""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._errors import InvalidArgument
from ._libraries import CuPy, Torch, library_for
from ._types import Array

Matrix: TypeAlias = Any
"""A square matrix: a sparse one of SciPy, CuPy or PyTorch in any format, or a dense Array."""

Operator: TypeAlias = Any
"""A function of one vector, or an object with such a `matvec`, like SciPy's LinearOperator."""


class Csr(NamedTuple):
    offsets: Array
    columns: Array
    values: Array

    @property
    def rows(self) -> int:
        return len(self.offsets) - 1

    def has_pattern_of(self, other: "Csr") -> bool:
        return _are_equal(self.offsets, other.offsets) and _are_equal(self.columns, other.columns)


def _are_equal(a: Array, b: Array) -> bool:
    is_comparable = type(a) is type(b) and a.shape == b.shape and a.device == b.device
    return is_comparable and bool((a == b).all())


def is_operator(a: Matrix | Operator) -> bool:
    return hasattr(a, "matvec") or callable(a)


def as_function(a: Matrix | Operator) -> Callable[[Array], Array]:
    if is_operator(a):
        function: Callable[[Array], Array] = a.matvec if hasattr(a, "matvec") else a
        return function
    if not hasattr(a, "__matmul__"):
        raise TypeError(f"M must be a matrix or an operator, but is a {type(a).__name__}")
    matrix = np.asarray(a) if isinstance(a, np.matrix) else a  # whose products have two axes
    return lambda x: matrix @ x


def _require_square(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InvalidArgument(f"A has the shape {tuple(shape)}, but must be a square matrix")


def _from_sparse(a: Matrix) -> Csr:
    """SciPy's or CuPy's. CuPy's conversions may sort the matrix that they are given."""
    if type(a).__module__.startswith("cupyx") and a.format != "csr":
        a = a.copy()
    csr = a.tocsr()
    entries = int(csr.indptr[-1])  # the arrays may be longer
    offsets, columns = csr.indptr, csr.indices[:entries]
    if offsets.dtype != columns.dtype or offsets.dtype not in (np.int32, np.int64):
        offsets, columns = offsets.astype(np.int64), columns.astype(np.int64)
    return Csr(offsets, columns, csr.data[:entries])


def _from_torch(a: Matrix) -> Csr:
    if str(a.layout) in ("torch.sparse_bsr", "torch.sparse_bsc"):
        a = a.to_sparse_coo()
    csr = a.to_sparse_csr()
    return Csr(csr.crow_indices(), csr.col_indices(), csr.values())


def _from_dense(a: Array) -> Csr:
    rows, columns = np.nonzero(a)
    offsets = np.searchsorted(rows, np.arange(len(a) + 1))
    return Csr(offsets, columns, a[rows, columns])


def is_csr(a: Matrix) -> bool:
    return (
        getattr(a, "format", None) == "csr" or str(getattr(a, "layout", "")) == "torch.sparse_csr"
    )


def as_csr(a: Matrix) -> Csr:
    """Views of the matrix's own arrays if it is in CSR already. The matrix never changes."""
    library = library_for(type(a))
    if not hasattr(a, "tocsr") and not isinstance(library, CuPy | Torch):
        if hasattr(a, "todense"):
            raise TypeError(f"Sinter takes no {type(a).__name__}: convert it to SciPy's CSR")
        a = np.asarray(a)
    _require_square(a.shape)
    if isinstance(library, Torch):
        return _from_torch(a)
    if isinstance(library, CuPy):
        floats = a if a.dtype.char in "fdFD" else a.astype(np.float64)
        a = importlib.import_module("cupyx.scipy.sparse").csr_matrix(floats)
    return _from_sparse(a) if hasattr(a, "tocsr") else _from_dense(a)
