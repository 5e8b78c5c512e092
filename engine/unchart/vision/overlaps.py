"""Where kinds of mark meet in one plot: which are marks of their own, and which are read twice."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Mask, share
from unchart.series.marks import Trace
from unchart.series.roles import has_own_key
from unchart.vision.maps import Ink
from unchart.vision.redrawing import Rival
from unchart.vision.view import Scene

ON_LINES = 0.7  # of a scatter's markers lie on lines, if they are those lines' markers
MANY = 6  # markers; fewer may be corners, arrowheads or the caps of error bars
OUTLINE = 0.7  # of a line runs along the edge of a fill, if it is that fill's outline
SHORTEST = 0.25  # of the plot's width, for a line among other marks
MOST_GAPS = 2  # in a line among other marks


def lines_beside_fill(scene: Scene, lines: Rival, fill: Rival) -> Rival | None:
    """Those that have their own key, or are long and not an outline of the fill."""
    filled = fill.reading.traces
    if fill.reading.horizontal or filled[0].kind in ("pie", "box"):
        return None
    rims = cv2.morphologyEx(
        fill.drawn(scene.view.shape).view(np.uint8), cv2.MORPH_GRADIENT, np.ones((11, 11), np.uint8)
    )
    for trace in filled if filled[0].kind == "area" else ():
        cv2.polylines(rims, [trace.path.astype(np.int32)], False, 1, 7)

    def is_data(line: Trace) -> bool:
        if line.key:
            return has_own_key(line, filled)
        return _is_long(scene, line) and line.share_on(rims.view(bool)) < OUTLINE

    return lines.keeping([line for line in lines.reading.traces if not _is_broken(line) and is_data(line)])


def lines_beside_points(scene: Scene, lines: Rival) -> Rival | None:
    """A short or broken line among markers is only some markers in a row."""
    return lines.keeping([line for line in lines.reading.traces if _is_long(scene, line) and not _is_broken(line)])


def explains_markers(scene: Scene, lines: Rival) -> bool:
    keys = [trace.key for trace in lines.reading.traces]
    if scene.view.options.kind == "scatter" or any(key not in keys for key in scene.view.panel.legend):
        return False
    return share(~lines.drawn(scene.view.shape), scene.view.probability(Ink.MARKER) > 0.5) < 0.1


def free_points(scene: Scene, points: Rival, lines: Rival | None, fill: Rival | None) -> Rival | None:
    """The scatter series that are not just the markers of lines, or specks among bars."""
    others = [trace for rival in (lines, fill) if rival for trace in rival.reading.traces]
    if fill and fill.reading.horizontal != points.reading.horizontal:
        return None
    if scene.view.options.kind == "scatter" or not others:
        return points
    if fill or not lines:
        return points.keeping([trace for trace in points.reading.traces if has_own_key(trace, others)])
    on_lines, marked = lines.drawn(scene.view.shape), lines.keeping([trace for trace in others if trace.marker])
    taken = marked.drawn(scene.view.shape) if marked else np.zeros_like(on_lines)
    free = []
    for trace in points.reading.traces:
        unlike = all(other.key or other.ink != trace.ink for other in others)
        own_key = unlike and has_own_key(trace, others) and _columns_on(taken, trace) < 1 - ON_LINES / 4
        lined = sum(len(other.marks) for other in others if other.marker and _look_alike(other, trace)) > 0.5 * len(
            trace.marks
        )
        plain = len(trace.marks) >= MANY and trace.marker_size > 2 * max(other.stroke for other in others) + 3
        if own_key or not (lined or (not plain and _columns_on(on_lines, trace) > ON_LINES)):
            marks = [mark for mark in trace.marks if own_key or not taken[int(mark.end), int(mark.along)]]
            free += [replace(trace, marks=marks)] if len(marks) >= (1 if own_key else 3) else []
    return points.keeping(free)


def pass_markers(scene: Scene, fit: Trace) -> None:
    """A marker and its error bar pull the trace of a line that passes them, and a fit is smooth there."""
    if len(scene.markers) and scene.view.options.sampling == "auto":
        reach = np.array([0.6, 1.5]) * (scene.markers.size + 2)
        clear = np.asarray(KDTree(scene.markers.centres / reach).query(fit.path / reach, p=np.inf)[0]) > 1
        if clear.sum() > max(3, 0.3 * len(clear)):
            clear[[0, -1]] = True
            fit.marks = [mark for mark, kept in zip(fit.marks, clear, strict=True) if kept or mark.gap]


def _look_alike(line: Trace, points: Trace) -> bool:
    if line.key and points.key:
        return line.key is points.key
    return line.ink == points.ink and (line.marker == points.marker or len(points.marks) < MANY)


def _columns_on(mask: Mask, scatter: Trace) -> float:
    """The share of markers on a mask, counting those straight above or below such a one, as caps are."""
    x, y = scatter.path.T
    on = mask[y.astype(int), x.astype(int)]
    return float((np.abs(x[:, None] - x[on]).min(axis=1, initial=np.inf) < 2).mean())


def _is_long(scene: Scene, line: Trace) -> bool:
    return bool(np.ptp(line.path[:, 0]) > SHORTEST * scene.view.panel.box.width)


def _is_broken(line: Trace) -> bool:
    return sum(mark.gap for mark in line.marks) > MOST_GAPS
