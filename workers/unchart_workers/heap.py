"""Gives freed memory back to the system. glibc keeps it, and pictures of changing sizes scatter it."""

import ctypes

import psutil

SLACK = 25 * 2**20  # bytes; enough for an ordinary chart, which then need not fault its pages in again


class Heap:
    def __init__(self) -> None:
        self._process, self._floor = psutil.Process(), 0
        self._trim = getattr(ctypes.CDLL(None), "malloc_trim", None)

    def tidy(self) -> None:
        if self._trim and self._process.memory_info().rss > self._floor + SLACK:
            self._trim(0)
            self._floor = self._process.memory_info().rss
