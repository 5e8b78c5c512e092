"""What the routes of one gateway process share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from unchart_service.waiting import Waiter
from unchart_workers.ledger.client import Ledger, redis_url
from unchart_workers.ledger.values import Entry
from unchart_workers.settings import Settings
from unchart_workers.store import Store, record_key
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
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.ledger = Ledger(settings)
        self.store = Store(settings)
        self.celery = celery_app(settings)
        self.waiter = Waiter(redis_url(settings))
        self.light = Threads(16)  # mostly waits for Redis and the store
        self.heavy = Threads(2)  # holds a large file
        self.drawing = Threads(1)  # holds a decoded picture
        self.apart = Threads(1)  # waits for a process that draws a large picture
        self.bulk = Threads(2)  # works through a batch

    def document(self, entry: Entry) -> bytes:
        """The job or batch as JSON. Blocks."""
        if entry.record is not None:
            return self.store.get(record_key(entry.id, entry.record))
        return (entry.as_batch() if entry.kind == "batch" else entry.as_job()).model_dump_json().encode()
