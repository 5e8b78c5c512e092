"""The invertible map between positions along an axis and values."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Floats
from unchart.notation.dates import Calendar
from unchart.notation.formulas import LINEAR, Formula, Spacing
from unchart.notation.numbers import DecimalMark

Scale = Literal[Spacing, "time", "relative"]


@dataclass(frozen=True)
class Calibration:
    """Straight between its knots and beyond them. A level is a value under its formula, or days since 1970."""

    scale: Scale
    pixels: tuple[float, ...]  # rising; more than two only on a broken or uneven axis
    levels: tuple[float, ...]
    ticks: tuple[tuple[float, float], ...] = ()  # the pixel and level of each label that fits
    unit: str | None = None
    decimal: DecimalMark = "."
    calendar: Calendar = "full"
    misfit: float = 0.0  # share of the axis's labels that do not fit
    residual: float = 0.0  # of the ticks, in pixels
    snapped: bool = True  # whether tick marks or grid lines confirmed the positions
    ambiguous: bool = False  # whether the labels also fit another reading, such as day and month swapped
    size: float = 1.0  # of the formula
    uneven: bool = False  # whether each tick is a knot
    kinked: bool = False  # whether those knots lie on two straight stretches, so that nothing between them is guessed
    floating: bool = False  # whether it comes from a scale bar, which does not say where zero is
    huddle: float = 0.0  # pixels from a tick within which all the marks stand, and take its value
    mended: float = 0.0  # share of the ticks whose labels fit only with a point, comma or exponent put back
    unsure_multiplier: float = 0.0  # the chance that the multiplier which was applied was misread
    stray_multiplier: bool = False  # whether text at the axis's end looks like a multiplier, and was not applied

    @property
    def formula(self) -> Formula:
        return LINEAR if self.scale == "time" or self.scale == "relative" else Formula(self.scale, self.size)

    def level(self, pixel: ArrayLike) -> Floats:
        return _extend(pixel, self.pixels, self.levels)

    def value(self, pixel: ArrayLike) -> Floats:
        return self.formula.value(self.level(pixel))

    def pixel_of_level(self, level: ArrayLike) -> Floats:
        step = 1 if self.levels[-1] > self.levels[0] else -1
        return _extend(level, self.levels[::step], self.pixels[::step])

    def pixel(self, value: ArrayLike) -> Floats:
        """NaN where the value has no place on the scale."""
        return self.pixel_of_level(self.formula.level(value))

    def moved(self, shift: float) -> Self:
        ticks = tuple((pixel + shift, level) for pixel, level in self.ticks)
        return replace(self, pixels=tuple(pixel + shift for pixel in self.pixels), ticks=ticks)

    def from_start(self, pixel: float) -> Self:
        """The map of a scale bar with its zero at a pixel. Any other map has its own."""
        return self.moved(pixel - float(self.pixel(0))) if self.floating else self

    @property
    def resolution(self) -> float:
        """Levels to a pixel, on the finest stretch."""
        return float(np.abs(np.diff(self.levels) / np.diff(self.pixels)).min())

    @property
    def broken(self) -> bool:
        return len(self.pixels) > 2 and not self.uneven


def _extend(at: ArrayLike, xs: tuple[float, ...], ys: tuple[float, ...]) -> Floats:
    x, y, where = np.array(xs), np.array(ys), np.asarray(at, float)
    i = x[1:-1].searchsorted(where) if len(x) > 2 else 0
    return np.asarray(y[i] + (where - x[i]) * (y[i + 1] - y[i]) / (x[i + 1] - x[i]))
