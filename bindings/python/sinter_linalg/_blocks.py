"""Dots and updates over blocks of up to 1024 vectors, for Gram-Schmidt and block methods.

A block is a list of arrays, or one array whose first axis counts the vectors.
"""

from . import _core
from ._types import Array, Scalar


def block_dot(x: Array, y: Array) -> Array:
    """The matrix of dot(x[i], y[j]), with the bits that dot gives, in fewer passes."""
    return _core.block_dot(x, y)


def block_axpy(a: Array, x: Array, y: Array, *, alpha: Scalar = 1.0, out: Array = None) -> Array:
    """The block of y[j] + alpha (the sum over i of a[i, j] x[i]), as one array.

    With out=y it works in place, and returns y. A NumPy array `a` serves vectors on a GPU too.
    """
    return _core.block_axpy(a, x, y, alpha, out)
