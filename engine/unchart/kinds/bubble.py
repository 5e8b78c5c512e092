"""Bubble charts: points that each have a size."""

import numpy as np

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Bubble, Drawing
from unchart.notation.numbers import parse_number
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace

__all__ = ["propose", "to_series"]


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    """A size is by the size legend or, with none, a share of the largest area."""
    every = drawing.all_of(Bubble)
    if not (bubbles := sorted((bubble for bubble in every if not bubble.label), key=lambda bubble: bubble.centre)):
        return []
    keys = [(b.radius**2, number.value) for b in every if b.label and (number := parse_number(b.label.string))]
    areas, values = np.array(keys or [(max(bubble.radius for bubble in bubbles) ** 2, 1.0)]).T
    worth = float(areas @ values / (areas @ areas))
    traces: dict[int, Trace] = {}
    for bubble in bubbles:
        mark = Mark(*bubble.centre, size=float(f"{worth * bubble.radius**2:.3g}"))
        traces.setdefault(bubble.style.series, Trace.of("scatter", bubble.style, [])).marks.append(mark)
    return [Candidate(list(traces.values()), set(every), evidence={"scatter": 1.0})]
