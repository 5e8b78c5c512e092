"""Lines that run along the foot of a plot, which the network tends to take for its axis."""

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.colour import is_grey
from unchart.vision.palette.layers import Layer
from unchart.vision.view import View

SEEN = 0.7  # the probability of a line that such a stretch is given


def with_floors(view: View, strokes: Layer, lined: Floats) -> Floats:
    """The probability of a line, raised where the axis has a line's colour in columns that lack that line."""
    foot, reach = view.local(view.panel.box).bottom, 0.4 * view.panel.text_height
    rows = slice(max(int(foot - reach), 0), int(foot + reach) + 1)
    for ink, colour in enumerate(strokes.colours):
        low = strokes.labels[rows] == ink
        if not is_grey(colour) and low.any(axis=0).sum() > 2 * view.panel.text_height:
            above = ((strokes.labels[: rows.start] == ink) & (lined[: rows.start] > 0.5)).any(axis=0)
            if (low.any(axis=0) & above).sum() < 0.5 * above.sum():  # else the axis itself is of that colour
                lined = lined.copy()
                lined[rows] = np.maximum(lined[rows], SEEN * (low & ~above))
    return lined
