"""Choosing a backend. One is used only after it has solved a small known problem."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from unchart.cluster import device, fit, whole
from unchart.cluster.device import Backend
from unchart.cluster.problem import Sample, Settings
from unchart.schema.errors import InvalidOptions

NAMES = ("cuml", "cupy", "cpu")  # in order of preference

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def use(name: str) -> str:
    """Choose the backend for this process, and return its name. One that fails its check gives way to the next."""
    if name not in ("auto", *NAMES):
        raise InvalidOptions(f"There is no backend '{name}'. Choose auto, {', '.join(NAMES)}.")
    chosen = device.CPU
    for candidate in NAMES[0 if name == "auto" else NAMES.index(name) : -1]:
        outcome = _check(candidate)
        if outcome.ok:
            chosen = replace(device.load(candidate), one_by_one=name == candidate == "cuml")
            break
        _log.log(logging.DEBUG if name == "auto" else logging.WARNING, "Not using %s: %s", candidate, outcome.detail)
    device.select(chosen)
    return chosen.name


def check() -> list[Check]:
    """Try every backend."""
    return [_check(name) for name in NAMES]


def _check(name: str) -> Check:
    try:
        _solve_known_problem(replace(device.load(name), one_by_one=name == "cuml"))
    except ModuleNotFoundError as error:
        return Check(name, False, f"{error.name} is not installed")
    except Exception as error:
        return Check(name, False, f"{type(error).__name__}: {error}")
    return Check(name, True, "found the three clusters of a known problem")


def _solve_known_problem(backend: Backend) -> None:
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
