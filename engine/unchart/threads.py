"""Reads several files or pages at once where a device gathers their work into batches."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from unchart import offload

Item = TypeVar("Item")
Value = TypeVar("Value")
NAME = "unchart-reader"
AHEAD = 2  # items in hand for each thread, so that one slow item does not idle the rest


def in_order(function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
    """`map`, in threads if there is a device and this is not one of them already. A CPU gains nothing from batches."""
    count = min(offload.callers(), len(items)) if isinstance(items, Sized) else offload.callers()
    if count <= 1 or threading.current_thread().name.startswith(NAME):
        yield from map(function, items)
        return
    pool, pending = ThreadPoolExecutor(count, NAME), deque[Future[Value]]()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= AHEAD * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
