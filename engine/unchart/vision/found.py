"""What a detector of structures gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Primitive


@dataclass(frozen=True)
class Found:
    marks: Sequence[Primitive]  # in the page's pixels
    evidence: dict[str, float] = field(default_factory=dict)  # what speaks against them, by name
    panel: Panel | None = None  # where the marks show that the plot area is another
