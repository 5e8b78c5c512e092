"""The trend of one series."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Floats, Ints
from unchart.schema.errors import InvalidInput
from unchart.schema.trend import Place, Segment, Shape, Trend, TrendLabel, TurningPoint
from unchart.trend.curve import CELLS, GRID, SMOOTHING, Curve
from unchart.trend.shape import corners, shape_of
from unchart.trend.summary import Story, summarise

CLEAR = 0.55  # strength from which readers call a move a trend
DOUBT = 0.1  # strength over which the odds of a label change by a factor of e
VISIBLE = 0.04  # of the value axis: a smaller move looks level, however smooth it is
ROUNDING = 1e-12  # relative differences below this are floating-point error
STEEP = 2.0  # times the mean rate, for a stretch to be worth a mention
STRETCHES = 12  # a dense series is searched for its steepest twelfth, not its steepest pair of neighbours
SUREST = 0.99
NO_TRUE_ZERO = ("%", "°", "db", "pp")  # units in which "rose 40%" is meaningless or misleading


def of_series(
    x: ArrayLike,
    y: ArrayLike,
    *,
    labels: Sequence[Place] | None = None,
    name: str | None = None,
    unit: str | None = None,
    log: bool = False,
    span: float | None = None,
    calibrated: bool = True,
) -> Trend:
    """The trend of `y` over numeric `x`, both in data units. Points that are not finite are gaps.

    `labels` names each x for the summary. `span` is the length of the value axis, in decades if `log`.
    Where the axis was not `calibrated`, the trend holds no numbers in its units.
    """
    given, values, kept = _usable(np.asarray(x, float), np.asarray(y, float), log)
    along = given[kept]
    if len(kept) == 1:
        summary = f"{name or 'The series'} has a single point, which shows no trend."
        return Trend(label="neither", confidence=0.5, source="series", summary=summary)

    def place(point: int) -> Place:
        return _plain(float(along[point])) if labels is None else labels[kept[point]]

    heights = np.log10(values) if log else values
    extent, width = float(np.ptp(heights)), float(along[-1] - along[0])
    constant = extent <= ROUNDING * float(np.abs(heights).max())
    positions = (along - along[0]) / width
    scaled = np.zeros_like(heights) if constant else (heights - heights.min()) / extent
    curve = Curve.through(positions, scaled)
    strength = curve.strength * (min(CLEAR * abs(curve.net) * extent / (VISIBLE * abs(span)), 1) if span else 1)
    label: TrendLabel = "increasing" if strength >= CLEAR else "decreasing" if strength <= -CLEAR else "neither"
    level = label == "neither" and (constant or (span is not None and extent < VISIBLE * abs(span)))
    cells = [] if level else corners(curve)
    shape: Shape = "flat" if level else shape_of(curve, label, cells)
    confidence = min(1 / (1 + math.exp(-abs(abs(strength) - CLEAR) / DOUBT)), SUREST)
    trend = Trend(label=label, confidence=round(confidence, 3), source="series", shape=shape)
    trend.strength = round(strength, 3)
    trend.p_value = None if (p_value := curve.p_value(len(kept))) is None else _rounded(p_value, 2)
    trend.volatility = round(curve.volatility, 3)
    if calibrated:
        trend.slope = _rounded(curve.slope * extent / width, 4)
        trend.change = _rounded(values[-1] - values[0])
        if values.min() > 0 and not (unit or "").lower().startswith(NO_TRUE_ZERO):
            trend.relative_change = _rounded(float(values[-1]) / float(values[0]) - 1, 4)
        _add_turns(trend, [(place(i), float(values[i])) for i in _knots(curve, cells, positions, scaled)])
    steepest = _steepest(positions, scaled * math.copysign(1, strength))
    story = Story(name, unit, place(0), place(-1), values[0], values[-1], None if steepest is None else place(steepest))
    trend.summary = summarise(trend, story)
    return trend


def _usable(x: Floats, y: Floats, log: bool) -> tuple[Floats, Floats, Ints]:
    """All x, the mean y at each distinct usable x in order, and where each of those first occurs."""
    usable = np.flatnonzero(np.isfinite(x) & np.isfinite(y) & ((y > 0) | (not log)))
    if len(usable) == 0:
        raise InvalidInput("There is no finite value to find a trend in. Give at least one number.")
    _, first, group, counts = np.unique(x[usable], return_index=True, return_inverse=True, return_counts=True)
    return x, np.bincount(group, y[usable]) / counts, usable[first]


def _knots(curve: Curve, cells: list[int], positions: Floats, scaled: Floats) -> list[int]:
    """The first point, the point at each turn, and the last point."""
    knots, last = [0], len(positions) - 1
    for before, cell in pairwise([0, *cells]):
        start, stop = np.searchsorted(positions, GRID[cell] + np.array([-1, 1]) * SMOOTHING / CELLS)
        start = max(start - 1, knots[-1] + 1)
        nearby = scaled[start : min(stop + 1, last)]
        if len(nearby):
            knots.append(int(start + np.argmax(nearby if curve.smooth[cell] > curve.smooth[before] else -nearby)))
    return [*knots, last]


def _add_turns(trend: Trend, knots: list[tuple[Place, float]]) -> None:
    trend.turning_points = [
        TurningPoint(kind="peak" if y > before else "trough", x=x, y=y) for (_, before), (x, y) in pairwise(knots[:-1])
    ]
    trend.segments = []
    for (start, first), (end, last) in pairwise(knots):
        label: TrendLabel = "increasing" if last > first else "decreasing"
        if len(knots) == 2:
            label = trend.label or "neither"
        trend.segments.append(Segment(label=label, start=start, end=end, change=_rounded(last - first)))


def _steepest(positions: Floats, rising: Floats) -> int | None:
    """The point that ends the steepest rise, if one stands out."""
    step = max(len(positions) // STRETCHES, 1)
    rates = (rising[step:] - rising[:-step]) / np.maximum(positions[step:] - positions[:-step], ROUNDING)
    best = int(np.argmax(rates))
    return best + (step + 1) // 2 if len(positions) > 3 and rates[best] > STEEP * abs(rising[-1] - rising[0]) else None


def _rounded(value: float, digits: int = 10) -> float:
    return float(f"{value:.{digits}g}")


def _plain(value: float) -> int | float:
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
