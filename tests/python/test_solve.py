"""Solves of each library's matrices and operators, checked by SciPy."""

import pickle
import subprocess
import sys

import libraries
import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
import sinter_linalg as sl
from numpy.testing import assert_allclose, assert_array_equal
from problems import convection, poisson, residual


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_each_library_and_type(lib, draw, dtype):
    matrix, b = convection(12, dtype), draw(144, dtype)
    x, report = sl.solve(lib.sparse(matrix), lib.put(b))
    assert lib.get(x).dtype == dtype
    assert report.converged
    assert report.tolerance == (1e-5 if np.finfo(dtype).bits == 32 else 1e-8)
    assert residual(matrix, lib.get(x), b) == pytest.approx(report.relative_residual, 1e-3)
    assert report.relative_residual <= report.tolerance


def test_the_device_changes_no_bit(lib, device, draw):
    matrix, b = convection(12), draw(144)
    expected, _ = sl.solve(matrix, b, device="cpu:2")
    assert_array_equal(lib.get(sl.solve(matrix, lib.put(b))[0]), expected)
    assert_array_equal(sl.solve(lib.sparse(matrix), b)[0], expected)
    assert_array_equal(sl.solve(matrix, b[::-1].copy()[::-1], device=device)[0], expected)
    assert_array_equal(sl.solve(matrix, b, device="auto")[0], expected)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
@pytest.mark.parametrize("family", [sp.csr_matrix, sp.csr_array])
def test_scipys_formats(device, draw, form, family):
    matrix, b = family(convection(6)).asformat(form), draw(36)
    x, _ = sl.solve(matrix, b, device=device)
    assert_allclose(x, np.linalg.solve(matrix.toarray(), b), atol=1e-6)


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_an_untidy_matrix_is_left_as_it_is(device, index_type):
    matrix = sp.csr_array((2, 2), dtype=int)
    arrays = [0, 3, 4], [1, 0, 0, 1, 9], [1, 2, 2, 5, 9]  # unsorted, repeated, and too long
    matrix.indptr, matrix.indices = np.array(arrays[0], np.int32), np.array(arrays[1], index_type)
    matrix.data = np.array(arrays[2])
    assert_allclose(sl.solve(matrix, [6, 10], device=device)[0], [1, 2])
    assert (list(matrix.indptr), list(matrix.indices), list(matrix.data)) == arrays
    matrix.indices[0] = 7
    with pytest.raises(sl.InvalidArgument, match="row 0"):
        sl.solve(matrix, [6, 10], device=device)


def test_torchs_layouts(torch, draw):
    matrix, b = convection(6), draw(36)
    dense, coo = torch.put(matrix.toarray()), matrix.tocoo()
    twice = torch.put(np.tile([coo.row, coo.col], 2)), torch.put(np.tile(coo.data / 2, 2))
    repeated = torch.torch.sparse_coo_tensor(*twice, check_invariants=True)
    for own in repeated, dense.to_sparse_csc(), dense.to_sparse_bsr(2), dense.to_sparse_csr():
        assert residual(matrix, torch.get(sl.solve(own, torch.put(b))[0]), b) < 1e-8
    assert not repeated.is_coalesced()


@pytest.mark.parametrize("form", ["csc", "coo", "dia"])
def test_cupys_formats(cupy, draw, form):
    matrix, b = convection(6).asformat(form), draw(36)
    if form == "dia":
        own = cupy.matrices.dia_matrix((cupy.put(matrix.data), cupy.put(matrix.offsets)), (36, 36))
    else:
        own = getattr(cupy.matrices, f"{form}_matrix")(matrix)
    before = cupy.get(own.data)
    assert residual(matrix, cupy.get(sl.solve(own, cupy.put(b))[0]), b) < 1e-8
    assert_array_equal(cupy.get(own.data), before)


def test_dense_matrices_and_promotion(lib):
    matrix = np.array([[0, 2], [4, 1]], np.int32)
    own = matrix.tolist() if isinstance(lib, libraries.Stranger) else lib.put(matrix)
    x, _ = sl.solve(own, lib.put(np.complex64([[2j], [5j]])))
    assert_allclose(lib.get(x), [[1j], [1j]], strict=True)


