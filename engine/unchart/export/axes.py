"""An axis's map from values to pixels, recovered from a result."""

import math

from unchart.schema.result import Axis, Tick


def end_ticks(axis: Axis) -> tuple[Tick, Tick] | None:
    """The two ticks that fix the axis best, or None if it has no two distinct values."""
    ticks = [tick for tick in axis.ticks if tick.value is not None]
    if axis.scale == "category" or len(ticks) < 2:
        return None
    first, last = ticks[0], ticks[-1]
    return (first, last) if first.value != last.value and first.pixel != last.pixel else None


def pixels_between(axis: Axis, start: float, end: float) -> float | None:
    """The signed distance from one value to another, or None if the axis's ticks don't tell."""
    ticks = end_ticks(axis)
    if ticks is None:
        return None
    values = [value for value in (ticks[0].value, ticks[1].value, start, end) if isinstance(value, int | float)]
    if len(values) < 4 or (axis.scale == "log" and min(values) <= 0):
        return None
    first, last, start, end = map(math.log10, values) if axis.scale == "log" else values
    return (end - start) / (last - first) * (ticks[1].pixel - ticks[0].pixel)
