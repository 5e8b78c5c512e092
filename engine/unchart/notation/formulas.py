"""The formulas by which axes space their numbers. A level is a number's place on a scale that is straight in pixels."""

import math
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Floats

Spacing = Literal["linear", "log", "negative_log", "reciprocal", "probit", "logit", "root", "symlog"]

STRAIGHTER = 3.0  # times; by less than this, a formula's lead over plain numbers may be chance
CURVED = 0.025  # of an axis; perspective in a photo bends a straight one by less
ENDS = (slice(3), slice(-3, None))  # three ticks in a straight line there show an axis of straight stretches
_NORMAL = NormalDist()


class Formula(NamedTuple):
    """Levels rise with values. `size` is certainty (1 or 100) on a probability scale, and where a symlog turns."""

    spacing: Spacing = "linear"
    size: float = 1.0

    def level(self, value: ArrayLike) -> Floats:
        """NaN where the value has no place on the scale."""
        share = np.asarray(value, float) / self.size
        with np.errstate(all="ignore"):
            levels = self._level(share)
        return np.where(np.isfinite(levels), levels, np.nan)

    def _level(self, share: Floats) -> Floats:
        match self.spacing:
            case "linear":
                return share
            case "log":
                return np.log10(share)
            case "negative_log":
                return -np.log10(-share)
            case "reciprocal":
                return np.where(share > 0, -1 / share, np.nan)
            case "probit":
                return np.reshape(
                    [_NORMAL.inv_cdf(float(p)) if 0 < p < 1 else math.nan for p in share.flat], share.shape
                )
            case "logit":
                return np.log(share / (1 - share))
            case "root":
                return np.sqrt(share)
            case "symlog":
                return np.where(np.abs(share) < 1, share, np.sign(share) * (1 + np.log10(np.abs(share))))

    def value(self, level: ArrayLike) -> Floats:
        """Always finite, however far past the axis's end the level lies."""
        return self.size * self._share(np.asarray(level, float))

    def _share(self, level: Floats) -> Floats:
        power = level.clip(-200, 200)
        match self.spacing:
            case "linear":
                return level
            case "log":
                return np.asarray(10**power)
            case "negative_log":
                return np.asarray(-(10**-power))
            case "reciprocal":
                return -1 / np.minimum(level, -1e-200)
            case "probit":
                return np.reshape([_NORMAL.cdf(float(z)) for z in level.flat], level.shape)
            case "logit":
                return np.asarray(1 / (1 + np.exp(-power)))
            case "root":
                return np.maximum(level, 0) ** 2
            case "symlog":
                return np.where(np.abs(level) < 1, level, np.sign(level) * 10 ** (np.abs(power) - 1))


LINEAR = Formula()
LOGS = (Formula("log"), Formula("negative_log"))


def curved_formulas(values: Floats) -> list[Formula]:
    """Each formula that places all the values, and visibly unlike the linear one. The commonest come first."""
    sizes = np.abs(values[values != 0])
    certainty = 100.0 if sizes.max(initial=0) > 1 else 1.0
    formulas = [*LOGS, Formula("reciprocal")]
    formulas += [Formula("probit", certainty), Formula("logit", certainty), Formula("root")]
    formulas += [Formula("symlog", float(sizes.min()))] if len(sizes) else []
    return [formula for formula in formulas if _bend(values, formula.level(values)) > CURVED]


def straightest(pixels: Floats, values: Floats) -> Formula:
    """The formula by which to read between the ticks of an uneven axis: 10, 100, 1000 are read in decades."""
    bends = {formula: _bend(pixels, formula.level(values)) for formula in curved_formulas(values)}
    if not bends or (len(pixels) > 3 and min(_bend(pixels[end], values[end]) for end in ENDS) < CURVED / 2):
        return LINEAR
    best = min(bends, key=lambda formula: bends[formula] * (1 if formula in LOGS else STRAIGHTER))
    return best if STRAIGHTER * bends[best] < _bend(pixels, values) else LINEAR


def _bend(first: Floats, second: Floats) -> float:
    """The most by which two spacings of the same ticks differ, as a share of the axis. NaN if one is no spacing."""
    with np.errstate(all="ignore"):
        one, other = ((places - places[0]) / (places[-1] - places[0]) for places in (first, second))
        return float(np.abs(one - other).max())
