"""Fewer rows of a chart's table that keep the shape of its curves."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart.arrays import Floats
from unchart.export.axes import level
from unchart.export.grid import Row
from unchart.schema.result import Axis, Chart, Point

DIGITS = 3  # to which a value between two points divides the rise from one to the other


def thinned(chart: Chart, rows: list[Row], limit: int) -> list[Row]:
    """The rows with at most `limit` of those that hold only curves. Rows with a bar or a scattered point all stay.

    Curves that run along the axis are then each given at every row that stays, between their own points if need be.
    """
    curves = [index for index, series in enumerate(chart.series) if series.kind in ("line", "area") and series.points]
    free = np.array([row.points.keys() <= set(curves) for row in rows], bool)
    if free.sum() <= limit:
        return rows
    places = np.array([row.place for row in rows])
    in_order = bool((np.diff(places) >= 0).all())
    steps = np.arange(len(rows), dtype=float)
    along = places + steps * (np.ptp(places) or 1) * 1e-9 if in_order else steps  # a step has two rows at one place
    owned = {index: [at for at, row in enumerate(rows) if index in row.points] for index in curves}
    traces = [] if in_order else [_scaled(places)]
    ends: list[int] = []
    for index, own in owned.items():
        axis = chart.axis_of(chart.series[index])
        heights = [level(axis, rows[at].points[index].y) or 0.0 for at in own]
        traces.append(_scaled(np.interp(along, along[own], heights)))
        ends += [own[0], own[-1], *(end for pair in pairwise(own) if rows[pair[1]].points[index].gap for end in pair)]
    fixed = list(dict.fromkeys([0, len(rows) - 1, *ends]))[: limit // 2]
    kept = np.union1d(_most_telling(along, traces, fixed, limit), np.flatnonzero(~free)).tolist()
    filled = [replace(rows[at], points=dict(rows[at].points)) for at in kept]
    for index, own in owned.items():
        broken = [at for at in own if rows[at].points[index].gap]
        axis, last = chart.axis_of(chart.series[index]), None
        for at, row in zip(kept, filled, strict=True):
            if in_order and index not in row.points and own[0] < at < own[-1]:
                following = int(np.searchsorted(own, at))
                before, after = own[following - 1], own[following]
                if after not in broken:
                    share = (along[at] - along[before]) / (along[after] - along[before])
                    row.points[index] = _between(rows[before].points[index], rows[after].points[index], share, axis)
            if index in row.points:
                gap = last is not None and any(last < start <= at for start in broken)
                row.points[index], last = row.points[index].model_copy(update={"gap": gap or None}), at
    return filled


def _scaled(values: Floats) -> Floats:
    return values / (np.ptp(values) or 1)


def _most_telling(along: Floats, traces: list[Floats], fixed: list[int], limit: int) -> list[int]:
    """The `fixed` rows, and one by one the row that lies farthest from the lines through those so far."""
    kept = sorted(fixed)
    while len(kept) < limit:
        misses = np.max([np.abs(trace - np.interp(along, along[kept], trace[kept])) for trace in traces], axis=0)
        misses[kept] = -1
        kept = sorted([*kept, int(misses.argmax())])
    return kept


def _between(first: Point, second: Point, share: float, axis: Axis) -> Point:
    def blend(start: float | None, end: float | None) -> float | None:
        if start is None or end is None:
            return None
        if start == end:
            return start
        value = (
            start * (end / start) ** share if axis.scale == "log" and start * end > 0 else start + share * (end - start)
        )
        digits = DIGITS + int(np.log10(max(abs(value) / abs(end - start), 1)))
        return float(f"{value:.{digits}g}")

    fields = ("y", "low", "high", "top")
    return first.model_copy(update={name: blend(getattr(first, name), getattr(second, name)) for name in fields})
