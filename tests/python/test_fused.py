"""Sums, updates and blocks, against their formulas in NumPy."""

import inspect

import numpy as np
import pytest
import sinter_linalg as sl
from numpy import vdot
from numpy.testing import assert_allclose, assert_array_equal


def N(x):
    return vdot(x, x).real


def parts(z):
    return [z.real, z.imag]


def heavy_quark(site, x, r):
    x2, r2 = (np.sum(abs(v.reshape(-1, site)) ** 2, axis=1) for v in (x, r))
    return [N(x), N(r), np.mean(r2 / x2)]


def pipelined_cg(alpha, beta, q, z, s, p, x, r, w):
    z, s, p = q + beta * z, w + beta * s, r + beta * p
    x, r, w = x + alpha * p, r - alpha * s, w - alpha * z
    return z, s, p, x, r, w, [N(r), vdot(w, r).real]


def pipelined_pcg(alpha, beta, m, n, z, q, s, p, x, r, u, w):
    z, q, s, p = n + beta * z, m + beta * q, w + beta * s, u + beta * p
    x, r, u, w = x + alpha * p, r - alpha * s, u - alpha * q, w - alpha * z
    return z, q, s, p, x, r, u, w, [vdot(r, u).real, vdot(w, u).real, N(r)]


# Each call's formula, and the names of the vectors that it updates.
FORMULAS = {
    sl.dot: (vdot, ""),
    sl.cdot: (vdot, ""),
    sl.norm2: (lambda x: N(x) ** 0.5, ""),
    sl.sqnorm: (N, ""),
    sl.norm1: (lambda x: abs(x).sum(), ""),
    sl.asum: (lambda x: abs(x.real).sum() + abs(x.imag).sum(), ""),
    sl.max_abs: (lambda x: abs(x).max(), ""),
    sl.max_deviation: (lambda x, y: abs(x - y).max(), ""),
    sl.wrms_norm: (lambda x, w, mask: (N(x * w * (mask.real > 0)) / x.size) ** 0.5, ""),
    sl.dot_sqnorm: (lambda x, y: [vdot(x, y).real, N(x)], ""),
    sl.cdot_sqnorm_x: (lambda x, y: [*parts(vdot(x, y)), N(x)], ""),
    sl.cdot_sqnorm_y: (lambda x, y: [*parts(vdot(x, y)), N(y)], ""),
    sl.cg_triple: (lambda x, y, z: [N(x), N(y), vdot(y, z).real], ""),
    sl.heavy_quark_residual: (heavy_quark, ""),
    sl.xpy_heavy_quark_residual: (lambda site, x, y, r: heavy_quark(site, x + y, r), ""),
    sl.scale: (lambda a, x: a * x, "x"),
    sl.axpy: (lambda a, x, y: a * x + y, "y"),
    sl.axpby: (lambda a, b, x, y: a * x + b * y, "y"),
    sl.axpbypcz: (lambda a, b, c, x, y, z: a * x + b * y + c * z, "z"),
    sl.multiply: (np.multiply, "x"),
    sl.divide: (np.divide, "y"),
    sl.axpy_sqnorm: (lambda a, x, y: (v := y + a * x, N(v)), "y"),
    sl.axpy_dot: (lambda a, x, y: (v := y + a * x, vdot(x, v).real), "y"),
    sl.axpy_cdot: (lambda a, x, y, z: (v := y + a * x, vdot(z, v)), "y"),
    sl.xpay_cdot: (lambda a, x, y, z: (v := x + a * y, vdot(z, v)), "y"),
    sl.xmy_sqnorm: (lambda x, y: (x - y, N(x - y)), "y"),
    sl.axpy_cg_sqnorm: (lambda a, x, y: (v := y + a * x, [N(v), vdot(v, v - y).real]), "y"),
    sl.scale_axpy_sqnorm: (lambda a, b, x, y: (a * x, v := y + b * a * x, N(v)), "xy"),
    sl.mr_update: (lambda a, x, y, z: (v := x - a * z, y + a * x, N(v)), "xy"),
    sl.bicgstab_update: (
        lambda a, b, x, y, z, w, u: (v := y - b * w, z + a * x + b * y, [*parts(vdot(u, v)), N(v)]),
        "yz",
    ),
    sl.cg_update: (lambda a, p, q, x, r: (x + a * p, v := r - a * q, N(v)), "xr"),
    sl.jacobi_cg_update: (
        lambda a, p, q, d, x, r: (x + a * p, v := r - a * q, d * v, [N(v), *parts(vdot(v, d * v))]),
        "xr",
    ),
    sl.pipelined_cg_update: (pipelined_cg, "zspxrw"),
    sl.pipelined_pcg_update: (pipelined_pcg, "zqspxruw"),
}
NUMBERS = {"a": 0.75, "b": -1.5, "c": 2, "alpha": 0.25, "beta": -0.5, "site": 6}


