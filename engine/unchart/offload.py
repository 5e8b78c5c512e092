"""The seam at which a network or a clustering is handed to a device, if this process has one that takes it."""

import logging
from collections.abc import Collection
from typing import Any, Protocol

PALETTES = "palettes"  # the work of `cluster.fit_many`; a network's work has the network's name


class Device(Protocol):
    @property
    def works(self) -> Collection[str]: ...

    @property
    def callers(self) -> int:
        """How many threads this process should read with, to fill the device's batches."""

    def run(self, work: str, request: Any) -> Any: ...


_device: Device | None = None


def attach(device: Device | None) -> None:
    global _device
    _device = device


def callers() -> int:
    return _device.callers if _device else 1


def attempt(work: str, request: object) -> Any:
    """The device's answer, or None if the caller is to do the work: a lost or full GPU costs only time."""
    if (device := _device) is None or work not in device.works:
        return None
    try:
        return device.run(work, request)
    except Exception as error:  # CUDA, CuPy, cuML and ONNX Runtime share no narrower base class
        logging.getLogger(__name__).warning("The device failed, so %s runs on the CPU this time: %r", work, error)
        return None
