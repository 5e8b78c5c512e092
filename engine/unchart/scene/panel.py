"""One plot area with the axes, legend and text that belong to it."""

from dataclasses import dataclass

from unchart.arrays import Rgb
from unchart.scene.box import Box
from unchart.scene.calibration import Calibration
from unchart.scene.colour import Colour, contrast
from unchart.scene.text import Text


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


@dataclass(frozen=True, eq=False)
class Key:
    """A series name: a legend entry with its swatch, or a bare label in the series' colour or beside it."""

    name: str
    box: Box  # of the text
    colour: Colour  # the swatch's main colour, or the text's
    edge: Colour  # the strongest colour
    background: Colour
    swatch: Box | None = None
    patch: Rgb | None = None  # the swatch's pixels

    @property
    def is_line(self) -> bool:
        """Whether the swatch is a stroke, perhaps with a marker in its middle."""
        if self.patch is None or self.patch.shape[1] < 1.5 * len(self.patch):
            return False
        inked = contrast(self.patch, self.background) > 25
        ends = inked[:, :3].any(axis=1).sum() + inked[:, -3:].any(axis=1).sum()
        return bool(ends / 2 < max(0.5 * len(inked), 0.35 * self.box.height))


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
    loose: tuple[Text, ...]  # text in and around the plot that may be a printed value or a slice's name
    title: str | None
    notes: tuple[Text, ...]
