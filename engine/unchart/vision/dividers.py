"""Panels that share a frame line, which the network may take for one plot area."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unchart.arrays import Rgb, upright
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.notation.numbers import parse_number

FRAME = 80  # levels between a frame line and what lies beside it
RUN = 3  # tick labels in order that make an axis of their own


def parted_by_labels(rgb: Rgb, plots: Sequence[Box], texts: Sequence[Text]) -> list[Box]:
    """They are parted where the numbers along them start again."""
    for axis in (0, 1):
        plots = [part for plot in plots for part in _parted_at(plot, axis, _restarts(rgb, plot, axis, texts))]
    return list(plots)


def _restarts(rgb: Rgb, plot: Box, axis: int, texts: Sequence[Text]) -> list[float]:
    role, edge = (
        (Role.Y_TICK, plot._replace(right=plot.left)) if axis else (Role.X_TICK, plot._replace(top=plot.bottom))
    )
    near = [t for t in texts if t.role == role and t.box.distance(edge) < 2 * t.height and t.confidence > 0.9]
    labels = sorted((t.centre[axis], number.value, t.height) for t in near if (number := parse_number(t.string)))
    if len(labels) < 2 * RUN:
        return []
    places, values, heights = np.array(labels).T
    steps = np.sign(np.diff(values))
    turns = np.flatnonzero(steps != np.sign(steps.sum()))
    if np.diff(np.r_[-1, turns, len(steps)]).min() < RUN:
        return []
    grey, cuts = upright(rgb[plot.window], not axis)[..., 1], []
    for turn in turns.tolist():
        first, last = (
            (places[turn : turn + 2] + heights[turn] * np.array([-0.5, 0.5]) - int(plot[axis])).clip(0).astype(int)
        )
        shades = np.median(grey[first:last], axis=1)
        if len(shades) and np.ptp(shades) > FRAME:
            cuts.append(float(int(plot[axis]) + first + np.abs(shades - np.median(shades)).argmax() + 0.5))
    return cuts


def _parted_at(box: Box, axis: int, cuts: list[float]) -> list[Box]:
    sides = ("left", "right") if axis == 0 else ("top", "bottom")
    return [box._replace(**dict(zip(sides, pair, strict=True))) for pair in pairwise([box[axis], *cuts, box[axis + 2]])]
