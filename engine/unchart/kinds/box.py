"""Box plots."""

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Part
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace, by_series
from unchart.series.whiskers import whiskers_of

__all__ = ["propose", "to_series"]


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    rects, medians = drawing.rects(Part.BOX), drawing.paths(Part.MEDIAN)
    if not rects or not medians:
        return []
    across, down = np.abs([path.points[-1] - path.points[0] for path in medians]).sum(axis=0)
    horizontal = bool(down > across)
    middles = np.array([path.points.mean(axis=0) for path in medians])[:, :: -1 if horizontal else 1]
    candidate = Candidate([], {*rects, *medians}, horizontal)
    for own in by_series(rects):
        marks = [_mark(rect.box.upright(horizontal), middles) for rect in own]
        for path, (mark, ends) in whiskers_of(drawing, own[0].style, marks, horizontal).items():
            mark.whiskers = ends
            candidate.explains.add(path)
        candidate.traces.append(Trace.of("box", own[0].style, marks))
    return [candidate]


def _mark(box: Box, medians: Floats) -> Mark:
    nearest = np.abs(medians - medians.clip((box.centre[0], box.top), (box.centre[0], box.bottom))).sum(axis=1).argmin()
    return Mark(box.centre[0], float(medians[nearest, 1]), width=box.width, bounds=(box.top, box.bottom))
