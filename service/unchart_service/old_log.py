"""In format 1, the private Redis kept a log in the data folder. This moves what it holds into the store, once."""

import os
import shutil
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from redis import Redis, RedisError

from unchart_service.children import Child
from unchart_service.private_redis import last_words, redis_command, redis_programs
from unchart_workers.errors import Misconfigured
from unchart_workers.ledger.connection import reported
from unchart_workers.recovery import upgrade
from unchart_workers.settings import MB
from unchart_workers.store import Store


def upgrade_data_folder(data_dir: Path, scratch: Path, store: Store) -> None:
    """Only a copy of the log is opened, by each server in turn, since one cannot read another's."""
    old, copy, done, faults = data_dir / "redis", data_dir / "redis.copy", data_dir / "redis.done", []
    if old.exists():
        for program in redis_programs():
            with ExitStack() as stack:
                shutil.rmtree(copy, ignore_errors=True)
                stack.callback(shutil.rmtree, copy, ignore_errors=True)
                shutil.copytree(old, copy, ignore=shutil.ignore_patterns("*.log"))
                for path in copy.rglob("*.aof"):
                    _trim_zeros(path)
                try:
                    redis = _loaded(stack, program, copy, scratch / "old")
                except Misconfigured as error:
                    faults.append(str(error))
                    continue
                with reported():
                    upgrade.write_cards(redis, store)
                break
        else:
            raise Misconfigured(f"No Redis here can read {old}. Install the one that wrote it. {' '.join(faults)}")
        old.rename(done)
    shutil.rmtree(done, ignore_errors=True)


def _loaded(stack: ExitStack, program: str, folder: Path, socket: Path) -> Redis:
    command = redis_command(folder, socket, program, appendonly="yes")
    server = Child(f"server {program}", command, os.environ, lambda: last_words(folder))
    stack.callback(server.stop)
    redis: Redis = stack.enter_context(Redis.from_url(f"unix://{socket}"))
    while True:
        server.require_alive()
        with suppress(RedisError):
            redis.dbsize()
            return redis
        time.sleep(0.05)


def _trim_zeros(path: Path) -> None:
    """A power cut can leave zeros after the last command, which Redis takes for damage."""
    with path.open("r+b") as file:
        end = file.seek(0, os.SEEK_END)
        while end:
            start = file.seek(max(0, end - MB))
            end = start + len(file.read(end - start).rstrip(b"\0"))
            if end > start:
                break
        file.seek(max(0, end - 9))
        if end == 0 or b"\xff" not in file.read(9):  # else this ends a snapshot, whose checksum may end in zeros
            file.truncate(end)
