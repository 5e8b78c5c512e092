"""Error bars, bands and the whiskers of boxes, joined to their marks."""

import numpy as np

from unchart.coordinates.calibration import Calibration
from unchart.drawing.primitives import Drawing, Part, Path, Style
from unchart.schema.result import Coordinate
from unchart.series.marks import Mark
from unchart.series.values import coordinates

Ends = tuple[float | None, float | None]
REACH = 1.0  # pixels from a mark to the middle point of its whisker


def whiskers_of(
    drawing: Drawing, style: Style, marks: list[Mark], horizontal: bool, across: bool = False
) -> dict[Path, tuple[Mark, Ends]]:
    """A series' whiskers, each with its mark and its ends, the smaller pixel first. One that is not drawn is None.

    They run along the value axis or, `across` it, along the other.
    """
    own = [path for path in drawing.paths(Part.WHISKER) if path.style.series == style.series]
    places, found = np.array([(mark.along, mark.end) for mark in marks]), {}
    for path in own:
        first, middle, last = path.points[:, :: -1 if horizontal else 1].tolist()
        apart = np.abs(places - middle).max(axis=1)
        if apart.min() <= REACH and first[across] == last[across]:
            low, high = (None if end == middle else end[not across] for end in (first, last))
            found[path] = marks[int(apart.argmin())], (low, high)
    return found


def add_bounds(drawing: Drawing, style: Style, marks: list[Mark], horizontal: bool) -> list[Path]:
    """Set the bounds of each mark that has a whisker, and return those whiskers."""
    found = whiskers_of(drawing, style, marks, horizontal)
    for mark, ends in found.values():
        mark.bounds = ends
    level = whiskers_of(drawing, style, marks, horizontal, across=True) if style.marker else {}
    for mark, ends in level.values():
        mark.span = ends
    return [*found, *level]


def x_ends(span: Ends, x_map: Calibration) -> list[Coordinate]:
    """The lower end of an error bar along x, then the higher."""
    known = iter(coordinates(x_map, np.array([pixel for pixel in span if pixel is not None])))
    values = [None if pixel is None else next(known) for pixel in span]
    return values if x_map.levels[-1] > x_map.levels[0] else values[::-1]
