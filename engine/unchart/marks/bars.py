"""Bars and histograms: upright or lying, grouped, stacked, diverging or overlapping."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import share, upright
from unchart.marks.bins import NARROW_BINS, narrow_bins
from unchart.marks.blocks import Block, columns_of, flat_blocks, unstriped, usual_width
from unchart.marks.keys import Look, match_keys
from unchart.marks.looks import fill_name
from unchart.marks.outlines import by_texture, is_stack, outlined_blocks
from unchart.marks.regions import members
from unchart.marks.stacks import layered_blocks
from unchart.marks.whiskers import add_error_bars
from unchart.scene.blobs import find_blobs
from unchart.scene.box import Box
from unchart.scene.colour import COLOURED
from unchart.scene.maps import Ink
from unchart.scene.reading import Mark, Reading, Trace
from unchart.scene.view import Scene, View
from unchart.schema.result import MarkKind

INKS = (Ink.BAR,)

UNCERTAIN_BINS = 3.0  # pixels; a narrower bin is easily mistaken for its neighbour
TOUCHING = 0.15  # of a bar's width: the widest gap between the bins of a histogram
STRIPED = 0.4  # the handicap of bars that are all as high as their neighbours, as the strips of hatching are
OUTLINE_HANDICAP = 0.04  # flat colour gives the more exact edges, so outlines must explain this much more


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    if not view.may_hold(Ink.BAR):
        return []
    whiskered = view.amount(Ink.WHISKER) > 0.3  # a white bar may pass for background, but its error bar does not
    horizontal = _lies_down(view)
    readings = [_by_colour(scene, horizontal)] if scene.palette.fills.colours else []
    doubtful = not readings or _misses(view, readings[0])
    named = sum(trace.key is not None for reading in readings for trace in reading.traces)
    complete = readings and len({len(trace.marks) for trace in readings[0].traces}) == 1
    if complete and 1 < named == len(view.fill_keys) and readings[0].evidence["irregular"] < 0.1:
        return readings
    plain = whiskered or _is_grey(scene) or named < len(view.fill_keys)
    for framed, wanted in ((False, doubtful), (True, doubtful or plain)):
        if wanted:
            readings.append(_by_outline(view, horizontal, framed))
    return [reading for reading in readings if reading.traces]


def _is_grey(scene: Scene) -> bool:
    return all(np.ptp(colour) < COLOURED for colour in scene.palette.fills.colours)


def _by_outline(view: View, horizontal: bool, framed: bool) -> Reading:
    seen = outlined_blocks(view, horizontal, framed)
    blocks, textures = layered_blocks(view, seen, horizontal)
    layered, unparted = bool(blocks), 0.0
    if seen and not blocks:
        blocks, textures = seen, by_texture(view, seen, horizontal)
        unparted = float(np.mean([is_stack(view, block, horizontal) for block in seen]))
    looks = {index: Look(look[:3], filled=True, texture=look) for index, look in enumerate(textures)}
    reading = _reading(view, blocks, looks, horizontal, False)
    reading.evidence["irregular"] += unparted > 0.25
    reading.evidence["patterned_stack"] = float(layered)
    return replace(reading, handicap=reading.handicap + OUTLINE_HANDICAP, outlined=framed and unparted <= 0.25)


def _by_colour(scene: Scene, horizontal: bool) -> Reading:
    looks = {index: Look(colour, filled=True) for index, colour in enumerate(scene.palette.fills.colours)}
    series = members(scene)
    blocks = _without_rules(scene.view, flat_blocks(scene, series, horizontal), looks)
    overlapping = any(len(fills) > 1 for fills in series.values())
    if overlapping and not _all_rooted(scene.view, blocks, horizontal):
        series, overlapping = {index: [index] for index in looks}, False
        blocks = _without_rules(scene.view, flat_blocks(scene, series, horizontal), looks)
    reading = _reading(scene.view, blocks, looks, horizontal, overlapping)
    if blocks and reading.traces[0].kind == "histogram" and not reading.stacked and usual_width(blocks) < NARROW_BINS:
        bins = narrow_bins(scene, series, reading.baseline, horizontal)
        reading = _reading(scene.view, bins or blocks, looks, horizontal, overlapping)
        reading.evidence["narrow_bins"] = float(reading.traces[0].marks[0].width < UNCERTAIN_BINS)
        return reading
    reading.evidence["irregular"] += _textured(scene)
    if blocks and reading.traces[0].kind == "bar" and not reading.stacked:
        reading.handicap += STRIPED * (1 - len(unstriped(blocks, NARROW_BINS / 2)) / len(blocks))
    elif blocks and usual_width(blocks) < NARROW_BINS and _is_grey(scene):
        reading.handicap += STRIPED
    return reading


def _without_rules(view: View, blocks: list[Block], looks: dict[int, Look]) -> list[Block]:
    """A grey that the legend does not name and that shows only as slivers is that of outlines, hatching or a grid."""
    keys = dict(zip(looks, match_keys(view, list(looks.values())), strict=True))
    thick = {block.series for block in blocks if block.bottom - block.top > _slack(view)}
    kept = [b for b in blocks if b.series in thick or keys[b.series] or np.ptp(looks[b.series].colour) >= COLOURED]
    return kept or blocks


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for mark in (mark for trace in reading.traces for mark in trace.marks):
        top, bottom = sorted((mark.end, mark.end if mark.base is None else mark.base))
        box = Box(mark.along - mark.width / 2, top, mark.along + mark.width / 2, bottom)
        upright(canvas, reading.horizontal)[box.grown(1).window] = 1


def _misses(view: View, reading: Reading) -> bool:
    drawn = np.zeros(view.shape, np.uint8)
    draw(reading, drawn)
    return max(share(drawn == 0, view.filled), reading.evidence["irregular"]) > OUTLINE_HANDICAP


def _textured(scene: Scene) -> float:
    """The share of the bars' insides that is not flat colour, beyond what lines and error bars explain."""
    view = scene.view
    inside = cv2.erode(view.filled.view(np.uint8), np.ones((7, 7), np.uint8)).view(bool) & ~view.lettering
    return max(0.0, 3 * (share(scene.palette.fills.labels < 0, inside) - 0.3))


