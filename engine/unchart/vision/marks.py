"""A panel's data marks, as primitives."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.cluster import fit_many
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Marker, Part, Path, Primitive, Rect, Style, Wedge
from unchart.series.marks import Mark, Trace
from unchart.stopwatch import Stopwatch
from unchart.vision.choice import choose
from unchart.vision.fills import areas, bars, boxes, slices
from unchart.vision.markers import points, ranges
from unchart.vision.markers.centres import find_markers
from unchart.vision.palette import inks
from unchart.vision.palette.samples import gather
from unchart.vision.reading import Reading
from unchart.vision.strokes import lines
from unchart.vision.view import MarkReader, Scene, View

DETECTORS: tuple[MarkReader, ...] = (bars, areas, boxes, slices, lines, points, ranges)


def with_marks(drawing: Drawing, view: View, timed: Stopwatch) -> tuple[Drawing, str]:
    """The drawing with the marks of one panel, and the backend that clustered their colours."""
    with timed("palette"):
        samples = gather(view)
        clusterings = fit_many([layer.sample for layer in samples.present], inks.settings(view, samples))
        palette = inks.build(view, samples, clusterings)
    with timed("marks"):
        reading = choose(Scene(view, palette, find_markers(view, palette)), DETECTORS)
        marks = [
            mark for series, trace in enumerate(reading.traces) for mark in _primitives(reading, trace, series, view)
        ]
    backend = clusterings[0].backend if clusterings else "cpu"
    return replace(drawing, marks=tuple(marks), evidence=reading.evidence), backend


def _primitives(reading: Reading, trace: Trace, series: int, view: View) -> Iterator[Primitive]:
    looks = trace.dash, trace.marker, trace.fill, trace.stroke, trace.marker_size, trace.doubt
    style = Style(series, trace.colour, trace.key, *looks)

    def placed(points: list[tuple[float, float]]) -> Floats:
        return np.asarray(np.array(points)[:, :: -1 if reading.horizontal else 1] + view.origin, float)

    def rect(mark: Mark, ends: tuple[float | None, float | None], part: Part) -> Rect:
        top, bottom = sorted(mark.end if end is None else end for end in ends)
        box = Box(mark.along - mark.width / 2, top, mark.along + mark.width / 2, bottom)
        return Rect(box.upright(reading.horizontal).moved(*view.origin), style, part)

    if reading.disc:
        yield from _wedges(reading.disc, trace, style, view.origin)
        return
    course = [(mark.along, mark.end) for mark in trace.marks]
    if trace.kind == "line":
        gaps = frozenset(index for index, mark in enumerate(trace.marks) if mark.gap)
        hidden = frozenset(index for index, mark in enumerate(trace.marks) if mark.hidden)
        yield Path(placed(course), style, Part.LINE, gaps, hidden)
    elif trace.kind == "area":
        yield Path(placed(course + [(mark.along, mark.base or 0.0) for mark in trace.marks[::-1]]), style, Part.AREA)
    elif trace.kind == "scatter":
        yield from (
            Marker((x, y), style, m.hidden) for (x, y), m in zip(placed(course).tolist(), trace.marks, strict=True)
        )
    for mark in trace.marks:
        if trace.kind == "box":
            yield rect(mark, mark.bounds, Part.BOX)
            across = [(mark.along + side * mark.width / 2, mark.end) for side in (-1, 1)]
            yield Path(placed(across), style, Part.MEDIAN)
        elif trace.kind in ("bar", "histogram"):
            yield rect(mark, (mark.base, mark.end), Part.BAR)
        first, last = mark.whiskers if trace.kind == "box" else mark.bounds
        if (first, last) != (None, None):
            ends = [(mark.along, mark.end if end is None else end) for end in (first, None, last)]
            yield Path(placed(ends), style, Part.WHISKER)


def _wedges(
    disc: tuple[float, float, float, float], trace: Trace, style: Style, origin: tuple[int, int]
) -> Iterator[Wedge]:
    x, y, inner, outer = disc
    for mark in trace.marks:
        middle = float(np.arctan2(mark.along - x, y - mark.end)) / (2 * np.pi) % 1
        own = replace(style, colour=style.colour if mark.colour is None else mark.colour)
        yield Wedge((x + origin[0], y + origin[1]), (inner, outer), middle - mark.share / 2, mark.share, own)
