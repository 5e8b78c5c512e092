"""`unchart serve`: Redis, a worker and the gateway as child processes, restarted when they die."""

import ctypes
import fcntl
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from unchart_service.private_redis import redis_command
from unchart_workers.errors import Unavailable
from unchart_workers.logs import log
from unchart_workers.settings import Settings

POLL_SECONDS = 0.1
RESTART_SECONDS = 1  # the least time between two starts of a part
STOP_SECONDS = 30
LOCK_SECONDS = 5
_PR_SET_PDEATHSIG = 1


class Child:
    def __init__(
        self, name: str, command: Sequence[str], environment: Mapping[str, str], keep: Sequence[int] = ()
    ) -> None:
        self._name, self._command, self._environment, self._keep = name, command, environment, keep
        self._start()

    def _start(self) -> None:
        # In a session of its own, a child does not get the terminal's Ctrl-C, so the parts can stop in order.
        self._started = time.monotonic()
        self._process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self._keep,
            start_new_session=True,
            preexec_fn=die_with_parent,
        )

    def revive(self) -> None:
        if self._process.poll() is not None and time.monotonic() - self._started > RESTART_SECONDS:
            log.warning("restarting", extra={"part": self._name, "exit_status": self._process.returncode})
            self._start()

    def stop(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STOP_SECONDS)
        self._process.kill()
        self._process.wait()


def die_with_parent() -> None:
    """Every part survives SIGKILL without loss, and one left behind would hold the port or the data folder."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def serve(settings: Settings, host: str, port: int, workers: int, on_ready: Callable[[str], None]) -> None:
    """Runs until SIGTERM, SIGINT or SIGHUP. `on_ready` gets the URL once a chart can be read."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup keeps its meaning
            signal.signal(number, lambda *_: stop.set())
    port = _free_port(host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    with _running(settings, host, port, workers) as children:
        ready = False
        while not stop.is_set():
            time.sleep(POLL_SECONDS)
            for child in children:
                child.revive()
            if not ready and (ready := answers(reachable, port, "/readyz")):
                on_ready(f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}")


@contextmanager
def _running(settings: Settings, host: str, port: int, workers: int) -> Iterator[list[Child]]:
    """The parts stop in the reverse of this order: no new work, then running jobs finish, then Redis."""
    data_dir, unchart = settings.data_dir.resolve(), [sys.executable, "-P", "-m", "unchart_service"]
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    environment = {**os.environ, "UNCHART_DATA_DIR": str(data_dir)}
    children: list[Child] = []
    with ExitStack() as stack:

        def start(name: str, command: Sequence[str], keep: Sequence[int] = ()) -> None:
            children.append(Child(name, command, environment, keep))
            stack.callback(children[-1].stop)

        if settings.redis_url is None:
            lock = stack.enter_context(_locked(data_dir))
            # A socket's path must be under about 100 bytes, which the data folder or TMPDIR may not allow.
            path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="unchart-", dir="/tmp"))) / "redis"
            environment["UNCHART_REDIS_URL"] = f"unix://{path}"
            start("redis", redis_command(data_dir / "redis", path), keep=[lock])
        start("worker", [*unchart, "worker", "--concurrency", str(workers)])
        start("gateway", [*unchart, "gateway", "--host", host, "--port", str(port)])
        yield children


@contextmanager
def _locked(data_dir: Path) -> Iterator[int]:
    """Two servers writing one Redis log would corrupt it. Redis inherits the lock, and holds it while it lives."""
    with (data_dir / "lock").open("w") as file:
        for _ in range(round(LOCK_SECONDS / POLL_SECONDS)):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(POLL_SECONDS)
        else:
            raise Unavailable(f"Another `unchart serve` is using {data_dir}. Stop it, or pass another --data-dir.")
        yield file.fileno()


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        raise Unavailable(
            f"Cannot listen on {host}:{port} ({error.strerror}). Pass another --port or --host."
        ) from None


def answers(host: str, port: int, path: str) -> bool:
    connection = HTTPConnection(host, port, timeout=2)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
