"""Where a curve turns, and a word for its shape."""

import numpy as np

from unchart.schema.trend import Shape, TrendLabel
from unchart.trend.curve import CELLS, Curve

SWING = 0.2  # of the range: a smaller reversal is a wobble, not a turn
SWING_IN_NOISE = 4.0  # standard deviations that a reversal must also exceed
STEP_WIDTH = CELLS // 12  # cells within which most of a step's move happens
MOST = 0.75  # share of the move that makes a step
LOPSIDED = 0.7  # share of the move in one half of the width that makes that half the steep one
CYCLE_MATCH = 0.5  # correlation with itself one period later that makes a curve cyclical
CYCLE_TURNS = 3  # fewer turns cannot show a repeat


def corners(curve: Curve) -> list[int]:
    """The cells of the turning points in order. A turn needs a full swing on each side."""
    swing = max(SWING * float(np.ptp(curve.smooth)), SWING_IN_NOISE * curve.noise, 1e-9)
    heights = curve.smooth.tolist()
    found: list[int] = []
    low = high = direction = 0
    for cell, height in enumerate(heights):
        low, high = (cell if height < heights[low] else low), (cell if height > heights[high] else high)
        if direction <= 0 and height - heights[low] > swing:
            found.append(low)
            direction, high = 1, cell
        elif direction >= 0 and heights[high] - height > swing:
            found.append(high)
            direction, low = -1, cell
    return found[1:]  # the first only marks where the first swing began


def shape_of(curve: Curve, label: TrendLabel, turns: list[int]) -> Shape:
    if len(turns) == 1:
        return "peak" if curve.smooth[turns[0]] > curve.smooth[0] else "trough"
    if label == "neither":
        return "cyclical" if len(turns) >= CYCLE_TURNS and _repeats(curve) else "irregular" if turns else "flat"
    if turns:
        return "uneven"
    progress = (curve.smooth - curve.smooth[0]) / (curve.net or 1.0)
    jumps = progress[STEP_WIDTH:] - progress[:-STEP_WIDTH]
    if jumps.max() > MOST and max(jumps[0], jumps[-1]) < 1 - MOST:
        return "step"
    halfway = float(progress[CELLS // 2 - STEP_WIDTH : CELLS // 2 + STEP_WIDTH].mean())
    return "slowing" if halfway > LOPSIDED else "accelerating" if halfway < 1 - LOPSIDED else "steady"


def _repeats(curve: Curve) -> bool:
    centred = curve.heights - curve.heights.mean()
    products = np.correlate(centred, centred, "full")[CELLS - 1 :] / np.arange(CELLS, 0, -1)
    likeness = products[: CELLS * 3 // 5] / products[0]
    return bool(likeness[np.argmax(likeness < 0) :].max() > CYCLE_MATCH and likeness.min() < 0)
