"""Real unchart processes for tests and benchmarks."""

import io
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import httpx
from PIL import Image
from redis import Redis, RedisError

from unchart_service.children import die_with_parent
from unchart_service.private_redis import redis_command
from unchart_workers.layout import JOBS, SEGMENTS
from unchart_workers.settings import Settings

Found = TypeVar("Found")

UNCHART = [sys.executable, "-m", "unchart_service"]
WAIT = {"Prefer": "wait=120"}
FAULTS = Path(__file__).parent / "service" / "faults"


def eventually(look: Callable[[], Found], seconds: float = 120) -> Found:
    """The first true answer. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError, RedisError):
            if found := look():
                return found
        time.sleep(0.05)
    raise TimeoutError("it never happened")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def png_of(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@cache
def chart_png(seed: int = 1, kind: str = "line") -> bytes:
    from training.generator import generate

    return png_of(Image.fromarray(generate(seed, kind, plain=True).image))


BLANK = png_of(Image.new("RGB", (64, 48), "white"))


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("UNCHART_")}


class Deployment(ExitStack):
    """Starts parts on request, and stops them at the end. Keywords are settings, such as `max_queued=5`."""

    def __init__(self, faults: bool = False, **settings: object) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="unchart-test-", dir="/tmp")))
        self.given = {"data_dir": self.folder / "data", "min_free_mb": 0, **settings}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = self.enter_context(httpx.Client(base_url=self.url, timeout=180, trust_env=False))
        self._faults = faults

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self.given)

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def environment(self, **settings: object) -> dict[str, str]:
        given = {f"UNCHART_{name.upper()}": str(value) for name, value in (self.given | settings).items()}
        environment = clean_environment() | given
        if self._faults:
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(FAULTS), os.environ.get("PYTHONPATH")]))
        return environment

    def spawn(self, command: Sequence[str], **settings: object) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command, env=self.environment(**settings), stdout=log, stderr=log, preexec_fn=die_with_parent
            )
        self.callback(_stop, process)
        return process

    def redis(self) -> subprocess.Popen[bytes]:
        url = self.given["redis_url"] = f"unix://{self.folder}/redis.sock"
        process = self.spawn(
            redis_command(self.folder / "redis", self.folder / "redis.sock", appendonly="yes", appendfsync="always")
        )
        with Redis.from_url(url) as redis:
            eventually(redis.ping)
        return process

    def gateway(self) -> subprocess.Popen[bytes]:
        process = self.spawn([*UNCHART, "gateway", "--port", str(self.port)])
        self.until("/healthz", process)
        return process

    def worker(self, concurrency: int = 1, **settings: object) -> subprocess.Popen[bytes]:
        return self.spawn([*UNCHART, "worker", "--concurrency", str(concurrency)], **settings)

    def serve(self, workers: int = 1) -> subprocess.Popen[bytes]:
        process = self.spawn([*UNCHART, "serve", "--port", str(self.port), "--workers", str(workers)])
        self.until("/readyz", process)
        return process

    def until(self, path: str, process: subprocess.Popen[bytes]) -> None:
        with suppress(TimeoutError):
            eventually(lambda: process.poll() is not None or self.http.get(path).is_success)
            if process.poll() is None:
                return
        raise RuntimeError(f"{path} never answered:\n{self.log[-4000:]}")

    def blobs(self) -> list[str]:
        """The names of the files of jobs and collections."""
        return sorted(
            path.name
            for folder in (JOBS, SEGMENTS)
            for path in (self.folder / "data" / "store" / folder).rglob("*")
            if path.is_file()
        )

    def __enter__(self) -> Self:
        return self


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(10)
    process.kill()
    process.wait()
