"""Turn the text cores of the maps into oriented boxes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.text import Links, Role, Text
from unchart.vision.maps import CORE_INSET, Ink, Maps
from unchart.vision.text.crops import Bytes
from unchart.vision.text.fragments import mended, over_signs
from unchart.vision.text.tightening import tightened

CORE = 0.4  # the probability from which a cell is in a core
SURE = 0.5  # some cell of a core reaches this; fainter blobs are specks
FAINT = 0.85  # the peak under which a short core may be only a gap
KEY = 0.35  # the probability of a legend key from which a cell is part of one, though it looks like a letter
RULED = 0.4  # the mean probability of an axis from which a core is a comb of minor ticks
MOST_LINES = 1500  # bounds the time on a page of small print
UPRIGHT = 13.0  # degrees: charts turn labels by more than this or not at all
LONG = 2.5  # text heights of core from which its own direction is better than the network's angle
ALIKE = 14.0  # degrees within which slanted labels are taken to share one angle

_known = WeakKeyDictionary[Maps, list[Text]]()


def find_lines(grey: Bytes, maps: Maps, within: Sequence[Box] | None = None) -> list[Text]:
    """One Text for each line, or each that touches one of some boxes, as yet with no string."""
    keys = _keys(maps)
    rough = [line for line in rough_lines(maps) if within is None or any(not box.distance(line.box) for box in within)]

    def key_between(left: Text, right: Text) -> bool:
        gap = Box(
            left.box.right - left.height / 2, left.centre[1], right.box.left + left.height / 2, left.centre[1] + 1
        )
        return not left.angle and bool((maps.ink[Ink.SWATCH][gap.scaled(1 / maps.stride).window] > SURE).any())

    lines = [tightened(grey, line, keys, maps.stride) for line in mended(_turned_alike(_agreed(rough)), key_between)]
    lines = over_signs(grey, _without_repeats(lines))
    ticks = [line for line in lines if line.role == Role.X_TICK and not line.angle]
    return [line for line in lines if line not in ticks] + mended(ticks)  # pieces that now share a letter


def _without_repeats(lines: list[Text]) -> list[Text]:
    """A second core may lie on one letter of a line."""
    boxes = np.reshape([line.box for line in lines], (-1, 4))
    inside = ((boxes[:, None] - boxes) * (1, 1, -1, -1) > -1).all(axis=2)
    repeats = (inside & ~inside.T & np.array([not line.angle for line in lines], bool)).any(axis=1)
    return [line for line, repeat in zip(lines, repeats, strict=True) if not repeat]


def _keys(maps: Maps) -> Bytes:
    keys = maps.ink[Ink.SWATCH] > np.maximum(KEY, 0.7 * maps.text)
    return np.asarray(cv2.dilate(keys.view(np.uint8), np.ones((3, 3), np.uint8)), np.uint8)


def rough_lines(maps: Maps) -> list[Text]:
    """One Text for each core of the maps. Finding figures and reading one both ask for them."""
    if maps not in _known:
        _known[maps] = _cores(maps)
    return _known[maps]


def _cores(maps: Maps) -> list[Text]:
    cores = (maps.text > CORE) & (_keys(maps) == 0)
    at = np.flatnonzero(cores)
    if not len(at):
        return []
    owners = cv2.connectedComponents(cores.view(np.uint8), connectivity=4)[1].ravel()[at]
    rows, columns = np.divmod(at[owners.argsort(kind="stable")], cores.shape[1])
    starts = np.bincount(owners).cumsum()[:-1]
    weights, cells = maps.text[rows, columns], np.array([columns, rows]) + 0.5
    planes = (maps.text_height[None], maps.ink[Ink.AXIS][None], maps.ink[Ink.FOREIGN][None], maps.text_angle, maps.role)
    attributes = [*(plane[:, rows, columns] for plane in planes), maps.links[:, rows // 2, columns // 2]]
    seen = np.vstack([cells, cells**2, cells.prod(axis=0), *attributes])
    means = (np.add.reduceat(seen * weights, starts, axis=1) / np.add.reduceat(weights, starts)).T
    peaks = np.maximum.reduceat(weights, starts)
    kept = np.flatnonzero((peaks >= SURE) & (means[:, 6] <= RULED))[:MOST_LINES]
    own = np.split(cells, starts[1:], axis=1)
    lines = [_line(means[index].tolist(), own[index], maps.stride) for index in kept]
    return [line for line, peak in zip(lines, peaks[kept], strict=True) if peak > FAINT or not _is_gap(line, lines)]


def _is_gap(line: Text, lines: list[Text]) -> bool:
    """The space between two crowded labels may have a faint core of its own."""
    if line.role != Role.X_TICK or line.angle or line.length > 1.6 * line.height:
        return False
    near = [other for other in lines if other.length > line.length and other.box.distance(line.box) < line.height / 2]
    return len({other.centre[0] < line.centre[0] for other in near if other.box.gap(line.box, 1) < 0}) == 2


def _line(means: list[float], cells: Floats, stride: float) -> Text:
    """From a core's cells, and their means of place, its second moments, and the network's attributes."""
    x, y, xx, yy, xy, height, _, foreign, *rest, before, after, above = means
    angle = _angle(rest[:3], xx - x * x, yy - y * y, xy - x * y, height)
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    along = ((cos, -sin) @ cells - (x * cos - y * sin)).tolist()
    shift, length = (max(along) + min(along)) / 2, max(along) - min(along) + 1 + 2 * CORE_INSET * height
    roles = [(1 - foreign) * share for share in rest[3:]]
    roles[Role.NOTE] += foreign  # what stands on a logo or a button labels nothing
    centre = (x + cos * shift) * stride, (y - sin * shift) * stride
    return Text(
        "",
        0.0,
        centre,
        length * stride,
        height * stride,
        angle,
        tuple(roles),
        links=Links((1 - foreign) * before, (1 - foreign) * after, above),
    )


def _angle(seen: list[float], xx: float, yy: float, xy: float, height: float) -> float:
    length = math.sqrt(12 * abs(xx + yy))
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


def _turned_alike(lines: list[Text]) -> list[Text]:
    """A short label does not show which way it reads, so it follows the longer ones of its column."""
    ticks = [line for line in lines if line.role == Role.Y_TICK]

    def angle(line: Text) -> float:
        column = [other for other in ticks if abs(other.centre[0] - line.centre[0]) < line.height]
        turned = sum(other.length**2 * (1 if abs(other.angle) > 90 - UPRIGHT else -1) for other in column)
        return 90.0 if turned > 0 else 0.0

    short = [line for line in ticks if line.length < 2.5 * line.height and any(abs(t.angle) == 90 for t in ticks)]
    return [replace(line, angle=angle(line)) if line in short else line for line in lines]
