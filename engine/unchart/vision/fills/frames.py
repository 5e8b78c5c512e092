"""Outlined rectangles that stand on the axis, found by their strokes alone. Everything here is upright."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Ints, Mask, upright
from unchart.series.stacks import Block
from unchart.vision.fills.blocks import unstriped, usual_width
from unchart.vision.view import View

INKED = 45  # levels from the paper
WHOLE = 0.93  # of a row between two sides is ink, if it is a bar's top
MOST_SIDES = 400


Rectangle = tuple[float, float, float]  # left, right and height


class Side(NamedTuple):
    column: float
    height: int


def framed_blocks(view: View, horizontal: bool) -> list[Block]:
    grey = np.ascontiguousarray(upright(view.rgb[..., 1], horizontal))
    inked = (cv2.absdiff(grey, np.full_like(grey, view.panel.background[1])) > INKED) & ~upright(view.keys, horizontal)
    blocks = []
    for step in (-1, 1):
        if (floor := _floor(view, inked, horizontal, step)) is None:
            continue
        rows = slice(floor, None, step)
        for left, right, height in _rectangles(grey[rows], inked[rows], view.panel.text_height):
            ends = sorted((floor + 0.5 - step, floor + 0.5 + step * height))
            blocks.append(Block(0, left, right, ends[0], ends[1]))
    width = usual_width(blocks) if blocks else 0
    return [block for block in blocks if abs(block.width - width) < 0.3 * width + 2]


def _floor(view: View, inked: Mask, horizontal: bool, step: int) -> int | None:
    """The first row off the axis line, on one side of it."""
    calibration = (view.panel.bottom if horizontal else view.panel.left).calibration
    first, last = view.local(view.panel.box).span(not horizontal)
    reach = view.panel.text_height
    zero = (
        float(calibration.pixel(0)) - view.origin[not horizontal]
        if calibration and calibration.scale == "linear"
        else np.nan
    )
    at = zero if first - 0.5 * reach < zero < last + 0.5 * reach else first if horizontal else last
    if (last - at if step > 0 else at - first) < 1.5 * reach:
        return None
    rows = np.arange(max(int(at - 0.7 * reach), 1), min(int(at + 0.7 * reach) + 1, len(inked) - 1))
    filled = inked[rows].mean(axis=1)
    if not len(rows) or filled.max() < 0.2:
        return None
    line = rows[filled > filled.max() - 0.06]
    return int(line[0] - 1 if step < 0 else line[-1] + 1)


def _heights(mask: Mask) -> Ints:
    """How far each column runs unbroken from the first row, give or take a pixel of noise or lean."""
    mended = cv2.morphologyEx(
        cv2.dilate(mask.view(np.uint8), np.ones((1, 2), np.uint8)), cv2.MORPH_CLOSE, np.ones((3, 1), np.uint8)
    )
    mended[:2], mended[-1] = mended[2], 0
    heights: Ints = mended.argmin(axis=0)
    return heights


def _sides(grey: NDArray[np.uint8], inked: Mask, stroke: int) -> list[Side]:
    """Upright strokes and edges: where ink runs higher than beside it, or one shade meets another all the way up."""
    slope = cv2.Sobel(grey, cv2.CV_16S, 1, 0, ksize=1)
    heights = _heights(np.ascontiguousarray(inked))
    edges = np.maximum(_heights(slope > INKED / 2), _heights(slope < -INKED / 2))
    beside = np.minimum(np.roll(heights, stroke), np.roll(heights, -stroke))
    tall = np.where((edges > 0.7 * heights) | (heights > 2 * beside + 2), np.maximum(heights, edges), 0)
    columns = np.flatnonzero(tall > 3)
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1) if len(columns) else []
    sides = []
    for run in runs[:MOST_SIDES]:
        high = run[tall[run] > 0.7 * tall[run].max()]
        parts = [high[:stroke], high[-stroke:]] if np.ptp(high) > 3 * stroke else [high]
        sides += [Side(float(part.mean()), int(tall[part].max())) for part in parts]
    return sides


def _rectangles(grey: NDArray[np.uint8], inked: Mask, text_height: float) -> list[Rectangle]:
    """Those that stand on the first row."""
    if len(grey) < 8:
        return []
    stroke = max(2, round(text_height / 7))
    sides = _sides(np.ascontiguousarray(grey), inked, stroke)
    ink = cv2.integral(cv2.dilate(np.ascontiguousarray(inked).view(np.uint8), np.ones((2, 1), np.uint8)))
    counts = np.diff(ink, axis=0)
    ruled = counts[:, -1] > 0.85 * (inked.shape[1] - 2 * text_height)
    closed: list[Rectangle] = []
    between: list[Rectangle] = []
    barred: list[Rectangle] = []  # with upright strokes inside, as checked hatching has
    for index, left in enumerate(sides):
        blocked = 0
        for right in sides[index + 1 : index + 25]:
            a, b, reach = round(left.column), round(right.column), min(left.height, right.height)
            if 2 * stroke < b - a < 0.5 * inked.shape[1] and reach > blocked - 4 * stroke:
                rows = np.flatnonzero((counts[: reach + stroke, b] - counts[: reach + stroke, a]) >= WHOLE * (b - a))
                if len(rows) and rows[-1] >= max(reach - 2 * stroke - 1, 3):
                    (closed if rows[-1] > blocked else barred).append((left.column, right.column, float(rows[-1])))
                elif len(rows := rows[~ruled[rows] & (rows < reach - 2 * stroke)]) and rows[-1] > stroke:
                    between.append((left.column, right.column, float(rows[-1])))
            stem = abs(right.column - left.column) < 1.5 * stroke
            blocked = max(blocked, 0 if stem else right.height + 2 * stroke)
    closed = [rectangle for rectangle in closed if not _is_frame(rectangle, closed, text_height)]
    wholes = unstriped([Block(0, a, b, 0, height) for a, b, height in closed], 4 * stroke)
    return _of_one_width([(whole.left, whole.right, whole.bottom) for whole in wholes], barred, between, stroke)


def _of_one_width(
    closed: list[Rectangle], barred: list[Rectangle], between: list[Rectangle], stroke: int
) -> list[Rectangle]:
    """The clearest rectangles set the width. A bar between two taller ones has no side that ends at its top."""
    if len(closed) < 2:
        return []
    width = usual_width([Block(0, a, b, 0, height) for a, b, height in closed])
    kept: list[Rectangle] = []
    for group in (closed, barred, between):
        for a, b, height in sorted(group, key=lambda rectangle: -rectangle[2]):
            free = all(min(b, right) - max(a, left) < 1.5 * stroke for left, right, _ in kept)
            if free and abs(b - a - width) < 0.15 * width + stroke:
                kept.append((a, b, height))
    return kept


def _is_frame(outer: Rectangle, others: list[Rectangle], text_height: float) -> bool:
    """A panel's frame is a rectangle too, with bars inside."""
    inner = [b - a for a, b, height in others if outer[0] < a and b < outer[1] and text_height < height < outer[2]]
    return sum(width for width in inner if width > 0.6 * text_height) > 0.2 * (outer[1] - outer[0])
