"""A scale bar, as the drawing has it."""

from dataclasses import dataclass

from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling
from unchart.drawing.text import Text


@dataclass(frozen=True, eq=False)
class ScaleBar(Ruling):
    """A stroke whose two ends are the `positions`, with its length printed at its middle, such as `50 ms`."""

    label: Text

    @property
    def box(self) -> Box:
        start, end = self.positions.tolist()
        return Box(start, self.span[0], end, self.span[1]).upright(bool(self.axis))
