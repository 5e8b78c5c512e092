"""The points of a chart that has axes."""

from collections.abc import Iterator

import numpy as np

from unchart import trend
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel
from unchart.schema.result import Axes, Coordinate, Point
from unchart.schema.trend import Trend
from unchart.series.axes import axis_evidence, category_axis, scaled_axis
from unchart.series.categories import Slots
from unchart.series.evidence import scale_evidence, series_evidence, slot_evidence
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.measuring import Measured, measure
from unchart.series.names import names_for
from unchart.series.placing import Placed, place
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import coordinates, numbers, rounded_all
from unchart.series.whiskers import x_ends
from unchart.trend.order import order_of


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    placed = place(candidate, system)
    measured = measure(placed, system.options)
    candidate, panel, along, _, x_map, slots = placed
    axis, valued = int(candidate.horizontal), []
    for trace, points, owner, y_map in zip(
        candidate.traces, _points(placed, measured, system), measured.owners, measured.maps, strict=True
    ):
        valued.append(Valued(trace, points, owner, _trend(trace, points, x_map, y_map, panel, axis)))
    if candidate.stacked:
        _add_tops(valued, candidate.baseline, None if measured.sized else measured.axes["y"][1])

    axes = {name: scaled_axis(*pair, system.placement, 1 - axis) for name, pair in measured.axes.items()}
    x_axis = x_map and scaled_axis(along, x_map, system.placement, axis)
    scales = [*([(along, x_map)] if x_map else []), *measured.axes.values()]
    evidence = axis_evidence([scale for _, scale in scales], panel.box) | scale_evidence(placed, measured)
    evidence |= slot_evidence(candidate, slots, along) if slots else {}
    evidence |= measured.evidence | series_evidence(valued, names_for(candidate, panel), panel, system.options)
    evidence["lost_marks"] = float(bool(slots and slots.unused and evidence["spare_values"]))
    return Table(
        valued, Axes(x=category_axis(along, slots, system.placement, axis) if slots else x_axis, **axes), evidence
    )


def _points(placed: Placed, measured: Measured, system: Coordinates) -> Iterator[list[Point]]:
    """Those of each series."""
    candidate, _, along, _, x_map, slots = placed
    places = _places(candidate.traces, x_map, slots, shared=not isinstance(system.options.sampling, str))
    values, printed = rounded_all(measured.values, measured.worths), measured.overruling | measured.agreed
    start = 0
    for trace, xs, y_map in zip(candidate.traces, places, measured.maps, strict=True):
        points, bins = [], x_map if trace.kind == "histogram" else None
        for index, (mark, x) in enumerate(zip(trace.marks, xs, strict=True), start):
            point = _point(candidate, mark, x, values[index], y_map, bins)
            if x_map and mark.span != (None, None):
                point.x_low, point.x_high = x_ends(mark.span, x_map)
            if index in measured.overruling:
                point.measured = point.y
            if index in printed:
                point.y, point.source = printed[index], "label"
            points.append(point)
        if slots:
            labels = np.array([label.pixel for label in along.labels])
            for point, position in zip(points, slots.positions(trace.path[:, 0], labels), strict=True):
                point.position = position
        start += len(points)
        yield points


def _places(
    traces: list[Trace], x_map: Calibration | None, slots: Slots | None, shared: bool
) -> list[list[Coordinate]]:
    """Each mark's `x`. Places that the series share are rounded together, so that they stay equal."""
    if slots or not x_map:
        return [[slots.names[slots.index(m.along)] if slots else None for m in trace.marks] for trace in traces]
    if not shared:
        return [coordinates(x_map, trace.path[:, 0]) for trace in traces]
    pixels = sorted({mark.along for trace in traces for mark in trace.marks})
    known = dict(zip(pixels, coordinates(x_map, np.array(pixels)), strict=True))
    return [[known[mark.along] for mark in trace.marks] for trace in traces]


def _add_tops(valued: list[Valued], baseline: float, y_map: Calibration | None) -> None:
    """The running total of each stacked point: its place on the axis or, with no axis, the sum up to it."""
    stacked = [
        pair
        for series in valued
        for pair in zip(series.trace.marks, series.points, strict=True)
        if pair[0].base is not None
    ]
    if y_map:
        for (_, point), top in zip(stacked, numbers(y_map, np.array([mark.end for mark, _ in stacked])), strict=True):
            point.top = top
        return
    totals: dict[tuple[float | None, bool], float] = {}
    for mark, point in sorted(stacked, key=lambda pair: abs(pair[0].end - baseline)):
        column = round(mark.along) if point.position is None else point.position, mark.end > baseline
        point.top = totals[column] = float(f"{totals.get(column, 0.0) + point.y:.12g}")


def _point(
    candidate: Candidate,
    mark: Mark,
    x: Coordinate,
    value: float,
    y_map: Calibration,
    bins: Calibration | None,
) -> Point:
    point = Point(x=x, y=value, pixel=candidate.pixel(mark), source="interpolated" if mark.hidden else "measured")
    if mark.size is not None:
        point.size = mark.size
    if mark.gap:
        point.gap = True
    if mark.bounds != (None, None):
        point.low, point.high = _ends(mark.bounds, y_map)
    if mark.whiskers != (None, None):
        point.min, point.max = _ends(mark.whiskers, y_map)
    if bins:
        left, right = numbers(bins, mark.along + np.array([-0.5, 0.5]) * mark.width)
        point.width = float(f"{abs(right - left):.6g}")
    return point


def _ends(pixels: tuple[float | None, float | None], y_map: Calibration) -> list[float | None]:
    """The lower value, then the higher."""
    known = iter(numbers(y_map, np.array([pixel for pixel in pixels if pixel is not None])))
    values = [None if pixel is None else next(known) for pixel in pixels]
    return values if y_map.levels[-1] > y_map.levels[0] else values[::-1]


def _trend(
    trace: Trace, points: list[Point], x_map: Calibration | None, y_map: Calibration, panel: Panel, axis: int
) -> Trend:
    along = trace.path[:, 0]
    direction = 1 if x_map else order_of([point.x for point in points], trace.kind in ("line", "area"))
    if not direction or not points:
        return trend.unordered()
    x = x_map.level(along) if x_map else along * direction
    order, ends = x.argsort(kind="stable").tolist(), np.array(panel.box.span(1 - axis))
    return trend.of_series(
        x[order],
        [points[index].y for index in order],
        labels=[points[index].x for index in order],
        name=trace.name,
        unit=y_map.unit,
        log=y_map.scale == "log",
        span=float(np.ptp(np.nan_to_num(y_map.level(ends) if y_map.scale == "log" else y_map.value(ends)))),
        calibrated="relative" not in (y_map.scale, x_map and x_map.scale),
    )
