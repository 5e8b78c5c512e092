"""Scatter plots: markers told apart by colour and shape."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.marks.keys import UNLIKE, colour_cost, key_glyph
from unchart.marks.looks import glyph, glyph_distance, marker_name
from unchart.marks.markers import Markers, find_markers
from unchart.marks.whiskers import add_error_bars
from unchart.scene.arrays import Floats, Ints
from unchart.scene.blobs import find_blobs
from unchart.scene.colour import ink_distance
from unchart.scene.maps import Ink
from unchart.scene.panel import Key
from unchart.scene.reading import Mark, Reading, Trace
from unchart.scene.view import Scene

INKS = (Ink.MARKER,)

SAME_SHAPE = 0.17  # glyph distance
RARE = 0.08  # of the markers; with no legend, a rarer look is an overlap of two markers


def read(scene: Scene) -> list[Reading]:
    if not scene.palette.strokes.colours:
        return []
    markers = find_markers(scene)
    if len(markers.centres) < 2:
        return []
    centres, alone = _refined(scene, markers)
    shapes = np.array([glyph(patch)[0] for patch in markers.patches(scene, np.arange(len(centres)))])
    groups = _by_legend(scene, markers, shapes) or _by_look(scene, markers, shapes, alone)
    traces = []
    for key, members in groups:
        shape, size = markers.shape(scene, members)
        marks = [Mark(x, y) for x, y in sorted(centres[members].tolist())]
        add_error_bars(scene.view, marks, False, size / 2)
        colour = scene.palette.strokes.colours[np.bincount(markers.inks[members]).argmax()]
        doubt = 0.3 * float(1 - alone[members].mean())
        traces.append(Trace("scatter", colour, marks, key, marker=marker_name(shape), marker_size=size, doubt=doubt))
    twins = len(traces) - len({id(trace.colour) for trace in traces})
    return [Reading(traces, evidence={"one_colour": float(np.log1p(twins)), "scatter": 1.0})]


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for trace in reading.traces:
        for x, y in trace.path.astype(int).tolist():
            cv2.circle(canvas, (x, y), round(0.65 * trace.marker_size) + 1, 1, -1)


def _refined(scene: Scene, markers: Markers) -> tuple[Floats, NDArray[np.bool_]]:
    """Centres, exact where a marker touches nothing, and which those are."""
    coverage = scene.palette.coverage
    centres, alone = markers.centres.copy(), np.zeros(len(markers.centres), bool)
    for blob in find_blobs(coverage > 0.25, 2):
        box = blob.box
        if max(box.width, box.height) > min(1.5 * markers.size + 2, 1.25 * min(box.width, box.height) + 1):
            continue
        weights = coverage[box.window]
        middle = [np.average(np.arange(*box.span(axis)) + 0.5, weights=weights.sum(axis=axis)) for axis in (0, 1)]
        apart = np.hypot(*(markers.centres - middle).T)
        index = apart.argmin()
        if apart[index] < 0.3 * markers.size + 0.5:
            symmetric = abs(middle[1] - box.centre[1]) < 0.08 * box.height
            centres[index], alone[index] = (middle[0], middle[1] if symmetric else centres[index, 1]), True
    return centres, alone


def _by_legend(scene: Scene, markers: Markers, shapes: Floats) -> list[tuple[Key | None, Ints]]:
    panel = scene.view.panel
    keys = [(key, shape) for key in panel.legend if (shape := key_glyph(key)) is not None]
    if not keys:
        return []
    by_ink = np.array(
        [[colour_cost(c, key, panel.background) for key, _ in keys] for c in scene.palette.strokes.colours]
    )
    costs = by_ink[markers.inks] + 80 * np.column_stack([glyph_distance(shapes, shape) for _, shape in keys])
    owner = np.where(by_ink[markers.inks].min(axis=1) < 1.3 * UNLIKE, costs.argmin(axis=1), -1)
    groups: list[tuple[Key | None, Ints]] = [(key, np.flatnonzero(owner == i)) for i, (key, _) in enumerate(keys)]
    if (owner < 0).mean() > RARE:
        groups.append((None, np.flatnonzero(owner < 0)))
    return [(key, members) for key, members in groups if len(members)]


def _by_look(scene: Scene, markers: Markers, shapes: Floats, alone: NDArray[np.bool_]) -> list[tuple[Key | None, Ints]]:
    """The commonest looks among markers that stand alone are the series, and every marker joins the nearest."""
    colours, paper = scene.palette.strokes.colours, scene.view.panel.background
    unlike = np.array([[ink_distance(a, b, paper) for b in colours] for a in colours])
    pool = np.flatnonzero(alone) if alone.mean() > 0.3 else np.arange(len(alone))
    pool = pool[:: len(pool) // 150 + 1]
    shaped = markers.size >= 6  # smaller markers have no shape to speak of
    apart = np.array(
        [
            unlike[markers.inks[i], markers.inks] / 30 + shaped * glyph_distance(shapes, shapes[i]) / SAME_SHAPE
            for i in pool
        ]
    )
    models: list[int] = []
    free = np.ones(len(pool), bool)
    while free.any():
        alike = (apart[:, pool] < 1) & free
        best = int((alike.sum(axis=1) * free).argmax())
        if models and alike[best].sum() < max(3, RARE * len(pool)):
            break
        models.append(best)
        free &= apart[best, pool] >= 1.4
    owner = apart[models].argmin(axis=0)
    return [(None, np.flatnonzero(owner == index)) for index in np.unique(owner)]
