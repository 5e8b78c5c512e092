"""Charts of kinds that are not read, known by what no supported kind has."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.audit.confidence import TRUSTED
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.notation.numbers import parse_number
from unchart.page import Page
from unchart.schema.errors import UnsupportedChart
from unchart.schema.result import Chart
from unchart.vision.colours import commonest

TREEMAP = "a treemap or a mosaic"
SCRAP = 0.02  # of a figure: a smaller plot with no axis is a piece of whatever the figure shows
LOST = 0.1  # the confidence under which a reading with no ticks or grid is as good as none
PRINTED = 0.3  # of a chart's points, from which its numbers are values and no scale
MARGIN = 0.25  # of a plot's size, around it, holds its labels
TICKS = 4  # numbers that make a scale; one fewer will do where next to nothing was read
OFF_SCALE = 0.04  # of a slanted axis, by which perspective moves a label
MOST_NUMBERS = 60
OBLIQUE = (15.0, 75.0)  # degrees from the level; a skewed scan leans less
BENT = 15.0  # degrees by which the scale of a dial turns from label to label, at least
SIDE = 400  # pixels: patches are sought in a picture of about this size
PATCH = 0.004  # of the picture, at least
PATCHES = 4
TILED = 0.85  # of their box is covered by the tiles of a treemap


def without_unsupported(page: Page, texts: Sequence[Text], charts: list[Chart]) -> list[Chart]:
    """A figure's readings, less those of such charts. Raises `UnsupportedChart` if it shows nothing else."""
    kinds = [_misread(page, texts, chart) for chart in charts] or [_by_scales(texts, TICKS, round_too=True)]
    if all(kinds):
        raise _refusal(str(kinds[0]))
    return [chart for chart, kind in zip(charts, kinds, strict=False) if not kind]


def refusal_for(page: Page, texts: Sequence[Text]) -> UnsupportedChart | None:
    """For a picture in which nothing was read, where weaker signs are enough to tell why."""
    kind = _by_scales(texts, TICKS - 1, round_too=True) or _by_patches(page.rgb, texts)
    return _refusal(kind) if kind else None


def _refusal(kind: str) -> UnsupportedChart:
    return UnsupportedChart(f"The image shows {kind}, which is not supported.")


def _misread(page: Page, texts: Sequence[Text], chart: Chart) -> str | None:
    """The values that are printed along a straight line stand as the labels of a slanted axis do."""
    if chart.confidence >= TRUSTED or chart.kind in ("polar", "radar"):
        return None
    points = [point for series in chart.series for point in series.points]
    if chart.kind != "pie" and sum(point.source == "label" for point in points) > PRINTED * len(points):
        return None
    plot = page.box_from_sent(Box(*chart.bbox))
    room = plot.grown(MARGIN * max(plot.width, plot.height))
    scrap, unscaled = plot.area < SCRAP * page.frame.area, not chart.axes.y.ticks
    own = [text for text in texts if room.holds(text.centre) or (scrap and unscaled)]
    lost = chart.confidence < LOST and chart.evidence.get("unsnapped")
    kind = _by_scales(own, TICKS - bool(lost), round_too=unscaled)
    shapeless = chart.kind == "bar" or (chart.kind == "pie" and (len(points) == 1 or not _is_round(page.rgb, plot)))
    patched = unscaled and shapeless and all(point.source != "label" for point in points)
    return kind or (_by_patches(page.rgb[room.window], own) if patched else None)


def _is_round(rgb: Rgb, plot: Box) -> bool:
    """Whether there is ink nearly all the way round, just inside the ellipse that a box holds."""
    turns = np.linspace(0, 2 * np.pi, 60)
    points = plot.centre + 0.46 * np.column_stack([plot.width * np.cos(turns), plot.height * np.sin(turns)])
    columns, rows = points.astype(int).clip(0, np.subtract(rgb.shape[1::-1], 1)).T
    return bool((np.abs(rgb[rows, columns] - commonest(rgb[plot.grown(4).window][0])).max(axis=1) > 12).mean() > 0.8)


