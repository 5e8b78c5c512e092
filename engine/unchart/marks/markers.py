"""Markers: their centres, inks and shapes."""

from dataclasses import dataclass

import cv2
import numpy as np

from unchart.marks.looks import glyph
from unchart.scene.arrays import Floats, Ints
from unchart.scene.blobs import find_blobs
from unchart.scene.colour import contrast
from unchart.scene.maps import Ink
from unchart.scene.view import Scene

PEAK = 0.25  # of the network's centre map
MOST = 5000


@dataclass(frozen=True)
class Markers:
    centres: Floats  # (n, 2)
    inks: Ints  # (n,) into the palette's strokes
    sure: Floats  # (n,)
    size: float  # typical diameter in pixels

    def patches(self, scene: Scene, chosen: Ints) -> Floats:
        """`(len(chosen), side, side)` of contrast."""
        side = 2 * int(0.7 * self.size + 1) + 1
        cuts = [cv2.getRectSubPix(scene.view.rgb, (side, side), (x - 0.5, y - 0.5)) for x, y in self.centres[chosen]]
        return contrast(np.array(cuts, np.uint8), scene.view.panel.background)

    def shape(self, scene: Scene, chosen: Ints) -> tuple[Floats, float]:
        """The glyph and size that some markers share. Their median drops the lines that pass through them."""
        return glyph(np.median(self.patches(scene, chosen[:: len(chosen) // 25 + 1]), axis=0))


def find_markers(scene: Scene) -> Markers:
    view, labels = scene.view, scene.palette.strokes.labels
    centres, sure = _with_lone_blobs(scene, *_peaks(scene))
    size = _size(scene, len(centres))
    inks = np.full(len(centres), -1)
    for index, (x, y) in enumerate(centres):
        for radius in (0.3 * size, 0.7 * size + 1):  # an open marker has no ink at its centre
            window = np.s_[max(int(y - radius), 0) : int(y + radius) + 1, max(int(x - radius), 0) : int(x + radius) + 1]
            inked = labels[window] >= 0
            if inked.any():
                inks[index] = np.bincount(labels[window][inked], scene.palette.coverage[window][inked]).argmax()
            if inked.size and inked.mean() > 0.6:
                break
    at = tuple(centres.astype(int).T[::-1])
    kept = (inks >= 0) & ~view.keys[at] & (~view.lettering[at] | (sure > 0.6)) & (view.chance(Ink.MARKER)[at] > 0.2)
    kept &= sure > 0.5 * np.percentile(sure[kept], 75) if kept.any() else False
    return Markers(centres[kept], inks[kept], sure[kept], size)


def _peaks(scene: Scene) -> tuple[Floats, Floats]:
    view, maps = scene.view, scene.view.maps
    heat = np.pad(maps.centre, 1)
    rows, columns = np.nonzero((heat > PEAK) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    rows, columns = rows[:MOST], columns[:MOST]
    steps = np.array([-1, 0, 1])
    around = heat[rows[:, None, None] + steps[:, None], columns[:, None, None] + steps]
    weights = around - around.min(axis=(1, 2), keepdims=True) + 1e-6
    shift = (
        np.column_stack([weights.sum(axis=1) @ steps, weights.sum(axis=2) @ steps]) / weights.sum(axis=(1, 2))[:, None]
    )
    centres = (np.column_stack([columns, rows]) + shift - 0.5) * maps.stride - view.origin
    inside = ((centres >= 0) & (centres < view.shape[::-1])).all(axis=1)
    return centres[inside], heat[rows, columns][inside]


def _with_lone_blobs(scene: Scene, centres: Floats, sure: Floats) -> tuple[Floats, Floats]:
    """A round blob that passes for a marker is one, even where its centre's peak is faint, as an open marker's is."""
    chance, height = scene.view.chance(Ink.MARKER), scene.view.panel.text_height
    if scene.view.amount(Ink.MARKER) < 0.2:
        return centres, sure
    for blob in find_blobs(scene.palette.coverage > 0.25, 4):
        box = blob.box
        compact = max(box.width, box.height) < min(1.3 * min(box.width, box.height), 2 * height)
        if compact and chance[box.window][blob.own].mean() > 0.45 and not scene.view.lettering[box.window].all():
            inside = ((centres > box[:2]) & (centres < box[2:])).all(axis=1)
            sure = np.where(inside, np.maximum(sure, 0.55), sure)
            if not inside.any():
                centres, sure = np.vstack([centres, box.centre]), np.append(sure, 0.55)
    return centres, sure


def _size(scene: Scene, count: int) -> float:
    if not count:
        return 0.0
    area = scene.view.amount(Ink.MARKER) * scene.view.panel.text_height**2
    return float(np.clip(np.sqrt(area / count / 0.8), 3, 3 * scene.view.panel.text_height))
