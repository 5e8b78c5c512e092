"""The way to Redis, and to the operations in the Lua files beside this one."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import msgspec
from redis import ReadOnlyError, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from unchart_workers.errors import Unavailable
from unchart_workers.settings import Settings

PREFIX = "unchart:v2:"
STORE_KEY = f"{PREFIX}store"
WAKE_QUEUE = f"{PREFIX}wake"
FINISHED_CHANNEL = f"{PREFIX}finished"
MAX_STRIKES = 3

_SCRIPT = f"local PREFIX, MAX_STRIKES = '{PREFIX}', {MAX_STRIKES}\n" + "\n".join(
    files("unchart_workers.ledger").joinpath(f"{name}.lua").read_text()
    for name in ("states", "entries", "leases", "cards", "collections", "operations")
)


class Unpaired(Unavailable):
    """Redis is not the index of this process's store."""


def redis_url(settings: Settings) -> str:
    if settings.redis_url is None:
        raise Unavailable("UNCHART_REDIS_URL is not set. Set it, or use `unchart serve`, which starts its own Redis.")
    return settings.redis_url


def text(answer: object) -> str:
    """A Redis string, which the URL's options may have decoded already."""
    return answer.decode() if isinstance(answer, bytes) else str(answer)


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        if isinstance(error, ResponseError) and "UNPAIRED" in str(error):
            raise Unpaired("Redis is not the index of this store. Retry shortly.") from None
        raise Unavailable("Redis cannot be reached or cannot write. Retry shortly.") from error


class Connection:
    def __init__(self, url: str) -> None:
        # The one retry replaces a connection that a restart of Redis has closed.
        self.redis = Redis.from_url(url, socket_connect_timeout=2, socket_timeout=5, retry=Retry(NoBackoff(), 1))
        self._script = self.redis.register_script(_SCRIPT)
        self._threads = threading.local()

    def own_client(self) -> Redis:
        """Each thread keeps its connection, since taking one from the pool costs more than most calls."""
        if not hasattr(self._threads, "client"):
            self._threads.client = Redis(connection_pool=self.redis.connection_pool, single_connection_client=True)
        client: Redis = self._threads.client
        return client

    def call(self, store_id: str, operation: str, /, **arguments: object) -> Any:
        """An operation's answer. Raises `Unpaired` unless Redis is the index of that store."""
        given = {name: value for name, value in arguments.items() if value is not None}
        words: list[str | bytes] = [operation, msgspec.json.encode(given), store_id]
        with reported():
            client = self.own_client()
            try:
                return json.loads(self._script(args=words, client=client))
            except ReadOnlyError:  # after a failover, a new connection leads to the new primary
                assert client.connection
                client.connection.disconnect()  # type: ignore[no-untyped-call]
                self.redis.connection_pool.disconnect(inuse_connections=False)
                return json.loads(self._script(args=words, client=client))
