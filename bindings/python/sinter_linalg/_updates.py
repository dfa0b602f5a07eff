"""Vector updates, alone and fused with sums in one pass.

Each returns the new values of the vectors that it updates, and then any sums, as in _sums. No
argument changes unless it is also given as `out`. That is the fastest form, which works in place:

    x, r, rr = cg_update(a, p, q, x, r, out=(x, r))

Updates apply from left to right, and sums see the new values.
"""

from ._core import fused
from ._types import Array, Outputs, Results, Scalar


def fill(a: Scalar, *, out: Array) -> Array:
    """Sets every element of out to a."""
    return fused("fill", out, a, out)


def scale(a: Scalar, x: Array, *, out: Array = None) -> Array:
    """a x. If a is the number 0, x is not read."""
    return fused("scale", out, a, x)


def axpy(a: Scalar, x: Array, y: Array, *, out: Array = None) -> Array:
    """a x + y. With out=y it works in place."""
    return fused("axpy", out, a, x, y)


def axpby(a: Scalar, b: Scalar, x: Array, y: Array, *, out: Array = None) -> Array:
    """a x + b y. With out=y it works in place. If b is the number 0, y is not read."""
    return fused("axpby", out, a, b, x, y)


def axpbypcz(
    a: Scalar, b: Scalar, c: Scalar, x: Array, y: Array, z: Array, *, out: Array = None
) -> Array:
    """a x + b y + c z. With out=z it works in place. If c is the number 0, z is not read."""
    return fused("axpbypcz", out, a, b, c, x, y, z)


def multiply(x: Array, y: Array, *, out: Array = None) -> Array:
    """x y, element by element."""
    return fused("multiply", out, x, y)


def divide(x: Array, y: Array, *, out: Array = None) -> Array:
    """x / y, element by element."""
    return fused("divide", out, x, y)


def axpy_sqnorm(a: Scalar, x: Array, y: Array, *, out: Outputs = None) -> Results:
    """y' = y + a x. Returns y' and N(y')."""
    return fused("axpy_sqnorm", out, a, x, y)


def axpy_dot(a: Scalar, x: Array, y: Array, *, out: Outputs = None) -> Results:
    """y' = y + a x. Returns y' and Re<x,y'>."""
    return fused("axpy_dot", out, a, x, y)


def axpy_cdot(a: Scalar, x: Array, y: Array, z: Array, *, out: Outputs = None) -> Results:
    """y' = y + a x. Returns y' and <z,y'>."""
    return fused("axpy_cdot", out, a, x, y, z)


def xpay_cdot(a: Scalar, x: Array, y: Array, z: Array, *, out: Outputs = None) -> Results:
    """y' = x + a y. Returns y' and <z,y'>."""
    return fused("xpay_cdot", out, a, x, y, z)


def xmy_sqnorm(x: Array, y: Array, *, out: Outputs = None) -> Results:
    """y' = x - y. Returns y' and N(y')."""
    return fused("xmy_sqnorm", out, x, y)


def axpy_cg_sqnorm(a: Scalar, x: Array, y: Array, *, out: Outputs = None) -> Results:
    """y' = y + a x. Returns y' and [N(y'), Re<y', y' - y>]."""
    return fused("axpy_cg_sqnorm", out, a, x, y)


def scale_axpy_sqnorm(a: Scalar, b: Scalar, x: Array, y: Array, *, out: Outputs = None) -> Results:
    """x' = a x; y' = y + b x'. Returns x', y' and N(y')."""
    return fused("scale_axpy_sqnorm", out, a, b, x, y)


def mr_update(a: Scalar, x: Array, y: Array, z: Array, *, out: Outputs = None) -> Results:
    """y' = y + a x; x' = x - a z. Returns x', y' and N(x')."""
    return fused("mr_update", out, a, x, y, z)


def bicgstab_update(
    a: Scalar, b: Scalar, x: Array, y: Array, z: Array, w: Array, u: Array, *, out: Outputs = None
) -> Results:
    """z' = z + a x + b y; y' = y - b w. Returns y', z' and [Re<u,y'>, Im<u,y'>, N(y')]."""
    return fused("bicgstab_update", out, a, b, x, y, z, w, u)


def cg_update(a: Scalar, p: Array, q: Array, x: Array, r: Array, *, out: Outputs = None) -> Results:
    """x' = x + a p; r' = r - a q. Returns x', r' and N(r')."""
    return fused("cg_update", out, a, p, q, x, r)


def jacobi_cg_update(
    a: Scalar, p: Array, q: Array, d: Array, x: Array, r: Array, *, out: Outputs = None
) -> Results:
    """x' = x + a p; r' = r - a q; z = d r', where d is the inverse of the diagonal.

    Returns x', r', z and [N(r'), Re<r',z>, Im<r',z>].
    """
    return fused("jacobi_cg_update", out, a, p, q, d, x, r)


def pipelined_cg_update(
    alpha: Scalar,
    beta: Scalar,
    q: Array,
    z: Array,
    s: Array,
    p: Array,
    x: Array,
    r: Array,
    w: Array,
    *,
    out: Outputs = None,
) -> Results:
    """A step of pipelined CG, given q = A w.

    z' = q + beta z; s' = w + beta s; p' = r + beta p;
    x' = x + alpha p'; r' = r - alpha s'; w' = w - alpha z'.
    Returns z', s', p', x', r', w' and [N(r'), Re<w',r'>].
    """
    return fused("pipelined_cg_update", out, alpha, beta, q, z, s, p, x, r, w)


def pipelined_pcg_update(
    alpha: Scalar,
    beta: Scalar,
    m: Array,
    n: Array,
    z: Array,
    q: Array,
    s: Array,
    p: Array,
    x: Array,
    r: Array,
    u: Array,
    w: Array,
    *,
    out: Outputs = None,
) -> Results:
    """A step of pipelined CG with a preconditioner M, given m = M w and n = A m.

    z' = n + beta z; q' = m + beta q; s' = w + beta s; p' = u + beta p;
    x' = x + alpha p'; r' = r - alpha s'; u' = u - alpha q'; w' = w - alpha z'.
    Returns z', q', s', p', x', r', u', w' and [Re<r',u'>, Re<w',u'>, N(r')].
    """
    return fused("pipelined_pcg_update", out, alpha, beta, m, n, z, q, s, p, x, r, u, w)