def test_a_system_without_unknowns(device):
    x, report = sl.solve(sp.csr_array((0, 0)), [], device=device)
    assert x.shape == (0,) and report.converged


def test_operators(lib, device, draw):
    matrix, b = convection(5), draw(25)
    seen = []

    def product(x):
        seen.append((x, lib.get(x)))
        return lib.put(matrix @ lib.get(x))

    x, report = sl.solve(product, lib.put(b), M=lambda x: sl.scale(0.25, x))
    assert residual(matrix, lib.get(x), b) < 1e-8
    assert report.preconditioner == "callback"
    for kept, then in seen:
        assert_array_equal(lib.get(kept), then)
    jacobi = sp.diags(1 / matrix.diagonal())
    for m in None, jacobi, jacobi.todense(), sl.Preconditioner(matrix, device=device):
        x, _ = sl.solve(spla.aslinearoperator(matrix), b, M=m, device=device)
        assert residual(matrix, x, b) < 1e-8


def test_an_operator_may_change_its_argument_but_not_its_shape(device):
    def double(x):
        x *= 2
        return x

    assert_allclose(sl.solve(double, [2, 4], device=device)[0], [1, 2])
    with pytest.raises(sl.InvalidArgument, match=r"result of A has the shape \(1,\)"):
        sl.solve(lambda x: x[:1], [2, 4], device=device)
    with pytest.raises(sl.InvalidArgument, match="result of A is complex"):
        sl.solve(lambda x: x * 1j, [2, 4], device=device)


def test_only_out_is_written(mutable, draw):
    matrix, b = poisson(8), draw(64)
    exact = spla.spsolve(matrix, b)
    own_b, guess = mutable.put(b), mutable.put(exact + 1)
    x, _ = sl.solve(matrix, own_b, x0=guess)
    assert_allclose(mutable.get(x), exact, atol=1e-6)
    assert_array_equal(mutable.get(guess), exact + 1)
    assert_array_equal(mutable.get(own_b), b)
    x, report = sl.solve(matrix, own_b, x0=mutable.put(exact), out=own_b)
    assert x is own_b and report.iterations == 0
    assert_allclose(mutable.get(own_b), exact)


def test_failure_holds_x_and_the_report(lib, draw):
    matrix, b = poisson(12), draw(144)
    with pytest.raises(sl.NotConverged, match="max_iterations came first") as caught:
        sl.solve(matrix, lib.put(b), maxiter=3)
    x, report = lib.get(caught.value.x), caught.value.report
    assert (report.reason, report.iterations, report.converged) == ("iteration_limit", 3, False)
    assert residual(matrix, x, b) == pytest.approx(report.relative_residual)
    assert "iteration_limit after 3 iterations" in str(report) and "cg with jacobi" in str(report)


def test_a_failure_can_come_from_another_process(device):
    with pytest.raises(sl.NotConverged) as caught:
        sl.solve(poisson(4), np.arange(16), maxiter=1, device=device)
    program = "import pickle, sys; e = pickle.load(sys.stdin.buffer); print(e, e.x, e.report)"
    command, error = [sys.executable, "-B", "-c", program], caught.value
    heard = subprocess.check_output(command, input=pickle.dumps(error))
    assert heard.decode() == f"{error} {error.x} {error.report}\n"


@pytest.mark.parametrize("method", ["cg", "pipecg", "minres", "bicgstab", "gmres", "fgmres"])
def test_methods(device, draw, method):
    matrix, b = poisson(8), draw(64)
    x, report = sl.solve(matrix, b, method=method, restart=11, rtol=1e-11, device=device)
    assert (report.method, report.tolerance) == (method, 1e-11)
    assert report.attempts[0].restart == (11 if "gmres" in method else 0)
    assert residual(matrix, x, b) < 1e-11


