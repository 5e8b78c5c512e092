"""Volume bars that stand on the floor of a plot of candles."""

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.primitives import Candle, Part, Rect, Style
from unchart.vision.colours import commonest
from unchart.vision.ink import Inside

INKED = 14  # levels from the paper; such bars are often pale
STANDING = 0.35  # of the floor at least is inked
PLAIN = 0.45  # of a bar's contrast, by which its colour may change under a grid line
SERIES = 9  # apart from those of candles and averages


def floor_heights(plot: Inside) -> Floats | None:
    """For each column, the rows of one colour that stand on the floor; None if few columns have any."""
    foot = plot.strength[-2]
    if (foot > INKED).mean() < STANDING:
        return None
    rising = plot.rgb[-2 : len(plot.rgb) // 3 : -1].astype(np.int16)
    alike = np.abs(rising - rising[0]).max(axis=2) < PLAIN * foot
    alike[1:-1] |= alike[:-2] & alike[2:]
    return np.asarray(np.where(foot > INKED, np.minimum.accumulate(alike).sum(axis=0) + 1, 0), float)


def volume_bars(plot: Inside, heights: Floats, candles: list[Candle]) -> list[Rect]:
    """One under each candle."""
    style, floor = Style(SERIES, commonest(plot.rgb[-2, heights > 0]), fill="solid"), plot.origin[1] + len(plot.rgb)
    bars = []
    for body in (candle.body for candle in candles):
        columns = body.grown(-body.width / 4).moved(-plot.origin[0], 0).window[1]
        if height := float(np.median(heights[columns])):
            bars.append(Rect(Box(body.left, floor - height, body.right, floor), style, Part.VOLUME))
    return bars
