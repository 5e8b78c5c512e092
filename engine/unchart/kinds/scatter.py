"""Scatter plots, dot plots and forest plots."""

import numpy as np

from unchart.coordinates.orientation import rows_are_named
from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Marker, Part
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace, by_series
from unchart.series.whiskers import add_bounds

__all__ = ["propose", "to_series"]

ON_LINES = 0.5  # the cost of reading the markers of lines without their lines


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    """The markers that are on no line, and as a rival, all of them."""
    lined, every = {path.style.series for path in drawing.paths(Part.LINE)}, drawing.markers
    free = [marker for marker in every if marker.style.series not in lined]
    rivals = [(free, 0.0), (every, ON_LINES)][: 1 + (len(free) < len(every))]
    return [_candidate(drawing, panel, markers, cost) for markers, cost in rivals if markers]


def _candidate(drawing: Drawing, panel: Panel, markers: list[Marker], cost: float) -> Candidate:
    horizontal = rows_are_named(panel, np.array([marker.centre[1] for marker in markers]))
    candidate = Candidate([], set(markers), horizontal, cost=cost, evidence={"scatter": 1.0})
    for own in by_series(markers):
        marks = [Mark(m.centre[horizontal], m.centre[not horizontal], hidden=m.hidden) for m in own]
        candidate.traces.append(Trace.of("scatter", own[0].style, sorted(marks, key=lambda mark: mark.along)))
        candidate.explains.update(add_bounds(drawing, own[0].style, marks, horizontal))
    return candidate
