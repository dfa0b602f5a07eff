"""The exceptions. Each has Sinter's own message."""

from typing import Any

from ._report import Report
from ._types import Array


class Error(Exception):
    """The base of Sinter's exceptions."""


class InvalidArgument(Error, ValueError):
    """The call was refused."""


class BadIndex(Error, IndexError):
    """gather met an index that was out of range."""


class OutOfMemory(Error, MemoryError):
    """Sinter could not allocate memory, on the host or on the GPU."""


class DeviceError(Error, RuntimeError):
    """CUDA failed, perhaps in earlier work on the stream."""


class NoDevice(DeviceError):
    """The GPU is missing or unusable, or this build has no CUDA."""


class NotConverged(Error, RuntimeError):
    """A solve missed its tolerance. `x` is its best iterate, and `report` says what happened."""

    def __init__(self, message: str, x: Array, report: Report) -> None:
        super().__init__(message)
        self.x = x
        self.report = report

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.x, self.report)


for _class in Error, InvalidArgument, BadIndex, OutOfMemory, DeviceError, NoDevice, NotConverged:
    _class.__module__ = "sinter_linalg"  # which is what a traceback shows


def class_for(status: str) -> type[Error]:
    """_core raises this for a status of the C API."""
    classes: dict[str, type[Error]] = {
        "SINTER_INVALID_ARGUMENT": InvalidArgument,
        "SINTER_BAD_INDEX": BadIndex,
        "SINTER_OUT_OF_MEMORY": OutOfMemory,
        "SINTER_DEVICE_ERROR": DeviceError,
        "SINTER_NO_DEVICE": NoDevice,
    }
    return classes.get(status, Error)
