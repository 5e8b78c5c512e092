"""PDFium's getters, called for many letters or segments at once. A Python loop around each call would cost most."""

from collections.abc import Iterable
from ctypes import PYFUNCTYPE, c_int, c_void_p, cast
from typing import Any

from numpy.typing import NDArray

ADDRESS, NUMBER = c_void_p, c_int


def plain(getter: Any, answer: Any, *arguments: Any) -> Any:
    """A getter that takes and gives addresses as integers, and so suits `map`."""
    return PYFUNCTYPE(answer, *arguments)(cast(getter, c_void_p).value or 0)


def address_of(handle: Any) -> int:
    return cast(handle, c_void_p).value or 0


def cells(table: NDArray[Any], *columns: int) -> Iterable[range]:
    """For each column of a table, the addresses of its cells, for a getter to write to."""
    start, (row, cell) = table.ctypes.data, table.strides
    return [range(start + column * cell, start + table.nbytes, row or 1) for column in columns]
