"""What differs between the array libraries. _core calls these methods for every array.

No library is imported here: whoever passes one of its arrays has done that.
"""

import sys
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from types import ModuleType
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidArgument
from ._types import HOST, TYPE_NAMES, TYPE_NUMBERS, Array

_VERSION = (1, 0)
_ON_CPU, _ON_CUDA, _MANAGED = 1, 2, 13
_NO_ORDERING, _DEFAULT_STREAM = -1, 1
_NUMPY_TYPES = {number: np.dtype(name) for number, name in TYPE_NAMES.items() if name != "bfloat16"}
_SINGLE_PRECISION = {
    TYPE_NUMBERS["float64"]: TYPE_NUMBERS["float32"],
    TYPE_NUMBERS["complex128"]: TYPE_NUMBERS["complex64"],
}


class Buffer:
    """A result in Sinter's own memory, for a library to take over through DLPack."""

    def __init__(self, shape: tuple[int, ...], dtype: int, gpu: int) -> None:
        self.shape, self.dtype, self.gpu = shape, dtype, gpu
        self._handle = _core.create_buffer(shape, dtype, gpu)
        self._device = (_ON_CPU, 0) if gpu == HOST else (_ON_CUDA, gpu)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """No stream has to wait, because the call that wrote the buffer did."""
        if copy or dl_device not in (None, self._device):
            raise BufferError("Sinter lends its results only where they are, without a copy")
        return _core.lend_buffer(self._handle, max_version is not None and max_version >= _VERSION)


class Library:
    """Any library that speaks DLPack. Its calls run on CUDA's default stream, and wait."""

    is_numpy = False
    exchange_table: object = None
    # The stream object for a GPU's index, and the addresses of such a stream and of a new array.
    current_stream: Callable[[int], object] | None = None
    stream_address: Callable[[Any], int] | None = None
    array_address: Callable[[Array], int] | None = None

    def lend(self, array: Array, stream: int | None) -> object:
        """A DLPack capsule, or the array itself if the library has a table of C functions.

        `stream` is that of a call that runs for another library on a GPU, and otherwise None.
        """
        is_on_gpu = array.__dlpack_device__()[0] in (_ON_CUDA, _MANAGED)
        stream = (stream or _DEFAULT_STREAM) if is_on_gpu else None
        try:
            return array.__dlpack__(stream=stream, max_version=_VERSION)
        except TypeError:  # the protocol's way to meet a library from before version 1
            return array.__dlpack__(stream=stream)

    def lend_writable(self, array: Array, stream: int | None) -> object:
        return self.lend(array, stream)

    def empty(self, like: Array, shape: tuple[int, ...], dtype: int, gpu: int) -> Array:
        return Buffer(shape, dtype, gpu)

    def finish(self, like: Array, result: Array) -> Array:
        """What the caller gets for an array from `empty`."""
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(result)
        return np.from_dlpack(result) if result.__dlpack_device__()[0] == _ON_CPU else result


class Jax(Library):
    def __init__(self, jax: ModuleType) -> None:
        self._jax = jax

    def lend_writable(self, array: Array, stream: int | None) -> object:
        raise InvalidArgument("out is a JAX array, and those are immutable")

    def finish(self, like: Array, result: Array) -> Array:
        # JAX would narrow a sum too, but takes much longer for it.
        if result.dtype in _SINGLE_PRECISION and not self._jax.config.jax_enable_x64:
            narrow = Buffer(result.shape, _SINGLE_PRECISION[result.dtype], result.gpu)
            result = _core.copy(result, None, narrow)
        return self._jax.numpy.from_dlpack(result)


class NumPy(Library):
    is_numpy = True

    def lend(self, array: Array, stream: int | None) -> object:
        try:
            if array.flags.aligned:
                return array.__dlpack__(max_version=_VERSION)
        except (AttributeError, BufferError):
            pass
        if hasattr(array, "toarray"):
            raise TypeError("this argument must be dense, but is sparse: pass its toarray()")
        # It is a list or a number, or is misaligned, or DLPack cannot describe its layout.
        plain = np.asarray(array)
        dtype = _NUMPY_TYPES.get(TYPE_NUMBERS.get(plain.dtype.name, 0))
        if dtype is None:
            raise TypeError(
                f"Sinter cannot take this {type(array).__name__}: its elements are {plain.dtype}"
            )
        return np.require(plain, dtype, ["C", "A"]).__dlpack__(max_version=_VERSION)

    def lend_writable(self, array: Array, stream: int | None) -> object:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"out must be an array, but is a {type(array).__name__}")
        return array.__dlpack__(max_version=_VERSION)

    def empty(self, like: Array, shape: tuple[int, ...], dtype: int, gpu: int) -> Array:
        if dtype not in _NUMPY_TYPES:
            raise TypeError(f"NumPy has no type {TYPE_NAMES[dtype]}")
        return np.empty(shape, _NUMPY_TYPES[dtype])

    def finish(self, like: Array, result: Array) -> Array:
        return result if result.ndim else result[()]


