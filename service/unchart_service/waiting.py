"""Wakes requests that wait for a job, through one Redis subscription a gateway."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import RedisError
from redis.asyncio import Redis

from unchart_workers.ledger.connection import FINISHED_CHANNEL, text

RECONNECT_SECONDS = 0.5


class Waiter:
    """A notice can be lost, so those who wait also look at the ledger now and then."""

    def __init__(self, redis_url: str) -> None:
        self.closing = False
        self._url = redis_url
        self._events: dict[str, set[asyncio.Event]] = {}

    @contextmanager
    def watching(self, entry_id: str) -> Iterator[asyncio.Event]:
        """An event that is set when the job or batch ends, or the gateway starts to shut down."""
        event, events = asyncio.Event(), self._events.setdefault(entry_id, set())
        events.add(event)
        try:
            yield event
        finally:
            events.remove(event)
            if not events:
                del self._events[entry_id]

    def close(self) -> None:
        self.closing = True
        for entry_id in self._events:
            self._notify(entry_id)

    async def listen(self) -> None:
        while True:
            with suppress(RedisError, OSError):
                async with Redis.from_url(self._url, health_check_interval=10) as redis, redis.pubsub() as pubsub:
                    await pubsub.subscribe(FINISHED_CHANNEL)
                    async for message in pubsub.listen():
                        if message["type"] == "message":
                            self._notify(text(message["data"]))
            await asyncio.sleep(RECONNECT_SECONDS)

    def _notify(self, entry_id: str) -> None:
        for event in self._events.get(entry_id, ()):
            event.set()
