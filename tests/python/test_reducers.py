"""Reducers against NumPy's, in value, type and shape."""

import numpy as np
import pytest
import sinter_linalg as sl
from numpy.testing import assert_allclose, assert_array_equal


def flattened(search):
    """NumPy's searches take one axis, so the reduced axes are joined first."""

    def along(x, axis, keepdims):
        axes = sorted(
            np.arange(x.ndim)[list(np.atleast_1d(axis))] if axis is not None else range(x.ndim)
        )
        moved = np.moveaxis(x, axes, range(-len(axes), 0))
        found = search(moved.reshape(*moved.shape[: -len(axes)], -1))
        return np.expand_dims(found, tuple(axes)) if keepdims else found

    return along


argmin = flattened(lambda x: x.argmin(-1))
argmax = flattened(lambda x: x.argmax(-1))
first = flattened(lambda x: np.where(x.any(-1), (x != 0).argmax(-1), -1))
last = flattened(lambda x: np.where(x != 0, np.arange(x.shape[-1]), -1).max(-1))

ORACLES = {
    sl.sum: [np.sum],
    sl.prod: [np.prod],
    sl.min: [np.min],
    sl.max: [np.max],
    sl.minmax: [np.min, np.max],
    sl.argmin: [argmin],
    sl.argmax: [argmax],
    sl.min_loc: [np.min, argmin],
    sl.max_loc: [np.max, argmax],
    sl.minmax_loc: [np.min, argmin, np.max, argmax],
    sl.first_nonzero: [first],
    sl.last_nonzero: [last],
    sl.all: [np.all],
    sl.any: [np.any],
    sl.bitwise_and: [np.bitwise_and.reduce],
    sl.bitwise_or: [np.bitwise_or.reduce],
}


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.int32, np.float32, np.float64])
@pytest.mark.parametrize("axis, keepdims", [(None, False), (1, False), ((-1, 0), True)])
def test_each_reducer(lib, draw, dtype, axis, keepdims):
    x = draw((3, 4, 5), dtype) * draw((3, 4, 5), bool)
    for reducer, oracles in ORACLES.items():
        if x.dtype.kind == "f" and "bitwise" in reducer.__name__:
            continue
        results = reducer(lib.put(x), axis, keepdims=keepdims)
        for result, oracle in zip(results if len(oracles) > 1 else [results], oracles, strict=True):
            got, expected = lib.get(result), oracle(x, axis=axis, keepdims=keepdims)
            assert (got.dtype, got.shape) == (expected.dtype, expected.shape), reducer
            if got.dtype.kind == "f":
                assert_allclose(got, expected, 1e-5, 1e-6, err_msg=reducer.__name__)
            else:
                assert_array_equal(got, expected, reducer.__name__)


def test_empty_arrays_and_those_without_axes(lib):
    assert_array_equal(lib.get(sl.sum(lib.put(np.ones((0, 3))), 0)), np.zeros(3))
    assert lib.get(sl.sum(lib.put(np.ones((0, 3))), 1)).shape == (0,)
    assert lib.get(sl.prod(lib.put(2j))) == 2j
    assert lib.get(sl.bitwise_and(lib.put(np.ones(0, bool)))).view(np.uint8) == 1
    with pytest.raises(ValueError, match="sinter_min"):
        sl.min(lib.put(np.ones(0)))


def test_results_go_to_out(mutable, draw):
    x = draw((3, 4))
    index = mutable.put(np.zeros(3, np.int64))
    value, same = sl.max_loc(mutable.put(x), 1, out=(None, index))
    assert same is index
    assert_array_equal(mutable.get(index), x.argmax(1))
    assert_array_equal(mutable.get(value), x.max(1))
    with pytest.raises(sl.InvalidArgument, match="boolean"):
        sl.max(mutable.put(np.uint8([7])), out=mutable.put(False))


@pytest.mark.parametrize("axis, message", [(2, "axis 2 is out of range"), ((0, -2), "twice")])
def test_bad_axes(axis, message):
    with pytest.raises(sl.InvalidArgument, match=message):
        sl.sum(np.ones((2, 2)), axis)
