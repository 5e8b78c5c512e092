"""What a drawing is made of."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.text import Text
from unchart.schema.result import Dash


@dataclass(frozen=True, eq=False)
class Key:
    """A series name: a legend entry with its swatch, or a bare label in the series' colour or beside it."""

    name: str
    box: Box  # of the text
    colour: Colour  # the swatch's main colour, or the text's
    edge: Colour  # the strongest colour
    background: Colour
    swatch: Box | None = None
    is_line: bool = False  # the swatch is a stroke, perhaps with a marker in its middle

    @property
    def extent(self) -> Box:
        return Box.around([self.box, self.swatch or self.box])


@dataclass(frozen=True, eq=False)
class Style:
    """How one series looks. `series` tells it from the others of its panel."""

    series: int
    colour: Colour
    key: Key | None = None  # the legend entry that looks the same
    dash: Dash | None = None
    marker: str | None = None
    fill: str | None = None
    stroke: float = 1.0  # the width of a line, in pixels
    marker_size: float = 0.0
    doubt: float = 0.0  # the share of the series that is hidden, shared with another or hard to tell apart


class Part(Enum):
    """The role of a path or a rectangle."""

    LINE = auto()
    AREA = auto()  # the outline of a filled region
    WHISKER = auto()  # three points: one end, the point that it belongs to, and the other end
    MEDIAN = auto()  # across a box
    BAR = auto()
    BOX = auto()
    STEP = auto()  # a bar that need not stand on anything
    VOLUME = auto()  # a bar under a candle
    STAIRS = auto()  # a survival curve
    CENSORED = auto()  # the censor marks on one
    LOOP = auto()  # a course around the centre of a web
    DOTS = auto()  # points on a web that no line joins


@dataclass(frozen=True, eq=False)
class Path:
    points: Floats  # (n, 2), in drawing order
    style: Style
    part: Part = Part.LINE
    gaps: frozenset[int] = frozenset()  # the points that follow a break
    hidden: frozenset[int] = frozenset()  # the points that are inferred, not seen


@dataclass(frozen=True, eq=False)
class Rect:
    box: Box
    style: Style
    part: Part = Part.BAR


@dataclass(frozen=True, eq=False)
class Marker:
    centre: tuple[float, float]
    style: Style
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Wedge:
    centre: tuple[float, float]
    radii: tuple[float, float]  # inner and outer
    start: float  # turns clockwise from the top
    share: float  # of a turn
    style: Style


@dataclass(frozen=True, eq=False)
class Candle:
    """A body on a wick, or a stem with a tick on each side."""

    body: Box
    wick: tuple[float, float]  # the top and bottom rows
    style: Style
    rising: bool | None = None  # where the shape itself shows it


@dataclass(frozen=True, eq=False)
class Violin:
    """A mirrored outline. What is marked in it lies along its length, the smaller pixel first."""

    box: Box
    style: Style
    horizontal: bool
    median: float
    marked: bool  # whether the median is drawn, or only halves the area
    quartiles: tuple[float | None, float | None] = (None, None)
    extremes: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True, eq=False)
class Bubble:
    """A disc whose area is a value. One of a size legend has that value printed beside it."""

    centre: tuple[float, float]
    radius: float
    style: Style
    label: Text | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """A row of a forest plot. Its mark may lie off the scale, and an end under the marker or at an arrow is None."""

    row: float
    name: Text | None
    cells: tuple[Text, ...]  # all that the row prints; a doubtful cell is there twice, as two readers saw it
    style: Style
    centre: float | None = None
    ends: tuple[float | None, float | None] = (None, None)
    summary: bool = False


@dataclass(frozen=True, eq=False)
class Counts:
    """A survival curve's row of the numbers at risk."""

    columns: Floats
    counts: tuple[int, ...]
    box: Box  # with its name
    style: Style


@dataclass(frozen=True, eq=False)
class Ramp:
    """A colour bar."""

    axis: int  # 0 if it lies, 1 if it stands
    box: Box
    colours: Floats  # (n, 3), one for each pixel
    labels: tuple[Text, ...]  # in the same order

    @property
    def start(self) -> float:
        return self.box[self.axis]


@dataclass(frozen=True, eq=False)
class Cells:
    """A lattice of rectangles, each of one colour. The style's colour is that of the paper."""

    columns: Floats  # the borders, rising
    rows: Floats
    colours: Floats  # (rows, columns, 3)
    style: Style
    texts: tuple[Text, ...] = ()  # printed in the cells
    ramp: Ramp | None = None
    sampled: bool = False  # it is a grid laid over a continuous field, with the colour at the middle of each cell


@dataclass(frozen=True, eq=False)
class Web:
    """The spokes and rings of a radar or polar chart."""

    centre: tuple[float, float]
    radius: float
    spokes: Floats  # radians clockwise from the top, rising and evenly spaced
    rings: Floats  # their radii at the spokes
    style: Style
    texts: tuple[Text, ...] = ()  # in and around it

    @property
    def box(self) -> Box:
        return Box(*self.centre, *self.centre).grown(self.radius)

    def at(self, angles: ArrayLike, radii: ArrayLike) -> Floats:
        """`(..., 2)` columns and rows."""
        return np.asarray(np.stack([np.sin(angles) * radii, -np.cos(angles) * radii], axis=-1) + self.centre)

    def polar(self, points: Floats) -> tuple[Floats, Floats]:
        """The angle and radius of each of `(n, 2)` points."""
        across, down = (points - self.centre).T
        return np.arctan2(across, -down) % (2 * np.pi), np.hypot(across, down)


Primitive: TypeAlias = Path | Rect | Marker | Wedge | Candle | Violin | Bubble | Study | Counts | Cells | Web
Shape = TypeVar("Shape", bound=Primitive)


@dataclass(frozen=True, eq=False)
class Ruling:
    """Thin parallel lines of one extent: a grid, or a row of tick marks."""

    axis: int  # 0 if the positions are columns, 1 if rows
    positions: Floats
    span: tuple[float, float]  # where the lines start and end, on the other axis
    is_grid: bool


@dataclass(frozen=True, eq=False)
class Plot:
    """A plot area, or the box around a pie."""

    box: Box
    background: Colour
    rulings: tuple[Ruling, ...] = ()


@dataclass(frozen=True)
class Drawing:
    """One figure. `marks` are those of one of its panels, since finding them takes that panel's axes as hints."""

    frame: Box  # the figure's picture
    plots: tuple[Plot, ...] = ()
    texts: tuple[Text, ...] = ()  # without those of the legend
    legend: tuple[Key, ...] = ()
    marks: tuple[Primitive, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against the marks, by name

    def all_of(self, shape: type[Shape]) -> list[Shape]:
        return [mark for mark in self.marks if isinstance(mark, shape)]

    def paths(self, part: Part) -> list[Path]:
        return [mark for mark in self.marks if isinstance(mark, Path) and mark.part == part]

    def rects(self, part: Part) -> list[Rect]:
        return [mark for mark in self.marks if isinstance(mark, Rect) and mark.part == part]

    @property
    def markers(self) -> list[Marker]:
        return [mark for mark in self.marks if isinstance(mark, Marker)]

    @property
    def wedges(self) -> list[Wedge]:
        return [mark for mark in self.marks if isinstance(mark, Wedge)]
