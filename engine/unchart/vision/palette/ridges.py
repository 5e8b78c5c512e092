"""Lines that run inside a fill, which the network tends to take for part of it."""

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.vision.maps import Ink
from unchart.vision.view import View

STANDS_OUT = 45  # levels from the fill on both sides
SAME_FILL = 12  # levels between the two sides


def line_probability(view: View) -> Floats:
    """For each pixel, the probability that it is on a line, raised on thin strokes with one fill above and below."""
    probability = view.probability(Ink.LINE)
    reach = max(4, round(0.45 * view.panel.text_height))
    if view.amount(Ink.AREA) < 10 or len(probability) <= 2 * reach:
        return probability
    grey = cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY)
    above, middle, below = grey[: -2 * reach], grey[reach:-reach], grey[2 * reach :]
    within = view.filled[: -2 * reach] & view.filled[2 * reach :] & ~view.lettering[reach:-reach]
    ridge = within & (cv2.absdiff(middle, above) > STANDS_OUT) & (cv2.absdiff(above, below) < SAME_FILL)
    ridge &= ridge.mean(axis=1, keepdims=True) < 0.25  # a grid line over the fill
    ridge &= ridge.sum(axis=0) < reach  # a thin layer of a stack
    raised = probability.copy()
    raised[reach:-reach][cv2.dilate(ridge.view(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 1
    return raised
