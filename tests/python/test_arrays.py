"""How arrays cross the border: without a copy, and odd ones with a right answer or an error."""

import gc
import sys
import tracemalloc

import libraries
import numpy as np
import pytest
import sinter_linalg as sl
from numpy.testing import assert_allclose, assert_array_equal
from problems import poisson


def test_out_is_the_callers_own_memory(mutable, draw):
    if isinstance(mutable, libraries.Stranger):
        pytest.skip("it has no views")
    x = draw((4, 6))
    whole = mutable.put(x)
    sl.fill(7, out=whole[1:3, ::2].T)
    x[1:3, ::2] = 7
    assert_array_equal(mutable.get(whole), x)


def test_inputs_are_not_copied():
    x = np.ones((1000, 1000))
    x.flags.writeable = False
    tracemalloc.start()
    total = sl.dot(x[::-1, ::2].T, np.broadcast_to(2.0, (500, 1000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert total == 1e6
    assert peak < x.nbytes / 100


def test_negative_strides(lib, draw):
    if isinstance(lib, libraries.Stranger | libraries.Torch):
        pytest.skip("it has none")
    x = draw((3, 4), np.float32)
    assert_array_equal(lib.get(sl.copy(lib.put(x)[::-1, ::-2])), x[::-1, ::-2])


def test_empty_arrays(lib):
    empty = lib.put(np.ones((0, 3)))
    assert lib.get(sl.dot(empty, empty)) == 0
    assert lib.get(sl.softmax(empty)).shape == (0, 3)


def test_a_result_outlives_everything_else(lib):
    result = sl.scale(2, lib.put(np.arange(5.0)))
    sl.release_memory()
    gc.collect()
    sl.scale(3, lib.put(np.arange(5.0)))
    assert_array_equal(lib.get(result), [0, 2, 4, 6, 8])


def test_calls_keep_no_reference(lib):
    x = lib.put(np.ones(4))

    def use():
        sl.axpy(2, x, x)
        sl.einsum("i,i", x, x)
        sl.solve(lambda v: v, x)
        with pytest.raises(sl.InvalidArgument):
            sl.einsum("ij", x)
        gc.collect()

    use()
    references = sys.getrefcount(x)
    use()
    assert sys.getrefcount(x) == references


def test_whatever_numpy_takes_as_an_array():
    records = np.array([(1, 3.0), (2, 4.0)], [("tag", "i1"), ("value", "f8")])
    for odd in [3, 4], (3.0, 4.0), np.array([3, 4], ">f8"), records["value"], range(3, 5), 5:
        assert sl.norm2(odd) == 5
    assert sl.norm2(np.float32(5)) == 5
    assert type(sl.norm2([3, 4])) is np.float64


@pytest.mark.parametrize(
    "bad, message",
    [
        (None, "NoneType"),
        (["a"], "U1"),
        (np.ones(2, np.longdouble), "float128"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), "mask"),
    ],
)
def test_what_is_no_array_of_numbers(bad, message):
    with pytest.raises(TypeError, match=message):
        sl.norm2(bad)


def test_out_must_be_writable():
    x = np.ones(3)
    frozen = np.zeros(3)
    frozen.flags.writeable = False
    for out in frozen, libraries.Stranger.Array(frozen):
        with pytest.raises(sl.InvalidArgument, match="read-only"):
            sl.softmax(x, out=out)
    with pytest.raises(TypeError, match="list"):
        sl.softmax(x, out=[0.0, 0.0, 0.0])
    with pytest.raises(BufferError):
        sl.softmax(x, out=np.zeros(3, ">f8"))
    with pytest.raises(sl.InvalidArgument, match="33 axes"):
        sl.softmax(np.ones((1,) * 33))
    assert not frozen.any()


def test_a_library_from_before_dlpack_1():
    class Old(libraries.Stranger.Array):
        def __dlpack__(self, stream=None):
            return self.array.__dlpack__()

    old = Old(np.array([3.0, 4.0]))
    assert sl.norm2(old).array == 5
    with pytest.raises(sl.InvalidArgument, match="read-only"):
        sl.scale(2, old, out=old)


def test_the_first_array_decides_the_library(lib, torch):
    x = np.arange(3.0)
    assert lib.get(sl.dot(lib.put(x), torch.put(x))) == 5
    assert torch.get(sl.dot(torch.put(x), lib.put(x))) == 5


def test_devices_do_not_mix(gpu, lib):
    with pytest.raises(sl.InvalidArgument, match="array 2 is on cpu, but array 1 is on cuda:0"):
        sl.dot(lib.put(np.ones(3)), np.ones(3))
    with pytest.raises(sl.InvalidArgument, match="array 2 is on cuda:0, but array 1 is on cpu"):
        sl.dot(np.ones(3), lib.put(np.ones(3)))


def test_torchs_lazy_views(torch, draw):
    z = draw(5, np.complex64)
    conjugate = torch.put(z).conj()
    assert conjugate.is_conj() and conjugate.imag.is_neg()
    assert_array_equal(torch.get(sl.copy(conjugate)), z.conj())
    assert_array_equal(torch.get(sl.copy(conjugate.imag)), -z.imag)
    with pytest.raises(sl.InvalidArgument, match="conjugated"):
        sl.fill(1j, out=conjugate)


def test_a_sparse_tensor_is_no_array(torch):
    with pytest.raises((RuntimeError, BufferError), match="storage|layout"):
        sl.norm2(torch.put(np.eye(2)).to_sparse())


def test_torchs_gradients_are_never_silently_wrong(torch):
    weight = torch.torch.nn.Parameter(torch.put([3.0, 4.0]))
    with pytest.raises(sl.InvalidArgument, match="requires grad"):
        sl.norm2(weight)
    with torch.torch.no_grad():
        assert torch.get(sl.norm2(weight)) == 5
    saved = torch.put([1.0, 2.0])
    loss = (weight * saved).sum()
    sl.fill(0, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.torch.inference_mode():
        assert_array_equal(torch.get(sl.fill(2, out=torch.put([0.0]))), [2])
        assert sl.max(torch.put(np.int16([1]))).is_inference()
    assert not sl.max(torch.put(np.int16([1]))).is_inference()


def test_bfloat16(torch, jax):
    x = np.float32([1, 2, 3])
    expected = np.exp(x) / np.exp(x).sum()
    y = sl.softmax(torch.put(x).bfloat16())
    assert y.dtype == torch.torch.bfloat16
    assert_allclose(torch.get(sl.copy(y, torch.torch.float32)), expected, 1e-2)
    y = sl.softmax(sl.copy(jax.put(x), jax.jax.numpy.bfloat16))
    assert y.dtype.name == "bfloat16"
    assert_allclose(jax.get(y).astype(float), expected, 1e-2)
    with pytest.raises(TypeError, match="bfloat16"):
        sl.softmax(jax.get(y))


def test_jax(jax):
    x = jax.put(np.float32([3, 4]))
    with pytest.raises(sl.InvalidArgument, match="immutable"):
        sl.scale(2, x, out=x)
    assert_array_equal(jax.get(x), [3, 4])
    with pytest.raises(TypeError, match="cannot be traced"):
        jax.jax.jit(sl.norm2)(x)
    with jax.jax.enable_x64(False):
        assert_array_equal(jax.get(sl.norm2(x)), np.float32(5), strict=True)
        assert_array_equal(jax.get(sl.argmax(x)), np.int32(1), strict=True)


def test_a_misaligned_array_is_copied():
    assert sl.sum(np.frombuffer(b"x" + np.arange(4.0).tobytes(), offset=1)) == 6


def test_a_sparse_operand_is_named():
    with pytest.raises(TypeError, match="toarray"):
        sl.norm2(poisson(3))
