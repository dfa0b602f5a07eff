"""As much of Sinter as an einsum needs, through ctypes."""

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
MAX_RANK = 32
DTYPES = {"float16": 9, "float32": 11, "float64": 12, "complex64": 13, "complex128": 14}


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", ctypes.c_void_p),
        ("dtype", ctypes.c_int),
        ("rank", ctypes.c_int),
        ("shape", ctypes.c_int64 * MAX_RANK),
        ("strides", ctypes.c_int64 * MAX_RANK),
    ]


class Scalar(ctypes.Structure):
    _fields_ = [("opaque", ctypes.c_uint64 * 10)]


class Options(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("workspace_limit", ctypes.c_int64),
        ("allows_tf32", ctypes.c_int),
        ("order", ctypes.POINTER(ctypes.c_int)),
    ]


class Info(ctypes.Structure):
    _fields_ = [
        ("size", ctypes.c_size_t),
        ("pairs", ctypes.c_int),
        ("order", ctypes.POINTER(ctypes.c_int)),
        ("operations", ctypes.c_double),
        ("workspace_bytes", ctypes.c_int64),
    ]


@dataclass
class Plan:
    order: list[int]
    operations: float
    workspace_bytes: int


class SinterError(Exception):
    pass


def pointers_to(tensors: Sequence[Tensor]) -> Any:
    return (ctypes.POINTER(Tensor) * len(tensors))(*map(ctypes.pointer, tensors))


def layout_of(shape: Sequence[int]) -> Tensor:
    """A dense F64 tensor without data."""
    tensor, stride = Tensor(None, DTYPES["float64"], len(shape)), 1
    for axis in reversed(range(len(shape))):
        tensor.shape[axis], tensor.strides[axis] = shape[axis], stride
        stride *= shape[axis]
    return tensor


class Context:
    def __init__(self, library: str, device: str) -> None:
        self.library = ctypes.CDLL(library)
        self.library.sinter_last_error.restype = ctypes.c_char_p
        self.library.sinter_real.restype = Scalar
        self.handle = ctypes.c_void_p()
        self.check(self.library.sinter_context_create(device.encode(), ctypes.byref(self.handle)))

    def check(self, status: int) -> None:
        if status != 0:
            raise SinterError(self.library.sinter_last_error().decode())

    def call(self, name: str, *arguments: Any) -> None:
        self.check(getattr(self.library, f"sinter_{name}")(self.handle, *arguments))

    def upload(self, array: Array) -> Tensor:
        tensor, dense = Tensor(), array.copy(order="C")
        shape = (ctypes.c_int64 * array.ndim)(*array.shape)
        self.call("tensor_alloc", DTYPES[array.dtype.name], array.ndim, shape, ctypes.byref(tensor))
        self.call("upload", ctypes.c_void_p(dense.ctypes.data), ctypes.byref(tensor))
        return tensor

    def einsum(
        self, spec: str, alpha: float, inputs: Sequence[Array], beta: float, output: Array
    ) -> Array:
        tensors = [self.upload(array) for array in [*inputs, output]]
        first, second = (self.library.sinter_real(ctypes.c_double(x)) for x in (alpha, beta))
        written, result = ctypes.byref(tensors[-1]), np.empty(output.shape, output.dtype)
        self.call(
            "einsum", spec.encode(), first, len(inputs), pointers_to(tensors), second, written
        )
        self.call("download", written, ctypes.c_void_p(result.ctypes.data))
        for tensor in tensors:
            self.call("tensor_free", ctypes.byref(tensor))
        return result

    def plan(
        self, spec: str, shapes: Sequence[Sequence[int]], limit: int, order: Sequence[int] = ()
    ) -> Plan | None:
        """The last shape is the output's. None if the intermediates do not fit the limit."""
        *inputs, output = map(layout_of, shapes)
        given = (ctypes.c_int * len(order))(*order) if order else None
        options, handle = Options(ctypes.sizeof(Options), limit, 0, given), ctypes.c_void_p()
        try:
            self.call(
                "einsum_create",
                ctypes.byref(options),
                spec.encode(),
                len(inputs),
                pointers_to(inputs),
                ctypes.byref(output),
                ctypes.byref(handle),
            )
        except SinterError as error:
            if "bytes of workspace, but the limit is" in str(error):
                return None
            raise
        info = Info(ctypes.sizeof(Info))
        self.check(self.library.sinter_einsum_get_info(handle, ctypes.byref(info)))
        plan = Plan(info.order[: 2 * info.pairs], info.operations, info.workspace_bytes)
        self.library.sinter_einsum_destroy(handle)
        return plan
