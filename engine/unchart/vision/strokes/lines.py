"""Lines: solid or dashed, with or without markers, bands and error bars."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Ints, Mask
from unchart.series.marks import Mark, Trace
from unchart.vision.keys import Look, match_keys
from unchart.vision.looks import dash_name, rhythm
from unchart.vision.maps import Ink
from unchart.vision.markers.groups import find_groups
from unchart.vision.markers.points import lie_down, shared_inks, through
from unchart.vision.reading import Reading
from unchart.vision.strokes.bands import add_band, part_bands
from unchart.vision.strokes.chains import Chain, find_chains
from unchart.vision.strokes.curves import Curve, centreline, find_curves
from unchart.vision.strokes.hidden import dash_gap, stretches
from unchart.vision.strokes.ownership import share_out
from unchart.vision.strokes.profiles import find_profiles
from unchart.vision.symbols import symbol_name
from unchart.vision.vertices import stepped, through_markers, vertices
from unchart.vision.view import Scene
from unchart.vision.whiskers import add_error_bars

INKS = (Ink.LINE,)

APART = 0.4  # of a line runs along others, at most, if it is none of them
SWAPPED = 0.15  # the handicap of tracing lines of one ink: it may swap them where they cross, and no redrawing shows it

Line = tuple[Trace, Look]


def read(scene: Scene) -> list[Reading]:
    """The lines as traced through their ink, and as rivals, down the page or from marker to marker."""
    if not scene.palette.strokes.colours or lie_down(scene):
        return []
    curves = find_curves(scene, scene.markers.size if len(scene.markers) > 2 else 0)
    paths = [centreline(curve) for curve in curves]
    groups = find_groups(scene)
    owned = share_out(scene, groups, curves, paths)
    traced = [_trace(scene, *parts) for parts in zip(curves, paths, owned, strict=True)]
    readings = [_reading(scene, traced)] if traced else []
    if len(curves) > len({curve.ink for curve in curves}) and (profiles := find_profiles(scene)):
        readings.append(_reading(scene, [(trace, Look(trace.colour)) for trace in profiles]))
        readings[0].handicap = SWAPPED
    stroke = float(np.median([curve.stroke for curve in curves] or [1]))
    chains = find_chains(scene, groups) if scene.view.options.sampling != "pixels" else []
    if chains := [chain for chain in chains if _stand_out(scene.markers.look(chain.members)[1], stroke)]:
        readings.append(_reading(scene, _chained(scene, chains, traced, stroke)))
        inks = [
            trace.ink for trace in readings[-1].traces if trace.marker and (trace.key or not scene.view.panel.legend)
        ]
        plain = len(traced) == len(scene.view.panel.legend) and not readings[0].evidence["one_colour"]
        readings[0].handicap += SWAPPED * (len(set(inks)) < len(inks) and not plain)
    return readings


def _stand_out(size: float, stroke: float) -> bool:
    """Whether markers are larger than the corners and dots of their line."""
    return size > 1.3 * stroke + 1.5


def _reading(scene: Scene, lines: list[Line]) -> Reading:
    keys = match_keys(scene.view, [look for _, look in lines])
    traces = [replace(trace, key=key) for (trace, _), key in zip(lines, keys, strict=True)]
    if scene.view.amount(Ink.AREA) > scene.view.amount(Ink.WHISKER):
        part_bands(traces)
    traces = _close_loops(traces, scene.palette.coverage)
    return Reading(traces, evidence={"one_colour": shared_inks(traces)})


def _drawn(scene: Scene, traces: list[Trace]) -> Mask:
    canvas = np.zeros(scene.view.shape, np.uint8)
    draw(Reading(traces), canvas)
    return canvas.view(bool)


def _chained(scene: Scene, chains: list[Chain], traced: list[Line], stroke: float) -> list[Line]:
    """The chains, with the traced lines that run apart from them."""
    lines = []
    for chain in chains:
        trace = through(scene, "line", chain.members, None)
        pattern = _rhythm(scene, trace.path, np.zeros(scene.view.shape[1], bool))
        trace.stroke, trace.dash, trace.doubt = stroke, dash_name(pattern, stroke), chain.doubt
        extent = float(np.ptp(trace.path[:, 0])) / scene.view.panel.box.width
        symbol, size = scene.markers.look(chain.members)
        lines.append((trace, Look(trace.colour, extent=extent, rhythm=pattern, symbol=symbol, marker_size=size)))
    apart = _apart_from(scene, traced, lines)
    return _apart_from(scene, lines, apart) + apart


def _apart_from(scene: Scene, lines: list[Line], others: list[Line]) -> list[Line]:
    drawn = _drawn(scene, [trace for trace, _ in others])
    return [(trace, look) for trace, look in lines if trace.share_on(drawn) < APART]


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for trace in reading.traces:
        corners = np.rint(trace.path - 0.5).astype(np.int32)
        pieces = np.split(corners, [index for index, mark in enumerate(trace.marks) if mark.gap])
        cv2.polylines(canvas, pieces, False, 1, round(trace.stroke) + 3)
        for x, y in corners.tolist() if trace.marker else ():
            cv2.circle(canvas, (x, y), round(0.7 * trace.marker_size) + 1, 1, -1)


def _trace(scene: Scene, curve: Curve, path: Floats, own: Ints) -> Line:
    view, markers, colour = scene.view, scene.markers, scene.palette.strokes.colours[curve.ink]
    hidden, breaks = stretches(scene, curve, path)
    symbol, size = markers.look(own) if len(own) else (None, 0.0)
    if not _stand_out(size, curve.stroke):
        own, symbol, size = own[:0], None, 0.0
    pattern = _rhythm(scene, path, hidden)
    gap = 0 if dash_name(pattern, curve.stroke) == "solid" else dash_gap(scene, curve)
    marks: list[Mark] = []
    for piece in np.split(path, np.searchsorted(path[:, 0], breaks)):
        if not len(piece):
            continue
        centres = markers.centres[own]
        centres = centres[(centres[:, 0] > piece[0, 0] - size) & (centres[:, 0] < piece[-1, 0] + size)]
        marked = len(centres) and view.options.sampling == "auto"
        points = through_markers(view, piece, centres, size) if marked else vertices(view, piece, curve.stroke, gap)
        covered = hidden[points[:, 0].astype(int).clip(0, len(hidden) - 1)]
        stretch = [Mark(x, y, hidden=bool(unseen)) for (x, y), unseen in zip(points.tolist(), covered, strict=True)]
        stretch[0].gap = bool(marks)
        marks += stretch
    add_band(scene, marks, curve.stroke)
    if len(marks) < 100:
        add_error_bars(view, marks, False, size / 2)
    trace = Trace("line", colour, marks, dash=dash_name(pattern, curve.stroke), stroke=curve.stroke, marker_size=size)
    trace.ink = curve.ink
    trace.marker = None if symbol is None else symbol_name(symbol)
    trace.doubt = float(hidden.sum() + (~curve.own).sum()) / max(float(np.ptp(path[:, 0])), 1)
    return trace, Look(
        colour, extent=curve.reach / view.panel.box.width, rhythm=pattern, symbol=symbol, marker_size=size
    )


def _rhythm(scene: Scene, path: Floats, hidden: NDArray[np.bool_]) -> Floats:
    x, y = stepped(path).astype(int).T
    coverage = scene.palette.coverage
    x = x.clip(0, coverage.shape[1] - 1)
    inked = np.max([coverage[(y + shift).clip(0, len(coverage) - 1), x] for shift in (-1, 0, 1)], axis=0) > 0.45
    return rhythm(inked[~hidden[x]])


def _close_loops(traces: list[Trace], coverage: Floats) -> list[Trace]:
    """Two arcs of one ink that meet at both ends are one loop, unless the legend names both."""
    for first in traces:
        for second in traces:
            if first is second or first.ink != second.ink or second.key or first.dash != second.dash:
                continue
            ends = np.linspace(first.path[[0, -1]], second.path[[0, -1]], 12).reshape(-1, 2).astype(int)
            near = np.abs(ends[:2, 0] - ends[-2:, 0]).max() < 3
            joined = near and all(coverage[max(y - 1, 0) : y + 2, max(x - 2, 0) : x + 3].any() for x, y in ends)
            if joined and not first.marker and max(first.doubt, second.doubt) < 0.05:
                first.marks += second.marks[::-1]
                return _close_loops([trace for trace in traces if trace is not second], coverage)
    return traces
