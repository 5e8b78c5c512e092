"""Keeps one process that holds the GPU for a whole pool. Each of the others prepares figures on a core."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unchart.gpu import is_worth_trying
from unchart_workers.logs import log

RESTART_SECONDS = 2  # meanwhile the pool works on the CPU


@contextmanager
def shared_gpu(backend: str) -> Iterator[str]:
    """Waits for the start-up check, and yields the link for `start_engine`: empty if there is no device."""
    if not is_worth_trying(backend):
        yield ""
        return
    with tempfile.TemporaryDirectory(prefix="unchart-") as folder:
        keeper = _Keeper(backend, str(Path(folder) / "gpu"))
        try:
            link = keeper.start()
            if link:
                log.info("checked the GPU", extra={"link": link})
                threading.Thread(target=keeper.keep, daemon=True).start()
            else:
                log.warning("the GPU's process did not start, so the work stays on the CPU")
            yield link
        finally:
            keeper.stop()


class _Keeper:
    _process: subprocess.Popen[bytes] | None = None

    def __init__(self, backend: str, address: str) -> None:
        self._command = [sys.executable, "-P", "-m", "unchart.gpu.server", backend, address]
        self._stopped, self._lock = threading.Event(), threading.Lock()

    def start(self) -> str:
        """It has its own session, since it must outlast a Ctrl-C while the pool finishes its jobs."""
        reading, writing = os.pipe()
        with os.fdopen(reading) as answer:
            with self._lock, os.fdopen(writing, "w"):
                if not self._stopped.is_set():
                    self._end()
                    self._process = subprocess.Popen(
                        [*self._command, str(writing)],
                        stdin=subprocess.PIPE,
                        stdout=subprocess.DEVNULL,
                        pass_fds=[writing],
                        start_new_session=True,
                    )
            return answer.readline().strip()

    def keep(self) -> None:
        """A process that has no work to take ends well, and is left so."""
        while self._process and self._process.wait() and not self._stopped.wait(RESTART_SECONDS):
            log.warning("the GPU's process died, and is started again")
            self.start()

    def stop(self) -> None:
        with self._lock:
            self._stopped.set()
            self._end()

    def _end(self) -> None:
        if self._process:
            with self._process:
                self._process.kill()
