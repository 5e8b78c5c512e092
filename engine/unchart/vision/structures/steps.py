"""A row of evenly spaced bars, one in each place, wherever they start."""

import numpy as np

from unchart.arrays import Floats, Mask, upright
from unchart.coordinates.orientation import lean
from unchart.drawing.box import Box
from unchart.drawing.primitives import Part, Rect, Style
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import commonest
from unchart.vision.found import Found
from unchart.vision.ink import inside, opened, runs
from unchart.vision.maps import Ink
from unchart.vision.view import View

FEWEST = 4  # bars
INKED = 22  # levels from the paper
SOLID = 0.45  # text heights: a square of this side fits in a bar and in no letter
FULL, PRINTED_ON = (
    0.92,
    0.3,
)  # of a row of a bar is inked: as a rule, and where a value in the paper's colour crosses it
ALIKE = 0.15  # of their width, by which bars may differ in it and stand off their places


def find(view: View) -> Found | None:
    panel = view.panel
    if view.amount(Ink.BAR, Ink.BOX) < 5 or min(panel.box.width, panel.box.height) < 4 * panel.text_height:
        return None
    plot, horizontal = inside(view), lean(panel) > 0
    ink, side = upright(plot.strength, horizontal) > INKED, max(round(SOLID * panel.text_height), 5)
    blocks = np.array([blob.box.span(0) for blob in find_blobs(opened(ink, side, side))]).reshape(-1, 2)
    if not (lanes := _lanes(blocks, ink.shape[1])):
        return None
    middles, width = lanes
    rects = []
    for middle in middles.tolist():
        left, right = round(middle - width / 2), round(middle + width / 2)
        if ends := _extent(ink[:, max(left, 0) : right], round(panel.text_height)):
            box = Box(middle - width / 2, ends[0], middle + width / 2, ends[1]).upright(horizontal)
            style = Style(0, commonest(plot.rgb[box.window]), fill="solid")
            rects.append(Rect(box.moved(*plot.origin), style, Part.STEP))
    return Found(rects) if len(rects) >= FEWEST else None


def _lanes(blocks: Floats, length: int) -> tuple[Floats, float] | None:
    """The middle of every place across the plot, with those of bars too thin to be blocks, and the bars' width."""
    if len(blocks) < FEWEST - 1:
        return None
    widths = blocks[:, 1] - blocks[:, 0]
    width = float(np.quantile(widths, 0.7, method="nearest"))
    middles = np.sort(blocks[np.abs(widths - width) <= ALIKE * width + 1].mean(axis=1))
    middles = middles[np.r_[True, np.diff(middles) > width / 2]]
    if len(middles) < FEWEST - 1 or len(middles) < len(blocks) / 3:
        return None
    steps = np.diff(middles)
    slots = np.r_[0, np.rint(steps / steps.min()).cumsum()]
    pitch, first = np.polyfit(slots, middles, 1)
    if np.abs(first + pitch * slots - middles).max() > ALIKE * width + 1:
        return None
    places = np.arange(first % pitch, length, pitch)
    return places[(places > 0.4 * width) & (places < length - 0.4 * width)], width


def _extent(lane: Mask, text_height: int) -> tuple[float, float] | None:
    """The longest run of rows that are inked from side to side, but for a value printed on them."""
    cover = (lane[:, 1:-1] if lane.shape[1] > 4 else lane).mean(axis=1)
    found = [
        (start + first, start + last)
        for start, stop in runs(cover > PRINTED_ON, 2).tolist()
        for first, last in runs(cover[start:stop] > FULL, 2 * text_height).tolist()
    ]
    return max(found, key=lambda ends: ends[1] - ends[0], default=None)
