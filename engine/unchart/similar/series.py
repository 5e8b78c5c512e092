"""Series as they are compared: checked, evenly spaced and z-normalised."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Floats
from unchart.notation.dates import parse_iso
from unchart.schema.errors import InvalidInput
from unchart.schema.result import Chart, Result, Series
from unchart.schema.similar import MAX_LENGTH, check_series

COMMON_LENGTH = 256  # values: about what a chart's width shows of a curve
EVEN = 0.05  # of the mean step: points whose steps differ by less are taken as they are


def normalised(values: ArrayLike, what: str = "The query") -> Floats:
    """With mean 0 and deviation 1. Raises `InvalidInput` or `TooLarge`, calling the series `what`."""
    try:
        series = np.asarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        series = None
    if series is None or series.ndim != 1:
        raise InvalidInput(f"{what} is not a list of numbers. Send one number a value.")
    low, high = (float(series.min()), float(series.max())) if len(series) else (0.0, 0.0)
    check_series(what, len(series), low, high)
    series = np.ldexp(series, -np.frexp(max(-low, high))[1])  # exact, and keeps the squares within range
    series -= series[0]
    series -= series.sum() / len(series)
    result: Floats = (series / np.sqrt(series @ series / len(series))).astype(np.float32)
    return result


def common_length(query: int, longest: int) -> int:
    """The length at which series are compared. A short query is stretched, so that longer ones keep their detail."""
    return max(query, min(longest, COMMON_LENGTH))


def series_in(result: Result) -> Iterator[tuple[dict[str, Any], Floats]]:
    """Each data series of an extraction that has a shape: where it is, and its normalised values."""
    for chart_index, chart in enumerate(result.charts):
        for index, series in enumerate(chart.series):
            if series.role == "data" and series.kind != "pie" and len(series.points) > 1:
                values = _evenly_spaced(_places(chart, series), _heights(chart, series))
                if np.isfinite(values).all() and np.ptp(values) > 0:
                    where = {"page": chart.page, "chart": chart_index, "series": index, "name": series.name}
                    yield where, normalised(values)


def series_of(result: Result, chart: int | None = None, series: int | None = None) -> Floats:
    """A series of an extraction as a query: the one at these indices, or else the first that has a shape."""
    for where, values in series_in(result):
        if chart in (None, where["chart"]) and series in (None, where["series"]):
            return values
    raise InvalidInput("There is no such data series, or it is flat or a pie. Pick another, or search by look.")


def _places(chart: Chart, series: Series) -> Floats:
    """Where the points lie along the independent axis, in data order."""
    xs: list[Any] = [point.x for point in series.points]
    if chart.axes.x.scale in ("time", "uneven") and all(isinstance(x, str) for x in xs):
        xs = [moment and moment[0] for moment in map(parse_iso, map(str, xs))]
    if chart.axes.x.scale == "category" or not all(isinstance(x, int | float) for x in xs):
        return np.arange(len(xs), dtype=float)
    return _as_drawn(np.array(xs, float), chart.axes.x.scale)


def _heights(chart: Chart, series: Series) -> Floats:
    return _as_drawn(np.array([point.y for point in series.points], float), chart.axis_of(series).scale)


def _as_drawn(values: Floats, scale: str) -> Floats:
    return np.log10(values) if scale == "log" and values.min() > 0 else values


def _evenly_spaced(x: Floats, y: Floats) -> Floats:
    """Values at the same place are averaged."""
    places, index, counts = np.unique(x, return_inverse=True, return_counts=True)
    means, steps = np.bincount(index, y) / counts, np.diff(places)
    if len(places) < 2 or (len(places) <= MAX_LENGTH and np.ptp(steps) <= EVEN * steps.mean()):
        return means
    return np.asarray(np.interp(np.linspace(places[0], places[-1], COMMON_LENGTH), places, means))
