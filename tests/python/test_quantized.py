"""Quantization and 8-bit products, against their formulas in NumPy."""

import numpy as np
import pytest
import sinter_linalg as sl
from numpy.testing import assert_allclose, assert_array_equal


def saturated(values, dtype):
    return np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def test_quantize_and_back(lib, draw):
    x = draw((4, 6), np.float32)
    q = sl.quantize(lib.put(x), 0.01, 100, np.uint8)
    expected = saturated(np.rint(x / np.float32(0.01)) + 100, np.uint8)
    assert_array_equal(lib.get(q), expected, strict=True)
    assert_allclose(lib.get(sl.dequantize(q, 0.01, 100)), (expected - 100.0) * 0.01, 1e-6)

    scales, zeros = np.float32([[0.1], [0.02], [0.5], [1]]), np.int8([[1], [-2], [3], [0]])
    own = lib.put(scales.ravel()), lib.put(zeros.ravel())
    q = sl.quantize(lib.put(x.astype(float)), *own, axis=0)
    expected = saturated(np.rint(x / scales) + zeros, np.int8)
    assert_array_equal(lib.get(q), expected, strict=True)
    assert_allclose(
        lib.get(sl.dequantize(q, *own, axis=0)), (1.0 * expected - zeros) * scales, 1e-6
    )


def test_stages(lib, draw):
    a, b, bias = draw((2, 5, 40), np.uint8), draw((40, 7), np.int8), draw(7, np.int16).astype("i4")
    scales = np.float32(1e-3) * np.arange(1, 8, dtype=np.float32)
    x = (a.astype(np.int64) - 128) @ (b.astype(np.int64) + 3) + bias
    multiplier, shift = sl.multiplier_from_scale(1 / 700)
    assert multiplier / 2 ** (31 + shift) == pytest.approx(1 / 700)
    fixed_point = (x * multiplier + 2 ** (30 + shift)) >> (31 + shift)
    cases = [
        ({}, x.astype(np.int32)),
        ({"min": 0}, np.maximum(x, 0).astype(np.int32)),
        ({"scale": lib.put(scales)}, x.astype(np.float32) * scales),
        (
            {"scale": np.float32(1e-3), "c_zero_point": 5, "dtype": "int8"},
            saturated(np.rint(x.astype(np.float32) * np.float32(1e-3)) + 5, np.int8),
        ),
        (
            {"stage": "single_rounding", "multiplier": multiplier, "shift": shift},
            saturated(fixed_point, np.uint8),
        ),
    ]
    common = {"a_zero_point": 128, "b_zero_point": -3, "bias": lib.put(bias)}
    for weights in lib.put(b), sl.PackedWeights(lib.put(b)):
        for options, expected in cases:
            got = lib.get(sl.qgemm(lib.put(a), weights, **common, **options))
            assert_array_equal(got, expected, str(options), strict=True)


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_layer_with_a_scale_for_each_row(lib, draw, symmetric):
    x, b = draw((5, 64), np.float32) * np.logspace(-2, 2, 5)[:, None], draw((64, 5), np.int8)
    q, scales, *zeros = sl.quantize_rows(lib.put(x), symmetric=symmetric)
    y = sl.qgemm(q, lib.put(b), a_scale=scales, a_zero_point=zeros[0] if zeros else None)
    error = np.linalg.norm(lib.get(y) - x @ b, axis=1) / np.linalg.norm(x @ b, axis=1)
    assert error.max() < 0.03


def test_an_option_that_the_stage_lacks_is_refused():
    a = np.ones((2, 2), np.int8)
    with pytest.raises(sl.InvalidArgument, match='"none" takes no scale'):
        sl.qgemm(a, a, scale=0.5, dtype=np.int32)
    with pytest.raises(sl.InvalidArgument, match="takes no multiplier"):
        sl.qgemm(a, a, multiplier=3)
    with pytest.raises(sl.InvalidArgument, match="does not fit"):
        sl.qgemm(a, a, a_zero_point=2**32)
