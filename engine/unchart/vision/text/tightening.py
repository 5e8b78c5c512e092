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
        in_cells = replace(line, centre=(column / stride, row / stride))
        contrast = contrast * (upright(keys, in_cells, (width, height), (stride, stride)) == 0)
    _, owners, stats, _ = cv2.connectedComponentsWithStats((contrast > INK * contrast[inside].max()).view(np.uint8))
    signed = line.role in (Role.X_TICK, Role.Y_TICK)
    start, upper, end, lower = _sides(stats, owners[inside].flatten(), (width, height), expected, signed)
    x, y = (start + end - width) / 2, (upper + lower - height) / 2
    centre = column + x * cos + y * sin, row - x * sin + y * cos
    return replace(line, centre=centre, length=max(end - start, 1), height=max(lower - upper, 1))


@njit(cache=True)
def _sides(stats: Ints, inside: Ints, size: tuple[int, int], expected: Sides, signed: bool) -> Sides:
    """Around the blobs that are whole and belong to the box. `inside` is the blob of each of the box's pixels."""
    left, top, right, bottom = stats[:, 0], stats[:, 1], stats[:, 0] + stats[:, 2], stats[:, 1] + stats[:, 3]
    height = expected[3] - expected[1]
    whole = (left > 0) & (top > 0) & (right < size[0]) & (bottom < size[1])
    whole[0] = False
    own = whole & (
        np.abs(left + right - expected[0] - expected[2]) <= expected[2] - expected[0] + 2 * REACH[0] * height
    )
    own &= np.abs(top + bottom - expected[1] - expected[3]) <= height + 2 * REACH[1] * height
    owned = own[inside].sum()
    if not own.any() or np.count_nonzero(inside) - owned > 0.15 * owned:
        return expected
    found = left[own].min(), top[own].min(), right[own].max(), bottom[own].max()
    start, upper, end, lower = [
        float(found[i]) if abs(found[i] - expected[i]) <= MOST_SHIFT[i % 2] * height + 0.5 else expected[i]
        for i in range(4)
    ]
    for i in np.flatnonzero(whole & ~own & signed):  # the network can miss a minus sign, as it is so little ink
        flat = stats[i, 2] >= 1.5 * stats[i, 3] and stats[i, 2] > MINUS * (lower - upper) > stats[i, 3]
        level = abs(top[i] + bottom[i] - upper - lower) < 0.5 * (lower - upper)
        if flat and level and 0 <= start - right[i] < MINUS_GAP * (lower - upper):
            return float(left[i]), upper, end, lower
    return start, upper, end, lower
