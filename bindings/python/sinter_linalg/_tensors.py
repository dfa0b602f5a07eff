"""Contractions, calls on rows, and copies."""

from typing import Any

from . import _core
from ._types import Array, Axes, DType, Scalar, type_number


def einsum(
    spec: str, *operands: Array, alpha: Scalar = 1.0, beta: Scalar = None, out: Array = None
) -> Array:
    """alpha numpy.einsum(spec, *operands) + beta out, for up to 32 operands in a cheap order.

    A * after an operand's indices conjugates it, as in "ki*,kj->ij". The operands are promoted as
    in NumPy, but integers alone give float64. The result is never a view, and `out` must not
    overlap an operand. Without beta, `out` is not read.
    """
    return _core.einsum(spec, operands, alpha, beta, out)


def softmax(x: Array, axis: int = -1, *, out: Array = None) -> Array:
    """exp(x) / sum(exp(x)) along the axis, for values of any size. `out` may be x.

    -Inf gives 0, even in a row that has nothing else.
    """
    return _core.softmax(x, axis, out)


def layer_norm(
    x: Array, weight: Array = None, bias: Array = None, *, eps: float = 1e-5, out: Array = None
) -> Array:
    """(x - mean) / sqrt(variance + eps) weight + bias over the last axis, in x's type."""
    return _core.layer_norm(x, weight, bias, eps, out)


def rms_norm(x: Array, weight: Array = None, *, eps: float = 1e-6, out: Array = None) -> Array:
    """x / sqrt(mean(x^2) + eps) weight over the last axis, in x's type."""
    return _core.rms_norm(x, weight, eps, out)


def attention(
    q: Array,
    k: Array,
    v: Array,
    mask: Array = None,
    *,
    scale: float | None = None,
    is_causal: bool = False,
    out: Array = None,
) -> Array:
    """softmax(scale q k^T + mask) v, in one kernel that never stores the scores.

    q is (..., M, D), k is (..., N, D) and v is (..., N, E), all of float16, bfloat16 or float32.
    The default scale is 1 / sqrt(D). A boolean mask hides a key where it is False, and a floating
    one is added. With is_causal, query m sees the keys up to m + N - M, so the last sees them all.
    """
    return _core.attention(q, k, v, mask, scale, is_causal, out)


def copy(x: Array, dtype: DType = None, *, out: Array = None) -> Array:
    """A dense copy of any view, which may convert to a floating type. `out` may overlap x."""
    return _core.copy(x, type_number(dtype), out)


def slice(x: Array, index: Any, dtype: DType = None, *, out: Array = None) -> Array:
    """copy(x[index], dtype), with negative steps in every library.

    The index has integers, slices, None and ..., as from numpy.s_, or is text such as "1:-1, ::-2".
    """
    return _core.slice(x, index, type_number(dtype), out)


def transpose(x: Array, axes: Axes = None, dtype: DType = None, *, out: Array = None) -> Array:
    """copy(numpy.transpose(x, axes), dtype)."""
    return _core.transpose(x, axes, type_number(dtype), out)


def gather(x: Array, indices: Array, axis: int = 0, *, out: Array = None) -> Array:
    """numpy.take(x, indices, axis), for indices of int32 or int64.

    It waits for the GPU, so that it can raise BadIndex for an index that is out of range.
    """
    return _core.gather(x, indices, axis, out)
