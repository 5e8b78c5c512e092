"""Violins: mirrored outlines side by side along a category axis, whose width swells and tapers."""

import numpy as np
from scipy.ndimage import median_filter

from unchart.arrays import Floats, Mask, Rgb, upright
from unchart.coordinates.orientation import lean, sides
from unchart.drawing.box import Box
from unchart.drawing.colour import nearest_colours, to_hex
from unchart.drawing.primitives import Style, Violin
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import commonest
from unchart.vision.found import Found
from unchart.vision.ink import inside, levels_from, opened
from unchart.vision.maps import Ink
from unchart.vision.view import View

INKED = 20  # levels from the paper
MIRRORED = 0.06  # of its width: the most by which a violin's middle typically wanders
TAPERING = 0.3  # of its rows at least are neither near its full width nor a thin stem, as all of a box's are
GRADED = 7  # different widths at least; a box with its whiskers has three or four
LONG = 2.5  # text heights, at least; a dot is shorter
ROUND = 0.15  # the least difference between its width and its length, without which it may be a bubble
MARKED = 14.0  # levels by which a line or dot differs from what lies before and after it
NEAR = 0.07  # of its length: how far the drawn median and quartiles typically lie from those of its area
CORE = 0.18  # text heights from its middle, which hold more than its stem
EDGE = 24.0  # levels across the end of an inner box


def find(view: View) -> Found | None:
    panel, horizontal = view.panel, lean(view.panel) > 0
    along, across = sides(panel, horizontal)
    if not (across.calibration and along.labels) or view.amount(Ink.AREA, Ink.SLICE, Ink.FOREIGN, Ink.BOX) < 5:
        return None
    if min(panel.box.width, panel.box.height) < 4 * panel.text_height:
        return None
    plot = inside(view)
    solid = opened(levels_from(plot.rgb, panel.background) > INKED, 5, 5)
    rgb, ink = upright(plot.rgb, horizontal), upright(solid | (plot.strength > INKED), horizontal)
    origin, least = plot.origin[:: -1 if horizontal else 1], round(panel.text_height)
    blobs = sorted(find_blobs(opened(ink, 1, 3) | opened(ink, 5, 1), least), key=lambda blob: blob.left)
    shapes = [blob for blob in blobs if _is_violin(blob.own, panel.text_height)]
    places = np.array([blob.box.centre[0] for blob in shapes])
    if len(shapes) < max(0.7 * len(blobs), 0.5 * len(along.labels), 1) or (np.diff(places) < least).any():
        return None
    if all(abs(blob.box.width / blob.box.height - 1) < ROUND for blob in shapes):
        return None
    violins = []
    for blob in shapes:
        colour = commonest(rgb[blob.box.window][blob.own])
        keys = [key.colour for key in panel.legend] if len(shapes) > len(along.labels) else []
        index = next(iter(nearest_colours([to_hex(colour)], panel.background, keys)), None)
        style = Style(0, colour) if index is None else Style(index + 1, colour, panel.legend[index])
        violins.append(
            _violin(rgb[blob.box.window], blob.own, blob.box.moved(*origin), style, horizontal, panel.text_height)
        )
    return Found(violins, {"unexplained": 1 - len(shapes) / max(len(blobs), len(along.labels))})


def _sides(mask: Mask) -> tuple[Floats, Floats]:
    """The middle and the width of each row."""
    left, right = mask.argmax(axis=1), mask.shape[1] - mask[:, ::-1].argmax(axis=1)
    return (left + right) / 2, np.asarray(right - left, float)


def _is_violin(mask: Mask, text_height: float) -> bool:
    middles, widths = _sides(mask)
    widths = median_filter(widths, 7)
    tapering = ((widths > max(0.15 * widths.max(), 4)) & (widths < 0.85 * widths.max())).mean()
    wandering = np.quantile(np.abs(middles - np.median(middles)), 0.8)
    smooth = np.abs(np.diff(widths[3:-3])).max(initial=0) < 0.5 * widths.max() and len(np.unique(widths)) >= GRADED
    return bool(
        len(mask) > LONG * text_height and tapering > TAPERING and smooth and wandering < MIRRORED * widths.max() + 1
    )


def _violin(rgb: Rgb, mask: Mask, box: Box, style: Style, horizontal: bool, text_height: float) -> Violin:
    """The marks down its middle are told from grid lines and from each other by where its area puts them."""
    middles, spans = _sides(mask)
    widths, middle, rows = median_filter(spans, 7), round(float(np.median(middles))), np.arange(len(mask)) + 0.5
    first, half, third = np.interp([0.25, 0.5, 0.75], widths.cumsum() / widths.sum(), rows).tolist()
    half_width, length = max(round(CORE * text_height), 2), max(round(1.2 * text_height) | 1, 17)
    core = rgb[:, max(middle - half_width, 0) : middle + half_width].mean(axis=1)
    ridges = np.abs(core - median_filter(core, (length, 1))).max(axis=1)
    edges = np.r_[0, np.abs(core[2:] - core[:-2]).max(axis=1), 0]

    def nearest(levels: Floats, row: float, least: float) -> float | None:
        likely = levels * np.exp(-0.5 * ((rows - row) / (NEAR * len(rows))) ** 2)
        best = int(likely.argmax())
        around = slice(max(best - 4, 0), best + 5)
        peak = levels[around] * (levels[around] > 0.6 * levels[best])
        return float(np.average(rows[around], weights=peak)) if likely[best] > least else None

    median = nearest(ridges, half, MARKED)
    apart = edges * (np.abs(rows - (median or half)) > 5)
    low, high = nearest(apart * (rows < half), first, EDGE), nearest(apart * (rows > half), third, EDGE)
    capped = all(end[:3].max() > end[3:7].min() + 3 for end in (spans, spans[::-1]))
    return Violin(
        box.upright(horizontal),
        style,
        horizontal,
        box.top + (median or half),
        median is not None,
        (box.top + low, box.top + high) if low and high else (None, None),
        (box.top + 1, box.bottom - 1) if capped else (None, None),
    )
