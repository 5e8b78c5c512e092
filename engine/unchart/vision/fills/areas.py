"""Areas: single, stacked or overlapping."""

from itertools import combinations, compress

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.series.marks import Mark, Trace
from unchart.vision.blobs import find_blobs
from unchart.vision.fills.fading import Edge, fades, upper_edges
from unchart.vision.fills.regions import members, region
from unchart.vision.keys import Look, match_keys
from unchart.vision.maps import Ink
from unchart.vision.pixels import edges_beyond
from unchart.vision.reading import Reading
from unchart.vision.vertices import vertices
from unchart.vision.view import Scene

INKS = (Ink.AREA,)

LEAST_SPAN = 0.04  # of the plot's width
MISSED_LAYER = 0.12  # of the plot's height: a gap in a stack where a layer is too pale to see
FLANK = 5  # columns over which the slope at the end of an area is taken
SLIVER = 0.1  # of the filled area
RESTING = 0.7  # of an area's columns stand on the baseline or on another area; a band floats


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    if not view.may_hold(Ink.AREA):
        return []
    if fades(view) and (faded := upper_edges(view)):
        return [_over_one_another(scene, faded)]
    if not scene.palette.fills.colours:
        return []
    series = members(scene)
    edges = {index: found for index, fills in series.items() if (found := _edges(scene, fills)) is not None}
    if not edges:
        return []
    baseline, slack = _baseline(scene, list(edges.values())), max(5.0, 0.6 * view.panel.text_height)
    layers: list[tuple[int, Floats, Floats]] = []
    for index in _bottom_up(edges):
        top, bottom = edges[index]
        floors = np.array([np.full(len(top), baseline), *(below for _, below, _ in layers)])
        nearest = np.nan_to_num(np.abs(floors - bottom), nan=np.inf).argmin(axis=0)
        base = floors[nearest, np.arange(len(top))]
        seen = np.isfinite(top)
        hanging = np.abs(top - baseline) <= slack  # below zero, the lower edge is the value
        afloat = np.abs(base - bottom) > slack
        if layers and (np.abs(base - bottom)[seen] < MISSED_LAYER * view.panel.box.height).all():
            base, afloat = np.where(afloat, bottom, base), np.zeros_like(afloat)
        if (~afloat | hanging)[seen].mean() > RESTING or view.options.kind == "area":
            under = hanging & (bottom > baseline + slack)
            rooted = len(series[index]) > 1 or (nearest == 0)[seen].mean() > 0.95
            layers.append((index, np.where(under, bottom, top), np.where(under | rooted, baseline, base)))
    colours = scene.palette.fills.colours
    keys = match_keys(view, [Look(colours[index], filled=True) for index, _, _ in layers])
    traces = [
        Trace("area", colours[index], _marks(scene, top, base), key, fill="solid", doubt=_behind_legend(scene, top))
        for (index, top, base), key in zip(layers, keys, strict=True)
    ]
    if keys and sum(map(bool, keys)) == len(view.panel.legend) > 0:  # beside a whole legend, a sliver is a blend
        sizes = [np.nansum(np.abs(base - top)) for _, top, base in layers]
        kept = [bool(key) or size > SLIVER * sum(sizes) for key, size in zip(keys, sizes, strict=True)]
        traces, layers = list(compress(traces, kept)), list(compress(layers, kept))
    stacked = any((base != baseline)[np.isfinite(top)].mean() > 0.2 for _, top, base in layers)
    return [Reading(traces, stacked=stacked, baseline=baseline)] if traces else []


def _over_one_another(scene: Scene, edges: list[Edge]) -> Reading:
    """Each fades towards the baseline, so each is taken to stand on it. Edges that cross prove that."""
    floor = np.full(scene.view.shape[1], scene.view.local(scene.view.panel.box).bottom)
    baseline = _baseline(scene, [(floor, floor)])
    traces = [
        Trace("area", edge.colour, _marks(scene, edge.rows, np.full(len(floor), baseline)), edge.key, fill="solid")
        for edge in edges
    ]
    gaps = [one.rows - other.rows for one, other in combinations(edges, 2)]
    crossed = any(min((gap > 2).sum(), (gap < -2).sum()) > FLANK for gap in gaps)
    return Reading(traces, baseline=baseline, evidence={"maybe_stacked": float(bool(gaps) and not crossed)})


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for trace in reading.traces:
        outline = np.vstack([trace.path, [(mark.along, mark.base or 0.0) for mark in trace.marks[::-1]]])
        corners = np.rint(outline - 0.5).astype(np.int32)
        cv2.fillPoly(canvas, [corners], 1)
        cv2.polylines(canvas, [corners], True, 1, 5)


