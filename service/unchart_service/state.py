"""What the routes of one gateway process share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from unchart_service.waiting import Waiter
from unchart_workers.errors import Misconfigured
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.connection import redis_url
from unchart_workers.ledger.values import Entry
from unchart_workers.records import document
from unchart_workers.settings import Settings
from unchart_workers.wake import celery_app

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


class Threads:
    """Runs blocking calls off the event loop, a bounded number at a time."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count)

    async def __call__(
        self, function: Callable[Parameters, Returned], *args: Parameters.args, **kwargs: Parameters.kwargs
    ) -> Returned:
        return await asyncio.wrap_future(self._pool.submit(function, *args, **kwargs))


class Gateway:
    def __init__(self, settings: Settings) -> None:
        try:
            settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Misconfigured(f"Cannot make {settings.data_dir} ({error.strerror}). Set UNCHART_DATA_DIR.") from None
        self.settings = settings
        self.ledger = Ledger(settings)
        self.store = self.ledger.store
        self.celery = celery_app(settings)
        self.waiter = Waiter(redis_url(settings))
        self.light = Threads(16)  # mostly waits for Redis and the store
        self.heavy = Threads(2)  # holds a large file
        self.bulk = Threads(2)  # works through a batch

    def document(self, entry: Entry) -> bytes:
        """The job or batch as JSON. Blocks."""
        return document(self.ledger, entry)[1]
