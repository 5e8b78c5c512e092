"""Among rival readings, keep those that explain the picture best."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from unchart.arrays import share
from unchart.drawing.primitives import Key
from unchart.series.roles import assign_roles, with_markers_joined
from unchart.vision import overlaps
from unchart.vision.maps import FILLED, STROKED, Ink
from unchart.vision.reading import Reading
from unchart.vision.redrawing import Rival, comparison, stroke_errors
from unchart.vision.view import MarkReader, Scene

KIND_INKS = {
    "line": (Ink.LINE,),
    "area": (Ink.AREA,),
    "bar": (Ink.BAR,),
    "histogram": (Ink.BAR,),
    "scatter": (Ink.MARKER, Ink.LINE, Ink.WHISKER),
    "pie": (Ink.SLICE,),
    "box": (Ink.BOX,),
    "combo": (Ink.BAR, Ink.LINE),
}
LEAST_AGREEMENT = 0.25  # of the filled ink; a reading that explains less is a stray patch
UNNAMED = 0.3  # the cost, as a share of the ink, of naming no series that the legend lists


def choose(scene: Scene, readers: Sequence[MarkReader]) -> Reading:
    """One reading of the whole panel, in the view's pixels, with the evidence against it."""
    view = scene.view
    wanted = [r for r in readers if not view.options.kind or set(r.INKS) & set(KIND_INKS.get(view.options.kind, ()))]

    def read(*inks: Ink) -> list[Rival]:
        return [Rival(reader, one) for reader in wanted if reader.INKS[0] in inks for one in reader.read(scene)]

    fill, lines = _best_fill(scene, read(*FILLED)), _best_strokes(scene, read(Ink.LINE))
    if fill and _is_stray(fill) and (len(scene.markers) >= max(_count(fill), overlaps.MANY) or _is_named(scene, lines)):
        fill = None
    if lines and fill:
        lines = overlaps.lines_beside_fill(scene, lines, fill)
    points = None if lines and overlaps.explains_markers(scene, lines) else _best_strokes(scene, read(Ink.MARKER))
    if lines and points and _count(points) >= overlaps.MANY and not overlaps.lines_beside_points(scene, lines):
        lines = None
    points = points and overlaps.free_points(scene, points, lines, fill)
    if lines and points:
        lines = overlaps.lines_beside_points(scene, lines)
    if not (lines or points) and (not fill or _is_stray(fill)) and (means := read(Ink.WHISKER)):
        fill, points = None, means[0]
    return _together(scene, fill, [rival for rival in (lines, points) if rival])


def _together(scene: Scene, fill: Rival | None, strokes: list[Rival]) -> Reading:
    shape, readings = scene.view.shape, [rival.reading for rival in (fill, *strokes) if rival]
    traces = with_markers_joined([trace for reading in readings for trace in reading.traces])
    assign_roles(traces, scene.view.panel.box)
    for fit in (trace for trace in traces if trace.role == "fit"):
        overlaps.pass_markers(scene, fit)
    stroked = reduce(np.logical_or, (rival.drawn(shape) for rival in strokes), np.zeros(shape, bool))
    evidence = comparison(scene, fill.drawn(shape) if fill else None, stroked)
    for name, value in (item for reading in readings for item in reading.evidence.items()):
        evidence[name] = max(value, evidence.get(name, 0))
    return replace(readings[0] if readings else Reading([]), traces=traces, evidence=evidence)


def _best_fill(scene: Scene, rivals: list[Rival]) -> Rival | None:
    view = scene.view
    best: tuple[float, Rival | None] = (-np.inf, None)
    drawings = [rival.drawn(view.shape) for rival in rivals]
    proven = [drawn for rival, drawn in zip(rivals, drawings, strict=True) if rival.reading.outlined]
    for rival, drawn in zip(rivals, drawings, strict=True):
        reading, seen = rival.reading, reduce(np.logical_or, proven, view.filled)
        agreement = share(drawn, seen) * (1 - 0.3 * share(~seen, drawn))
        merit = agreement - _handicap(reading, view.fill_keys) - 0.6 * min(reading.evidence.get("irregular", 0), 1)
        merit += 0.4 * view.amount(*rival.reader.INKS) / max(view.amount(*FILLED), 1)
        slight = view.amount(*FILLED) < (2 if _count(rival) < 3 else 0.5) * view.amount(*STROKED)
        if agreement > LEAST_AGREEMENT and merit > best[0] and (not slight or view.options.kind):
            best = float(merit), rival
    return best[1]


def _best_strokes(scene: Scene, rivals: list[Rival]) -> Rival | None:
    def cost(rival: Rival) -> float:
        spare = max(len(rival.reading.traces) / (len(scene.view.panel.legend) or np.inf) - 1, 0)
        errors = stroke_errors(scene, rival.drawn(scene.view.shape))
        return sum(errors) + _handicap(rival.reading, scene.view.panel.legend) + UNNAMED * spare

    return min(rivals, key=cost) if len(rivals) > 1 else next(iter(rivals), None)


def _handicap(reading: Reading, legend: Sequence[Key]) -> float:
    keys = [trace.key for trace in reading.traces]
    return reading.handicap + UNNAMED * sum(key not in keys for key in legend) / max(len(legend), 1)


def _is_stray(fill: Rival) -> bool:
    """A square marker, or the space between the caps of an error bar, may pass for a bar or a box."""
    return fill.reading.evidence.get("irregular", 0) >= 0.5 or _count(fill) < 2


def _is_named(scene: Scene, lines: Rival | None) -> bool:
    """Whether lines account for the whole legend. The cells between steps may pass for boxes."""
    keys, legend = [trace.key for trace in lines.reading.traces] if lines else [], scene.view.panel.legend
    return len(legend) > 1 and all(key in keys for key in legend)


def _count(rival: Rival) -> int:
    return sum(len(trace.marks) for trace in rival.reading.traces)
