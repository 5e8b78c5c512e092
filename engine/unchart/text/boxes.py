"""Turn the text cores of the maps into oriented boxes, tight to the ink."""

import math
from dataclasses import replace

import cv2
import numpy as np

from unchart.scene.arrays import Floats, Ints
from unchart.scene.maps import CORE_INSET, Ink, Maps
from unchart.scene.text import Role, Text
from unchart.text.crops import Bytes, ground, upright
from unchart.text.fragments import mended

CORE = 0.4  # the probability from which a cell is in a core
SURE = 0.5  # some cell of a core reaches this; fainter blobs are specks
KEY = 0.4  # the mean probability of a legend key from which a core is a key that looks like a letter
MOST_LINES = 1500  # bounds the time on a page of small print
UPRIGHT = 13.0  # degrees: charts turn labels by more than this or not at all
LONG = 2.5  # text heights of core from which its own direction is better than the network's angle
ALIKE = 14.0  # degrees within which slanted labels are taken to share one angle
MARGIN = (1.4, 0.7)  # text heights around a box, along and across, in which its ink is sought
INK = 0.33  # share of the line's strongest contrast from which a pixel is ink
REACH = (0.3, 0.12)  # text heights beyond the box, along and across, within which a letter's centre may lie
MINUS = 0.3  # text heights: a minus sign is longer than this, and thinner
MINUS_GAP = 0.4  # text heights between a minus sign and its number, at most
MOST_SHIFT = (0.7, 0.35)  # text heights by which the ink may move a side, along and across


def find_lines(grey: Bytes, maps: Maps) -> list[Text]:
    """One Text for each line, as yet with no string."""
    count, owners, stats, _ = cv2.connectedComponentsWithStats((maps.text > CORE).astype(np.uint8), connectivity=4)
    lines: list[Text] = []
    for index in range(1, count):
        left, top, width, height = stats[index, :4]
        rows, columns = np.nonzero(owners[top : top + height, left : left + width] == index)
        rows, columns = rows + top, columns + left
        keyed = maps.ink[Ink.SWATCH, rows, columns].mean() > KEY
        if maps.text[rows, columns].max() >= SURE and not keyed and len(lines) < MOST_LINES:
            lines.append(_line(maps, rows, columns))
    return [_tightened(grey, line) for line in mended(_agreed(lines))]


def _line(maps: Maps, rows: Ints, columns: Ints) -> Text:
    weights = maps.text[rows, columns] / maps.text[rows, columns].sum()
    cells = np.column_stack([columns, rows]) + 0.5
    middle, height = weights @ cells, float(weights @ maps.text_height[rows, columns])
    angle = _angle(maps.text_angle[:, rows, columns] @ weights, cells - middle, weights, height)
    direction = np.array([math.cos(math.radians(angle)), -math.sin(math.radians(angle))])
    along = (cells - middle) @ direction
    x, y = (middle + direction * (along.max() + along.min()) / 2) * maps.stride
    length = float(np.ptp(along)) + 1 + 2 * CORE_INSET * height
    foreign = float(maps.ink[Ink.FOREIGN, rows, columns] @ weights)  # what stands on a logo or a button labels nothing
    shares = (1 - foreign) * (maps.role[:, rows, columns] @ weights)
    shares[Role.NOTE] += foreign
    roles = tuple(shares.tolist())
    return Text("", 0.0, (float(x), float(y)), length * maps.stride, height * maps.stride, angle, roles)


def _angle(seen: Floats, offsets: Floats, weights: Floats, height: float) -> float:
    (xx, xy), (_, yy) = (offsets.T * weights) @ offsets
    length = math.sqrt(12 * (xx + yy))
    angle = math.degrees(math.atan2(-2 * xy, xx - yy) if length > LONG * height else math.atan2(seen[1], seen[0])) / 2
    square = 90.0 * round(angle / 90)
    lean = angle - square
    if abs(lean) > UPRIGHT:
        return angle
    skewed = length > 3 * LONG * height and length * abs(math.sin(math.radians(lean))) > 0.4 * height
    return (math.copysign(90, seen[2]) if square else 0.0) + lean * skewed


