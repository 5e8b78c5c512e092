"""The points of a chart that has axes."""

from dataclasses import replace

import numpy as np

from unchart import trend
from unchart.arrays import Floats
from unchart.coordinates.axes import is_doubtful
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel
from unchart.drawing.text import Role
from unchart.schema.result import Axes, Coordinate, Point, ValueAxis
from unchart.schema.trend import Trend
from unchart.series.axes import axis_evidence, category_axis, relative, scaled_axis
from unchart.series.categories import Slots, find_slots, labels_among, one_series, without_highlights
from unchart.series.evidence import series_evidence, slot_evidence
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.names import name_by_labels, names_for
from unchart.series.printed import SLACK, Printed, calibrate_by_values, decimal_mark, find_printed
from unchart.series.roles import assign_roles
from unchart.series.sampling import resampled
from unchart.series.scales import settle_sides
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.value_axes import assign_axes, other_axes
from unchart.series.values import coordinates, numbers, rounded, worth
from unchart.trend.order import order_of

TICKS = (Role.X_TICK, Role.Y_TICK)


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    panel, options, placement = system.panel, system.options, system.placement
    assign_roles(candidate.traces, panel.box, fitted=not other_axes(panel))
    along_axis = int(candidate.horizontal)
    along, across, categorical = settle_sides(candidate, system)
    if categorical and not along.labels:
        along = replace(labels_among(candidate.traces, panel, candidate.horizontal), title=along.title)
    x_map = None if categorical else along.calibration or relative(panel.box, along_axis)
    traces = candidate.traces
    if not isinstance(options.sampling, str):
        traces = resampled(traces, options.sampling, x_map)
    slots = find_slots(traces, along) if categorical else None
    if slots:
        traces = without_highlights(one_series(traces, slots), slots, panel.background)
        traces = [_at_slots(trace, traces, slots) for trace in traces]
    candidate = replace(candidate, traces=traces)
    name_by_labels(candidate, panel)
    labels = [t.key for t in candidate.traces if t.kind == "line" and t.key and t.key not in panel.legend]
    order = [*panel.legend, *sorted(labels, key=lambda key: key.box.centre[::-1])]
    candidate.traces.sort(key=lambda trace: order.index(trace.key) if trace.key in order else len(order))

    printed = find_printed(candidate, panel, along, decimal_mark(panel.loose, across.calibration, options.decimal))
    by_values = calibrate_by_values(printed) if across.calibration is None or is_doubtful(across, panel.box) else None
    if by_values and across.calibration and not _fits_values(across.calibration, printed, by_values):
        across = replace(across, calibration=None)
    y_map = across.calibration or by_values or relative(panel.box, 1 - along_axis)
    single = candidate.horizontal or across.calibration is None
    first: list[ValueAxis] = ["y"] * len(traces)
    owners, guessed = (first, False) if single else assign_axes(candidate.traces, panel)
    others = {name: (side, side.calibration) for name, side in other_axes(panel).items() if side.calibration}
    others = {name: other for name, other in others.items() if name in owners}
    maps = [others[name][1] if name in others else y_map for name in owners]
    sized = across.calibration is None and y_map.scale != "relative" and candidate.traces[0].marks[0].base is not None
    measured = [
        _measure(trace, y, candidate.stacked, candidate.baseline, sized)
        for trace, y in zip(candidate.traces, maps, strict=True)
    ]
    values, worths = (np.concatenate(parts) for parts in zip(*measured, strict=True))
    slack = SLACK * worths * (1.4 if candidate.stacked else 1) + 0.02 * np.abs(values) * (across.calibration is None)
    span = (
        float(np.median(worths)) * (panel.box.width if candidate.horizontal else panel.box.height) if len(worths) else 0
    )
    agreed, overruling, disagreeing = printed.settle(
        values, slack, sized or candidate.stacked, span * (1 if across.calibration else 5)
    )
    if y_map.scale == "relative" and len(own := printed.own()) == len(values) > 0:  # bars not drawn to any scale
        agreed, overruling, disagreeing = {index: number.value for index, number in own.items()}, {}, 0.0
        unit = next((number.unit for number in own.values() if number.unit), None)
        y_map = Calibration(
            "linear", (0.0, 1.0), (0.0, max(map(abs, agreed.values())) / panel.box.height or 1.0), unit=unit
        )

    valued, start = [], 0
    places = _places(candidate.traces, x_map, slots, shared=not isinstance(options.sampling, str))
    for trace, xs, y, owner, (own_values, own_worths) in zip(
        candidate.traces, places, maps, owners, measured, strict=True
    ):
        points = []
        for index, (mark, x, value, step) in enumerate(
            zip(trace.marks, xs, own_values.tolist(), own_worths.tolist(), strict=True), start
        ):
            point = _point(candidate, mark, x, rounded(value, step), y, x_map if trace.kind == "histogram" else None)
            if index in overruling:
                point.measured = point.y
            if (label := agreed.get(index, overruling.get(index))) is not None:
                point.y, point.source = label, "label"
            points.append(point)
        if slots:
            for point, place in zip(
                points, slots.positions(trace.path[:, 0], np.array([one.pixel for one in along.labels])), strict=True
            ):
                point.position = place
        start += len(points)
        valued.append(Valued(trace, points, owner, _trend(trace, points, x_map, y, panel, along_axis)))
    if candidate.stacked:
        _add_tops(valued, candidate.baseline, None if sized else y_map)

    x_axis = scaled_axis(along, x_map, placement, along_axis) if x_map else None
    axes = Axes(
        x=category_axis(along, slots, placement, along_axis) if slots else x_axis,
        y=scaled_axis(across, y_map, placement, 1 - along_axis),
        **{name: scaled_axis(*other, placement, 1) for name, other in others.items()},
    )
    evidence = axis_evidence([c for c in (x_map, y_map, *(own for _, own in others.values())) if c], panel.box)
    evidence |= {
        "disagreeing": disagreeing,
        "overruled": len(overruling) / max(len(values), 1),
        "unconfirmed": 1 - len(agreed) / max(len(values), 1),
        "guessed_axis": float(guessed),
        "unlike_ticks": 1 - max((label.lines[0].roles[role] for label in across.labels for role in TICKS), default=1),
        "no_axis": float(across.calibration is None),
        "unchecked": float(len(y_map.ticks) == 2 and all(level for _, level in y_map.ticks) and not agreed),
        "upside_down": float(len(y_map.ticks) == 2 and (y_map.levels[1] > y_map.levels[0]) != candidate.horizontal),
    }
    evidence |= slot_evidence(candidate, slots, along) if slots else {}
    return Table(valued, axes, evidence | series_evidence(valued, names_for(candidate, panel), panel, options))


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


