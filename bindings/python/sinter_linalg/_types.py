"""The names in the package's annotations, and the numbers by which _core knows element types."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""An array of NumPy, CuPy, PyTorch, JAX or another library that speaks DLPack. As an input, also
whatever numpy.asarray takes."""

Outputs: TypeAlias = Any
"""An array, or a tuple with an array or None for each result. Its last entries may be left out."""

Results: TypeAlias = Any
"""A tuple of arrays, in the order that the function's description gives."""

Scalar: TypeAlias = Any
"""A number, or an array without axes. One that is on a GPU is read there, without a wait."""

DType: TypeAlias = Any
"""An element type of NumPy, CuPy, PyTorch or JAX, or its name."""

Axes: TypeAlias = int | tuple[int, ...] | list[int] | None

HOST = -1
"""Stands where a GPU's index would."""

# In the order of sinter_dtype, and then bool.
_NAMES = """int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
            complex64 complex128 bool"""
TYPE_NAMES = dict(enumerate(_NAMES.split(), 1))
TYPE_NUMBERS = {name: number for number, name in TYPE_NAMES.items()}


@cache
def type_number(dtype: DType) -> int | None:
    if dtype is None:
        return None
    name = str(dtype).removeprefix("torch.")
    if name not in TYPE_NUMBERS and name == str(dtype):
        name = np.dtype(dtype).name
    if name not in TYPE_NUMBERS:
        raise TypeError(f"Sinter has no type {name}")
    return TYPE_NUMBERS[name]
