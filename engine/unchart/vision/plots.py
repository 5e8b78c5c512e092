"""Plot areas, from the network's maps."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import cv2
import numpy as np

from unchart.arrays import Mask, Rgb, upright
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.notation.numbers import parse_number
from unchart.vision.blobs import find_blobs
from unchart.vision.maps import FILLED, STROKED, Ink, Maps

SMALLEST = 0.12  # of the largest plot area; anything smaller with no axes is an inset, a legend or a logo
LEAST_CELLS = 25  # of data marks
LEAST_DISC = 20  # cells across
LABEL_CELLS = 12  # of text, in a row of tick labels
DOT = 6  # the worth, in cells, of a marker's centre: a few small dots are a chart too
FRAME = 80  # levels between a frame line and what lies beside it
RUN = 3  # tick labels in order that make an axis of their own
GUTTER = 0.05  # of the width of two panels: the widest gap that the network overlooks


def find_plots(rgb: Rgb, maps: Maps) -> list[Box]:
    """In the picture's pixels."""
    data = reduce(np.add, (maps.ink[ink] for ink in (*FILLED, *STROKED, Ink.WHISKER))) > 0.5
    inside = cv2.morphologyEx((maps.plot > 0.5).view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    boxes = []
    for left, top, own in find_blobs(inside.view(bool)):
        (first_column, last_column), (first_row, last_row) = _solid(own, 0), _solid(own, 1)
        boxes.append(Box(left + first_column, top + first_row, left + last_column, top + last_row))
    weight = data + DOT * (maps.centre > 0.5)
    boxes = [box for box in _joined(boxes, data) if weight[box.window].sum() >= LEAST_CELLS]
    largest = max((box.area for box in boxes), default=0.0)
    boxes = [box.scaled(maps.stride) for box in boxes if box.area >= SMALLEST * largest or is_labelled(maps, box)]
    for axis in (0, 1):
        boxes = [part for box in boxes for part in _parted(rgb, box, axis)]
    return boxes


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


def _parted(rgb: Rgb, box: Box, axis: int) -> list[Box]:
    """Panels that nearly touch look like one, but for the pair of frame lines between them."""
    grey = upright(rgb[box.window], bool(axis))[..., 1]
    if min(grey.shape) < 40:
        return [box]
    probes = grey[(np.linspace(0.05, 0.95, 24) * len(grey)).astype(int)].astype(np.int16)
    before, after = probes[:, 3:-3] - probes[:, :-6], probes[:, 3:-3] - probes[:, 6:]
    ruled = (np.maximum(np.minimum(before, after), -np.maximum(before, after)) > FRAME).mean(axis=0) > 0.75
    lines = np.flatnonzero(ruled & ~np.roll(ruled, 1)) + 3
    lines = lines[(lines > 0.1 * grey.shape[1]) & (lines < 0.9 * grey.shape[1])]
    if len(lines) not in (2, 4, 6) or (lines[1::2] - lines[::2] > GUTTER * grey.shape[1]).any():
        return [box]
    if np.ptp(probes[:, lines], axis=0).max() > FRAME / 2:  # the sides of a bar end, and a frame does not
        return [box]
    return _parted_at(box, axis, (int(box[axis]) + lines).tolist())[::2]


def parted_by_labels(rgb: Rgb, plots: Sequence[Box], texts: Sequence[Text]) -> list[Box]:
    """Panels that share a frame line look like one, but the numbers along them start again."""
    for axis in (0, 1):
        plots = [part for plot in plots for part in _parted_at(plot, axis, _restarts(rgb, plot, axis, texts))]
    return list(plots)


def _restarts(rgb: Rgb, plot: Box, axis: int, texts: Sequence[Text]) -> list[float]:
    role, edge = (
        (Role.Y_TICK, plot._replace(right=plot.left)) if axis else (Role.X_TICK, plot._replace(top=plot.bottom))
    )
    near = [t for t in texts if t.role == role and t.box.distance(edge) < 2 * t.height and t.confidence > 0.9]
    labels = sorted((t.centre[axis], number.value, t.height) for t in near if (number := parse_number(t.string)))
    if len(labels) < 2 * RUN:
        return []
    places, values, heights = np.array(labels).T
    steps = np.sign(np.diff(values))
    turns = np.flatnonzero(steps != np.sign(steps.sum()))
    if np.diff(np.r_[-1, turns, len(steps)]).min() < RUN:
        return []
    grey, cuts = upright(rgb[plot.window], not axis)[..., 1], []
    for turn in turns.tolist():
        first, last = (
            (places[turn : turn + 2] + heights[turn] * np.array([-0.5, 0.5]) - int(plot[axis])).clip(0).astype(int)
        )
        shades = np.median(grey[first:last], axis=1)
        if len(shades) and np.ptp(shades) > FRAME:
            cuts.append(float(int(plot[axis]) + first + np.abs(shades - np.median(shades)).argmax() + 0.5))
    return cuts


def _parted_at(box: Box, axis: int, cuts: list[float]) -> list[Box]:
    sides = ("left", "right") if axis == 0 else ("top", "bottom")
    return [box._replace(**dict(zip(sides, pair, strict=True))) for pair in pairwise([box[axis], *cuts, box[axis + 2]])]


def _solid(mask: Mask, axis: int) -> tuple[int, int]:
    """The extent of a blob without its thin offshoots."""
    counts = mask.sum(axis=axis)
    solid = np.flatnonzero(counts >= 0.3 * counts.max())
    return int(solid[0]), int(solid[-1]) + 1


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
