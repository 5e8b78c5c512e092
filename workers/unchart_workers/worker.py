"""A whole worker: Celery's pool, the warden and the janitor."""

import os
import secrets
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from celery import signals

from unchart_workers import janitor
from unchart_workers.errors import Misconfigured, Unavailable
from unchart_workers.ledger.client import Ledger, this_host
from unchart_workers.logs import log
from unchart_workers.process import FAULT_VARIABLE, LINK_VARIABLE, WORKER_ID_VARIABLE
from unchart_workers.settings import Settings
from unchart_workers.shared_gpu import shared_gpu
from unchart_workers.wake import celery_app, wake
from unchart_workers.warden import Warden

EXPIRY_SECONDS = 2
ORPHAN_SECONDS = 3600


def run_worker(settings: Settings, concurrency: int) -> int:
    """Runs until SIGTERM or SIGINT, lets running jobs finish, and returns the exit status."""
    with tempfile.TemporaryDirectory(prefix="unchart-") as folder, shared_gpu(settings.backend) as link:
        os.environ[LINK_VARIABLE] = link
        fault = Path(folder) / "fault"
        os.environ[FAULT_VARIABLE] = str(fault)
        status = _run_pool(settings, concurrency)
        if fault.exists():
            raise Misconfigured(f"The worker cannot load the engine: {fault.read_text()}")
    return status


def _run_pool(settings: Settings, concurrency: int) -> int:
    worker_id = os.environ[WORKER_ID_VARIABLE] = this_host() + secrets.token_hex(8)
    ledger, app = Ledger(settings), celery_app(settings)
    warden = Warden(worker_id, concurrency, settings, ledger, partial(wake, app))

    def take_no_more_jobs(**_: object) -> None:
        warden.slots = 0

    signals.worker_shutting_down.connect(take_no_more_jobs)
    watcher = threading.Thread(target=warden.run, daemon=True)
    watcher.start()
    for chore in (janitor.save_overdue, janitor.remove_expired, janitor.remove_loose_segments):
        _repeat(partial(chore, ledger), EXPIRY_SECONDS, warden.stopped)
    _repeat(partial(janitor.remove_orphans, ledger, settings.retention_ms), ORPHAN_SECONDS, warden.stopped)

    app.set_current()
    pool = app.Worker(
        concurrency=concurrency,
        pool_cls="prefork",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    try:
        pool.start()
    finally:
        warden.stopped.set()
        watcher.join()
        with suppress(Unavailable):
            ledger.leave(worker_id)
    return int(pool.exitcode or 0)


def _repeat(chore: Callable[[], None], seconds: float, stopped: threading.Event) -> None:
    def loop() -> None:
        while not stopped.is_set():
            try:
                with suppress(Unavailable):
                    chore()
            except Exception:
                log.exception("the janitor failed")
            stopped.wait(seconds)

    threading.Thread(target=loop, daemon=True).start()
