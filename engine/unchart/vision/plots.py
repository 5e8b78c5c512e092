"""Plot areas, from the network's maps."""

from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from unchart.arrays import Mask
from unchart.drawing.box import Box
from unchart.drawing.text import Role
from unchart.vision.blobs import Blob, find_blobs
from unchart.vision.maps import FILLED, SIDE_UNIT, STROKED, Ink, Maps
from unchart.vision.network import CELL

SMALLEST = 0.12  # of the largest plot area; anything smaller with no axes is an inset, a legend or a logo
LEAST_CELLS = 25  # of data marks
LEAST_DISC = 20  # cells across
LABEL_CELLS = 12  # of text, in a row of tick labels
DOT = 6  # the worth, in cells, of a marker's centre: a few small dots are a chart too
INSET = 7.0  # working pixels from its sides, within which a plot's cells do not touch its neighbour's
PANEL = 0.06  # the least share of a blob that is a panel of its own


def find_plots(maps: Maps) -> list[Box]:
    """In the picture's pixels."""
    data = reduce(np.add, (maps.ink[ink] for ink in (*FILLED, *STROKED, Ink.WHISKER))) > 0.5
    inside = cv2.morphologyEx((maps.plot > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    boxes = [_solid(blob) for blob in find_blobs(inside.view(bool))]
    weight = data + DOT * (maps.centre > 0.5)
    boxes = [box for box in _joined(boxes, data) if weight[box.window].sum() >= LEAST_CELLS]
    largest = max((box.area for box in boxes), default=0.0)
    boxes = [box for box in boxes if box.area >= SMALLEST * largest or is_labelled(maps, box)]
    return [part.scaled(maps.stride) for box in boxes for part in _panels(maps, box)]


def overlooked_discs(maps: Maps, plots: Sequence[Box]) -> list[Box]:
    """From afar a small pie is half an icon. These are worth a look from close by."""
    sliced = maps.ink[Ink.SLICE]
    if sliced.max() < 0.5:
        return []
    discs = []
    for blob in find_blobs(sliced + maps.ink[Ink.FOREIGN] > 0.5, 1):
        box, (short, long) = blob.box.scaled(maps.stride), sorted(blob.own.shape)
        round_ = short > max(LEAST_DISC, 0.85 * long) and 0.25 < blob.own.mean() < 0.87
        if round_ and sliced[blob.box.window][blob.own].mean() > 0.1 and not any(box.share_in(plot) for plot in plots):
            discs.append(box)
    return discs


def is_labelled(maps: Maps, box: Box) -> bool:
    """Whether tick labels stand along both the left and the foot of a box of cells."""
    reach = max(0.25 * min(box.width, box.height), 8)
    strips = {
        Role.Y_TICK: Box(box.left - reach, box.top, box.left, box.bottom),
        Role.X_TICK: Box(box.left, box.bottom, box.right, box.bottom + reach),
    }
    return all(
        (maps.text[s.window] * maps.role[role][s.window] > 0.5).sum() > LABEL_CELLS for role, s in strips.items()
    )


def _panels(maps: Maps, box: Box) -> list[Box]:
    """Plot areas that touch are one blob, but the cells that are well within the sides of each are not."""
    rows, columns = window = box.scaled(0.5).window
    depth = maps.sides[:, rows, columns].min(axis=0)
    within = (depth > np.log1p(INSET / SIDE_UNIT)) & (maps.plot[::2, ::2][window] > 0.5)
    cores = [_solid(blob) for blob in find_blobs(within, 3) if blob.area > PANEL * within.sum()]
    if len(cores) < 2 or maps.mean(box.scaled(maps.stride), *FILLED) > 0.6:  # the cells of a heat map have sides too
        return [box]
    return [core.moved(columns.start, rows.start).scaled(2).grown(INSET / CELL - 1).within(box) for core in cores]


def _solid(blob: Blob) -> Box:
    """The extent of a blob without its thin offshoots."""
    across, down = (np.flatnonzero(counts >= 0.3 * counts.max()) for counts in (blob.own.sum(0), blob.own.sum(1)))
    return Box(int(across[0]), int(down[0]), int(across[-1]) + 1, int(down[-1]) + 1).moved(blob.left, blob.top)


def _joined(boxes: list[Box], data: Mask) -> list[Box]:
    """Grow each box over the marks that run out of it, and merge the boxes that then overlap."""
    marks = [blob.box for blob in find_blobs(data, 5)]
    merged: list[Box] = []
    for box in boxes:
        crossing = [mark.grown(-2) for mark in marks if max(mark.gap(box, 0), mark.gap(box, 1)) < -2]
        grown = Box.around([box, *crossing])
        for other in [other for other in merged if _belong_together(other, grown)]:
            merged.remove(other)
            grown = Box.around([grown, other])
        merged.append(grown)
    return merged


def _belong_together(a: Box, b: Box) -> bool:
    """Overlapping boxes, or strips one above the other that each hold a lying bar."""
    thin = min(a.height, b.height)
    narrow = min(a.width, b.width)
    strips = thin < 0.2 * narrow and a.gap(b, 0) < -0.7 * narrow and a.gap(b, 1) < max(thin, 0.15 * narrow)
    return strips or max(a.gap(b, 0), a.gap(b, 1)) < -2