def _fits_values(axis: Calibration, printed: Printed, by_values: Calibration) -> bool:
    """Whether a doubtful axis agrees with as many printed values as their own map does."""
    pairs = printed.nearest()
    ends, values = np.array([(mark.end, number.value) for mark, number in pairs]).T
    agreeing = (np.abs(axis.value(ends) - values) <= 2 * SLACK * worth(axis, ends) + 0.005 * np.abs(values)).mean()
    return bool(len(pairs) < 4 or agreeing >= 1 - by_values.misfit)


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


def _at_slots(trace: Trace, traces: list[Trace], slots: Slots) -> Trace:
    """A line over bars has one point for each of their categories."""
    if trace.kind not in ("line", "area") or all(other.kind != "bar" for other in traces) or len(slots.pixels) < 2:
        return trace
    x, y = trace.path.T
    reach = 0.3 * float(np.diff(slots.pixels).min())
    marks = []
    for pixel in slots.pixels[(slots.pixels > x[0] - reach) & (slots.pixels < x[-1] + reach)].tolist():
        nearest = trace.marks[int(np.abs(x - pixel).argmin())]
        close = abs(nearest.along - pixel) < (reach if trace.marker else 2)
        marks.append(nearest if close else Mark(pixel, float(np.interp(pixel, x, y))))
    return replace(trace, marks=marks or trace.marks)


def _measure(trace: Trace, y_map: Calibration, stacked: bool, baseline: float, sized: bool) -> tuple[Floats, Floats]:
    """Each mark's value, and what a pixel is worth there. A stacked mark's value is its own size."""
    ends = trace.path[:, 1]
    values = y_map.value(ends)
    if trace.marks and trace.marks[0].base is not None and (stacked or sized):
        bases = np.array([mark.base for mark in trace.marks], float)
        floor = y_map.value(bases)
        lowest = np.abs(bases - baseline) < 1  # these stand on the axis, which need not start at zero
        values = np.abs(values - floor) if sized else values - np.where(lowest, 0, floor)
    return values, worth(y_map, ends)


def _point(
    candidate: Candidate,
    mark: Mark,
    x: Coordinate,
    value: float,
    y_map: Calibration,
    bins: Calibration | None,
) -> Point:
    point = Point(x=x, y=value, pixel=candidate.pixel(mark), source="interpolated" if mark.hidden else "measured")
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
