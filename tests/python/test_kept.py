"""Solvers and preconditioners that are kept."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import sinter_linalg as sl
from numpy.testing import assert_allclose
from problems import convection, poisson, residual


def test_a_solver_keeps_its_set_up(lib, draw):
    matrix = poisson(40)
    solver = sl.Solver(lib.sparse(matrix), preconditioner="amg", device=lib.device)
    assert solver.choice[:2] == ("cg", "amg")
    for is_first in True, False:
        b = draw(1600)
        x, report = solver.solve(lib.put(b))
        assert residual(matrix, lib.get(x), b) < 1e-8
        assert (report.setup_seconds > 0) == is_first


def test_the_caller_may_change_the_matrix(device, draw):
    matrix, b = convection(6), draw(36)
    own = matrix.copy()
    solver = sl.Solver(own, device=device)
    own.data[:], own.indices[:] = 0, 10**9
    assert residual(matrix, solver.solve(b)[0], b) < 1e-8
    with pytest.raises(sl.InvalidArgument, match="b is complex"):
        solver.solve(b * 1j)


def test_new_values_and_new_patterns(lib, draw):
    first, b = convection(8), draw(64)
    own = lib.sparse(first)
    solver = sl.Solver(own, device=lib.device)
    shifted, wider = sp.csr_matrix(first + sp.eye(64)), sp.csr_matrix(first + sp.eye(64, k=3) / 9)
    for new, matrix in [
        (lib.sparse(shifted), shifted),
        (lib.put(3 * first.data), 3 * first),
        (list(2 * first.data), 2 * first),
        (lib.sparse(wider), wider),
        (shifted.tocoo(), shifted),
    ]:
        solver.update(new)
        assert residual(matrix, lib.get(solver.solve(lib.put(b))[0]), b) < 1e-8
    assert residual(first, sl.solve(own, b)[0], b) < 1e-8
    solver.update(lib.sparse(first))
    with pytest.raises(sl.InvalidArgument, match=r"values has the shape \(2,\)"):
        solver.update([1.0, 2.0])


def test_an_operators_solver_follows_b(lib):
    solver = sl.Solver(lambda x: sl.scale(2, x))
    assert solver.choice is None
    for b in np.ones(3), np.ones(3), np.ones(5, np.complex64):
        assert_allclose(lib.get(solver.solve(lib.put(b))[0]), b / 2, 1e-6, strict=True)
    with pytest.raises(sl.InvalidArgument, match="operator"):
        solver.update(np.eye(5))


def iterations_of(cg, matrix, b, m):
    count = []
    x, info = cg(matrix, b, M=m, rtol=1e-9, callback=count.append)
    assert info == 0
    return x, len(count)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_as_scipys_m(device, draw, dtype):
    matrix, b = poisson(50), draw(2500, dtype)
    m = sl.Preconditioner(matrix, device=device)
    assert (m.info.preconditioner, m.info.hierarchy.rows[0]) == ("amg", 2500)
    x, iterations = iterations_of(spla.cg, matrix, b, m)
    assert residual(matrix, x, b) < 2e-9
    assert iterations < iterations_of(spla.cg, matrix, b, None)[1] / 4


def test_as_lobpcgs_m(device, draw):
    matrix = poisson(12)
    m = sl.Preconditioner(matrix, device=device, restart=None)
    values, _ = spla.lobpcg(matrix, draw((144, 3)), M=m, largest=False, tol=1e-6, maxiter=30)
    assert_allclose(values, np.linalg.eigvalsh(matrix.toarray())[:3])


def test_as_cupys_m(cupy, draw):
    cg = pytest.importorskip("cupyx.scipy.sparse.linalg").cg
    matrix, b = poisson(50), draw(2500)
    own = cupy.sparse(matrix)
    x, iterations = iterations_of(cg, own, cupy.put(b), sl.Preconditioner(own))
    assert residual(matrix, cupy.get(x), b) < 2e-9
    assert iterations < iterations_of(spla.cg, matrix, b, None)[1] / 4
    with pytest.raises(sl.InvalidArgument, match='give it device="cuda:0"'):
        sl.Preconditioner(matrix) @ cupy.put(b)


def test_a_preconditioner_is_the_inverse_of_the_latest_values(lib, draw):
    matrix, b = convection(6), draw((36, 1))
    m = sl.Preconditioner(lib.sparse(matrix), preconditioner="lu", device=lib.device)
    exact = np.linalg.solve(matrix.toarray(), b)
    assert_allclose(lib.get(m @ lib.put(b)), exact, strict=True)
    m.update(lib.sparse(2 * matrix))
    assert_allclose(lib.get(m @ lib.put(b)), exact / 2)
    for operator in m, spla.aslinearoperator(m):
        assert_allclose(operator @ (b * [2, 4j]), exact * [1, 2j])


def test_bare_values_need_a_csr_matrix():
    matrix = convection(6)
    solver = sl.Solver(matrix.tocsc())
    with pytest.raises(sl.InvalidArgument, match="pass the whole new matrix"):
        solver.update(matrix.tocsc().data)
    with pytest.raises(sl.InvalidArgument, match="complex, but the set-up is real"):
        solver.update(1j * matrix)
    solver.update(matrix)
    solver.update(2 * matrix.data)
    assert residual(2 * matrix, solver.solve(np.ones(36))[0], np.ones(36)) < 1e-8