class StreamLibrary(Library):
    """Its calls run on its current stream, so they are in order with its kernels and with its
    allocator, and need no wait. _core returns its arrays as they are."""

    def finish(self, like: Array, result: Array) -> Array:
        return result


class CuPy(StreamLibrary):
    def __init__(self, cupy: ModuleType) -> None:
        self.current_stream = cupy.cuda.get_current_stream
        self.stream_address, self.array_address = attrgetter("ptr"), attrgetter("data.ptr")
        self._new, self._device = cupy.ndarray, cupy.cuda.Device
        self._current_gpu = cupy.cuda.runtime.getDevice

    def lend(self, array: Array, stream: int | None) -> object:
        return array.__dlpack__(stream=stream or _NO_ORDERING)

    lend_writable = lend

    def empty(self, like: Array, shape: tuple[int, ...], dtype: int, gpu: int) -> Array:
        if gpu == self._current_gpu():
            return self._new(shape, _NUMPY_TYPES.get(dtype, "bfloat16"))
        with self._device(gpu):
            return self.empty(like, shape, dtype, gpu)


class Torch(StreamLibrary):
    def __init__(self, torch: ModuleType) -> None:
        self._torch = torch
        self.current_stream, self.stream_address = (
            torch.cuda.current_stream,
            attrgetter("cuda_stream"),
        )
        self._types = {number: getattr(torch, name, None) for number, name in TYPE_NAMES.items()}
        self._scalars: dict[tuple[int, int], Array] = {}
        self._mark_changed = torch.autograd.graph.increment_version
        self.exchange_table = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)

    def lend(self, array: Array, stream: int | None) -> object:
        """With a table, _core skips this for a real tensor that it would return as it is."""
        if array.requires_grad and self._torch.is_grad_enabled():
            raise InvalidArgument(
                "a tensor requires grad, but Sinter computes no gradients: "
                "detach it, or use torch.no_grad()"
            )
        if array.is_conj() or array.is_neg():  # which its memory does not show
            array = array.resolve_conj().resolve_neg()
        if stream is None and self.exchange_table:
            return array
        return array.detach().__dlpack__(stream=(stream or _NO_ORDERING) if array.is_cuda else None)

    def lend_writable(self, array: Array, stream: int | None) -> object:
        if array.is_conj() or array.is_neg():
            raise InvalidArgument("out is a lazily conjugated or negated view")
        loan = self.lend(array, stream)
        self._mark_changed(array)  # so autograd refuses to use the values that it saved there
        return loan

    def empty(self, like: Array, shape: tuple[int, ...], dtype: int, gpu: int) -> Array:
        # PyTorch parses a shape as a tuple much more slowly than it does these two forms.
        if shape:
            return like.new_empty(*shape, dtype=self._types[dtype])
        if (dtype, gpu) not in self._scalars:
            self._scalars[dtype, gpu] = self._torch.empty(
                (), dtype=self._types[dtype], device=like.device
            )
        return self._torch.empty_like(self._scalars[dtype, gpu])


@cache
def _only(kind: Any, *modules: ModuleType) -> Any:
    return kind(*modules)


def library_for(cls: type) -> Any:
    """_core asks once for each class of array."""
    packages = {base.__module__.partition(".")[0] for base in cls.__mro__}
    if "numpy.ma" in sys.modules and issubclass(cls, np.ma.MaskedArray):
        raise TypeError("Sinter would ignore the mask of a masked array: pass its filled()")
    if "jax" in packages and issubclass(cls, sys.modules["jax"].core.Tracer):
        raise TypeError("Sinter's calls cannot be traced, as by jax.jit or jax.grad")
    if "numpy" in packages or not hasattr(cls, "__dlpack__"):
        return _only(NumPy)
    for package, kind in ("torch", Torch), ("cupy", CuPy), ("jax", Jax):
        if package in packages:
            return _only(kind, sys.modules[package])
    return _only(Library)
