"""Where clustering runs. A backend is used only after it has solved a small known problem."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, TypeVar

import numpy as np

from unchart.cluster.problem import Array, Sample, Settings
from unchart.schema.errors import InvalidOptions, UnchartError

NAMES = ("cuml", "cupy", "cpu")  # in order of preference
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
class Check:
    name: str
    ok: bool
    detail: str


CPU = Backend("cpu", np, np.asarray, CPU_CELLS)
_current = CPU


def use(name: str) -> str:
    """Choose the backend for this process, and return its name. One that fails its check gives way to the next."""
    global _current
    if name not in ("auto", *NAMES):
        raise InvalidOptions(f"There is no backend '{name}'. Choose auto, {', '.join(NAMES)}.")
    _current = CPU
    for candidate in NAMES[0 if name == "auto" else NAMES.index(name) : -1]:
        outcome = _check(candidate)
        if outcome.ok:
            _current = replace(load(candidate), one_by_one=name == candidate == "cuml")
            break
        _log.log(logging.DEBUG if name == "auto" else logging.WARNING, "Not using %s: %s", candidate, outcome.detail)
    return _current.name


def check() -> list[Check]:
    """Try every backend."""
    return [_check(name) for name in NAMES]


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


def _check(name: str) -> Check:
    try:
        _solve_known_problem(replace(load(name), one_by_one=name == "cuml"))
    except ModuleNotFoundError as error:
        return Check(name, False, f"{error.name} is not installed")
    except Exception as error:
        return Check(name, False, f"{type(error).__name__}: {error}")
    return Check(name, True, "found the three clusters of a known problem")


def _solve_known_problem(backend: Backend) -> None:
    from unchart.cluster import fit, whole  # they are built on this module

    centres = np.array([[0.0, 0.0], [10.0, 0.0], [0.0, 10.0]])
    points = (centres[:, None] + [[1, 0], [-1, 0], [0, 1], [0, -1]]).reshape(-1, 2)
    sample = Sample(points, np.repeat([3.0, 2.0, 1.0], 4))
    answers = [
        fit.fit_on([sample], settings, backend)[0].centers
        for settings in (Settings(resolution=3), Settings("gmm", k=3), Settings("dbscan", resolution=6))
    ]
    answers.append(whole.lloyd(Sample(points.astype(np.float32), sample.weights), centres + 1, backend).centers)
    if not all(answer.shape == centres.shape and np.allclose(answer, centres, atol=1e-3) for answer in answers):
        raise ArithmeticError("it gave a wrong answer to a known problem")