def _lies_down(view: View) -> bool:
    """Bars share their width and differ in length; the axes break a tie."""
    panel = view.panel
    boxes = [blob.box for blob in find_blobs(view.filled, 2)[:60]]
    stats = np.array([(box.left, box.top, box.width, box.height) for box in boxes if box.area > 0.02 * boxes[0].area])
    lean = 0.6 * (bool(panel.bottom.calibration) - bool(panel.left.calibration))
    lean += 0.3 * (bool(panel.left.labels) and not panel.left.calibration)
    if len(stats) > 1:
        left, top, width, height = stats.T

        def shared(values: NDArray[np.int32]) -> float:
            return float((np.abs(values[:, None] - values) <= view.maps.stride + 1).mean(axis=1).max())

        lean += (
            shared(height)
            - shared(width)
            + max(shared(left), shared(left + width))
            - max(shared(top + height), shared(top))
        )
        apart = [
            np.mean(np.minimum.outer(a + n, a + n) <= np.maximum.outer(a, a)) for a, n in ((top, height), (left, width))
        ]
        lean += 2 * (apart[0] - apart[1])
    return bool(lean > 0)


def _baseline(view: View, blocks: list[Block], horizontal: bool) -> float:
    """Zero on the value axis if bars start there, else the edge that most of them share."""
    calibration = (view.panel.bottom if horizontal else view.panel.left).calibration
    starts, ends = np.array([(b.top, b.bottom) if horizontal else (b.bottom, b.top) for b in blocks]).T
    edges = np.r_[starts, ends]
    slack = _slack(view)
    if calibration and calibration.scale == "linear":
        zero = float(calibration.pixel(0)) - view.origin[not horizontal]
        if np.abs(edges - zero).min() <= slack:
            return zero
    near = np.abs(edges[:, None] - edges) <= slack / 2
    votes = near @ np.r_[np.ones(len(starts)), np.full(len(ends), 0.99)] + 1e-4 * edges * (-1 if horizontal else 1)
    return float(np.median(edges[near[votes.argmax()]]))


def _slack(view: View) -> float:
    return max(3.0, 0.35 * view.panel.text_height)


def _all_rooted(view: View, blocks: list[Block], horizontal: bool) -> bool:
    if not blocks:
        return False
    baseline = _baseline(view, blocks, horizontal)
    return bool(np.mean([min(abs(b.top - baseline), abs(b.bottom - baseline)) <= _slack(view) for b in blocks]) > 0.75)


