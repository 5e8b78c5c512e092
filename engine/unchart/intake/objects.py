"""What a vector page is made of, in the pixels of the page as sent."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.drawing.text import Text

Rgba = tuple[int, int, int, int]
UNKNOWN: Rgba = (128, 128, 128, 255)  # stands for a gradient or a bitmap, whose colour only the picture shows


class Paint(NamedTuple):
    fill: Rgba | None
    stroke: Rgba | None
    width: float = 0.0
    dash: tuple[float, ...] = ()  # lengths on and off


@dataclass(frozen=True, eq=False)
class Shape:
    """One unbroken part of a path."""

    points: Floats  # (n, 2), with curves flattened
    knots: Mask  # (n,) which points the file itself gives
    closed: bool
    paint: Paint
    order: int  # of its path, among all that are painted
    clip: Box

    @cached_property
    def box(self) -> Box:
        xs, ys = self.points.T.tolist()
        return Box(min(xs), min(ys), max(xs), max(ys))

    @cached_property
    def area(self) -> float:
        x, y = self.points.T
        return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1] + x[-1] * y[0] - x[0] * y[-1])) / 2

    @cached_property
    def curved(self) -> bool:
        return not np.all(self.knots)


class Graphic(NamedTuple):
    """Where a path, a shading or a bitmap shows."""

    box: Box
    segments: int  # of a path
    pixels: int  # of a bitmap
    paint: Paint


@dataclass(frozen=True, eq=False)
class Run:
    """Letters that follow one another closely."""

    text: Text  # with no roles yet
    start: tuple[float, float]  # where its baseline starts and ends
    end: tuple[float, float]
    em: float
    font: int
    paint: Paint | None = None  # of a lone glyph that is no letter but a picture, such as a disc