def as_tuple(results):
    return results if isinstance(results, tuple) else (results,)


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
@pytest.mark.parametrize("in_place", [False, True])
def test_each_call_follows_its_formula(lib, draw, dtype, in_place):
    if in_place and not lib.is_mutable:
        pytest.skip("its arrays cannot be written")
    for call, (formula, updated) in FORMULAS.items():
        names = [name for name in inspect.signature(call).parameters if name != "out"]
        own = {name: draw((4, 9), dtype) for name in names if name not in NUMBERS}
        given = {name: lib.put(vector) for name, vector in own.items()}
        written = list(updated) if in_place else []
        out = tuple(given[name] for name in written) or None

        results = as_tuple(call(*((NUMBERS | given)[name] for name in names), out=out))

        expected = as_tuple(formula(*((NUMBERS | own)[name] for name in names)))
        tolerance = 200 * np.finfo(dtype).eps
        for result, wanted in zip(results, expected, strict=True):
            assert lib.get(result).shape == np.shape(wanted), call
            assert_allclose(lib.get(result), wanted, tolerance, tolerance, err_msg=call.__name__)
        assert all(result is array for result, array in zip(results, out or (), strict=False))
        for name in own.keys() - written:
            assert_array_equal(lib.get(given[name]), own[name], f"{call.__name__} wrote to {name}")


def test_sums_are_compensated(lib):
    assert lib.get(sl.dot(lib.put([1e16, 1, -1e16, 1]), lib.put(np.ones(4)))) == 2
    assert lib.get(sl.norm2(lib.put([3e200, 4e200]))) == pytest.approx(5e200)


def test_out_may_be_any_operand_or_another_type(mutable, draw):
    x, y = draw(50), draw(50)
    out = mutable.put(x)
    assert sl.axpy(2, out, mutable.put(y), out=out) is out
    assert_allclose(mutable.get(out), 2 * x + y)
    narrow = mutable.put(y.astype(np.float32))
    sl.axpy(2, mutable.put(x), narrow, out=narrow)
    assert_allclose(mutable.get(narrow), 2 * x + y, atol=1e-6)
    assert_array_equal(mutable.get(sl.fill(1.5, out=narrow)), np.full(50, 1.5))
    total = mutable.put(0.0)
    assert sl.dot(mutable.put(x), mutable.put(y), out=total) is total
    assert mutable.get(total) == pytest.approx(x @ y)


def test_a_refused_update_changes_nothing(mutable, draw):
    x = draw(5)
    real = mutable.put(x)
    with pytest.raises(sl.InvalidArgument, match="cannot hold"):
        sl.axpy(1j, mutable.put(x), real, out=real)
    with pytest.raises(sl.InvalidArgument, match="shape"):
        sl.axpy(1, mutable.put(draw(6)), real, out=real)
    with pytest.raises(sl.InvalidArgument, match="F64"):
        sl.dot(real, real, out=mutable.put(np.float32(0)))
    assert_array_equal(mutable.get(real), x)


def test_operands_broadcast_and_scalars_may_be_results(lib, draw):
    x, y = draw((3, 1)), draw(4, np.float32)
    a = sl.dot(lib.put(x), lib.put(x)) if type(lib).__name__ != "Stranger" else N(x)
    assert_allclose(lib.get(sl.axpy(a, lib.put(x), lib.put(y))), N(x) * x + y)
    scaled = lib.get(sl.scale(np.complex64(2j), lib.put(y)))
    assert scaled.dtype == np.complex64
    assert_array_equal(scaled, 2j * y)
    assert lib.get(sl.wrms_norm(lib.put(y), lib.put(y))) == pytest.approx(np.mean(y**4) ** 0.5)


@pytest.mark.parametrize("dtype", [np.float64, np.complex64])
def test_blocks(lib, draw, dtype):
    x, y, a = draw((5, 30), dtype), draw((2, 30), dtype), draw((5, 2), dtype)
    for form in lib.put, lambda block: [lib.put(vector) for vector in block]:
        assert_allclose(lib.get(sl.block_dot(form(x), form(y))), x.conj() @ y.T, 1e-5)
        own_y = form(y)
        for coefficients in a, lib.put(a):
            result = sl.block_axpy(coefficients, form(x), own_y, alpha=-1)
            assert_allclose(lib.get(result), y - a.T @ x, atol=1e-5)
    if lib.is_mutable:
        assert sl.block_axpy(a, lib.put(x), own_y, out=own_y) is own_y
        assert_allclose([lib.get(vector) for vector in own_y], y + a.T @ x, atol=1e-5)
    with pytest.raises(sl.InvalidArgument, match=r"\(2, 5\), but must have \(5, 2\)"):
        sl.block_axpy(a.T, lib.put(x), lib.put(y))
