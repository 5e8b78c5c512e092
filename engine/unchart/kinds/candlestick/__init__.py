"""Candlesticks and OHLC bars."""

from dataclasses import replace

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.primitives import Candle, Drawing, Part, Path, Primitive, Rect
from unchart.kinds.candlestick.sessions import session_dates
from unchart.kinds.candlestick.volume import sides_of, with_volume
from unchart.series import cartesian
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.table import Coordinates, Table
from unchart.series.values import numbers

JUMP = 0.45  # of a candle's mean range: the most by which prices open, on average, away from the last close
VARIED = 0.3  # the least spread of the bodies' heights, against their mean: square markers have none
CLEAR = 0.75  # the most that the jumps of the chosen reading may be of those with open and close swapped


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    candles = sorted(drawing.all_of(Candle), key=lambda candle: candle.body.left)
    if len(candles) < 2:
        return []
    bodies = np.array([candle.body.span(1) for candle in candles])
    heights = bodies[:, 1] - bodies[:, 0]
    rising = _rising(candles, bodies)
    jump, swapped = _jump(bodies, rising), _jump(bodies, ~rising)
    if (
        jump > JUMP * np.ptp([candle.wick for candle in candles], axis=1).mean()
        or heights.std() < VARIED * heights.mean()
    ):
        return []
    marks = [
        Mark(candle.body.centre[0], float(body[1 - up]), float(body[up]), bounds=candle.wick)
        for candle, body, up in zip(candles, bodies, rising.astype(int), strict=True)
    ]
    places = np.diff([mark.along for mark in marks])
    evidence = {
        "crowded_slots": float((places < 0.5 * np.median(places)).mean()),
        "irregular": 0.5 * (jump > CLEAR * swapped and candles[0].rising is None),
    }
    lines = drawing.paths(Part.LINE)
    traces = [Trace("candlestick", candles[0].style.colour, marks), *(_at_candles(line, marks) for line in lines)]
    explains: set[Primitive] = {*candles, *lines, *drawing.rects(Part.VOLUME)}
    return [Candidate([trace for trace in traces if trace.marks], explains, evidence=evidence, chart="candlestick")]


def _at_candles(line: Path, candles: list[Mark]) -> Trace:
    x, y = line.points.T
    reach = 0.5 * (candles[1].along - candles[0].along)
    columns = [candle.along for candle in candles if x[0] - reach < candle.along < x[-1] + reach]
    return Trace.of("line", line.style, [Mark(column, float(np.interp(column, x, y))) for column in columns])


def _rising(candles: list[Candle], bodies: Floats) -> Mask:
    """Markets differ in which look means a rise. The right one has each candle open near the last close."""
    if candles[0].rising is not None:
        return np.array([bool(candle.rising) for candle in candles])
    first = np.array([candle.style.series == candles[0].style.series for candle in candles])
    return min(first, ~first, key=lambda rising: _jump(bodies, rising))


def _jump(bodies: Floats, rising: Mask) -> float:
    """The mean pixels from each close to the next open."""
    opens, closes = np.where(rising, bodies.T[::-1], bodies.T)
    return float(np.abs(opens[1:] - closes[:-1]).mean())


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    bars = sorted((mark for mark in candidate.explains if isinstance(mark, Rect)), key=lambda bar: bar.box.left)
    prices, volumes = sides_of(system.panel) if bars else (system.panel.left, Side())
    candles, panel = candidate.traces[0], replace(system.panel, left=prices, right=Side(), loose=())
    options = system.options.model_copy(update={"sampling": "auto"})
    table = cartesian.to_series(candidate, replace(system, panel=panel, options=options))
    points = next(series.points for series in table.series if series.trace.kind == "candlestick")
    if panel.left.calibration:
        opens = numbers(panel.left.calibration, np.array([mark.base for mark in candles.marks]))
        for point, value in zip(points, opens, strict=True):
            point.open = value
    table = with_volume(table, bars, volumes, system) if bars else table
    time, columns = panel.bottom.calibration, candles.path[:, 0]
    evidence = table.evidence | {"unnamed": 0.0, "unkeyed": 0.0}
    if time and time.scale == "time" and (dated := session_dates(columns, time)):
        for point in (point for series in table.series for point in series.points):
            point.x = dated.dates[int(np.abs(columns - point.pixel[0]).argmin())]
        evidence |= {"unlabelled": dated.doubt, "uneven": 0.0, "residual": 0.0}
    return replace(table, evidence=evidence)
