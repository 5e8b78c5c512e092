"""What a pool process does: load the models once, then drain the queue whenever it is woken."""

import os
import signal
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from celery import Task, shared_task, signals

from unchart_workers.errors import Misconfigured, Unavailable, cause_of
from unchart_workers.heap import Heap
from unchart_workers.ledger.client import Ledger
from unchart_workers.logs import log, use_json_logs
from unchart_workers.runner import Runner
from unchart_workers.settings import Settings
from unchart_workers.wake import TASK, wake

WORKER_ID_VARIABLE = "_UNCHART_WORKER_ID"
LINK_VARIABLE = "_UNCHART_GPU_LINK"
FAULT_VARIABLE = "_UNCHART_FAULT_FILE"  # where a process that cannot start says why
SHIFT_SECONDS = 30  # a task ends this often, which is when Celery can replace a process that has grown
PAUSE_SECONDS = 1
LINGER_SECONDS = 1  # after a job, a process waits this long for the next before it goes back to Celery


@dataclass(frozen=True)
class _Process:
    runner: Runner
    heap: Heap


@cache
def _process() -> _Process:
    """The engine is imported here, so that the pool's parent never holds a model."""
    from unchart_workers.engine import start_engine

    settings = Settings()
    start_engine(os.environ[LINK_VARIABLE], warm=True)
    return _Process(Runner(Ledger(settings), settings), Heap())


@signals.setup_logging.connect
def _set_up_logs(**_: object) -> None:
    use_json_logs()


@signals.worker_process_init.connect
def _warm_up(**_: object) -> None:
    """Another process would fail in the same way, so this stops the whole worker."""
    try:
        _process()
    except Exception as error:
        Path(os.environ[FAULT_VARIABLE]).write_text(str(error) or type(error).__name__)
        os.kill(os.getppid(), signal.SIGTERM)


@shared_task(name=TASK, bind=True)
def drain(task: "Task[[], None]") -> None:
    if Path(os.environ[FAULT_VARIABLE]).exists():
        return
    process, worker, pid = _process(), os.environ[WORKER_ID_VARIABLE], os.getpid()
    ledger, shift_ends = process.runner.ledger, time.monotonic() + SHIFT_SECONDS
    linger = 0
    while True:
        try:
            if time.monotonic() > shift_ends:
                ledger.release(worker, pid)
                wake(task.app, 1)
                return
            job = ledger.claim(worker, pid, linger)
            if job is None:
                return
            process.runner.run(job)
            process.heap.tidy()
            linger = LINGER_SECONDS
        except Misconfigured:  # this Redis holds no claim of ours, and a heartbeat wakes us once it is paired
            return
        except Unavailable as error:
            log.warning("waiting for Redis or the store", extra={"cause": cause_of(error)})
            time.sleep(PAUSE_SECONDS)