@pytest.mark.parametrize("name", ["none", "jacobi", "bjacobi", "amg", "ilu", "ilut", "lu"])
def test_preconditioners(device, draw, name):
    matrix, b = poisson(40), draw(1600)
    x, report = sl.solve(matrix, b, preconditioner=name, block_size=2, device=device)
    assert report.preconditioner == name
    assert residual(matrix, x, b) < 1e-8
    if name == "amg":
        assert (report.hierarchy.rows[0], report.hierarchy.entries[0]) == (1600, matrix.nnz)
        assert report.hierarchy.block_size == 2
    if name == "ilu":
        assert (report.factors.entries, report.factors.failed_row) == (matrix.nnz, None)


def test_the_other_options_reach_sinter(lib, device, draw):
    matrix, b = poisson(40), draw(1600)

    def report_of(**options):
        return sl.solve(matrix, b, device=device, **options)[1]

    full = report_of(preconditioner="ilut").factors.entries
    assert report_of(preconditioner="ilut", drop_tolerance=0.1).factors.entries < full / 2
    assert report_of(preconditioner="ilut", fill_ratio=2).factors.entries <= 2 * matrix.nnz
    assert report_of(atol=1.0).iterations < report_of().iterations
    assert report_of(tolerance=0, max_iterations=7).iterations == 7
    assert report_of(dtype="float32").tolerance == 1e-5
    for budget in "max_factor_entries", "max_factor_work":
        with pytest.raises(sl.InvalidArgument, match="budget"):
            report_of(preconditioner="lu", **{budget: 100})
    modes = np.stack([np.ones(1600), np.arange(1600)]).T
    coarse = report_of(preconditioner="amg").hierarchy.rows[1]
    for own in modes, lib.put(modes):
        assert report_of(preconditioner="amg", near_null=own).hierarchy.rows[1] == 2 * coarse
    assert report_of(preconditioner="amg", coordinates=draw((800, 2))).hierarchy.block_size == 2


def test_history_and_monitor(device, draw):
    matrix, b = poisson(20), draw(400)
    options = {"method": "cg", "preconditioner": "none", "device": device}
    heard, iterates = {}, []
    _, report = sl.solve(
        matrix, b, history=True, monitor=heard.setdefault, monitor_every=1000, **options
    )
    assert not heard and len(report.history) == report.iterations + 1
    spla.cg(matrix, b, maxiter=10, callback=lambda x: iterates.append(residual(matrix, x, b)))
    assert_allclose(report.history[:11], [1, *iterates])
    sl.solve(matrix, b, monitor=heard.__setitem__, monitor_every=7, **options)
    assert list(heard) == list(range(7, report.iterations + 1, 7))
    assert_allclose(list(heard.values()), report.history[7::7])
    _, stopped = sl.solve(matrix, b, monitor=lambda count, _: count == 5, **options)
    assert (stopped.reason, stopped.iterations) == ("stopped", 5)


@pytest.mark.parametrize(
    "change, error, message",
    [
        ({"A": np.ones((2, 3))}, sl.InvalidArgument, "square"),
        ({"b": [1, 2, 3]}, sl.InvalidArgument, r"b has the shape \(3,\), but must have \(2,\)"),
        ({"x0": [1]}, sl.InvalidArgument, "x0 has the shape"),
        ({"out": np.ones(2, np.float32)}, sl.InvalidArgument, "out is F32"),
        ({"method": "lsqr"}, sl.InvalidArgument, "one of: cg, bicgstab"),
        ({"tolerance": -1}, sl.InvalidArgument, "tolerance is -1"),
        ({"tol": 1}, TypeError, "no option tol; there are .*tolerance"),
        ({"rtol": 1, "tolerance": 1}, TypeError, "same option"),
        ({"M": np.eye(2), "preconditioner": "amg"}, sl.InvalidArgument, "not both"),
        ({"monitor_every": 0}, sl.InvalidArgument, "at least 1"),
        ({"dtype": "int32"}, sl.InvalidArgument, "I32"),
        ({"device": "cuda:99"}, sl.NoDevice, "sinter_context_create"),
        ({"device": "tpu"}, sl.InvalidArgument, "tpu"),
        ({"device": "check"}, sl.InvalidArgument, "computes nothing"),
        ({"b": [1, np.nan]}, sl.NotConverged, "NaN"),
    ],
)
def test_bad_input(change, error, message):
    with pytest.raises(error, match=message):
        sl.solve(**{"A": np.eye(2), "b": [1, 2]} | change)
