"""Which markers belong to which traced line."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Floats, Ints
from unchart.drawing.colour import ink_distance
from unchart.vision.markers.groups import Group
from unchart.vision.strokes.curves import Curve
from unchart.vision.strokes.tracing import BOTTOM, COLUMN, TOP
from unchart.vision.vertices import stepped
from unchart.vision.view import Scene

MARKED = 0.75  # of a series' markers lie on lines; a fitted line passes through fewer
GRAZED = 0.3  # of its markers, at least, are off a fitted line


def share_out(scene: Scene, groups: list[Group], curves: list[Curve], paths: list[Floats]) -> list[Ints]:
    """The markers of each curve, from left to right. A fitted line has none: too many of its group lie off it."""
    markers, none = scene.markers, np.empty(0, int)
    if not curves or not groups:
        return [none for _ in curves]
    colours, paper = scene.palette.strokes.colours, scene.view.panel.background
    x, radius = markers.centres[:, 0], 0.55 * markers.size + 1
    costs = []
    for curve, path in zip(curves, paths, strict=True):
        ends = curve.runs[[0, 1, -2, -1]]  # a steep end reaches far beyond its column's middle
        off = KDTree(np.vstack([stepped(path), ends[:, [COLUMN, TOP]], ends[:, [COLUMN, BOTTOM]]])).query(
            markers.centres
        )[0]
        unlike = np.array([ink_distance(colour, colours[curve.ink], paper) for colour in colours])[markers.inks]
        on = (off < radius) | (
            np.linalg.norm(markers.centres[:, None] - path[[0, -1]], axis=2).min(axis=1) < 2.5 * radius
        )
        costs.append(np.where(on, off + np.minimum(unlike, 60) / 10, np.inf))
    owner = np.where(np.isfinite(np.min(costs, axis=0)), np.argmin(costs, axis=0), -1)
    owned = []
    for index, path in enumerate(paths):
        own = np.flatnonzero(owner == index)
        group = max(groups, key=lambda group: np.count_nonzero(owner[group.members] == index))
        spread = len(own) >= 2 and np.ptp(x[own]) > 0.5 * np.ptp(path[:, 0])
        joined = spread and (owner[group.members] >= 0).mean() >= MARKED
        owned.append(own if joined and not _passes_by(path, markers.centres[own], markers.size) else none)
    return owned


def _passes_by(path: Floats, centres: Floats, size: float) -> bool:
    """A line that joins markers aims at their centres, from one side at least. A fitted one only grazes them."""
    if np.ptp(np.diff(centres[:, 0])) < 2:  # even steps are the data's, whatever the line does between them
        return False
    clear = path[KDTree(centres).query(path)[0] > 0.7 * size + 1]
    misses = []
    for centre in centres[:: len(centres) // 20 + 1]:
        near = clear[np.hypot(*(clear - centre).T) < 2 * size + 4] - centre
        sides = [side.astype(np.float32) for side in (near[near[:, 0] < 0], near[near[:, 0] > 0]) if len(side) > 3]
        lines = [cv2.fitLine(side, cv2.DIST_L2, 0, 0.01, 0.01).ravel() for side in sides]
        misses += [min(abs(dx * y - dy * x) for dx, dy, x, y in lines) > 1 + 0.12 * size] if lines else []
    return len(misses) > 3 and sum(misses) > GRAZED * len(misses)
