"""Gathers the requests of many threads into batches."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Request = TypeVar("Request")
Answer = TypeVar("Answer")


class Batcher(Generic[Key, Request, Answer]):
    """A batch is all the requests of one key that came while the last one ran, so a lone request never waits."""

    def __init__(self, run_batch: Callable[[Key, list[Request]], Sequence[Answer]]) -> None:
        self._run_batch = run_batch
        self._changed = threading.Condition()
        self._waiting: dict[Key, list[tuple[Request, Future[Answer]]]] = {}
        self._running: set[Key] = set()

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(map(len, self._waiting.values()))

    def run(self, key: Key, request: Request) -> Answer:
        """One of a batch's callers runs it for all. If that fails, they all raise."""
        own: Future[Answer] = Future()
        with self._changed:
            self._waiting.setdefault(key, []).append((request, own))
            self._changed.wait_for(lambda: own.done() or key not in self._running)
            if own.done():
                return own.result()
            batch = self._waiting.pop(key)
            self._running.add(key)
        try:
            answers = self._run_batch(key, [request for request, _ in batch])
            for (_, future), answer in list(zip(batch, answers, strict=True)):
                future.set_result(answer)
        except BaseException as error:
            for _, future in batch:
                future.set_exception(error)
        finally:
            with self._changed:
                self._running.remove(key)
                self._changed.notify_all()
        return own.result()
