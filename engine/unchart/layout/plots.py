"""Plot areas, from the network's maps."""

import cv2
import numpy as np

from unchart.scene.arrays import Mask
from unchart.scene.box import Box
from unchart.scene.maps import Ink, Maps

DATA = [Ink.LINE, Ink.MARKER, Ink.BAR, Ink.AREA, Ink.SLICE, Ink.BOX]
SMALLEST = 0.12  # of the largest plot area; anything smaller is an inset, a legend or a logo
LEAST_CELLS = 25  # of data marks
MOST_PANELS = 24


def find_plots(maps: Maps) -> list[Box]:
    """In reading order, in the picture's pixels."""
    data = maps.ink[DATA].sum(axis=0) > 0.5
    inside = cv2.morphologyEx((maps.plot > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(inside, connectivity=4)
    boxes = []
    for index in np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST_PANELS] + 1:
        left, top, width, height, _ = stats[index].tolist()
        own = labels[top : top + height, left : left + width] == index
        (first_column, last_column), (first_row, last_row) = _solid(own, 0), _solid(own, 1)
        boxes.append(Box(left + first_column, top + first_row, left + last_column, top + last_row))
    boxes = [box for box in _joined(boxes, data) if data[box.window].sum() >= LEAST_CELLS]
    largest = max((box.area for box in boxes), default=0.0)
    return _in_reading_order([box.scaled(maps.stride) for box in boxes if box.area >= SMALLEST * largest])


def _solid(mask: Mask, axis: int) -> tuple[int, int]:
    """The extent of a blob without its thin offshoots."""
    counts = mask.sum(axis=axis)
    solid = np.flatnonzero(counts >= 0.3 * counts.max())
    return int(solid[0]), int(solid[-1]) + 1


def _joined(boxes: list[Box], data: Mask) -> list[Box]:
    """Grow each box over the marks that run out of it, and merge the boxes that then overlap."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(data.view(np.uint8))
    marks = [Box(x, y, x + w, y + h) for x, y, w, h, area in stats[1:].tolist() if area >= LEAST_CELLS]
    merged: list[Box] = []
    for box in boxes:
        crossing = [mark.grown(-2) for mark in marks if max(mark.gap(box, 0), mark.gap(box, 1)) < -2]
        grown = Box.around([box, *crossing])
        for other in [other for other in merged if max(other.gap(grown, 0), other.gap(grown, 1)) < -2]:
            merged.remove(other)
            grown = Box.around([grown, other])
        merged.append(grown)
    return merged


def _in_reading_order(boxes: list[Box]) -> list[Box]:
    def row(box: Box) -> float:
        return min(other.top for other in boxes if other.gap(box, 1) < -0.5 * min(box.height, other.height))

    return sorted(boxes, key=lambda box: (row(box), box.left))
