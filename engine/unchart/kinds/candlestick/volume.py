"""The volume bars in a plot of candles, on an axis of their own."""

from dataclasses import replace

import numpy as np

from unchart import trend
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.primitives import Key, Rect
from unchart.schema.result import ChartWarning, Point
from unchart.series.axes import scaled_axis
from unchart.series.marks import Mark, Trace
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import numbers

UNSCALED = ChartWarning(code="axis_unreadable", message="The volume has no axis, so it is a share of the tallest bar.")


def sides_of(panel: Panel) -> tuple[Side, Side]:
    """That of the prices, then that of the volumes, whose zero is the floor."""

    def is_grounded(side: Side) -> bool:
        return bool(side.calibration and abs(float(side.calibration.pixel(0)) - panel.box.bottom) < panel.text_height)

    if is_grounded(panel.right):
        return panel.left, panel.right
    return (panel.right, panel.left) if is_grounded(panel.left) and panel.right.calibration else (panel.left, Side())


def with_volume(table: Table, bars: list[Rect], side: Side, system: Coordinates) -> Table:
    """Each bar takes the `x` of its candle."""
    panel, candles = system.panel, next(one.points for one in table.series if one.trace.kind == "candlestick")
    trace = Trace.of("bar", bars[0].style, [Mark(bar.box.centre[0], bar.box.top) for bar in bars])
    trace.key = Key(side.title or "Volume", bars[0].box, trace.colour, trace.colour, panel.background)
    columns, tops = trace.path.T
    scale = side.calibration or Calibration("relative", (float(tops.min()), panel.box.bottom), (1.0, 0.0))
    owners = np.abs(columns[:, None] - [point.pixel[0] for point in candles]).argmin(axis=1).tolist()
    points = [
        Point(x=candles[owner].x, y=value, pixel=(mark.along, mark.end), position=candles[owner].position)
        for owner, value, mark in zip(owners, numbers(scale, tops), trace.marks, strict=True)
    ]
    course = trend.of_series(columns, [point.y for point in points], name=trace.name, calibrated=bool(side.calibration))
    axes = table.axes.model_copy(update={"y2": scaled_axis(side, scale, system.placement, 1)})
    warnings = [*table.warnings, *[UNSCALED] * (not side.calibration)]
    return replace(table, series=[*table.series, Valued(trace, points, "y2", course)], axes=axes, warnings=warnings)
