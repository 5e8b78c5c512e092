"""The strip beside one edge of a plot area, where its labels stand."""

import math
from dataclasses import dataclass
from typing import Literal

from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling
from unchart.drawing.text import Text, is_level

Edge = Literal["left", "top", "right", "bottom"]

TICK_REACH = 2.0  # text heights from the edge of a plot area to its tick marks
OVERHANG = 1.5  # text heights by which labels may lie past the ends of the plot area


@dataclass(frozen=True)
class Margin:
    """The strip beside one edge of a plot area."""

    plot: Box
    edge: Edge
    text_height: float

    @property
    def along(self) -> int:
        return int(self.edge in ("left", "right"))

    @property
    def line(self) -> float:
        return float(getattr(self.plot, self.edge))

    def depth(self, box: Box) -> tuple[float, float]:
        """How far outwards from the edge a box starts and ends."""
        low, high = box.span(1 - self.along)
        return (
            (self.line - high, self.line - low) if self.edge in ("left", "top") else (low - self.line, high - self.line)
        )

    def beside(self, pixel: float, slack: float = 0) -> bool:
        """`slack` is a further share of the edge's length at each end."""
        low, high = self.plot.span(self.along)
        return abs(pixel - (low + high) / 2) <= (0.5 + slack) * (high - low) + OVERHANG * self.text_height

    def is_ruled_by(self, ruling: Ruling, labels: tuple[float, float]) -> bool:
        """Whether a ruling is this axis's grid, or may be its ticks: near the edge, and clear of its labels."""
        start, end = ruling.span
        near = min(abs(start - self.line), abs(end - self.line)) < TICK_REACH * self.text_height
        return ruling.axis == self.along and (ruling.is_grid or (near and not (labels[0] < end and start < labels[1])))

    def anchor(self, text: Text) -> float:
        """A slanted label points at its tick with the end that is nearer the axis."""
        if self.along or is_level(text) or abs(text.angle) > 78:
            return text.centre[self.along]
        inwards = math.copysign(1, text.angle) * (1 if self.edge == "bottom" else -1)
        return text.centre[0] + inwards * text.length / 2 * math.cos(math.radians(text.angle))
