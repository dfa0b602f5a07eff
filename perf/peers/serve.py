"""This end of perf/python_peer.c. Standard input is a socket to sinter-perf.

A request is a line of words, and these are the answers:

    time CALLS       a double: the microseconds of one call of the latest case, in its fastest way
    model            the size of the random model's file as an int64, and then that file
    CASE NUMBER...   after the bytes of the inputs have followed, a byte that counts the case's
                     ways, and then the results of each
"""

import io
import math
import socket
import struct
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import random_model
from encoder_file import write_model
from numpy.typing import DTypeLike, NDArray

READY = b"\0"
channel = socket.socket(fileno=0).makefile("rwb")


class Way(NamedTuple):
    """One way in which the peer can run a case."""

    call: Callable[[], object]
    wait: Callable[[], object]
    results: Callable[[], list[NDArray[Any]]]

    def microseconds(self, calls: int) -> float:
        """As burst_microseconds in perf/python_peer.c."""
        self.call()
        self.wait()
        start = time.perf_counter()
        for _ in range(calls):
            self.call()
        self.wait()
        return (time.perf_counter() - start) * 1e6 / calls

    def result_bytes(self) -> bytes:
        self.call()
        self.wait()
        return b"".join(result.tobytes() for result in self.results())


def fastest(ways: list[Way], calls: int) -> Way:
    if len(ways) == 1:
        return ways[0]
    times = np.array([[way.microseconds(calls) for way in ways] for _ in range(3)])
    return ways[int(times.min(axis=0).argmin())]


def receive(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    data = channel.read(math.prod(shape) * np.dtype(dtype).itemsize)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def send(*parts: bytes) -> None:
    channel.writelines(parts)
    channel.flush()


def serve(cases: Mapping[str, Callable[..., list[Way]]]) -> None:
    ways: list[Way] = []
    send(READY)
    while line := channel.readline():
        name, *words = line.decode().split()
        numbers = [int(word) for word in words]
        if name == "time":
            ways = [fastest(ways, *numbers)]
            send(struct.pack("d", ways[0].microseconds(*numbers)))
        elif name == "model":
            file = io.BytesIO()
            write_model(file, random_model.CONFIG, random_model.tensors())
            send(struct.pack("q", file.tell()), file.getvalue())
        else:
            ways = cases[name](*numbers)
            send(bytes([len(ways)]), *(way.result_bytes() for way in ways))
