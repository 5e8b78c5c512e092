"""Plot areas as the file's paths complete them: the network may see part of one, miss one, or take two for one."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.intake.objects import UNKNOWN, Shape
from unchart.notation.numbers import parse_number
from unchart.vector.shapes import is_rectangle
from unchart.vision.maps import Ink, Maps

MOST_CLIPS = 200
AT_EDGE = 0.8  # text heights between an axis line and the edge of its plot area
ROW_GAP = 1.6  # widths of a bar: a wider gap is between two groups or two charts


def completed(
    plots: Sequence[Box], frame: Box, shapes: Sequence[Shape], maps: Maps, texts: Sequence[Text]
) -> list[Box]:
    if not shapes or not texts:
        return list(plots)
    height = float(np.median([text.height for text in texts]))
    found = _along_axes(_parted_by_frames(plots, shapes, maps), shapes, height)
    for horizontal in (False, True):
        for row in _rows_of_bars(shapes, horizontal, height):
            found = _with_row(found, row, horizontal, maps, texts, height)
    return [plot.within(frame) for plot in found]


def _parted_by_frames(plots: Sequence[Box], shapes: Sequence[Shape], maps: Maps) -> list[Box]:
    """Panels that touch look like one plot area, but each has its own frame or clips its own marks."""
    frames = {shape.box for shape in shapes if shape.paint.stroke and len(shape.points) == 5 and is_rectangle(shape)}
    frames = {box for box in frames if maps.mean(box, Ink.BAR) < 0.5} if len(frames) < MOST_CLIPS else set()
    clips = sorted({shape.clip for shape in shapes} | frames, key=lambda clip: -clip.area)[:MOST_CLIPS]
    parted = []
    for plot in plots:
        parts: list[Box] = []
        for clip in clips:
            fits = 0.02 * plot.area < clip.area < 0.8 * plot.area and clip.share_in(plot) > 0.85
            if (
                fits
                and all(clip.share_in(other) < 0.1 for other in parts)
                and (clip in frames or sum(shape.clip == clip and shape.paint.fill != UNKNOWN for shape in shapes) > 1)
            ):
                parts.append(clip)
        parted += parts if len(parts) > 1 and sum(part.area for part in parts) > 0.7 * plot.area else [plot]
    return parted


def _along_axes(plots: list[Box], shapes: Sequence[Shape], height: float) -> list[Box]:
    """A plot area is as wide as the axis line along its foot, and parts of it that stand on that line are one."""
    rules = [shape.box for shape in shapes if shape.box.height < 2.5 and shape.box.width > 8 * height]
    for rule in sorted(rules, key=lambda rule: rule.width)[:MOST_CLIPS]:
        on = [
            plot
            for plot in plots
            if abs(plot.bottom - rule.top) < AT_EDGE * height and rule.gap(plot, 0) < -0.8 * plot.width
        ]
        if len(on) == 1 and 0.3 * rule.width < on[0].width < rule.width - 3 * height:
            wider = on[0]._replace(left=min(rule.left, on[0].left), right=max(rule.right, on[0].right))
            if not any(other.share_in(wider) for other in plots if other is not on[0]):
                plots = [wider if plot is on[0] else plot for plot in plots]
    return plots


def _rows_of_bars(shapes: Sequence[Shape], horizontal: bool, height: float) -> list[list[Box]]:
    """Rectangles of one width that start from one level and stand close, all upright."""
    rows: dict[tuple[int, int], list[Box]] = {}
    for shape in shapes:
        if shape.paint.fill and min(shape.paint.fill[:3]) < 250 and is_rectangle(shape):
            box = shape.box.within(shape.clip).upright(horizontal)
            if box.width > 0.3 * height:
                rows.setdefault((round(box.top if horizontal else box.bottom), round(box.width / 2)), []).append(box)
    runs = []
    for row in (sorted(row) for row in rows.values()):
        cuts = [
            index + 1 for index, (a, b) in enumerate(pairwise(row)) if not -1 < b.left - a.right < ROW_GAP * a.width
        ]
        runs += [row[first:last] for first, last in pairwise([0, *cuts, len(row)])]
    return runs


def _with_row(
    plots: list[Box], row: list[Box], horizontal: bool, maps: Maps, texts: Sequence[Text], height: float
) -> list[Box]:
    """A row of bars widens the one plot that it runs out of. With none, it is a plot if its values are printed."""
    if len(row) < 2 or np.ptp([bar.height for bar in row]) < 1:
        return plots
    box, bars = Box.around(row).upright(horizontal), [bar.upright(horizontal) for bar in row]
    hosts = [plot for plot in plots if any(bar.share_in(plot) > 0.3 for bar in bars)]
    if len(hosts) == 1 and np.mean([maps.mean(bar, Ink.BAR) for bar in bars]) > 0.3:
        return [Box.around([plot, box]) if plot is hosts[0] else plot for plot in plots]
    numbers = [text for text in texts if text.roles[Role.X_TICK] < 0.5 and parse_number(text.string)]
    printed = sum(any(bar.distance(text.box) < 1.5 * height for text in numbers) for bar in bars)
    apart = not any(plot.share_in(box) or box.distance(plot) < height for plot in plots)
    large = min(box.width, box.height) > 3 * height and np.ptp([bar.height for bar in row]) > height
    return [*plots, box] if apart and large and printed == len(bars) else plots