def _agreed(lines: list[Text]) -> list[Text]:
    """Give the slanted labels of an axis their common angle."""
    slanted = np.array([line.angle for line in lines if UPRIGHT < abs(line.angle) < 90 - UPRIGHT])
    return [
        replace(line, angle=float(np.median(slanted[np.abs(slanted - line.angle) < ALIKE])))
        if UPRIGHT < abs(line.angle) < 90 - UPRIGHT
        else line
        for line in lines
    ]


def _tightened(grey: Bytes, line: Text) -> Text:
    """Move the box's sides to the letters in it, unless they run into other ink."""
    size = np.array([line.length, line.height])
    width, height = (2 * math.ceil(half) for half in size / 2 + np.array(MARGIN) * line.height)
    centred = replace(line, centre=(round(line.centre[0]), round(line.centre[1])))  # whole pixels: no resampling
    cos, sin = math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle))
    turn = np.array([[cos, sin], [-sin, cos]])
    middle = np.subtract(line.centre, centred.centre) @ turn + (width / 2, height / 2)
    expected = np.array([middle - size / 2, middle + size / 2])
    letters = _letters(upright(grey, centred, (width, height)), expected, line.height)
    if letters is None:
        return line
    found, others = letters
    sides = np.where(np.abs(found - expected) <= np.array(MOST_SHIFT) * line.height + 0.5, found, expected)
    if line.role in (Role.X_TICK, Role.Y_TICK):
        sides[0, 0] = _start_with_minus(sides, others)
    x, y = turn @ (sides.mean(axis=0) - (width / 2, height / 2)) + centred.centre
    length, across = np.maximum(sides[1] - sides[0], 1)
    return replace(line, centre=(float(x), float(y)), length=float(length), height=float(across))


def _letters(crop: Bytes, expected: Floats, height: float) -> tuple[Floats, Ints] | None:
    """The corners `[[left, top], [right, bottom]]` around a box's own blobs, and of each other whole blob."""
    (left, top), (right, bottom) = np.round(expected).astype(int)
    inside = slice(max(top, 0), bottom + 1), slice(max(left, 0), right + 1)
    contrast = np.abs(crop - np.float32(ground(crop[max(top - 2, 0) : bottom + 2, inside[1]])))
    mask = (contrast > INK * contrast[inside].max()).astype(np.uint8)
    _, owners, stats, _ = cv2.connectedComponentsWithStats(mask)
    starts, ends = stats[:, :2], stats[:, :2] + stats[:, 2:4]
    reach, centres = np.array(REACH) * height, (starts + ends) / 2
    own = ((centres >= expected[0] - reach) & (centres <= expected[1] + reach)).all(axis=1)
    whole = ((starts > 0) & (ends < crop.shape[::-1])).all(axis=1)
    whole[0] = False
    own &= whole
    within = np.bincount(owners[inside].ravel(), minlength=len(own))
    if not own.any() or within[1:][~own[1:]].sum() > 0.15 * within[own].sum():
        return None
    around = np.array([starts[own].min(axis=0), ends[own].max(axis=0)], float)
    return around, np.stack([starts, ends], axis=1)[whole & ~own]


def _start_with_minus(sides: Floats, blobs: Ints) -> float:
    """Where a label starts, counting a dash just before it: the network can miss one, as it is so little ink."""
    (start, top), (_, bottom) = sides.tolist()
    height = bottom - top
    for (left, upper), (right, lower) in blobs.tolist():
        flat = right - left >= 1.5 * (lower - upper) and right - left > MINUS * height > lower - upper
        if flat and 0 <= start - right < MINUS_GAP * height and abs(upper + lower - top - bottom) < 0.5 * height:
            return float(left)
    return float(start)
