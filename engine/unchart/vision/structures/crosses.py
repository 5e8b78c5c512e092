"""Markers on level error bars, whose bars the ordinary reading may have joined into lines."""

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.drawing.primitives import Marker, Part, Path, Primitive
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import commonest
from unchart.vision.found import Found
from unchart.vision.ink import inside, levels_from, opened, runs
from unchart.vision.structures.bubbles import styles_by_hue
from unchart.vision.view import View

FEWEST = 3
INKED = 60  # levels from the paper
SOLID = 0.45  # text heights: a square of this side fits in a marker and in no stroke
ARM = 0.9  # text heights from a marker's centre, at which most bars still run
BARRED = 0.6  # of the markers at least have a level bar
COVERED = 0.85  # of the ink at least is of markers and their bars


def find(view: View) -> Found | None:
    panel, height = view.panel, view.panel.text_height
    if not (panel.left.calibration and panel.bottom.calibration and _show_arms(view)):
        return None
    plot, side = inside(view), max(round(SOLID * height), 5)
    ink = plot.strength > INKED
    boxes = [blob.box for blob in find_blobs(opened(ink, side, side))]
    if len(boxes) < FEWEST:
        return None
    colours = [commonest(plot.rgb[box.grown(-1).window]) for box in boxes]
    marks: list[Primitive] = []
    rest, barred = ink.copy(), 0
    for box, style in zip(boxes, styles_by_hue(colours, panel.legend, panel.background, 0.0), strict=True):
        centre = np.add(box.centre, plot.origin)
        marks.append(Marker((centre[0], centre[1]), style))
        rest[box.grown(2).window] = False
        for axis in (0, 1):
            if ends := _bar(ink.T if axis else ink, box.upright(bool(axis))):
                points = np.tile(centre, (3, 1))
                points[::2, axis] = np.add(ends, plot.origin[axis])
                marks.append(Path(points, style, Part.WHISKER))
                rest[Box(*points[0], *points[2]).moved(*np.negative(plot.origin)).grown(0.8 * height).window] = False
                barred += axis == 0
    missed = float(rest.sum() / ink.sum())
    return Found(marks, {"unexplained": missed}) if barred >= BARRED * len(boxes) and 1 - missed > COVERED else None


def _show_arms(view: View) -> bool:
    """Whether most markers that the network sees have ink level with them on both sides."""
    cells = view.panel.box.scaled(1 / view.maps.stride).window
    places = (np.argwhere(view.maps.centre[cells] > 0.5) + 0.5 + (cells[0].start, cells[1].start)) * view.maps.stride
    if len(places) < FEWEST:
        return False
    arms: Floats = np.array([-1, 1]) * ARM * view.panel.text_height
    rows = (places[:, :1] + np.arange(-2, 3)).astype(int).clip(0, len(view.page) - 1)
    columns = (places[:, 1:] + arms).astype(int).clip(0, view.page.shape[1] - 1)
    probes = view.page[rows[:, None, :], columns[:, :, None]].reshape(-1, 5, 3)
    inked = (levels_from(probes, view.panel.background) > INKED).any(axis=1)
    return bool(inked.reshape(-1, 2).all(axis=1).mean() > BARRED)


def _bar(ink: Mask, marker: Box) -> tuple[float, float] | None:
    """The ends of the level stroke through a marker, each in the middle of its cap if it has one."""
    column, row = marker.centre
    along = ink[max(round(row) - 1, 0)] | ink[min(round(row), len(ink) - 1)]
    start, stop = next((run for run in runs(along).tolist() if run[0] <= column <= run[1]), marker.span(0))
    if min(marker.left - start, stop - marker.right) < 2:
        return None
    beside = ink[min(round(row) + 2, len(ink) - 1)]
    first, last = (int(np.argmin(np.r_[part[:4], False])) for part in (beside[start:], beside[:stop][::-1]))
    return start + first / 2, stop - last / 2
