"""What the layout network sees in a picture."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box

CORE_INSET = 0.25  # text heights by which a line's core lies inside its ink, so that neighbours stay apart
SIDE_UNIT = 4.0  # working pixels: the network gives log(1 + distance / this) to each side of a plot area
LEAST_CORE = 3.5  # working pixels: a thinner core would fall between cells


class Ink(IntEnum):
    """What a pixel belongs to. Text takes the class of what lies under it."""

    BACKGROUND = 0
    AXIS = 1  # axis lines, frames and tick marks
    GRID = 2
    LINE = 3  # continuous through the gaps of a dash pattern
    MARKER = 4
    BAR = 5  # the whole rectangle, with its outline and hatching
    AREA = 6  # areas and confidence bands
    SLICE = 7
    WHISKER = 8  # error bars and the whiskers of boxes
    BOX = 9
    SWATCH = 10  # one blob for each legend key
    FOREIGN = 11  # logos, buttons, photos and the marks of unsupported charts


FILLED = (Ink.BAR, Ink.AREA, Ink.SLICE, Ink.BOX)
STROKED = (Ink.LINE, Ink.MARKER)


@dataclass(frozen=True, eq=False)
class Maps:
    """Probabilities on a grid of `(rows, columns)` cells. Cell `[r, c]` starts at pixel `(c, r) * stride`."""

    stride: float  # picture pixels to a cell
    ink: Floats  # (len(Ink), rows, columns)
    plot: Floats  # inside a panel's plot area, or a pie's disc
    centre: Floats  # peaks at the centres of markers
    seam: Floats  # the borders of bars and of stacked segments
    text: Floats  # the core of a line of text
    role: Floats  # (len(Role), rows, columns), meaningful on text
    text_height: Floats  # of the line's ink, in cells; meaningful on text
    text_angle: Floats  # (3, rows, columns): cos 2a, sin 2a and sin a of the reading direction a
    links: Floats  # (3, rows / 2, columns / 2): the `Links` of a text
    sides: Floats  # (4, rows / 2, columns / 2): inside a plot area, how far its sides are; see `SIDE_UNIT`

    def mean(self, box: Box, *inks: Ink) -> float:
        """The mean probability of some inks over a box of the picture."""
        cells = box.scaled(1 / self.stride).grown(0.01).window
        parts = [self.ink[ink][cells] for ink in inks]
        return sum(float(part.sum()) for part in parts) / max(parts[0].size, 1)

    def at(self, points: Floats, *inks: Ink) -> Floats:
        """Their probability at each of some points of the picture."""
        columns, rows = (points / self.stride).astype(int).clip(0, np.subtract(self.plot.shape[::-1], 1)).T
        return np.asarray(self.ink[np.array(inks)[:, None], rows, columns].sum(axis=0))


def text_core(length: float, height: float) -> tuple[float, float]:
    """The size of the core that `Maps.text` marks for a line of text, in working pixels."""
    inset = 2 * CORE_INSET * height
    return max(length - inset, LEAST_CORE), max(height - inset, LEAST_CORE)
