"""An axis of a result as a map between pixels and values, by its ticks."""

import math
from bisect import bisect
from collections.abc import Sequence

import numpy as np

from unchart.export import axes
from unchart.notation.dates import Precision, format_iso, parse_iso
from unchart.notation.formulas import LINEAR, Formula, straightest
from unchart.schema.result import Axis, Coordinate


class Ruler:
    """Straight between neighbouring ticks and beyond the ends. A level is a number under `formula`, or days since 1970.

    `edges` are the pixels of the plot area at which a relative axis is 0 and 1.
    """

    def __init__(self, axis: Axis, edges: tuple[float, float]) -> None:
        self.axis, self._edges = axis, edges
        self.dated = axis.scale == "time" or (
            axis.scale == "uneven" and any(isinstance(tick.value, str) for tick in axis.ticks)
        )
        self.formula = _formula(axis)
        levels = {tick.pixel: self.level(tick.value) for tick in axis.ticks}
        known = {pixel: level for pixel, level in levels.items() if level is not None}
        if axis.scale == "relative" and len(known) < 2:
            known = {edges[0]: 0.0, edges[1]: 1.0}
        self._knots = sorted(known.items()) if len(set(known.values())) > 1 else []

    def level(self, value: Coordinate) -> float | None:
        """None if the value cannot be on this axis. A category has no level."""
        if value is None or self.axis.scale == "category":
            return None
        if isinstance(value, str) != self.dated:
            return None
        if isinstance(value, str):
            return axes.level(self.axis, value)
        return level if math.isfinite(level := float(self.formula.level(value))) else None

    def pixel(self, value: Coordinate) -> float | None:
        if self.axis.scale == "category":
            return next((tick.pixel for tick in self.axis.ticks if tick.value == value), None)
        level = self.level(value)
        if level is None or not self._knots:
            return None
        return round(_between(level, sorted({level: pixel for pixel, level in self._knots}.items())), 2)

    def value(self, pixel: float) -> Coordinate:
        """To about a tenth of a pixel, or the nearest category. None if the ticks do not tell."""
        if self.axis.scale == "category":
            return min(self.axis.ticks, key=lambda tick: abs(tick.pixel - pixel)).value if self.axis.ticks else None
        if not self._knots:
            return None
        level, step = _between(pixel, self._knots), self._step(pixel)
        if self.dated:
            precision: Precision = "day" if step > 1 / 8 else "second"
            dated = next(filter(None, (parse_iso(str(tick.value)) for tick in self.axis.ticks)))
            return format_iso(level, precision, dated[1])
        if self.formula != LINEAR:
            before, level, after = self.formula.value([level - step / 2, level, level + step / 2]).tolist()
            step = after - before
        return (
            round(level, math.ceil(-math.log10(max(step, 1e-300) / 3))) + 0.0 if math.isfinite(level + step) else None
        )

    @property
    def span(self) -> float | None:
        """The levels that the plot area covers."""
        return (
            abs(_between(self._edges[1], self._knots) - _between(self._edges[0], self._knots)) if self._knots else None
        )

    @property
    def resolution(self) -> float | None:
        """The least that a pixel is worth, in decades on a log axis and in days on one of dates."""
        formula = LINEAR if self.axis.scale == "log" else self.formula
        ends = [formula.value([level, _between(pixel + 1, self._knots)]).tolist() for pixel, level in self._knots]
        return float(f"{min(abs(after - at) for at, after in ends):.3g}") if ends else None

    def _step(self, pixel: float) -> float:
        return abs(_between(pixel + 0.5, self._knots) - _between(pixel - 0.5, self._knots))


def _formula(axis: Axis) -> Formula:
    """The one by which the axis was read."""
    ticks = sorted((tick.pixel, tick.value) for tick in axis.ticks if isinstance(tick.value, int | float))
    if axis.scale == "log":
        return Formula("negative_log" if ticks and all(value < 0 for _, value in ticks) else "log")
    if axis.scale == "uneven" and ticks:
        return straightest(*np.array(ticks, float).T)
    return Formula("reciprocal" if axis.scale == "reciprocal" else "linear")


def _between(at: float, knots: Sequence[tuple[float, float]]) -> float:
    after = min(max(bisect(knots, (at, math.inf)), 1), len(knots) - 1)
    (x0, y0), (x1, y1) = knots[after - 1 : after + 1]
    return y0 + (at - x0) * (y1 - y0) / (x1 - x0)
