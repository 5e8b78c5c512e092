"""The array libraries to cluster with, and the one that this process gives its tables to."""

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


@dataclass(frozen=True)
class Tables:
    """Where tables are clustered. The library is loaded by the first table that needs it."""

    backend: str
    least_cells: int = 0  # a smaller table stays on the CPU


CPU = Backend("cpu", np, np.asarray, CPU_CELLS)
ON_THE_CPU = Tables("cpu")
_tables = ON_THE_CPU


def select(tables: Tables) -> None:
    global _tables
    _tables = tables


def attempt(work: Callable[[Backend], Answer], cells: int) -> Answer:
    """Work on a table of so many numbers. A GPU that is lost or full costs a second go on the CPU."""
    if _tables.backend != "cpu" and cells >= _tables.least_cells:
        try:
            return work(load(_tables.backend))
        except UnchartError:
            raise
        except Exception as error:  # CUDA, CuPy and cuML share no base class
            _log.warning("%s failed, so this fit runs on the CPU: %r", _tables.backend, error)
    return work(CPU)


def load(name: str) -> Backend:
    if name == "cpu":
        return CPU
    if name == "cuml":
        import_module("cuml.cluster")
    cupy = import_module("cupy")
    cupy.cuda.set_allocator(cupy.get_default_memory_pool().malloc)  # importing cuML swaps the pool for plain cudaMalloc
    return Backend(name, cupy, cupy.asnumpy, GPU_CELLS)
