"""Error bars, bands and the whiskers of boxes, joined to their marks."""

import numpy as np

from unchart.drawing.primitives import Drawing, Part, Path, Style
from unchart.series.marks import Mark

Ends = tuple[float | None, float | None]
REACH = 1.0  # pixels from a mark to the middle point of its whisker


def whiskers_of(drawing: Drawing, style: Style, marks: list[Mark], horizontal: bool) -> dict[Path, tuple[Mark, Ends]]:
    """A series' whiskers, each with its mark and its ends, the smaller pixel first. One that is not drawn is None."""
    own = [path for path in drawing.paths(Part.WHISKER) if path.style.series == style.series]
    places, found = np.array([(mark.along, mark.end) for mark in marks]), {}
    for path in own:
        first, middle, last = path.points[:, :: -1 if horizontal else 1].tolist()
        apart = np.abs(places - middle).max(axis=1)
        if apart.min() <= REACH and first[0] == last[0]:
            low, high = (None if end == middle else end[1] for end in (first, last))
            found[path] = marks[int(apart.argmin())], (low, high)
    return found


def add_bounds(drawing: Drawing, style: Style, marks: list[Mark], horizontal: bool) -> list[Path]:
    """Set the bounds of each mark that has a whisker, and return those whiskers."""
    found = whiskers_of(drawing, style, marks, horizontal)
    for mark, ends in found.values():
        mark.bounds = ends
    return list(found)
