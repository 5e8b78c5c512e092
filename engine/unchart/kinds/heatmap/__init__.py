"""Heat maps: one series for each row of cells."""

from collections.abc import Sequence

import numpy as np

from unchart import trend
from unchart.arrays import Floats
from unchart.coordinates.panel import Label, Panel, Side
from unchart.drawing.primitives import Cells, Drawing, Key
from unchart.kinds.heatmap.values import Values, read_values
from unchart.notation.numbers import parse_number
from unchart.schema.result import Axes, Axis, Coordinate, Point
from unchart.schema.trend import Trend
from unchart.series.axes import axis_evidence, category_axis, scaled_axis
from unchart.series.categories import Slots
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import coordinates
from unchart.trend.order import order_of


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    return [Candidate(_rows(cells, panel), {cells}) for cells in drawing.all_of(Cells) if read_values(cells, None)]


def _rows(cells: Cells, panel: Panel) -> list[Trace]:
    rows, columns = _middles(cells.rows), _middles(cells.columns)
    traces = []
    scale = cells.sampled and panel.left.calibration
    names = [f"{value}" for value in coordinates(scale, rows)] if scale else _names(rows, panel.left)
    for row, name, colours in zip(rows.tolist(), names, cells.colours, strict=True):
        colour = colours.mean(axis=0)
        key = Key(name, panel.box._replace(top=row, bottom=row), colour, colour, panel.background) if name else None
        traces.append(Trace("heatmap", colour, [Mark(column, row) for column in columns.tolist()], key))
    return traces


def _middles(borders: Floats) -> Floats:
    return (borders[1:] + borders[:-1]) / 2


def _names(middles: Floats, side: Side) -> list[str | None]:
    """Each place's label. Whole numbers that count the places also give those between them."""
    own: dict[int, Label] = {}
    for label in side.labels:
        index = int(np.abs(middles - label.pixel).argmin())
        if index not in own or abs(label.pixel - middles[index]) < abs(own[index].pixel - middles[index]):
            own[index] = label
    names = [own[index].string if index in own else None for index in range(len(middles))]
    if side.calibration and side.calibration.scale == "linear":
        counted = side.calibration.value(middles)
        if np.abs(counted - np.rint(counted)).max() < 0.25 and abs(counted[1] - counted[0]) > 0.9:
            pairs = zip(names, counted.tolist(), strict=True)
            return [name if name and parse_number(name) else str(round(value)) for name, value in pairs]
    return names


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    [cells], panel = [mark for mark in candidate.explains if isinstance(mark, Cells)], system.panel
    columns = _middles(cells.columns)
    x_map = panel.bottom.calibration if cells.sampled else None
    labels = _names(columns, panel.bottom)
    names: Sequence[Coordinate] = coordinates(x_map, columns) if x_map else labels
    x_axis = category_axis(panel.bottom, Slots(columns, labels, 0.0), system.placement, 0)
    x_axis = scaled_axis(panel.bottom, x_map, system.placement, 0) if x_map else x_axis
    if not (read := read_values(cells, system.options.decimal)):
        return Table([], Axes(x=x_axis, y=Axis(scale="relative")))
    rows = [
        (trace, _points(trace, names, read, row * len(names), not x_map)) for row, trace in enumerate(candidate.traces)
    ]
    series = [Valued(trace, points, "y", _trend(trace, points, read)) for trace, points in rows if points]
    points = [point for row in series for point in row.points]
    evidence = read.evidence | {
        "unlabelled": float(np.mean([point.x is None for point in points] or [False])),
        "unkeyed": float(np.mean([row.trace.key is None for row in series] or [False])),
        "unused_labels": max(1 - len(series) / max(len(panel.left.labels), 1), 0.0),
        "misfit": 0.0,
    }
    y_axis = Axis(scale="linear", unit=read.unit)
    if read.scale and cells.ramp:
        y_axis = scaled_axis(Side(title=panel.right.title), read.scale, system.placement, cells.ramp.axis)
        sides = (x_map, panel.left.calibration) if cells.sampled else ()
        evidence |= axis_evidence([read.scale, *filter(None, sides)], panel.box) | {"short_axis": 0.0}
    return Table(series, Axes(x=x_axis, y=y_axis), evidence)


def _points(trace: Trace, names: Sequence[Coordinate], read: Values, first: int, placed: bool) -> list[Point]:
    return [
        Point(
            x=name,
            y=float(read.values[cell]),
            pixel=(mark.along, mark.end),
            source="label" if read.printed[cell] else "measured" if read.scale else "interpolated",
            position=cell - first if placed else None,
            measured=float(read.measured[cell]) if np.isfinite(read.measured[cell]) else None,
        )
        for cell, (mark, name) in enumerate(zip(trace.marks, names, strict=True), first)
        if np.isfinite(read.values[cell])
    ]


def _trend(trace: Trace, points: list[Point], read: Values) -> Trend:
    if not (direction := order_of([point.x for point in points], False)):
        return trend.unordered()
    points = points[::direction]
    return trend.of_series(
        np.array([direction * point.pixel[0] for point in points]),
        [point.y for point in points],
        labels=[point.x for point in points],
        name=trace.name,
        unit=read.unit,
        span=float(np.nanmax(read.values) - np.nanmin(read.values)),
    )
