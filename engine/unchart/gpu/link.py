"""The device of another process, as the processes that share it see it."""

import threading
import time
from contextlib import ExitStack
from multiprocessing.connection import Client
from typing import Any

from pydantic import BaseModel

from unchart import offload
from unchart.cluster import device
from unchart.cluster.device import Tables
from unchart.gpu.channel import Channel

ANSWER_SECONDS = 20  # leaves a job the time to do the work itself
REST_SECONDS = 300  # after a device has hung, so that every job does not wait for it


class Link(BaseModel):
    """Where the device listens, and what its start-up check chose."""

    address: str
    works: list[str]
    tables: Tables

    def attach(self) -> None:
        offload.attach(RemoteDevice(self))
        device.select(self.tables)


class RemoteDevice:
    """An `offload.Device`. Other processes fill its batches. After a failure, the next request connects again."""

    callers = 1

    def __init__(self, link: Link) -> None:
        self._link, self._lock, self._rests_until = link, threading.Lock(), 0.0
        self._channel: Channel | None = None

    @property
    def works(self) -> list[str]:
        return self._link.works if time.monotonic() >= self._rests_until else []

    def run(self, work: str, request: Any) -> Any:
        with self._lock, ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._channel = self._channel or Channel.opened(Client(self._link.address))
            self._channel.send((work, request))
            try:
                answer, fault = self._channel.receive(ANSWER_SECONDS)
            except TimeoutError:
                self._rests_until = time.monotonic() + REST_SECONDS
                raise
            on_failure.pop_all()
        if fault:
            raise RuntimeError(fault)
        return answer

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None
