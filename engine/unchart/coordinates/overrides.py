"""The caller's own plot area and calibration."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import tick_to_tick
from unchart.coordinates.margin import Edge
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.notation.dates import Calendar, parse_iso
from unchart.notation.formulas import LINEAR, Formula
from unchart.page import Page
from unchart.schema.errors import InvalidOptions
from unchart.schema.options import AxesOptions, AxisOptions, Options

SMALLEST_CROP = 8  # pixels


def crop_box(page: Page, crop: tuple[float, float, float, float]) -> Box:
    (left, top), (right, bottom) = np.sort(page.from_sent(np.reshape(crop, (2, 2))), axis=0).tolist()
    box = Box(max(left, 0), max(top, 0), min(right, page.rgb.shape[1]), min(bottom, page.rgb.shape[0]))
    if min(box.width, box.height) < SMALLEST_CROP:
        raise InvalidOptions(f"crop holds too little of the {page.size[0]} x {page.size[1]} image. Give the plot area.")
    return box


def without_labels(crop: Box, plots: Sequence[Box], texts: Sequence[Text]) -> Box:
    """A crop, drawn in to the plot area that was found on each side where it takes in a row of tick labels."""
    plot = max(plots, key=lambda plot: plot.share_in(crop) * plot.area, default=crop)
    ticks = [text.centre for text in texts if text.role in (Role.X_TICK, Role.Y_TICK) and crop.holds(text.centre)]
    sides = []
    for side, (given, found) in enumerate(zip(crop, plot, strict=True)):
        beyond = sum((centre[side % 2] > found) == (side > 1) for centre in ticks)
        sides.append(found if beyond > 1 and plot.share_in(crop) > 0.5 else given)
    return Box(*sides).within(crop)


def given_scales(axes: AxesOptions, horizontal: bool) -> dict[Edge, str]:
    """The scale that the caller names for each side."""
    across, beside = (axes.y, axes.x) if horizontal else (axes.x, axes.y)
    given: dict[Edge, AxisOptions | None] = {"bottom": across, "top": across, "left": beside, "right": axes.y2}
    return {edge: axis.scale for edge, axis in given.items() if axis and axis.scale}


def with_given_axes(panel: Panel, page: Page, options: Options, horizontal: bool) -> Panel:
    """`x` is the axis of the categories or the independent variable, whichever way the chart lies."""
    axes, plot = options.axes, crop_box(page, options.crop) if options.crop else panel.box
    bottom, left = (axes.y, axes.x) if horizontal else (axes.x, axes.y)
    return replace(
        panel,
        horizontal=horizontal,
        bottom=_overridden(panel.bottom, bottom, page, plot, 0),
        left=_overridden(panel.left, left, page, plot, 1),
        right=_overridden(panel.right, axes.y2, page, plot, 1),
    )


def _overridden(side: Side, given: AxisOptions | None, page: Page, plot: Box, along: int) -> Side:
    """The side with the caller's calibration, if there is one. `along` is 0 for a horizontal axis."""
    if given is None:
        return side
    if given.references:
        sent = np.repeat(page.as_sent(np.array([plot.centre])), len(given.references), axis=0)
        step = page.as_sent(np.array([plot.centre]) + np.eye(2)[along]) - sent[0]
        sent[:, np.abs(step).argmax()] = [reference.pixel for reference in given.references]
        pixels, values = page.from_sent(sent)[:, along].tolist(), [reference.value for reference in given.references]
    elif given.min is not None and given.max is not None:
        pixels, values = [plot.bottom, plot.top] if along else [plot.left, plot.right], [given.min, given.max]
    else:
        return side
    read = side.calibration
    timed = any(isinstance(value, str) for value in values)
    at, ordered = zip(*sorted(zip(pixels, values, strict=True), key=lambda pair: pair[0]), strict=True)
    numbers, calendars = zip(*(_number(value, timed) for value in ordered), strict=True)
    steps = np.diff(numbers)
    if not steps.all() or (given.scale == "time" and not timed):
        raise InvalidOptions("axes: a time axis needs two different ISO 8601 dates or times, such as 2020-03-01.")
    if steps.min() < 0 < steps.max():
        raise InvalidOptions("axes: the references' values must rise or fall along the axis. Correct them.")
    if given.scale == "uneven":
        calibration = tick_to_tick(np.array(at), np.array(numbers), timed)
    else:
        formula = LINEAR if timed else _formula(given.scale, read, numbers)
        levels = tuple(formula.level(numbers).tolist())
        ticks = tuple(zip(at, levels, strict=True))
        calibration = Calibration("time" if timed else formula.spacing, at, levels, ticks, size=formula.size)
    unit, decimal = (read.unit, read.decimal) if read else (None, calibration.decimal)
    return replace(side, calibration=replace(calibration, unit=unit, decimal=decimal, calendar=calendars[0]))


def _formula(given: str | None, read: Calibration | None, numbers: Sequence[float]) -> Formula:
    """The one that the caller names, else the one that was read, if the caller's numbers have a place on it."""
    formula = read.formula if read and not given else LINEAR
    if given == "log" or formula.spacing in ("log", "negative_log"):
        formula = Formula("log" if numbers[0] > 0 else "negative_log")
    elif given == "reciprocal":
        formula = Formula("reciprocal")
    levels = formula.level(numbers)
    return formula if np.isfinite(levels).all() and np.ptp(levels) else LINEAR


def _number(value: float | str, timed: bool) -> tuple[float, Calendar]:
    if not timed:
        return float(value), "full"
    if not (days := parse_iso(str(value))):
        raise InvalidOptions(f"axes: {value!r} is not an ISO 8601 date or time. Give two numbers or two dates.")
    return days