def _reading(view: View, blocks: list[Block], looks: dict[int, Look], horizontal: bool, overlapping: bool) -> Reading:
    if not blocks:
        return Reading([], evidence={"irregular": 1.0})
    baseline, columns = _baseline(view, blocks, horizontal), columns_of(blocks)
    marks: dict[int, list[Mark]] = {}
    floating = 0
    for column in columns:
        for series, mark, adrift in _stack(view, _one_each(column), baseline, overlapping):
            marks.setdefault(series, []).append(mark)
            floating += adrift
    stacked = not overlapping and any(len(_one_each(column)) > 1 for column in columns)
    kind = _kind(view, columns, horizontal, overlapping, grouped=len(marks) > 1 and not (stacked or overlapping))
    traces = []
    for series, key in zip(marks, match_keys(view, [looks[series] for series in marks]), strict=True):
        look = looks[series]
        fill = "solid" if look.texture is None else fill_name(look.texture, view.panel.background)
        traces.append(Trace(kind, look.colour, marks[series], key, fill=fill))
        if not stacked and kind == "bar" and blocks[0].width > NARROW_BINS:
            add_error_bars(view, marks[series], horizontal, 1)
    widths = np.array([block.width for block in blocks])
    odd = np.abs(widths - np.median(widths)) > 0.2 * np.median(widths) + 2
    doubled = sum(len(column) - len(_one_each(column)) for column in columns)
    reading = Reading(traces, horizontal, stacked, baseline)
    reading.evidence["irregular"] = (odd.sum() + floating + doubled) / len(blocks)
    reading.handicap = 0.2 * stacked * (1 - sum(map(len, marks.values())) / (len(marks) * len(columns)))
    return reading


def _one_each(column: list[Block]) -> list[Block]:
    """A series has one bar in a column: its longest piece, with any that lie right next to it."""
    kept: dict[int, Block] = {}
    for block in sorted(column, key=lambda block: block.top - block.bottom):
        first = kept.setdefault(block.series, block)
        if max(first.top, block.top) - min(first.bottom, block.bottom) < 4:
            first.top, first.bottom = min(first.top, block.top), max(first.bottom, block.bottom)
    longest = list(kept.values())
    return [
        b
        for b in longest
        if not any(o.top + 1 < b.top and b.bottom < o.bottom - 1 and b.bottom - b.top < 4 for o in longest)
    ]


def _stack(view: View, column: list[Block], baseline: float, overlapping: bool) -> list[tuple[int, Mark, bool]]:
    """Each block as a mark that starts where the one before it ends, and whether it floats."""
    stacked = []
    for side in (-1, 1):
        reached = baseline
        previous: Mark | None = None
        own = [block for block in column if ((block.top + block.bottom) / 2 > baseline) == (side > 0)]
        for block in sorted(own, key=lambda block: side * (block.top + block.bottom)):
            base, end = (block.top, block.bottom)[::side]
            joined = abs(base - reached) <= _slack(view) or (overlapping and side * (base - baseline) > 0)
            if joined:
                base = baseline if previous is None else (base + reached) / 2
                if previous:
                    previous.end = base
            mark = Mark(block.middle, end, base, block.width)
            stacked.append((block.series, mark, not joined))
            if not overlapping:
                reached, previous = end, mark
    return stacked


def _kind(view: View, columns: list[list[Block]], horizontal: bool, overlapping: bool, grouped: bool) -> MarkKind:
    """A histogram's bars touch, along a numeric axis."""
    side = view.panel.left if horizontal else view.panel.bottom
    if view.options.kind in ("bar", "histogram"):
        return "histogram" if view.options.kind == "histogram" and side.calibration else "bar"
    if not side.calibration or side.calibration.scale == "time" or len(columns) < 4 or grouped:
        return "bar"
    if view.amount(Ink.WHISKER) > 0.1 * len(columns) and not overlapping:
        return "bar"
    widths = np.array([column[0].width for column in columns])
    gaps = np.diff([column[0].middle for column in columns]) - (widths[1:] + widths[:-1]) / 2
    years = all(1500 < level < 2200 and level == round(level) for _, level in side.calibration.ticks)
    return (
        "histogram" if overlapping or np.median(gaps) <= max(2.5, TOUCHING * np.median(widths) * (not years)) else "bar"
    )
