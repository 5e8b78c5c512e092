"""Loaded by Python into a test's worker processes. A trend job then does what its metadata says."""

import ctypes
import importlib.util
import os
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace


def misbehave(fault: str | float) -> None:
    if fault == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # keeps the interpreter's lock, as a hang in C would
    elif fault == "grow":
        hoard = []
        for _ in range(40):
            hoard.append(b"x" * 50 * 2**20)
            time.sleep(0.05)
    elif fault == "raise":
        raise ZeroDivisionError("a private detail")
    else:
        time.sleep(float(fault))


def without_warming_up() -> None:
    """Most of these jobs use no model, so the engine is loaded by the first that does."""
    import unchart

    spec = importlib.util.find_spec("unchart.extraction")
    spec.loader = importlib.util.LazyLoader(spec.loader)
    unchart.extraction = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(unchart.extraction)
    sys.modules["unchart_workers.engine"] = SimpleNamespace(start_engine=lambda *_, **__: None)


def install(**_: object) -> None:
    if "UNCHART_BROKEN_ENGINE" in os.environ:
        from unchart_workers import engine

        engine.warm_up = lambda: Path("a-missing-model").read_bytes()
    elif "STORM_JOBS" not in os.environ:  # the full storm times its restarts
        without_warming_up()
    from unchart_workers.handlers import trend

    handle = trend.handle

    def faulty(task):
        if isinstance(task.job.spec.metadata, dict):
            misbehave(task.job.spec.metadata.get("fault", 0))
        return handle(task)

    trend.handle = faulty


if any("billiard" in argument for argument in sys.orig_argv):
    from celery import signals

    signals.worker_process_init.connect(install)
