"""The values of colours: by a colour bar, or by the cells whose values are printed."""

from dataclasses import dataclass, replace

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import fit_axis, through
from unchart.coordinates.guesses import Context
from unchart.coordinates.panel import Label
from unchart.drawing.primitives import Ramp
from unchart.notation.numbers import DecimalMark

AT_END = 0.35  # text heights within which the outermost labels stand for the ends of the bar
ALIKE = 1.5  # levels by which another colour of the bar may fit worse than the best and still be meant
APART = 0.04  # of the bar: colours that are farther apart stand for different values
FOREIGN = 14.0  # levels from the nearest colour of the bar, beyond which a cell has no value


@dataclass(frozen=True)
class Shades:
    """For each cell."""

    pixels: Floats  # along the bar
    off: Floats  # levels from the colour there
    twofold: Mask  # whether the colour is also at another part of the bar


def calibrate(ramp: Ramp, decimal: DecimalMark | None) -> Calibration | None:
    labels = [Label(text.string, text.centre[ramp.axis], (text,)) for text in ramp.labels]
    height = float(np.median([text.height for text in ramp.labels]))
    plain = [replace(label, string=label.string.lstrip("- ")) for label in labels]  # ticks read as minus signs
    fits = [fit for each in (labels, plain) if (fit := fit_axis(each, height, Context(decimal)))]
    fits = [fit for fit in fits if fit[0].scale != "time"]
    if not fits:
        return None
    scale, fitting = max(fits, key=lambda fit: (fit[1].sum(), (fit[0].levels[0] > fit[0].levels[-1]) == ramp.axis))
    scale = replace(scale, misfit=1 - float(fitting.mean()))
    ends = np.array([ramp.start, ramp.start + len(ramp.colours)], float)
    pixels, levels = np.array([scale.ticks[0], scale.ticks[-1]]).T
    if len(scale.pixels) > 2 or np.abs(pixels - ends).max() > AT_END * height:
        return scale
    exact = through(scale.scale, ends, levels)
    ticks = tuple((float(exact.pixel_of_level(level)), level) for _, level in scale.ticks)
    return replace(scale, pixels=exact.pixels, levels=exact.levels, ticks=ticks)


def shades(ramp: Ramp, colours: Floats) -> Shades:
    """Where on the bar each of `(n, 3)` colours lies."""
    known, own = np.unique(colours, axis=0, return_inverse=True)
    places = np.arange(len(ramp.colours))
    found = []
    for colour in known:
        apart = np.linalg.norm(ramp.colours - colour, axis=1)
        best = int(apart.argmin())
        near = np.abs(places - best) <= APART * len(places)
        place = places[near & (apart <= apart[best] + 0.5)].mean()
        found.append((ramp.start + 0.5 + place, apart[best], (apart[~near] <= apart[best] + ALIKE).any()))
    pixels, off, twofold = np.array(found)[own.ravel()].T
    return Shades(pixels, off, twofold > 0)


def by_neighbours(colours: Floats, printed: Floats) -> Floats:
    """Each cell's value as the other cells nearest to it in colour give it. `printed` is NaN where there is none."""
    known = np.flatnonzero(np.isfinite(printed))
    apart = np.linalg.norm(colours[:, None] - colours[known], axis=2)
    apart[known, np.arange(len(known))] = np.inf
    nearest = apart.argsort(axis=1)[:, : 3 if len(known) > 12 else 1]
    return np.asarray(np.median(printed[known][nearest], axis=1))
