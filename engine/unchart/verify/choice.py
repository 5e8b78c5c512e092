"""Redraw each reading, compare it with the ink, and keep the account that explains the picture best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from unchart.scene.arrays import Mask, share
from unchart.scene.colour import COLOURED
from unchart.scene.maps import FILLED, STROKED, Ink
from unchart.scene.reading import Reading, Trace
from unchart.scene.view import MarkReader, Scene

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
ON_LINES = 0.7  # of a scatter's markers lie on lines, if they are those lines' markers
OUTLINE = 0.7  # of a line runs along the edge of a fill, if it is that fill's outline
SHORTEST = 0.25  # of the plot's width, for a line among other marks
MOST_GAPS = 2  # in a line among other marks


@dataclass(frozen=True)
class Account:
    reader: MarkReader
    reading: Reading

    def drawn(self, shape: tuple[int, int], traces: list[Trace] | None = None) -> Mask:
        canvas = np.zeros(shape, np.uint8)
        self.reader.draw(self.reading if traces is None else replace(self.reading, traces=traces), canvas)
        return canvas.view(bool)


def choose(scene: Scene, readers: Sequence[MarkReader]) -> Reading:
    """One reading of the whole panel, in the view's pixels, with the evidence against it."""
    view = scene.view
    wanted = [r for r in readers if not view.options.kind or set(r.INKS) & set(KIND_INKS[view.options.kind])]

    def accounts(*inks: Ink) -> list[Account]:
        return [
            Account(reader, reading) for reader in wanted if reader.INKS[0] in inks for reading in reader.read(scene)
        ]

    fill, filled = _best_fill(scene, accounts(*FILLED))
    lines = next(iter(accounts(Ink.LINE)), None)
    if lines:
        lines.reading.traces = [t for t in lines.reading.traces if _is_data(scene, t, fill, filled)]
    points = None if lines and _explains_markers(scene, lines) else next(iter(accounts(Ink.MARKER)), None)
    if points:
        points.reading.traces = _free_markers(scene, points, lines, fill)
    if lines and points and points.reading.traces:  # a short line among markers is only some markers in a row
        lines.reading.traces = [t for t in lines.reading.traces if _is_long(scene, t) and not _is_broken(t)]
    kept = [account for account in (fill, lines, points) if account and account.reading.traces]
    if (not kept or kept[0].reading.evidence.get("irregular", 0) >= 0.5) and (means := accounts(Ink.WHISKER)):
        return means[0].reading
    reading = replace(kept[0].reading) if kept else Reading([])
    reading.traces = _limited([trace for account in kept for trace in account.reading.traces], scene)
    reading.evidence = {name: value for account in kept for name, value in account.reading.evidence.items()}
    _assign_roles(reading.traces, scene)
    stroked = np.zeros(view.shape, bool)
    for account in kept[bool(fill) :]:
        stroked |= account.drawn(view.shape)
    reading.evidence |= _comparison(scene, filled, stroked, bool(fill))
    return reading


def _best_fill(scene: Scene, accounts: list[Account]) -> tuple[Account | None, Mask]:
    view = scene.view
    best: tuple[float, Account | None, Mask] = (-np.inf, None, np.zeros(view.shape, bool))
    drawings = [account.drawn(view.shape) for account in accounts]
    proven = [drawn for account, drawn in zip(accounts, drawings, strict=True) if account.reading.outlined]
    seen = reduce(np.logical_or, proven, view.filled) if accounts else best[2]
    for account, drawn in zip(accounts, drawings, strict=True):
        reading = account.reading
        agreement = share(drawn, seen) * (1 - 0.3 * share(~seen, drawn))
        merit = agreement - reading.handicap - 0.6 * min(reading.evidence.get("irregular", 0), 1)
        merit += 0.4 * view.amount(*account.reader.INKS) / max(view.amount(*FILLED), 1)
        lone = sum(len(trace.marks) for trace in reading.traces) < 3
        slight = view.amount(*FILLED) < (2 if lone else 0.5) * view.amount(*STROKED)
        if agreement > LEAST_AGREEMENT and merit > best[0] and (not slight or view.options.kind):
            best = float(merit), account, drawn
    return best[1], best[2]


def _share_on(mask: Mask, line: Trace) -> float:
    x, y = line.path.T
    columns = np.linspace(x[0], x[-1], 100)
    rows = np.interp(columns, x, y).astype(int).clip(0, len(mask) - 1)
    return float(mask[rows, columns.astype(int).clip(0, mask.shape[1] - 1)].mean())


def _columns_on(mask: Mask, scatter: Trace) -> float:
    """The share of markers on a mask, counting those straight above or below such a one, as caps are."""
    x, y = scatter.path.T
    on = mask[y.astype(int), x.astype(int)]
    return float((np.abs(x[:, None] - x[on]).min(axis=1, initial=np.inf) < 2).mean())


