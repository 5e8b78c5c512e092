"""One plot area with the axes, legend and text that belong to it."""

from dataclasses import dataclass

from unchart.coordinates.calibration import Calibration
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Key
from unchart.drawing.text import Text


@dataclass(frozen=True)
class Label:
    """A tick label, and where along its axis it points."""

    string: str
    pixel: float
    lines: tuple[Text, ...]


@dataclass(frozen=True)
class Side:
    """What is printed along one edge of the plot area."""

    labels: tuple[Label, ...] = ()
    calibration: Calibration | None = None
    title: str | None = None
    colour: Colour | None = None  # of the labels or title, which may match a series
    bar: Box | None = None  # the scale bar that stands in for an axis


@dataclass(frozen=True)
class Panel:
    box: Box
    background: Colour
    text_height: float  # typical, in pixels: the unit of most thresholds
    bottom: Side  # or the top, where the labels are there
    left: Side
    right: Side
    legend: tuple[Key, ...]
    names: tuple[Key, ...]  # with no swatch
    heads: tuple[Key, ...]  # short labels side by side just above the plot, which may name lying bars
    loose: tuple[Text, ...]  # text in and around the plot that may be a printed value or a slice's name
    title: str | None
    notes: tuple[Text, ...]
    region: Box  # the plot area with its labels, legend and title
    further: tuple[Side, ...] = ()  # value axes that stand outside those on the left and the right
    borrows_legend: bool = False  # it has none of its own, so the legend may be meant for a neighbour alone
    borrows_axis: bool = False  # the labels on some side are a neighbour's
    horizontal: bool | None = None  # where it is settled before the marks are read
