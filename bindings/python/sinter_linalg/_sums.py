"""Sums over whole arrays, of any shape, in one pass.

<u,v> is the sum of conj(u) v, and N(x) is <x,x>. Sums are compensated, and have the same bits on
every device. They come as float64 or complex128: one without axes, or several as a float64 vector,
in which a complex sum takes two places. The arrays are promoted to one floating type, and an array
may broadcast to the shape of another.
"""

from ._core import fused
from ._types import Array


def dot(x: Array, y: Array, *, out: Array = None) -> Array:
    """<x,y>, as numpy.vdot gives it: real for real arrays, and else complex, with x conjugated."""
    return fused("dot", out, x, y)


def cdot(x: Array, y: Array, *, out: Array = None) -> Array:
    """<x,y> as a complex number, also for real arrays."""
    return fused("cdot", out, x, y)


def norm2(x: Array, *, out: Array = None) -> Array:
    """The Euclidean norm of all elements, without overflow or underflow on the way."""
    return fused("norm2", out, x)


def sqnorm(x: Array, *, out: Array = None) -> Array:
    """The sum of |x|^2."""
    return fused("sqnorm", out, x)


def norm1(x: Array, *, out: Array = None) -> Array:
    """The sum of the moduli |x|."""
    return fused("norm1", out, x)


def asum(x: Array, *, out: Array = None) -> Array:
    """The sum of |Re x| + |Im x|."""
    return fused("asum", out, x)


def max_abs(x: Array, *, out: Array = None) -> Array:
    """The largest modulus in x, or NaN if there is one."""
    return fused("max_abs", out, x)


def max_deviation(x: Array, y: Array, *, out: Array = None) -> Array:
    """The largest modulus in x - y, or NaN if there is one."""
    return fused("max_deviation", out, x, y)


def wrms_norm(x: Array, w: Array, mask: Array = None, *, out: Array = None) -> Array:
    """sqrt(mean(|x w|^2)), the norm of ODE error control. x w counts as 0 unless mask > 0."""
    if mask is None:
        return fused("wrms_norm", out, x, w)
    return fused("masked_wrms_norm", out, x, w, mask)


def dot_sqnorm(x: Array, y: Array, *, out: Array = None) -> Array:
    """[Re<x,y>, N(x)]"""
    return fused("dot_sqnorm", out, x, y)


def cdot_sqnorm_x(x: Array, y: Array, *, out: Array = None) -> Array:
    """[Re<x,y>, Im<x,y>, N(x)]"""
    return fused("cdot_sqnorm_x", out, x, y)


def cdot_sqnorm_y(x: Array, y: Array, *, out: Array = None) -> Array:
    """[Re<x,y>, Im<x,y>, N(y)]"""
    return fused("cdot_sqnorm_y", out, x, y)


def cg_triple(x: Array, y: Array, z: Array, *, out: Array = None) -> Array:
    """[N(x), N(y), Re<y,z>]"""
    return fused("cg_triple", out, x, y, z)


def heavy_quark_residual(site: int, x: Array, r: Array, *, out: Array = None) -> Array:
    """[N(x), N(r), H], where H is the mean of N(r) / N(x) over the sites of `site` elements."""
    return fused("heavy_quark_residual", out, site, x, r)


def xpy_heavy_quark_residual(
    site: int, x: Array, y: Array, r: Array, *, out: Array = None
) -> Array:
    """heavy_quark_residual(site, x + y, r)"""
    return fused("xpy_heavy_quark_residual", out, site, x, y, r)
