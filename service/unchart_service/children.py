"""A part of the service as a child process."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from unchart_workers.errors import Misconfigured
from unchart_workers.logs import log

RESTART_SECONDS = 1  # the least time between two starts of a part
SETTLED_SECONDS = 60  # a part that ran this long did start
FALSE_STARTS = 3
STOP_SECONDS = 30
_PR_SET_PDEATHSIG = 1


class Child:
    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str],
        why: Callable[[], str] = lambda: "Its own message is above.",
    ) -> None:
        self._name, self._command, self._environment, self._why = name, command, environment, why
        self._false_starts = 0
        self._start()

    def _start(self) -> None:
        # In a session of its own, a child does not get the terminal's Ctrl-C, so the parts can stop in order.
        self._started = time.monotonic()
        try:
            self._process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                preexec_fn=die_with_parent,
            )
        except OSError as error:
            raise Misconfigured(f"The {self._name} cannot start: {error}.") from None

    def require_alive(self) -> None:
        if self._process.poll() is not None:
            raise Misconfigured(
                f"The {self._name} cannot start (exit status {self._process.returncode}). {self._why()}"
            )

    def revive(self) -> None:
        """Starts the part again if it has died, unless it keeps failing by itself as soon as it starts."""
        status, lived = self._process.poll(), time.monotonic() - self._started
        if status is None or lived < RESTART_SECONDS:
            return
        stopped = status in (0, -signal.SIGKILL, -signal.SIGTERM)
        self._false_starts = 0 if stopped or lived > SETTLED_SECONDS else self._false_starts + 1
        if self._false_starts == FALSE_STARTS:
            self.require_alive()
        log.warning("restarting", extra={"part": self._name, "exit_status": status})
        self._start()

    def stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.wait()


def die_with_parent() -> None:
    """Every part survives SIGKILL without loss, and one left behind would hold the port."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
