"""Reducers of integer and real arrays, whole or along axes, with the same bits on every device.

`axis` and `keepdims` are as in NumPy, and so are the results' types. An index is the row-major
position within the reduced axes. A tie gives the first index, and NaN beats every number.
"""

from ._core import reduce
from ._types import Array, Axes, Outputs, Results


def sum(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The sum, also of complex numbers. A floating one is compensated, and rounded once."""
    return reduce("sum", x, axis, keepdims, out)


def prod(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The product, also of complex numbers. A floating one overflows only if its result does."""
    return reduce("prod", x, axis, keepdims, out)


def min(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The least element."""
    return reduce("min", x, axis, keepdims, out)


def max(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The greatest element."""
    return reduce("max", x, axis, keepdims, out)


def minmax(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Outputs = None) -> Results:
    """The least and the greatest element, in one pass."""
    return reduce("minmax", x, axis, keepdims, out)


def argmin(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The index of the least element."""
    return reduce("argmin", x, axis, keepdims, out)


def argmax(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The index of the greatest element."""
    return reduce("argmax", x, axis, keepdims, out)


def min_loc(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Outputs = None) -> Results:
    """The least element and its index."""
    return reduce("min_loc", x, axis, keepdims, out)


def max_loc(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Outputs = None) -> Results:
    """The greatest element and its index."""
    return reduce("max_loc", x, axis, keepdims, out)


def minmax_loc(
    x: Array, axis: Axes = None, *, keepdims: bool = False, out: Outputs = None
) -> Results:
    """The least element, its index, the greatest element and its index."""
    return reduce("minmax_loc", x, axis, keepdims, out)


def first_nonzero(
    x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None
) -> Array:
    """The index of the first nonzero element, or -1."""
    return reduce("first_nonzero", x, axis, keepdims, out)


def last_nonzero(
    x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None
) -> Array:
    """The index of the last nonzero element, or -1."""
    return reduce("last_nonzero", x, axis, keepdims, out)


def all(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """Whether every element is nonzero."""
    return reduce("all", x, axis, keepdims, out)


def any(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """Whether any element is nonzero."""
    return reduce("any", x, axis, keepdims, out)


def bitwise_and(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The bits that every integer has."""
    return reduce("bitwise_and", x, axis, keepdims, out)


def bitwise_or(x: Array, axis: Axes = None, *, keepdims: bool = False, out: Array = None) -> Array:
    """The bits that any integer has."""
    return reduce("bitwise_or", x, axis, keepdims, out)
