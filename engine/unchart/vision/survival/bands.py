"""Translucent bands in the colours of their curves, also where they lie over one another."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.colour import Colour
from unchart.vision.survival.inks import Inks
from unchart.vision.survival.staircase import Staircase

TINTED = 7  # levels from the paper
CLOSE = 14.0  # levels within which a pixel has a predicted colour
BANDED = 0.4  # of what lies beside the curves has such a colour, if there are bands
OPACITIES = np.arange(0.06, 0.62, 0.02)
MOST_BANDS = 5
OUTSIDE = 3  # pixels in a row that are not of a band, at its end; fewer are a grid line


@dataclass(frozen=True)
class Tints:
    rgb: Rgb
    colours: Floats  # (n, 3): of the paper under each set of bands
    members: Mask  # (n, bands)

    def ends(self, band: int, points: Floats) -> Floats:
        """`(n, 2)`: the rows at which a band ends above and below points of its curve; NaN where none shows."""
        columns, rows = points.astype(int).clip(0, np.subtract(self.rgb.shape[1::-1], 1)).T
        known, index = np.unique(columns, return_inverse=True)
        apart = np.linalg.norm(self.rgb[:, known, None].astype(np.float32) - self.colours.astype(np.float32), axis=3)
        plain, own = apart.min(axis=2) < CLOSE, self.members[apart.argmin(axis=2), band]
        ends = np.empty((len(points), 2))
        for number, (column, row) in enumerate(zip(index.tolist(), rows.tolist(), strict=True)):
            for side, part in enumerate((slice(row, None, -1), slice(row, None))):
                depth = _depth(own[part, column], plain[part, column])
                ends[number, side] = row + depth if side else row + 1 - depth
        return ends


def _depth(own: Mask, plain: Mask) -> float:
    """Lines and text, whose colours are not `plain`, are passed over."""
    at = np.flatnonzero(plain)
    beyond = (
        np.flatnonzero(np.convolve(~own[at], np.ones(OUTSIDE), "valid") == OUTSIDE) if len(at) >= OUTSIDE else at[:0]
    )
    inside = at[: beyond[0] if len(beyond) else len(at)]
    return float(inside[own[inside]][-1] + 1) if own[inside].any() else np.nan


def fit_tints(inks: Inks, curves: list[list[Staircase]]) -> Tints | None:
    """The opacity that best explains the colours beside the curves. A lone curve's band may be grey."""
    beside = []
    for style, pieces in zip(inks.styles, curves, strict=True):
        x = np.linspace(pieces[0].columns[0], pieces[-1].columns[-1], 60)[5:-1]
        rows = pieces[0].row(x) + np.array([[-1], [1]]) * (style.stroke / 2 + 3)
        beside.append(
            inks.rgb[rows.astype(int).clip(0, len(inks.rgb) - 1), x.astype(int).clip(0, inks.rgb.shape[1] - 1)]
        )
    samples = np.reshape(beside, (-1, 3)).astype(float)
    tinted = samples[np.abs(samples - inks.paper).max(axis=1) > TINTED]
    if len(tinted) < BANDED * len(samples) or len(curves) > MOST_BANDS:
        return None
    hues = [[style.colour for style in inks.styles], *[[255.0 * (inks.paper < 128)]] * (len(curves) == 1)]
    rivals = [_composites(colours, opacity, inks.paper) for colours in hues for opacity in OPACITIES]
    misses = np.array([np.linalg.norm(tinted[:, None] - colours[1:], axis=2).min(axis=1) for colours, _ in rivals])
    best = int(misses.clip(0, 2 * CLOSE).mean(axis=1).argmin())
    return Tints(inks.rgb, *rivals[best]) if (misses[best] < CLOSE).sum() > BANDED * len(samples) else None


def _composites(colours: list[Colour], opacity: float, paper: Colour) -> tuple[Floats, Mask]:
    """The paper under each set of bands, painted in either order, and the members of each set."""
    indices = range(len(colours))
    sets = [own for count in range(len(colours) + 1) for own in combinations(indices, count)]
    orders, tints = list(dict.fromkeys(order for own in sets for order in (own, own[::-1]))), []
    for order in orders:
        tint = paper
        for index in order:
            tint = tint + opacity * (colours[index] - tint)
        tints.append(tint)
    return np.array(tints), np.array([[index in order for index in indices] for order in orders])
