"""An axis's map from pixels to values, recovered from a result."""

import math
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats
from unchart.notation.dates import parse_iso
from unchart.schema.result import Axis, Chart, Coordinate, Point

CLOSE = 1.0  # pixels within which a map gives back a point's value as well as it was read
LARGEST = 1e100  # level, and its inverse the smallest range, whose squares are still numbers
PERIODS = {"clock": 1, "no_year": 366}  # days after which such dates start again


@dataclass(frozen=True, eq=False)
class AxisMap:
    """The level at a pixel of the image as sent is `gradient @ (column, row) + offset`."""

    gradient: Floats
    offset: float

    @property
    def direction(self) -> int:
        """0 if the axis runs across the picture, 1 if up or down it."""
        return int(np.abs(self.gradient).argmax())

    def level_at(self, pixels: Floats) -> Floats:
        return pixels @ self.gradient + self.offset

    def shift(self, levels: float) -> Floats:
        """The shortest step in pixels that adds so many levels."""
        return self.gradient * levels / float(self.gradient @ self.gradient)


def level(axis: Axis, value: Coordinate) -> float | None:
    """The value on the scale that is linear in pixels: decades if log, days if time. None if it has no place there."""
    if value is None or axis.scale == "category":
        return None
    if isinstance(value, str):
        return _days(axis, value)
    if axis.scale in ("log", "reciprocal"):
        if value == 0:
            return None
        value = math.log10(abs(value)) if axis.scale == "log" else 1 / value
    return value if abs(value) < LARGEST else None


def _days(axis: Axis, text: str) -> float | None:
    """Times with no date, and dates with no year, are placed in the period that is centred on the ticks."""
    if not (parsed := parse_iso(text)):
        return None
    days, calendar = parsed
    ends = [parse_iso(str(tick.value)) for tick in axis.ticks[:1] + axis.ticks[-1:]]
    if calendar not in PERIODS or len(ends) < 2 or not ends[0] or not ends[1]:
        return days
    period = PERIODS[calendar]
    start = ends[0][0] - (period - (ends[1][0] - ends[0][0]) % period) / 2
    return start + (days - start) % period


def drawn_value(chart: Chart, point: Point) -> float | None:
    """The value at the point's pixel, which is not `y` in a stack or where a printed value overrules the mark."""
    if point.top is not None or chart.stacked:
        return point.top
    return point.y if point.measured is None else point.measured


def x_map(chart: Chart) -> AxisMap | None:
    values = [(point.pixel, point.x) for series in chart.series for point in series.points]
    return _fit(chart.axes.x, values, 0 if chart.orientation == "vertical" else 1)


def value_map(chart: Chart, axis: Axis) -> AxisMap | None:
    points = [point for series in chart.series if chart.axis_of(series) is axis for point in series.points]
    values: list[tuple[tuple[float, float], Coordinate]] = [(each.pixel, drawn_value(chart, each)) for each in points]
    return _fit(axis, values, 1 if chart.orientation == "vertical" else 0)


def _fit(axis: Axis, values: list[tuple[tuple[float, float], Coordinate]], usual: int) -> AxisMap | None:
    """The map that the ticks give, if it gives back the points' values; else the one that the points give.

    A tick has one coordinate only, so it takes the points to show that a picture was turned or straightened.
    """
    ticks = [(tick.pixel, at) for tick in axis.ticks if (at := level(axis, tick.value)) is not None]
    known = np.array([(*pixel, at) for pixel, value in values if (at := level(axis, value)) is not None]).reshape(-1, 3)
    pixels, levels = known[:, :2], known[:, 2]
    directions = (usual, 1 - usual)
    candidates = [_along(np.array(ticks).reshape(-1, 2), direction) for direction in directions]
    candidates += [_along(known[:, [direction, 2]], direction) for direction in directions]
    maps = [candidate for candidate in candidates if candidate]
    if not maps or not len(known):
        return maps[0] if maps else None

    def error(candidate: AxisMap) -> float:
        misses = np.abs(candidate.level_at(pixels) - levels) / max(np.linalg.norm(candidate.gradient), 1 / LARGEST)
        return float(np.quantile(misses, 0.9))

    best = next((candidate for candidate in maps if error(candidate) <= CLOSE), None) or min(maps, key=error)
    if error(best) <= CLOSE:
        return best
    leaning = _corrected(best, pixels, levels)
    return leaning if 2 * error(leaning) < error(best) else best


def _along(pairs: Floats, direction: int) -> AxisMap | None:
    """The map of an axis that runs along the rows or the columns, from `(n, 2)` pixels and levels."""
    if len(pairs) < 2 or np.ptp(pairs[:, 0]) < CLOSE or np.ptp(pairs[:, 1]) < 1 / LARGEST:
        return None
    centre = pairs.mean(axis=0)
    pixels, levels = (pairs - centre).T
    slope = float(pixels @ levels / (pixels @ pixels))
    return AxisMap(np.eye(2)[direction] * slope, centre[1] - slope * centre[0]) if abs(slope) > 1 / LARGEST else None


def _corrected(start: AxisMap, pixels: Floats, levels: Floats) -> AxisMap:
    """The least-squares map. It stays as `start` in a direction along which the points do not spread."""
    centre, misses = pixels.mean(axis=0), levels - start.level_at(pixels)
    spread = pixels - centre
    change = np.linalg.lstsq(spread.T @ spread + len(pixels) * CLOSE**2 * np.eye(2), spread.T @ misses)[0]
    return AxisMap(start.gradient + change, start.offset + float(misses.mean() - change @ centre))
