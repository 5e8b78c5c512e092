"""Has glibc keep the memory that one chart frees for the next, and give back what a large one leaves."""

import ctypes

import psutil

from unchart_workers.settings import MB

SLACK = 100 * MB  # enough for an ordinary chart, which then need not fault its pages in again
MAPPED_BYTES = 8 * MB  # from which a block is mapped apart and given back at once; an ordinary chart has none
TRIMMED_BYTES = 256 * MB  # free at the heap's end, from which glibc gives it back by itself
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> bool:
    """False where the allocator is another."""
    tune = getattr(ctypes.CDLL(None), "mallopt", None)
    return bool(tune and tune(_M_MMAP_THRESHOLD, MAPPED_BYTES) and tune(_M_TRIM_THRESHOLD, TRIMMED_BYTES))


def give_back() -> None:
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Heap:
    def __init__(self) -> None:
        self._process, self._floor = psutil.Process(), 0

    def tidy(self) -> None:
        if self._process.memory_info().rss > self._floor + SLACK:
            give_back()
            self._floor = self._process.memory_info().rss
