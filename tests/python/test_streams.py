"""DLPack's rules on streams. Each test keeps a stream busy, so that a missing order shows."""

import itertools

import libraries
import numpy as np
import problems
import pytest
import sinter_linalg as sl
from conftest import open_library
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.usefixtures("gpu")
X = np.arange(1.0, 4097.0)
PAIRS = list(itertools.permutations(libraries.ON_DEVICE["cuda"], 2))


@pytest.fixture
def with_streams(lib):
    if isinstance(lib, libraries.Jax):
        pytest.skip("it has no current stream")
    return lib


class Unordered:
    """Lends an array of PyTorch or CuPy, but breaks the protocol: it orders no stream."""

    def __init__(self, array):
        self.array = array
        self.__dlpack_device__ = array.__dlpack_device__

    def __dlpack__(self, stream, max_version):
        return self.array.__dlpack__(stream=-1, max_version=max_version)


def test_without_the_order_these_tests_would_fail(with_streams):
    lib = with_streams
    own = lib.put(X)
    total = lib.put(-1.0)
    sl.norm1(Unordered(own), out=Unordered(total))
    with lib.new_stream():
        sl.norm1(Unordered(lib.late_copy(own)), out=Unordered(total))
        assert lib.get(total) == 0


def test_an_input_that_a_stream_is_still_writing(lib):
    own = lib.put(X)
    for _ in range(3):
        assert lib.get(sl.norm1(own)) == X.sum()  # on the default stream
        with lib.new_stream():
            assert lib.get(sl.norm1(lib.late_copy(own))) == X.sum()


@pytest.mark.parametrize("names", PAIRS, ids="-".join)
def test_an_input_that_another_librarys_stream_is_still_writing(names):
    first, second = (open_library("cuda", name) for name in names)
    x, y = first.put(X), second.put(X)
    sl.dot(x, y)
    with first.new_stream(), second.new_stream():
        assert first.get(sl.dot(x, second.late_copy(y))) == X @ X


def test_a_solve_whose_b_is_still_being_written(lib):
    matrix = problems.poisson(64)
    own = lib.put(X)
    for a in matrix, sl.Solver(matrix, device="cuda"):
        with lib.new_stream():
            b = lib.late_copy(own)
            x, _ = a.solve(b) if isinstance(a, sl.Solver) else sl.solve(a, b)
            assert problems.residual(matrix, lib.get(x), X) < 1e-8


def test_calls_do_not_wait_and_their_results_are_in_order(with_streams):
    lib = with_streams
    own = lib.put(X)

    def chain(x):
        return sl.scale(sl.max_abs(x), sl.softmax(x * 0 + 1)) + 1

    with lib.new_stream():
        chain(lib.late_copy(own))  # which loads the kernels, and fills the allocator
        result = chain(lib.late_copy(own))
        assert lib.is_busy()
        assert_allclose(lib.get(result), np.full(X.size, 2))


def test_a_temporary_input_may_be_reused_at_once(with_streams):
    lib = with_streams
    own = lib.put(X)
    with lib.new_stream():
        result = sl.copy(lib.late_copy(own))
        squatters = [own * -1 for _ in range(4)]
        assert_array_equal(lib.get(result), X)
        assert_array_equal(lib.get(squatters[0]), -X)


def test_a_result_that_jax_is_still_reading_is_not_reused(jax):
    own = jax.put(X)
    jax.late_copy(own).block_until_ready()
    for _ in range(3):
        late = jax.slow_copy(sl.copy(own), jax.ballast)
        squatters = [sl.scale(-1, own) for _ in range(4)]
        assert_array_equal(jax.get(late), X)
        del squatters


def test_a_preconditioner_may_be_freed_while_its_work_is_queued(with_streams):
    lib = with_streams
    matrix = problems.poisson(64)
    expected = sl.Preconditioner(matrix) @ X
    m, own = sl.Preconditioner(lib.sparse(matrix)), lib.put(X)
    m @ own
    with lib.new_stream():
        result = m @ lib.late_copy(own)
        assert lib.is_busy()
        del m
        assert_array_equal(lib.get(result), expected)


def test_streams_may_die_between_calls(cupy):
    own = cupy.put(X)
    for _ in range(20):
        with cupy.new_stream():
            assert cupy.get(sl.norm1(own)) == X.sum()
    with cupy.cupy.cuda.Stream.ptds:
        assert cupy.get(sl.norm1(own)) == X.sum()


def test_an_operator_on_a_side_stream(with_streams):
    lib = with_streams
    diagonal = lib.put(1 + X % 3)

    def slowly(x):
        lib.stall()
        return diagonal * x

    with lib.new_stream():
        x, _ = sl.solve(slowly, lib.late_copy(diagonal), method="cg")
        assert_allclose(lib.get(x), np.ones(X.size))