def _by_patches(rgb: Rgb, texts: Sequence[Text]) -> str | None:
    """Large patches of flat colour, with numbers that make them a chart."""
    if sum(any(map(str.isdigit, text.string)) for text in texts) < 3:
        return None
    boxes, filled = _patches(rgb)
    if len(boxes) >= PATCHES and (filled > TILED).all():
        extent = (boxes[:, :2] + boxes[:, 2:]).max(axis=0) - boxes[:, :2].min(axis=0)
        varied = all(len(np.unique(sides // 4)) > 2 for sides in boxes[:, 2:].T)
        return TREEMAP if varied and boxes[:, 2:].prod(axis=1).sum() > TILED * extent.prod() else None
    return "a map, a contour plot or a flow diagram" if 2 * (filled < TILED).sum() > len(filled) else None


def _by_scales(texts: Sequence[Text], fewest: int, round_too: bool) -> str | None:
    numbers = [(*text.centre, number.value) for text in texts if (number := parse_number(text.string))]
    if not fewest <= len(numbers) <= MOST_NUMBERS:
        return None
    places, values = np.array(numbers)[:, :2], np.array(numbers)[:, 2]
    in_line = (np.abs(places[:, None] - places) < texts[0].height / 2).sum(axis=1)
    free = (in_line.min(axis=1) < 3) & (in_line.max(axis=1) < TICKS)  # neither in a table nor along a straight axis
    places, values = places[free], values[free]
    if _along_a_slant(places, values) >= fewest:
        return "a chart with slanted axes, such as a 3-D or ternary plot"
    for pair in combinations(values.argsort().tolist(), 2) if round_too else ():
        across, down = np.diff(places[_run(places, values, [*pair])], axis=0).T
        turns = np.degrees(np.diff(np.unwrap(np.arctan2(down, across)))) if len(down) >= TICKS else np.zeros(1)
        if np.abs(turns).min() > BENT and np.ptp(turns) < 1.5 * BENT:
            return "a gauge or a dial"
    return None


def _along_a_slant(places: Floats, values: Floats) -> int:
    """The most numbers that stand on one slanted line at the places that their values have on a scale."""
    first, last = np.nonzero(values[:, None] < values)
    strides = places[last] - places[first]
    lean = np.degrees(np.arctan2(*np.abs(strides).T))
    shares = (values - values[first, None]) / (values[last] - values[first])[:, None]
    off = np.linalg.norm(places[first, None] + shares[..., None] * strides[:, None] - places, axis=2)
    fitting = (off < OFF_SCALE * np.linalg.norm(strides, axis=1)[:, None]) & (shares > 0.1) & (shares < 0.9)
    fitting &= np.isclose(shares * 840, np.rint(shares * 840))  # ticks part an axis in up to eight equal steps
    return int(fitting[(lean > OBLIQUE[0]) & (lean < OBLIQUE[1])].sum(axis=1).max(initial=-2)) + 2


def _run(places: Floats, values: Floats, run: list[int]) -> list[int]:
    """Go on from two numbers for as long as the next of their series lies about as far on, and ahead."""
    step = values[run[1]] - values[run[0]]
    while step > 0:
        stride = places[run[-1]] - places[run[-2]]
        moves, length = places - places[run[-1]], float(np.linalg.norm(stride))
        fitting = np.isclose(values - values[run[-1]], step) & (moves @ stride > 0.4 * length**2)
        fitting &= np.abs(np.linalg.norm(moves, axis=1) - length) < 0.25 * length
        if not fitting.any():
            break
        run = [*run, int(np.where(fitting, moves @ stride, -np.inf).argmax())]
    return run


def _patches(rgb: Rgb) -> tuple[Floats, Floats]:
    """The left, top, width and height of each large patch of one colour, and the share of that box that it fills."""
    step = max(max(rgb.shape[:2]) // SIDE, 1)
    small = np.ascontiguousarray(rgb[::step, ::step])
    flat = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).max(axis=2) < 4
    flat &= np.abs(small - commonest(np.concatenate([small[0], small[-1]]))).max(axis=2) > 24
    outlines, _ = cv2.findContours(flat.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    large = [(*cv2.boundingRect(one), area) for one in outlines if (area := cv2.contourArea(one)) > PATCH * flat.size]
    found = np.reshape(large, (-1, 5))
    return found[:, :4], found[:, 4] / (found[:, 2:4] - 1).prod(axis=1)
