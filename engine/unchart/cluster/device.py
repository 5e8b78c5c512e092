"""The array library that this process clusters with."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from unchart.cluster.problem import Array
from unchart.schema.errors import UnchartError

CPU_CELLS = 2**16  # point-to-centre distances in one batch: what stays in a core's cache
GPU_CELLS = 2**25  # 256 MB an array

Answer = TypeVar("Answer")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backend:
    name: str
    xp: Any  # NumPy or CuPy
    to_host: Callable[[Array], Array]
    batch_cells: int
    one_by_one: bool = False  # send even small k-means fits through cuML


CPU = Backend("cpu", np, np.asarray, CPU_CELLS)
_current = CPU


def select(backend: Backend) -> None:
    global _current
    _current = backend


def attempt(work: Callable[[Backend], Answer]) -> Answer:
    """Do the work on the process's backend. A GPU that is lost or full costs a second go on the CPU."""
    if _current is not CPU:
        try:
            return work(_current)
        except UnchartError:
            raise
        except Exception as error:  # CUDA, CuPy and cuML share no base class
            _log.warning("%s failed, so this fit runs on the CPU: %r", _current.name, error)
    return work(CPU)


def load(name: str) -> Backend:
    if name == "cpu":
        return CPU
    if name == "cuml":
        import_module("cuml")
    cupy = import_module("cupy")
    return Backend(name, cupy, cupy.asnumpy, GPU_CELLS)
