"""Means drawn as small dots on error bars, with nothing else in the plot."""

import numpy as np
from numpy.typing import NDArray

from unchart.series.marks import Mark, Trace
from unchart.vision.blobs import Blob, find_blobs
from unchart.vision.colours import contrast, strongest
from unchart.vision.maps import Ink
from unchart.vision.markers import points
from unchart.vision.reading import Reading
from unchart.vision.view import Scene

INKS = (Ink.WHISKER,)

INKED = 110  # levels from the background; grid lines are paler


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    inside = np.zeros(view.shape, bool)
    inside[view.local(view.panel.box).grown(-0.4 * view.panel.text_height).window] = True
    inked = (contrast(view.rgb, view.panel.background) > INKED) & inside & ~view.keys
    blobs = find_blobs(inked, max(3, round(0.3 * view.panel.text_height)))
    marks = sorted(filter(None, map(_mean, blobs)), key=lambda mark: mark.along)
    if len(marks) < max(2, 0.65 * len(blobs)):
        return []
    trace = Trace("scatter", strongest(view.rgb[inked], view.panel.background), marks, marker="circle")
    return [Reading([trace], evidence={"unexplained": 1 - len(marks) / len(blobs)})]


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    points.draw(reading, canvas)


def _mean(blob: Blob) -> Mark | None:
    """An unbroken upright stem that swells once between its ends. With two caps and no swelling, it is their middle."""
    widths, stem = blob.own.sum(axis=1), blob.own.all(axis=0)
    thin = np.flatnonzero(widths <= stem.sum() + 1)
    if not stem.any() or abs((np.flatnonzero(stem).mean() + 0.5) / stem.size - 0.5) > 0.3:
        return None
    if np.ptp(np.flatnonzero(stem)) >= stem.sum() or not len(thin):
        return None
    top = blob.top + float(min(thin[0], stem.sum())) / 2
    bottom = blob.box.bottom - float(min(len(widths) - 1 - thin[-1], stem.sum())) / 2
    along, swelling = (
        blob.left + float(np.flatnonzero(stem).mean()) + 0.5,
        np.setdiff1d(np.arange(thin[0], thin[-1]), thin),
    )
    if len(swelling) < 2 and min(widths[:2].max(), widths[-2:].max()) > 3 * stem.sum():
        return Mark(along, (top + bottom) / 2, bounds=(top, bottom), hidden=True)
    if len(swelling) < 2 or np.ptp(swelling) >= len(swelling):
        return None
    return Mark(along, blob.top + float(swelling.mean()) + 0.5, bounds=(top, bottom))
