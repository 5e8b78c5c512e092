"""A series as a curve on a fixed grid, so that nothing measured on it depends on how densely it was sampled."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unchart.arrays import Floats

CELLS = 256
# One position in each cell, staggered by the golden ratio so that a fast cycle cannot alias into a slow drift.
GRID = (np.arange(CELLS) + (0.5 + np.arange(CELLS) * 0.6180339887) % 1) / CELLS
SMOOTHING = 9  # cells: a spike narrower than half of this, 2% of the width, is noise
END = 4  # cells averaged for the level at each end
_WINDOWS = (np.arange(CELLS)[:, None] + np.arange(SMOOTHING) - SMOOTHING // 2).clip(0, CELLS - 1)
_PAIRS = np.triu_indices(CELLS // 4, 1)


@dataclass(frozen=True)
class Curve:
    """Heights at `GRID`. Both x and the series' range run from 0 to 1."""

    heights: Floats

    @staticmethod
    def through(x: Floats, y: Floats) -> "Curve":
        return Curve(np.interp(GRID, x, y))

    @cached_property
    def smooth(self) -> Floats:
        """A running median. It keeps steps, and the steep start of a decay."""
        return np.sort(self.heights[_WINDOWS], axis=1)[:, SMOOTHING // 2]

    @cached_property
    def noise(self) -> float:
        return math.sqrt(_squares(self.heights - self.smooth) / CELLS)

    @cached_property
    def slope(self) -> float:
        """The median slope over pairs of positions (Theil-Sen)."""
        x, y = GRID[2::4], self.heights[2::4]
        return float(np.median((y[_PAIRS[1]] - y[_PAIRS[0]]) / (x[_PAIRS[1]] - x[_PAIRS[0]])))

    @cached_property
    def volatility(self) -> float:
        return math.sqrt(_squares(self.heights - self.slope * GRID) / CELLS)

    @cached_property
    def net(self) -> float:
        """How much higher it ends than it starts."""
        return float(self.smooth[-END:].mean() - self.smooth[:END].mean())

    @cached_property
    def strength(self) -> float:
        """From -1 to 1: the mean of how one-way the curve is and how much of its range lies between its ends."""
        extent = float(np.ptp(self.smooth))
        if extent < 1e-9:
            return 0.0
        one_way = (_explained_by_rise(self.heights) - _explained_by_rise(-self.heights)) / _squares(self.heights)
        return (one_way + self.net / extent) / 2

    def p_value(self, points: int) -> float | None:
        """A t-test of the linear trend. Each run of residuals on one side of the line counts as two points."""
        from scipy.special import stdtr

        x, y = GRID - GRID.mean(), self.heights - self.heights.mean()
        residuals = y - x * (x @ y) / (x @ x)
        left, total = float(residuals @ residuals), float(y @ y)
        if points < 3 or total == 0:
            return None
        if left < 1e-12 * total:
            return 0.0
        runs = 1 + int(np.count_nonzero(np.diff(residuals > 0)))
        freedom = max(min(points, 2 * runs) - 2, 1)
        return float(2 * stdtr(freedom, -np.sqrt(freedom * max(total - left, 0) / left)))


def _explained_by_rise(heights: Floats) -> float:
    """The sum of squares of the best curve that never falls."""
    from scipy.optimize import isotonic_regression

    return _squares(isotonic_regression(heights).x)


def _squares(heights: Floats) -> float:
    centred = heights - heights.sum() / len(heights)
    return float(centred @ centred)
