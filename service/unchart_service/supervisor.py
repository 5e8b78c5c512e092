"""`unchart serve`: Redis, a worker and the gateway as child processes, restarted when they die."""

import fcntl
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from redis import RedisError

from unchart_service.children import Child
from unchart_service.old_log import upgrade_data_folder
from unchart_service.private_redis import last_words, redis_command
from unchart_workers.errors import Misconfigured, Unavailable, cause_of
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.connection import STORE_KEY, reported
from unchart_workers.settings import Settings
from unchart_workers.store import Store

POLL_SECONDS = 0.1
LOCK_SECONDS = 5
REDIS_SECONDS = 15  # for one that is starting beside us


def serve(settings: Settings, host: str, port: int, workers: int, on_ready: Callable[[str], None]) -> None:
    """Runs until SIGTERM, SIGINT or SIGHUP. `on_ready` gets the URL once a chart can be read.

    Raises `Misconfigured` if a part cannot start.
    """
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN or number != signal.SIGHUP:  # nohup keeps its meaning
            signal.signal(number, lambda *_: stop.set())
    port = _free_port(host, port)
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    with ExitStack() as stack:  # stops in reverse: no new work, then running jobs finish, then Redis
        children: list[Child] = []

        def start(child: Child) -> None:
            children.append(child)
            stack.callback(child.stop)

        settings = settings.model_copy(update={"data_dir": settings.data_dir.resolve()})
        if settings.redis_url is None:
            settings = _with_private_redis(settings, stack, start)
        ledger = Ledger(settings)
        stack.callback(ledger.redis.close)
        _first_pairing(ledger, children)
        unchart = [sys.executable, "-P", "-m", "unchart_service"]
        told = {**os.environ, "UNCHART_DATA_DIR": str(settings.data_dir), "UNCHART_REDIS_URL": str(settings.redis_url)}
        start(Child("worker", [*unchart, "worker", "--concurrency", str(workers)], told))
        start(Child("gateway", [*unchart, "gateway", "--host", host, "--port", str(port)], told))
        ready = False
        while not stop.is_set():
            time.sleep(POLL_SECONDS)
            for child in children:
                if ready:
                    child.revive()
                else:
                    child.require_alive()
            with suppress(Unavailable), reported():  # the parts report what is wrong
                if not ledger.redis.exists(STORE_KEY):
                    ledger.pair(rebuild=True)
            if not ready and (ready := answers(reachable, port, "/readyz")):
                on_ready(f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}")


def _with_private_redis(settings: Settings, stack: ExitStack, start: Callable[[Child], None]) -> Settings:
    stack.enter_context(locked(settings.data_dir))
    try:
        # A socket's path must be under about 100 bytes, which the data folder or TMPDIR may not allow.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="unchart-", dir="/tmp")))
        upgrade_data_folder(settings.data_dir, folder, Store(settings))
    except OSError as error:
        raise Misconfigured(f"The private Redis cannot be prepared: {error}.") from None
    start(Child("private Redis", redis_command(folder, folder / "redis"), os.environ, lambda: last_words(folder)))
    return settings.model_copy(update={"redis_url": f"unix://{folder}/redis"})


def _first_pairing(ledger: Ledger, children: list[Child]) -> None:
    deadline = time.monotonic() + REDIS_SECONDS
    while True:
        for child in children:
            child.require_alive()
        try:
            return ledger.pair(rebuild=True)
        except Misconfigured:
            raise
        except Unavailable as error:
            if error.__cause__ and (time.monotonic() > deadline or not isinstance(error.__cause__, RedisError)):
                raise Misconfigured(f"Cannot start: {cause_of(error)}") from None
        time.sleep(POLL_SECONDS / 5)


@contextmanager
def locked(data_dir: Path) -> Iterator[None]:
    """Two private Redises on one store would each run its queued jobs, and neither see the other's new ones."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = (data_dir / "lock").open("w")
    except OSError as error:
        raise Misconfigured(
            f"Cannot write in {data_dir} ({error.strerror}). Make it writable, or pass another --data-dir."
        ) from None
    with file:
        for _ in range(round(LOCK_SECONDS / POLL_SECONDS)):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(POLL_SECONDS)
        else:
            raise Misconfigured(f"Another `unchart serve` is using {data_dir}. Stop it, or pass another --data-dir.")
        yield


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
