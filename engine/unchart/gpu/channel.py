"""Messages between two of our own processes, whose arrays go through memory that both have mapped."""

import io
import mmap
import os
import pickle
import tempfile
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

SHARED_BYTES = 2**28  # only what is written takes memory; arrays that do not fit go through the socket
LEAST_BYTES = 2**14  # a smaller array is quicker through the socket
ALIGNMENT = 64


class Channel:
    """The two ends take turns, so one area serves both ways."""

    def __init__(self, connection: Connection, descriptor: int) -> None:
        self._connection, self._memory, self._used = connection, mmap.mmap(descriptor, SHARED_BYTES), 0

    @classmethod
    def opened(cls, connection: Connection) -> Self:
        """The memory has no name, so a container's small /dev/shm does not bound it, and it is never left behind."""
        with io.FileIO(os.memfd_create("unchart")) if hasattr(os, "memfd_create") else tempfile.TemporaryFile() as file:
            os.ftruncate(file.fileno(), SHARED_BYTES)
            send_handle(connection, file.fileno(), 0)
            return cls(connection, file.fileno())

    @classmethod
    def accepted(cls, connection: Connection) -> Self:
        with io.FileIO(recv_handle(connection)) as file:
            return cls(connection, file.fileno())

    def send(self, message: object) -> None:
        self._used, stream = 0, io.BytesIO()
        pickler = pickle.Pickler(stream)
        pickler.persistent_id = self._place  # type: ignore[method-assign]
        pickler.dump(message)
        self._connection.send_bytes(stream.getbuffer())

    def receive(self, seconds: float | None = None) -> Any:
        if not self._connection.poll(seconds):
            raise TimeoutError(f"no answer in {seconds} s")
        unpickler = pickle.Unpickler(io.BytesIO(self._connection.recv_bytes()))
        unpickler.persistent_load = lambda place: self._array(*place).copy()  # type: ignore[method-assign]
        return unpickler.load()

    def close(self) -> None:
        self._connection.close()

    def _place(self, value: object) -> object:
        if not isinstance(value, np.ndarray) or not LEAST_BYTES <= value.nbytes <= SHARED_BYTES - self._used:
            return None
        place = value.shape, value.dtype.str, self._used
        self._array(*place)[...] = value
        self._used += -(-value.nbytes // ALIGNMENT) * ALIGNMENT
        return place

    def _array(self, shape: tuple[int, ...], dtype: str, offset: int) -> NDArray[Any]:
        return np.ndarray(shape, dtype, self._memory, offset)
