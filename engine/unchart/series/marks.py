"""Marks in pixels, gathered into series. Nothing here knows of values."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Counts, Key, Marker, Path, Primitive, Rect, Style
from unchart.schema.result import ChartKind, Dash, MarkKind, SeriesRole

Drawn = TypeVar("Drawn", Marker, Path, Rect)


@dataclass(slots=True)
class Mark:
    """`along` is on the category or independent axis. All but `width`, `span` and `share` is on the value axis."""

    along: float
    end: float
    base: float | None = None  # where a bar or a stacked area starts
    width: float = 0.0
    bounds: tuple[float | None, float | None] = (None, None)  # error bar, band or quartiles; smaller pixel first
    whiskers: tuple[float | None, float | None] = (None, None)
    span: tuple[float | None, float | None] = (None, None)  # an error bar along the independent axis
    share: float = 0.0  # of a pie
    size: float | None = None  # of a bubble
    colour: Colour | None = None  # of a slice, or of a bar in a series of many colours
    gap: bool = False
    hidden: bool = False


@dataclass(eq=False)
class Trace:
    """One series."""

    kind: MarkKind
    colour: Colour
    marks: list[Mark]
    key: Key | None = None
    role: SeriesRole = "data"
    dash: Dash | None = None
    marker: str | None = None
    fill: str | None = None
    stroke: float = 1.0  # the width of a line, in pixels
    marker_size: float = 0.0
    doubt: float = 0.0  # the share of the series that is hidden, shared with another or hard to tell apart
    ink: int = -1  # series that were traced in one ink share it
    censored: Floats | None = None  # the columns of a survival curve's censor marks
    counts: Counts | None = None

    @staticmethod
    def of(kind: MarkKind, style: Style, marks: list[Mark]) -> Trace:
        looks = style.dash, style.marker, style.fill, style.stroke, style.marker_size, style.doubt
        return Trace(kind, style.colour, marks, style.key, "data", *looks)

    @property
    def name(self) -> str | None:
        return self.key.name if self.key else None

    @property
    def path(self) -> Floats:
        """`(n, 2)`: `along` and `end` of each mark."""
        return np.array([(mark.along, mark.end) for mark in self.marks]).reshape(-1, 2)

    def course(self, count: int = 200) -> Floats:
        """`(count, 2)` points at even steps along a line."""
        x, y = self.path.T
        columns = np.linspace(x.min(), x.max(), count)
        return np.column_stack([columns, np.interp(columns, x, y)])

    def share_on(self, mask: Mask) -> float:
        x, y = self.course().astype(int).clip(0, np.subtract(mask.shape[::-1], 1)).T
        return float(mask[y, x].mean())


@dataclass(eq=False)
class Candidate:
    """One way to read some of a drawing's marks as series."""

    traces: list[Trace]
    explains: set[Primitive]
    horizontal: bool = False  # values run along columns
    stacked: bool = False
    baseline: float = 0.0  # where bars and areas stand
    cost: float = 0.0  # how ill the marks suit this reading, from 0 to about 1
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against it, by name
    chart: ChartKind | None = None  # the chart's kind, where it is not that of its series

    @property
    def kind(self) -> ChartKind:
        return self.chart or self.traces[0].kind

    def pixel(self, mark: Mark) -> tuple[float, float]:
        return (mark.end, mark.along) if self.horizontal else (mark.along, mark.end)


def by_series(primitives: Iterable[Drawn]) -> list[list[Drawn]]:
    """In the order of their first members."""
    groups: dict[int, list[Drawn]] = {}
    for primitive in primitives:
        groups.setdefault(primitive.style.series, []).append(primitive)
    return list(groups.values())