def _edges(scene: Scene, fills: list[int]) -> tuple[Floats, Floats] | None:
    """The top and bottom of a series in each column; NaN where it is not seen."""
    view = scene.view
    mask = region(scene, fills)
    for blob in find_blobs(mask):
        if blob.area < view.panel.text_height or view.filled[blob.box.window][blob.own].mean() < 0.3:
            mask[blob.box.window] &= ~blob.own
    depth = mask.sum(axis=0)
    columns = np.flatnonzero(depth)
    if len(columns) < LEAST_SPAN * view.panel.box.width:
        return None
    first, last = mask.argmax(axis=0)[columns], len(mask) - 1 - mask[::-1].argmax(axis=0)[columns]
    covered = view.keys[(first - 2).clip(0), columns] | view.keys[(last + 2).clip(0, len(mask) - 1), columns]
    whole = (depth[columns] > 0.8 * (last - first)) & ~covered
    whole |= whole.sum() < 2
    edges = np.full((2, mask.shape[1]), np.nan)
    span = np.arange(columns[0], columns[-1] + 1)
    for edge, rows, step in ((edges[0], first, -1), (edges[1], last, 1)):
        edge[span] = np.interp(span, columns[whole], edges_beyond(view.rgb, columns[whole], rows[whole], step))
    return edges[0], edges[1]


def _baseline(scene: Scene, edges: list[tuple[Floats, Floats]]) -> float:
    view = scene.view
    calibration, floor = view.panel.left.calibration, view.local(view.panel.box).bottom
    if calibration and calibration.scale == "linear":
        zero = float(calibration.pixel(0)) - view.origin[1]
        if 0 <= zero <= floor + view.panel.text_height / 2:
            return zero
    lowest = float(np.nanmedian(np.fmax.reduce([bottom for _, bottom in edges])))
    return lowest if lowest > floor - 0.08 * view.panel.box.height else floor


def _bottom_up(edges: dict[int, tuple[Floats, Floats]]) -> list[int]:
    def above(index: int) -> int:
        own = sum(edges[index])
        return sum(int(np.sum(own < sum(other)) > np.sum(own > sum(other))) for other in edges.values())

    return sorted(edges, key=above)


def _marks(scene: Scene, top: Floats, base: Floats) -> list[Mark]:
    """Points at the corners of both edges, since a stacked value is their difference."""
    columns = np.flatnonzero(np.isfinite(top))
    inner = columns[1:-1] if len(columns) > 8 else columns  # the outermost columns are partly covered
    upper, lower = (vertices(scene.view, np.column_stack([inner + 0.5, edge[inner]]), 1.5) for edge in (top, base))
    level = np.ptp(base[inner]) < 0.5
    along = upper[:, 0] if level else np.union1d(upper[:, 0], lower[:, 0])
    rows = zip(along.tolist(), np.interp(along, *upper.T).tolist(), np.interp(along, *lower.T).tolist(), strict=True)
    marks = [Mark(x, end, start) for x, end, start in rows]
    feet = (_foot(base[columns] - top[columns], step) for step in (1, -1))
    before, after = (
        [Mark(column + 0.5 - step * foot, float(base[column]), float(base[column]))] if level and foot else []
        for foot, column, step in zip(feet, columns[[0, -1]].tolist(), (1, -1), strict=True)
    )
    return before + marks + after


def _foot(heights: Floats, step: int) -> float:
    """How far past its last flat colour a flank comes down to the baseline; 0 if it is cut off, or there already."""
    flank = np.abs(heights[::step][: FLANK + 1])
    slope = (flank[-1] - flank[0]) / FLANK
    return float(flank[0] / slope + 0.5) if flank[0] > 1.5 and slope > max(1, flank[0] / FLANK) else 0.0


def _behind_legend(scene: Scene, top: Floats) -> float:
    """The share of an edge that runs along or under the legend's card, where it is not the series' own."""
    view, columns = scene.view, np.flatnonzero(np.isfinite(top))
    if not view.panel.legend:
        return 0.0
    card = view.local(Box.around(box for key in view.panel.legend for box in (key.box, key.swatch or key.box)))
    card, points = card.grown(1.3 * view.panel.text_height), np.column_stack([columns, top[columns]])
    return float(((points > card[:2]) & (points < card[2:])).all(axis=1).mean()) * view.local(view.panel.box).holds(
        card.centre
    )
