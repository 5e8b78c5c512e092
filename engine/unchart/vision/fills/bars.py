"""Bars and histograms: upright or lying, grouped, stacked, diverging or overlapping."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import share, upright
from unchart.coordinates.orientation import lean, zero
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED
from unchart.schema.result import MarkKind
from unchart.series.marks import Trace
from unchart.series.stacks import Block, are_bins, are_rooted, arrange, columns_of, find_baseline, stack_slack
from unchart.vision.blobs import find_blobs
from unchart.vision.fills.bins import NARROW_BINS, narrow_bins
from unchart.vision.fills.blocks import flat_blocks, unstriped, usual_width
from unchart.vision.fills.outlines import by_texture, is_stack, outlined_blocks
from unchart.vision.fills.regions import members
from unchart.vision.fills.stacks import layered_blocks
from unchart.vision.keys import Look, match_keys
from unchart.vision.looks import fill_name
from unchart.vision.maps import Ink
from unchart.vision.reading import Reading
from unchart.vision.view import Scene, View
from unchart.vision.whiskers import add_error_bars

INKS = (Ink.BAR,)

UNCERTAIN_BINS = 3.0  # pixels; a narrower bin is easily mistaken for its neighbour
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
    blocks = flat_blocks(scene, series, horizontal)
    overlapping = any(len(fills) > 1 for fills in series.values())
    if overlapping and not _all_rooted(scene.view, blocks, horizontal):
        series, overlapping = {index: [index] for index in looks}, False
        blocks = flat_blocks(scene, series, horizontal)
    reading = _reading(scene.view, blocks, looks, horizontal, overlapping)
    if blocks and reading.traces[0].kind == "histogram" and not reading.stacked and usual_width(blocks) < NARROW_BINS:
        bins = narrow_bins(scene, series, reading.baseline, horizontal)
        reading = _reading(scene.view, bins or blocks, looks, horizontal, overlapping)
        reading.evidence["narrow_bins"] = float(reading.traces[0].marks[0].width < UNCERTAIN_BINS)
        return reading
    reading.evidence["irregular"] += _textured(scene)
    if reading.stacked and not scene.view.fill_keys:
        reading.evidence["irregular"] += _shuffled(blocks)
    if blocks and reading.traces[0].kind == "bar" and not reading.stacked:
        reading.handicap += STRIPED * (1 - len(unstriped(blocks, NARROW_BINS / 2)) / len(blocks))
    elif blocks and usual_width(blocks) < NARROW_BINS and _is_grey(scene):
        reading.handicap += STRIPED
    return reading


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for mark in (mark for trace in reading.traces for mark in trace.marks):
        top, bottom = sorted((mark.end, mark.end if mark.base is None else mark.base))
        box = Box(mark.along - mark.width / 2, top, mark.along + mark.width / 2, bottom)
        upright(canvas, reading.horizontal)[box.grown(1).window] = 1


def _misses(view: View, reading: Reading) -> bool:
    drawn = np.zeros(view.shape, np.uint8)
    draw(reading, drawn)
    return max(share(drawn == 0, view.filled), reading.evidence["irregular"]) > OUTLINE_HANDICAP


def _shuffled(blocks: list[Block]) -> float:
    """Of the pairs of series that share several stacks, the share that swap places, as the cells of a heat map do."""
    stacks = ([block.series for block in sorted(column, key=lambda block: block.top)] for column in columns_of(blocks))
    pairs = Counter(pair for stack in stacks for pair in combinations(stack, 2))
    repeated = [(b, a) in pairs for (a, b), count in pairs.items() if a != b and (count > 1 or (b, a) in pairs)]
    return float(np.mean(repeated)) if len(repeated) > 10 else 0.0


def _textured(scene: Scene) -> float:
    """The share of the bars' insides that is not flat colour, beyond what lines and error bars explain."""
    view = scene.view
    inside = cv2.erode(view.filled.view(np.uint8), np.ones((7, 7), np.uint8)).view(bool) & ~view.lettering
    return max(0.0, 3 * (share(scene.palette.fills.labels < 0, inside) - 0.3))


def _lies_down(view: View) -> bool:
    """Bars share their width and differ in length; the axes break a tie."""
    boxes = [blob.box for blob in find_blobs(view.filled, 2)[:60]]
    stats = np.array([(box.left, box.top, box.width, box.height) for box in boxes if box.area > 0.02 * boxes[0].area])
    lying = lean(view.panel)
    if len(stats) > 1:
        left, top, width, height = stats.T

        def shared(values: NDArray[np.int32]) -> float:
            return float((np.abs(values[:, None] - values) <= view.maps.stride + 1).mean(axis=1).max())

        lying += (
            shared(height)
            - shared(width)
            + max(shared(left), shared(left + width))
            - max(shared(top + height), shared(top))
        )
        apart = [
            np.mean(np.minimum.outer(a + n, a + n) <= np.maximum.outer(a, a)) for a, n in ((top, height), (left, width))
        ]
        lying += 2 * (apart[0] - apart[1])
    return bool(lying > 0)


def _zero(view: View, horizontal: bool) -> float | None:
    level = zero(view.panel, horizontal)
    return None if level is None else level - view.origin[not horizontal]


def _all_rooted(view: View, blocks: list[Block], horizontal: bool) -> bool:
    slack = stack_slack(view.panel)
    return bool(blocks) and are_rooted(blocks, find_baseline(blocks, _zero(view, horizontal), horizontal, slack), slack)


def _reading(view: View, blocks: list[Block], looks: dict[int, Look], horizontal: bool, overlapping: bool) -> Reading:
    if not blocks:
        return Reading([], evidence={"irregular": 1.0})
    slack = stack_slack(view.panel)
    bars = arrange(blocks, find_baseline(blocks, _zero(view, horizontal), horizontal, slack), slack, overlapping)
    binned = are_bins(bars, view.panel, horizontal, view.amount(Ink.WHISKER) > 0.1 * len(bars.columns))
    kind: MarkKind = (
        "histogram" if view.options.kind == "histogram" or (binned and view.options.kind != "bar") else "bar"
    )
    traces, keys = [], match_keys(view, [looks[series] for series in bars.marks])
    for (series, marks), key in zip(bars.marks.items(), keys, strict=True):
        look = looks[series]
        fill = "solid" if look.texture is None else fill_name(look.texture, view.panel.background)
        traces.append(Trace(kind, look.colour, marks, key, fill=fill))
        if not bars.stacked and kind == "bar" and blocks[0].width > NARROW_BINS:
            add_error_bars(view, marks, horizontal, 1)
    missing = 1 - sum(map(len, bars.marks.values())) / (len(bars.marks) * len(bars.columns))
    handicap, evidence = 0.2 * bars.stacked * missing, {"irregular": bars.irregular}
    return Reading(traces, horizontal, bars.stacked, bars.baseline, handicap=handicap, evidence=evidence)
