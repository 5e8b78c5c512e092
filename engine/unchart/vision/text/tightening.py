"""Move the sides of a line's box to its ink, at the picture's full size."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numba import njit

from unchart.arrays import Ints
from unchart.drawing.text import Role, Text
from unchart.vision.text.crops import Bytes, ground, upright

MARGIN = (1.4, 0.7)  # text heights around a box, along and across, in which its ink is sought
NAMED = 0.2  # the probability of a series name from which a line may have a key
INK = 0.33  # share of the line's strongest contrast from which a pixel is ink
REACH = (0.3, 0.12)  # text heights beyond the box, along and across, within which a letter's centre may lie
MINUS = 0.3  # text heights: a minus sign is longer than this, and thinner
MINUS_GAP = 0.4  # text heights between a minus sign and its number, at most
MOST_SHIFT = (0.7, 0.35)  # text heights by which the ink may move a side, along and across
CUT, APART, OWN = range(3)  # a blob runs out of the crop, lies whole beside the line, or is part of it

Sides = tuple[float, float, float, float]  # left, top, right and bottom, in a crop


def tightened(grey: Bytes, line: Text, keys: Bytes, stride: float) -> Text:
    """The line as it is, if its letters run into other ink. `keys` marks the cells of legend keys."""
    width, height = (
        2 * math.ceil(size / 2 + margin * line.height)
        for size, margin in zip((line.length, line.height), MARGIN, strict=True)
    )
    column, row = round(line.centre[0]), round(line.centre[1])  # whole pixels: no resampling
    cos, sin = math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle))
    dx, dy = line.centre[0] - column, line.centre[1] - row
    x, y = dx * cos - dy * sin + width / 2, dx * sin + dy * cos + height / 2
    expected = x - line.length / 2, y - line.height / 2, x + line.length / 2, y + line.height / 2
    crop = upright(grey, replace(line, centre=(column, row)), (width, height))
    left, top, right, bottom = (max(round(side), 0) for side in expected)
    inside = slice(top, bottom + 1), slice(left, right + 1)
    contrast = cv2.absdiff(crop, np.full_like(crop, ground(crop[max(top - 2, 0) : bottom + 2, inside[1]])))
    if line.roles[Role.LEGEND] > NAMED:  # its key is no letter, however near it stands
        in_cells = replace(line, centre=(column / stride, row / stride), length=0, height=0)
        contrast = contrast * (upright(keys, in_cells, (width, height), (stride, stride)) == 0)
    inked = (contrast > int(INK * contrast[inside].max())).view(np.uint8)
    _, owners, stats, _ = cv2.connectedComponentsWithStats(inked)
    signed, blobs = line.role in (Role.X_TICK, Role.Y_TICK), np.asarray(owners[inside], np.int32).flatten()
    start, upper, end, lower = _sides(np.asarray(stats, np.int32), blobs, (width, height), expected, signed)
    x, y = (start + end - width) / 2, (upper + lower - height) / 2
    centre = column + x * cos + y * sin, row - x * sin + y * cos
    return replace(line, centre=centre, length=max(end - start, 1), height=max(lower - upper, 1))


@njit(cache=True)
def _sides(stats: Ints, inside: Ints, size: tuple[int, int], expected: Sides, signed: bool) -> Sides:
    """Around the blobs that are whole and belong to the box. `inside` is the blob of each of the box's pixels.

    Overwrites the areas in `stats` with where each blob stands.
    """
    x0, y0, x1, y1 = expected
    height = y1 - y0
    start, upper, end, lower = np.inf, np.inf, -np.inf, -np.inf
    for i in range(1, stats.shape[0]):
        left, top, right, bottom = stats[i, 0], stats[i, 1], stats[i, 0] + stats[i, 2], stats[i, 1] + stats[i, 3]
        stats[i, 4] = CUT if left <= 0 or top <= 0 or right >= size[0] or bottom >= size[1] else APART
        along = abs(left + right - x0 - x1) <= x1 - x0 + 2 * REACH[0] * height
        if stats[i, 4] == APART and along and abs(top + bottom - y0 - y1) <= height + 2 * REACH[1] * height:
            stats[i, 4] = OWN
            start, upper = min(start, left + 0.0), min(upper, top + 0.0)
            end, lower = max(end, right + 0.0), max(lower, bottom + 0.0)
    owned = inked = 0
    for blob in inside:
        if blob:
            inked += 1
            owned += stats[blob, 4] == OWN
    if start > end or inked - owned > 0.15 * owned:
        return expected
    along_most, across_most = MOST_SHIFT[0] * height + 0.5, MOST_SHIFT[1] * height + 0.5
    start, end = start if abs(start - x0) <= along_most else x0, end if abs(end - x1) <= along_most else x1
    upper, lower = upper if abs(upper - y0) <= across_most else y0, lower if abs(lower - y1) <= across_most else y1
    for i in range(1, stats.shape[0]):  # the network can miss a minus sign, as it is so little ink
        flat = stats[i, 2] >= 1.5 * stats[i, 3] and stats[i, 2] > MINUS * (lower - upper) > stats[i, 3]
        level = abs(2 * stats[i, 1] + stats[i, 3] - upper - lower) < 0.5 * (lower - upper)
        near = 0 <= start - (stats[i, 0] + stats[i, 2]) < MINUS_GAP * (lower - upper)
        if signed and stats[i, 4] == APART and flat and level and near:
            return stats[i, 0] + 0.0, upper, end, lower
    return start, upper, end, lower