def _is_data(scene: Scene, line: Trace, fill: Account | None, filled: Mask) -> bool:
    if fill is None:
        return True
    if fill.reading.horizontal or fill.reading.traces[0].kind in ("pie", "box"):
        return False
    if _is_broken(line):
        return False
    if line.key and all(trace.key is not line.key for trace in fill.reading.traces):
        return True
    rims = cv2.morphologyEx(filled.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((11, 11), np.uint8))
    for trace in fill.reading.traces if fill.reading.traces[0].kind == "area" else ():
        cv2.polylines(rims, [trace.path.astype(np.int32)], False, 1, 7)
    return _is_long(scene, line) and not line.key and _share_on(rims.view(bool), line) < OUTLINE


def _is_level(scene: Scene, line: Trace) -> bool:
    rows = line.path[:, 1]
    return bool(np.percentile(np.abs(rows - np.median(rows)), 70) < 0.6 and _is_long(scene, line))


def _is_long(scene: Scene, line: Trace) -> bool:
    return bool(np.ptp(line.path[:, 0]) > SHORTEST * scene.view.panel.box.width)


def _is_broken(line: Trace) -> bool:
    return sum(mark.gap for mark in line.marks) > MOST_GAPS


def _explains_markers(scene: Scene, lines: Account) -> bool:
    keys = [trace.key for trace in lines.reading.traces]
    if scene.view.options.kind == "scatter" or any(key not in keys for key in scene.view.panel.legend):
        return False
    return share(~lines.drawn(scene.view.shape), scene.view.chance(Ink.MARKER) > 0.5) < 0.1


def _free_markers(scene: Scene, points: Account, lines: Account | None, fill: Account | None) -> list[Trace]:
    """The scatter series that are not just the markers of lines, or specks among bars."""
    traces = points.reading.traces
    others = [trace for account in (lines, fill) if account for trace in account.reading.traces]
    if scene.view.options.kind == "scatter" or not others:
        return traces
    if fill:
        return [trace for trace in traces if trace.key and all(trace.key is not other.key for other in others)]
    assert lines
    on_lines = lines.drawn(scene.view.shape)
    taken = lines.drawn(scene.view.shape, [trace for trace in others if trace.marker])
    free = []
    for trace in traces:
        unlike = all(other.key or other.colour is not trace.colour for other in others)
        own_key = trace.key and unlike and all(trace.key is not other.key for other in others)
        alike = [other for other in others if other.colour is trace.colour or (trace.key and other.key is trace.key)]
        lined = sum(len(other.marks) for other in alike if other.marker) > 0.5 * len(trace.marks)
        if own_key or not (lined or _columns_on(on_lines, trace) > ON_LINES):
            marks = [mark for mark in trace.marks if own_key or not taken[int(mark.end), int(mark.along)]]
            free += [replace(trace, marks=marks)] if len(marks) >= (1 if own_key else 3) else []
    return free


def _limited(traces: list[Trace], scene: Scene) -> list[Trace]:
    """As many series as the caller says there are: the named and the longest first."""
    count = scene.view.options.series_count
    ranked = sorted(traces, key=lambda trace: (trace.key is None, -np.ptp(trace.path[:, 0]), -len(trace.marks)))
    return [trace for trace in traces if trace in ranked[:count]]


def _assign_roles(traces: list[Trace], scene: Scene) -> None:
    """A bare line among markers is a fit, and a level one among other marks is a threshold."""
    scattered = [trace for trace in traces if trace.kind == "scatter"]
    for trace in traces:
        if trace.kind != "line" or trace.marker:
            continue
        level = _is_level(scene, trace) and np.ptp(trace.path[:, 0]) > 0.85 * scene.view.panel.box.width
        named = trace.key is not None and all(other.key is not trace.key for other in scattered)
        if level and len(traces) > 1 and not named and (trace.dash != "solid" or np.ptp(trace.colour) < COLOURED):
            trace.role = "reference"
        elif sum(len(other.marks) for other in scattered) >= 3:
            trace.role = "fit"
    if all(trace.role != "data" for trace in traces):
        for trace in traces:
            trace.role = "data"


def _comparison(scene: Scene, filled: Mask, stroked: Mask, has_fill: bool) -> dict[str, float]:
    """The share of the ink that the redrawn marks leave out, and of the redrawn marks that the picture lacks."""
    view = scene.view
    missed = invented = 0.0
    if has_fill:
        seen = (view.chance(*FILLED) > 0.8) & ~view.keys
        missed = share(~filled, seen)
        inner = cv2.erode(filled.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        invented = share(view.chance(*FILLED) < 0.2, inner)
    if scene.palette.strokes.colours:
        chance = scene.palette.lined + view.chance(Ink.MARKER)
        seen = (chance > 0.6) & (scene.palette.coverage > 0.5) & ~view.lettering
        missed = max(missed, share(~(stroked | filled), seen, view.panel.box.width if has_fill else 1))
        invented = max(invented, share(chance < 0.02, stroked))
    data = view.amount(*FILLED, *STROKED)
    foreign = view.amount(Ink.FOREIGN)
    return {"unexplained": float(missed), "invented": float(invented), "foreign": foreign / max(data + foreign, 1)}
