"""Marks as read from the picture, in pixels. Nothing here knows of values."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.scene.colour import Colour
from unchart.scene.panel import Key
from unchart.schema.result import Dash, MarkKind, SeriesRole


@dataclass(slots=True)
class Mark:
    """`along` follows the category or independent axis. All else but `width` and `share` is on the value axis."""

    along: float
    end: float
    base: float | None = None  # where a bar or a stacked area starts
    width: float = 0.0
    bounds: tuple[float | None, float | None] = (None, None)  # error bar, band or quartiles; smaller pixel first
    whiskers: tuple[float | None, float | None] = (None, None)
    share: float = 0.0  # of a pie
    colour: Colour | None = None  # of a slice, or of a bar in a series of many colours
    gap: bool = False
    hidden: bool = False

    def moved(self, along: float, across: float) -> Mark:
        def move(pixel: float | None) -> float | None:
            return None if pixel is None else pixel + across

        bounds, whiskers = ((move(first), move(second)) for first, second in (self.bounds, self.whiskers))
        return Mark(
            self.along + along, self.end + across, move(self.base), self.width, bounds, whiskers,
            self.share, self.colour, self.gap, self.hidden,
        )  # fmt: skip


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
class Reading:
    """One account of a panel's marks."""

    traces: list[Trace]
    horizontal: bool = False  # values run along columns
    stacked: bool = False
    baseline: float = 0.0  # where bars and areas stand
    disc: tuple[float, float, float, float] | None = None  # a pie's column, row, inner and outer radius
    outlined: bool = False  # drawn outlines prove these marks, whatever the network sees
    handicap: float = 0.0  # how much more of the ink it must explain than its rivals
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against it, by name

    def moved(self, column: float, row: float) -> Reading:
        shift = (row, column) if self.horizontal else (column, row)
        traces = [replace(trace, marks=[mark.moved(*shift) for mark in trace.marks]) for trace in self.traces]
        disc = self.disc and (self.disc[0] + column, self.disc[1] + row, self.disc[2], self.disc[3])
        return replace(self, traces=traces, baseline=self.baseline + shift[1], disc=disc)

    def pixel(self, mark: Mark) -> tuple[float, float]:
        return (mark.end, mark.along) if self.horizontal else (mark.along, mark.end)
