"""Put survival curves in the place of the lines that were traced for them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.primitives import Drawing, Marker, Part, Path, Primitive, Style
from unchart.vision.survival.bands import Tints, fit_tints
from unchart.vision.survival.censoring import censor_marks
from unchart.vision.survival.courses import find_courses
from unchart.vision.survival.frame import Frame, find_frame
from unchart.vision.survival.inks import find_inks
from unchart.vision.survival.risk import with_counts
from unchart.vision.survival.staircase import Staircase, as_drawn, fit_staircase
from unchart.vision.view import View

STEPPED = 0.6  # of a curve's fall is in clear steps, if that alone shows its kind
PALE = 0.65  # of the faintest curve's contrast
ON_CURVE = 0.7  # text heights from a curve to a marker that is one of its censor marks


def with_survival(drawing: Drawing, view: View, exact: bool) -> Drawing:
    """`exact` lines and markers are a file's own, and are kept where they are steps already."""
    lines = drawing.paths(Part.LINE)
    if not (frame := find_frame(view, lines)):
        return drawing
    courses, replaced = find_courses(frame, lines, exact)
    if not courses:
        return drawing
    styles, inks = list(courses), find_inks(view, list(courses), frame.rising)
    curves = [
        [(exact and as_drawn(piece)) or fit_staircase(inks, index, piece, frame.start) for piece in courses[style]]
        for index, style in enumerate(styles)
    ]
    stepped = any(pieces[0].stepped(style.stroke) > STEPPED for style, pieces in zip(styles, curves, strict=True))
    if not (stepped or (frame.worded and not all(style.marker for style in styles))):
        return drawing
    marks = [mark for mark in drawing.marks if mark.style.series not in replaced and _is_apart(frame, mark, curves)]
    marks = [mark for mark in marks if not any(style.key and style.key is mark.style.key for style in styles)]
    if tints := fit_tints(inks, curves):  # the outline of a band may have been traced as a pale line
        faint = PALE * min(np.linalg.norm(style.colour - inks.paper) for style in styles)
        marks = [mark for mark in marks if mark.style.key or np.linalg.norm(mark.style.colour - inks.paper) > faint]
    for index, style in enumerate(styles):
        given = [mark.centre[0] for mark in drawing.markers if exact and mark.style.series == style.series]
        censored = np.sort(given) - view.origin[0] if given else censor_marks(inks, index, curves)
        marks += _primitives(frame, style, curves[index], censored, (tints, index) if tints else None)
    evidence = drawing.evidence | {"unexplained": min(drawing.evidence.get("unexplained", 0), inks.beside(curves))}
    if any(style.series not in replaced for style in styles):  # the doubts were of lines that are gone
        evidence = {"unexplained": inks.beside(curves), "one_colour": evidence.get("one_colour", 0)}
    return replace(drawing, marks=tuple(with_counts(marks, view)), evidence=evidence)


def _is_apart(frame: Frame, mark: Primitive, curves: list[list[Staircase]]) -> bool:
    """A marker on a curve is a censor mark, and one below zero is a digit of the table."""
    if not isinstance(mark, Marker):
        return True
    (column, row), reach = frame.local(np.array(mark.centre)), ON_CURVE * frame.height
    level = frame.view.panel.left.calibration
    return not (level and level.value(mark.centre[1]) < 0) and not any(
        stairs.row(column - reach) - reach < row < stairs.row(column + reach) + reach
        for pieces in curves
        for stairs in pieces
    )


def _primitives(
    frame: Frame, style: Style, pieces: list[Staircase], censored: Floats, band: tuple[Tints, int] | None
) -> Iterator[Path]:
    """A curve ends at its last censor mark, whose arm may reach further."""
    style, last = replace(style, marker=None, marker_size=0.0), pieces[-1]
    if len(censored) and last.columns[-2] <= censored[-1] and last.columns[-1] - censored[-1] < ON_CURVE * frame.height:
        pieces = [*pieces[:-1], replace(last, columns=np.r_[last.columns[:-1], censored[-1]])]
    corners = [stairs.corners(style.stroke) for stairs in pieces]
    gaps = frozenset(np.cumsum([len(points) for points, _ in corners[:-1]]).tolist())
    points, probes = (np.concatenate(parts) for parts in zip(*corners, strict=True))
    yield Path(frame.placed(points), style, Part.STAIRS, gaps)
    yield Path(frame.placed(np.column_stack([censored, np.interp(censored, *points.T)])), style, Part.CENSORED)
    for (column, row), (top, bottom) in zip(points, band[0].ends(band[1], probes) if band else (), strict=False):
        if top < row or bottom > row:
            ends = frame.placed(np.array([(column, np.fmin(top, row)), (column, row), (column, np.fmax(bottom, row))]))
            yield Path(ends[:: -1 if frame.rising else 1], style, Part.WHISKER)
