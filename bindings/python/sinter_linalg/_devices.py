"""Devices by name, and the memory that Sinter keeps on them."""

import warnings
from functools import cache
from typing import NamedTuple

from . import _core
from ._errors import InvalidArgument
from ._types import HOST


class DeviceInfo(NamedTuple):
    """`device` is "cuda:N" or "cpu:THREADS", `name` is for people, and `reason` says why."""

    device: str
    name: str
    reason: str


def device_info(device: str = "auto") -> DeviceInfo:
    """What a solver's `device` of that name means on this machine. Raises NoDevice for a GPU that
    is missing or unusable."""
    return DeviceInfo(*_core.describe_device(device)[:3])


def release_memory() -> None:
    """Frees the memory and the threads that Sinter keeps for later calls.

    Its pool on a GPU keeps what solves and contractions have used, where other libraries cannot
    reach it. What belongs to living solvers, preconditioners, weights and arrays stays.
    """
    _core.release_memory()


@cache
def gpu_and_threads(device: str) -> tuple[int, int]:
    if device == "cpu":
        return HOST, 0
    found, _, reason, has_missed_gpu = _core.describe_device(device)
    if has_missed_gpu:
        warnings.warn(f"Sinter runs on the CPU: {reason}", RuntimeWarning, stacklevel=4)
    kind, _, number = found.partition(":")
    if kind not in ("cpu", "cuda"):
        raise InvalidArgument(f'device is "{device}", which computes nothing')
    return (int(number), 0) if kind == "cuda" else (HOST, int(number))
