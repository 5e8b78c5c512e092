"""What the layout network sees in a picture."""

from dataclasses import dataclass
from enum import IntEnum

from unchart.scene.arrays import Floats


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


@dataclass(frozen=True)
class Maps:
    """Probabilities on a grid of `(rows, columns)` cells. Cell `[r, c]` starts at pixel `(c, r) * stride`."""

    stride: float  # picture pixels to a cell
    ink: Floats  # (len(Ink), rows, columns)
    plot: Floats  # inside a panel's plot area
    centre: Floats  # peaks at the centres of markers
    seam: Floats  # the borders of bars and of stacked segments
    text: Floats  # the core of a line of text
    role: Floats  # (len(Role), rows, columns), meaningful on text
