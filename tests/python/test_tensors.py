"""Einsum, calls on rows, slices and gathers."""

import itertools

import numpy as np
import pytest
import scipy.special
import sinter_linalg as sl
from numpy.testing import assert_allclose, assert_array_equal

SPECS = [
    ("ij,jk->ik", (2, 3), (3, 4)),
    ("bA,aA", (2, 3), (4, 3)),
    ("bA,Ca", (2, 3), (4, 5)),
    ("ii", (3, 3)),
    ("ii->i", (3, 3)),
    ("ijk->kji", (2, 3, 4)),
    (",ij->ji", (), (2, 3)),
    ("...ij,...jk", (5, 1, 2, 3), (4, 3, 2)),
    ("i...j, j... -> ...i", (2, 1, 3), (3, 4, 5)),
    ("ij,ij->ij", (1, 3), (2, 1)),
    ("ij,jk->ik", (2, 0), (0, 4)),
    ("ij,jk->ik", (0, 2), (2, 4)),
    ("ab,bc,cd,de,ea", (2, 3), (3, 4), (4, 5), (5, 3), (3, 2)),
]


@pytest.mark.parametrize("case", SPECS, ids=lambda case: case[0])
def test_einsum(lib, draw, case):
    spec, *shapes = case
    operands = [draw(shape) for shape in shapes]
    got, expected = lib.get(sl.einsum(spec, *map(lib.put, operands))), np.einsum(spec, *operands)
    assert got.shape == expected.shape
    assert_allclose(got, expected, atol=1e-12)


def test_einsum_promotes_as_numpy_does(lib, draw):
    types = ["bool", "int8", "int16", "int64", "float16", "float32", "float64", "complex64"]
    for first, second in itertools.product(types, types[3:] + ["complex128"]):
        a, b = (draw((3, 3)) * 4).astype(first), (draw((3, 3)) * 4).astype(second)
        expected = a @ b if (a @ b).dtype.kind in "fc" else (a @ b).astype(float)
        got = lib.get(sl.einsum("ij,jk", lib.put(a), lib.put(b)))
        assert got.dtype == expected.dtype, (first, second)
        assert_allclose(got, expected, atol=200 * np.finfo(got.dtype).eps)


def test_einsum_into_out(mutable, draw):
    a, b, c = draw((3, 2), np.complex64), draw((3, 4), np.float32), draw((2, 4), np.complex128)
    out = mutable.put(c)
    assert (
        sl.einsum("ki*,kj->ij", mutable.put(a), mutable.put(b), alpha=2j, beta=-1, out=out) is out
    )
    assert_allclose(mutable.get(out), 2j * a.conj().T.astype(complex) @ b - c, 1e-13)
    sl.einsum("ki,kj->ij", mutable.put(b[:, :2]), mutable.put(b), out=out)
    assert_allclose(mutable.get(out), b[:, :2].T.astype(float) @ b, 1e-13)


@pytest.mark.parametrize(
    "spec, message",
    [
        ("ij,jk->ik", "index j is 3 .* but 2"),
        ("ij,kl->iz", "index z"),
        ("ijk,lm", "sinter_einsum"),
        ("ij", "sinter_einsum"),
        ("i$,é......", "position 2"),
    ],
)
def test_einsum_refuses_in_sinters_words(spec, message):
    with pytest.raises(sl.InvalidArgument, match=message):
        sl.einsum(spec, np.ones((2, 3)), np.ones((2, 3)))


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_rows(lib, draw, dtype):
    arrays = draw((2, 3, 17), dtype), draw(17, np.float32), draw(17, dtype)
    x, weight, bias = (array.astype(float) for array in arrays)
    own_x, own_weight, own_bias = map(lib.put, arrays)
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    rms = np.sqrt(np.mean(x * x, -1, keepdims=True) + 0.5)
    for result, expected in [
        (sl.softmax(own_x), scipy.special.softmax(x, -1)),
        (sl.softmax(own_x, 0), scipy.special.softmax(x, 0)),
        (sl.layer_norm(own_x), standard),
        (sl.layer_norm(own_x, own_weight, own_bias), standard * weight + bias),
        (sl.rms_norm(own_x, own_weight, eps=0.5), x / rms * weight),
    ]:
        assert lib.get(result).dtype == dtype
        assert_allclose(lib.get(result), expected, atol=20 * np.finfo(dtype).eps)
    assert_array_equal(lib.get(own_x), x)


def test_attention(lib, draw):
    q, k, v = (draw(shape, np.float32) for shape in [(2, 5, 8), (2, 7, 8), (2, 7, 4)])
    mask = draw((5, 7), bool) | np.eye(5, 7, dtype=bool)
    own = list(map(lib.put, (q, k, v)))
    for result, scale, is_seen in [
        (sl.attention(*own, lib.put(mask)), 8**-0.5, mask),
        (sl.attention(*own, scale=0.25, is_causal=True), 0.25, np.tri(5, 7, 2, bool)),
    ]:
        scores = np.where(is_seen, scale * q @ k.swapaxes(1, 2), -np.inf)
        assert_allclose(lib.get(result), scipy.special.softmax(scores, -1) @ v, atol=1e-5)


def random_entry(rng):
    bound = [None, None, *range(-6, 7), 10**30]
    if rng.random() < 0.3:
        return [None, 1, -2][rng.integers(3)]
    start, stop = (bound[i] for i in rng.integers(len(bound), size=2))
    return slice(start, stop, [None, 2, -1, -3][rng.integers(4)])


def test_slices(lib, draw, rng):
    x = draw((3, 4, 5), np.int16)
    own = lib.put(x)
    for _ in range(40):
        index = [random_entry(rng) for _ in range(rng.integers(4))]
        index.insert(rng.integers(len(index) + 1), ...)
        assert_array_equal(lib.get(sl.slice(own, tuple(index))), x[tuple(index)], strict=True)
    expected = x[1:, ..., ::-2].astype(np.float32)
    assert_array_equal(lib.get(sl.slice(own, "1:, ..., ::-2", "float32")), expected, strict=True)
    assert_array_equal(lib.get(sl.transpose(own)), x.T, strict=True)
    assert_array_equal(lib.get(sl.transpose(own, (1, -1, 0))), x.transpose(1, 2, 0), strict=True)
    assert_array_equal(lib.get(sl.copy(own, complex)), x.astype(complex), strict=True)
    with pytest.raises(TypeError, match="see gather"):
        sl.slice(own, [0, 1])
    with pytest.raises(sl.InvalidArgument, match="sinter_slice_view"):
        sl.slice(own, 3)


def test_gather(lib, draw):
    x, indices = draw((3, 4, 2), bool), np.array([[3, -1], [0, 2], [1, 1]], np.int32)
    got = lib.get(sl.gather(lib.put(x), lib.put(indices), -2))
    assert_array_equal(got, np.take(x, indices, -2), strict=True)
    with pytest.raises(IndexError, match="index 3 on an axis of extent 3"):
        sl.gather(lib.put(x), lib.put(indices))
    assert lib.get(sl.gather(lib.put(x), lib.put(indices), 1)).shape == got.shape
