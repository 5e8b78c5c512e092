"""Watches a worker's pool from its parent process, where no job can block it."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from unchart.schema.errors import UnchartError
from unchart_workers.errors import Canceled, OutOfMemory, TimedOut, Unavailable
from unchart_workers.ledger.client import CRASHED, LEASE_SECONDS, Ledger
from unchart_workers.ledger.values import Claim
from unchart_workers.logs import log
from unchart_workers.settings import MB, Settings

WATCH_SECONDS = 0.2
HEARTBEAT_SECONDS = 1
CANCEL_GRACE_SECONDS = 3  # a short job ends sooner than a new process starts


class Warden:
    """Keeps the worker's lease, and ends a process whose job breaks a limit or is canceled."""

    def __init__(
        self, worker: str, slots: int, settings: Settings, ledger: Ledger, wake: Callable[[int], None]
    ) -> None:
        self.slots = slots
        self.stopped = threading.Event()
        self._worker, self._settings, self._ledger, self._wake = worker, settings, ledger, wake
        self._seen: dict[tuple[str, bool], float] = {}
        self._connected_at = time.monotonic()
        self._last_beat = (0.0, slots)

    def run(self) -> None:
        while not self.stopped.is_set():
            try:
                self._beat()
                self._watch()
            except Unavailable:
                # Time without Redis is no job's fault, and no other worker could renew its lease either.
                self._seen.clear()
                self._connected_at = time.monotonic()
            except Exception:
                log.exception("the warden failed")
            self.stopped.wait(WATCH_SECONDS)

    def _beat(self) -> None:
        now, (then, slots) = time.monotonic(), self._last_beat
        if now - then >= HEARTBEAT_SECONDS or slots != self.slots:
            self._last_beat = (now, self.slots)
            sweep = now - self._connected_at > LEASE_SECONDS / 2
            self._wake(self._ledger.heartbeat(self._worker, self.slots, sweep))

    def _watch(self) -> None:
        now, claims = time.monotonic(), self._ledger.claims(self._worker)
        self._seen = {state: self._seen.get(state, now) for state in ((c.token, c.wanted) for c in claims)}
        for claim in claims:
            child = _child(claim.pid)
            error = self._fault(claim, child, now - self._seen[claim.token, claim.wanted])
            if error is None:
                continue
            if error is CRASHED and not self.slots:  # the signal that stops this worker may have reached its pool too
                self._ledger.release(self._worker, claim.pid)
                continue
            if child:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            self._ledger.blame(self._worker, claim, error)
            log.warning("job stopped", extra={"job_id": claim.job, "code": error.code})

    def _fault(self, claim: Claim, child: psutil.Process | None, seconds: float) -> UnchartError | None:
        if child is None:
            return CRASHED
        if not claim.wanted:
            return Canceled() if seconds > CANCEL_GRACE_SECONDS else None
        limit = self._settings.long_job_seconds if claim.long else self._settings.job_seconds
        if seconds > limit:
            return TimedOut(f"The job ran past its limit of {limit:g} s. Send a smaller input, or fewer pages.")
        with suppress(psutil.NoSuchProcess):
            if child.memory_info().rss > self._settings.job_memory_mb * MB:
                return OutOfMemory(
                    f"The job passed its limit of {self._settings.job_memory_mb} MB. Send a smaller input."
                )
        return None


def _child(pid: int) -> psutil.Process | None:
    """The live child with this id. Nothing else is ever signalled."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.ppid() == os.getpid() and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
