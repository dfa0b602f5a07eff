"""Products of 8-bit matrices, and the way there and back. A value is scale (q - zero_point)."""

from functools import cache
from typing import Literal, TypeAlias

from . import _core
from ._errors import InvalidArgument
from ._types import TYPE_NAMES, Array, DType, Outputs, Results, type_number

Stage: TypeAlias = Literal[
    "none",
    "integer",
    "integer_rounded",
    "double_rounding",
    "single_rounding",
    "float",
    "dequantize",
]

# In the order of sinter_stage, with the options that each one's formula has.
_FIXED_POINT = {"c_zero_point", "multiplier", "shift"}
_STAGES: dict[str, set[str]] = {
    "none": set(),
    "integer": _FIXED_POINT,
    "integer_rounded": _FIXED_POINT,
    "double_rounding": _FIXED_POINT,
    "single_rounding": _FIXED_POINT,
    "float": {"c_zero_point", "a_scale", "scale"},
    "dequantize": {"a_scale", "scale"},
}


def quantize(
    x: Array,
    scale: float | Array,
    zero_point: int | Array = None,
    dtype: DType = None,
    *,
    axis: int | None = None,
    out: Array = None,
) -> Array:
    """x / scale in float32, rounded half to even, + zero_point, saturated: ONNX's QuantizeLinear.

    dtype is int8 by default, or uint8, int16 or int32. With an axis, the scale and the zero point
    are vectors along it, and the latter has the result's type or int32.
    """
    return _core.quantize(x, scale, zero_point, axis, type_number(dtype), out)


def dequantize(
    q: Array,
    scale: float | Array,
    zero_point: int | Array = None,
    dtype: DType = None,
    *,
    axis: int | None = None,
    out: Array = None,
) -> Array:
    """(q - zero_point) scale, as float32 or a half type. The arguments are as for quantize."""
    return _core.dequantize(q, scale, zero_point, axis, type_number(dtype), out)


def quantize_rows(
    x: Array, *, symmetric: bool = True, dtype: DType = None, out: Outputs = None
) -> Results:
    """Finds a scale for each row along the last axis, and quantizes the row with it.

    Returns q as int8 and the scales, whose last axis has the extent 1. If not symmetric, q is uint8
    by default, and the zero points come third. qgemm takes both as a_scale and a_zero_point.
    """
    return _core.quantize_rows(x, symmetric, type_number(dtype), out)


def multiplier_from_scale(scale: float) -> tuple[int, int]:
    """The multiplier and the shift that are nearest to a scale, for qgemm's two rounding stages."""
    return _core.multiplier_from_scale(scale)


class PackedWeights:
    """A copy of qgemm's b in the layout that the kernels read fastest, on b's device."""

    def __init__(self, b: Array) -> None:
        self._handle = _core.pack_weights(b)


@cache
def _type_and_stage(dtype: DType, stage: str | None, *absent: bool) -> tuple[int | None, int]:
    """Their numbers. C ignores an option that its stage lacks, but a keyword is refused."""
    number = type_number(dtype)
    names = ("c_zero_point", "a_scale", "scale", "multiplier", "shift")
    given = {name for name, is_absent in zip(names, absent, strict=True) if not is_absent}
    if stage is None:
        type_name = TYPE_NAMES.get(number or 0, "float32" if given else "int32")
        stage = "none" if type_name == "int32" else "dequantize" if "f" in type_name else "float"
    if stage not in _STAGES:
        raise InvalidArgument(f'stage is "{stage}", but must be one of: {", ".join(_STAGES)}')
    if unused := sorted(given - _STAGES[stage]):
        raise InvalidArgument(f'the stage "{stage}" takes no {" and no ".join(unused)}')
    return number, list(_STAGES).index(stage)


def qgemm(
    a: Array,
    b: Array | PackedWeights,
    *,
    a_zero_point: int | Array = None,
    b_zero_point: int | Array = None,
    bias: Array = None,
    stage: Stage | None = None,
    a_scale: float | Array = None,
    scale: float | Array = None,
    multiplier: int | Array = None,
    shift: int | Array = None,
    c_zero_point: int | None = None,
    min: float | None = None,
    max: float | None = None,
    dtype: DType = None,
    out: Array = None,
) -> Array:
    """stage((a - a_zero_point) @ (b - b_zero_point) + bias), clamped to min and max.

    a is (..., M, K), and b is (K, N) or (..., K, N), both of int8 or uint8. The sums x are exact.
    An array as a_zero_point or a_scale has a value for each row, and any other one for each column.

    Without a stage, the result's type decides. That is dtype, or out's, or else float32 if a scale
    is given and int32 if none is.

        int32                  "none"        x
        a floating type        "dequantize"  x a_scale scale + a floating bias
        int8, uint8 or int16   "float"       round(x a_scale scale) + c_zero_point

    The stages "double_rounding", "single_rounding", "integer" and "integer_rounded" take
    multiplier, shift and c_zero_point, and match gemmlowp, TFLite and Arm Compute Library. With a
    named integer stage, the default type is a's.
    """
    if out is not None and dtype is None:
        dtype = getattr(out, "dtype", None)
    number, chosen = _type_and_stage(
        dtype,
        stage,
        c_zero_point is None,
        a_scale is None,
        scale is None,
        multiplier is None,
        shift is None,
    )
    weights = b._handle if isinstance(b, PackedWeights) else b
    return _core.qgemm(
        a, weights, number, out, chosen, a_zero_point, b_zero_point, c_zero_point,
        a_scale, scale, multiplier, shift, bias, min, max,
    )  # fmt: skip
