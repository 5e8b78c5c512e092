"""Box plots."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Mask, Rgb, upright
from unchart.drawing.box import Box
from unchart.series.marks import Mark, Trace
from unchart.series.stacks import Block, columns_of
from unchart.vision.blobs import find_blobs
from unchart.vision.fills.blocks import usual_width
from unchart.vision.fills.outlines import by_texture, fit_block, seen_blocks
from unchart.vision.keys import Look, match_keys
from unchart.vision.looks import fill_name
from unchart.vision.maps import Ink
from unchart.vision.reading import Reading
from unchart.vision.view import Scene, View
from unchart.vision.whiskers import whisker_end

INKS = (Ink.BOX,)

SIDE = 20  # levels across the side of a box


def read(scene: Scene) -> list[Reading]:
    view = scene.view
    if not (view.may_hold(Ink.BOX) or (view.may_hold(Ink.BAR) and view.amount(Ink.WHISKER) > 0.3 and _afloat(view))):
        return []
    ways = [False] * bool(view.panel.left.calibration) + [True] * bool(view.panel.bottom.calibration)
    return [reading for horizontal in ways or [False] for reading in _read_along(view, horizontal)]


def _read_along(view: View, horizontal: bool) -> list[Reading]:
    rgb, reach = upright(view.rgb, horizontal), int(max(2 * view.maps.stride, 0.35 * view.panel.text_height))
    blocks = [_fitted(rgb, rough, reach) for rough in _rough_boxes(view, horizontal)]
    if not blocks:
        return []
    marks = [_mark(view, block, horizontal) for block in blocks]
    halves = [
        replace(block, bottom=mark.end) if 2 * mark.end > block.top + block.bottom else replace(block, top=mark.end)
        for block, mark in zip(blocks, marks, strict=True)
    ]
    textures = by_texture(view, halves, horizontal)
    keys = match_keys(view, [Look(look[:3], filled=True, texture=look) for look in textures])
    traces = [
        Trace("box", look[:3], own, key, fill=fill_name(look, view.panel.background))
        for series, (look, key) in enumerate(zip(textures, keys, strict=True))
        if (own := [mark for mark, half in zip(marks, halves, strict=True) if half.series == series])
    ]
    return [Reading(traces, horizontal, evidence={"irregular": _barlike(traces, horizontal)})]


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for mark in (mark for trace in reading.traces for mark in trace.marks):
        top, bottom = (bound or 0.0 for bound in mark.bounds)
        box = Box(mark.along - mark.width / 2, top, mark.along + mark.width / 2, bottom)
        upright(canvas, reading.horizontal)[box.grown(2).window] = 1


def _afloat(view: View) -> bool:
    """Whether what passes for bars has no side in common, as bars have their base."""
    sides = np.array([blob.box for blob in find_blobs(view.filled, round(view.panel.text_height))[:20]])
    return len(sides) > 1 and bool(
        (np.abs(sides[:, None] - sides) < 2 * view.maps.stride).sum(axis=0).max() < 0.6 * len(sides)
    )


def _barlike(traces: list[Trace], horizontal: bool) -> float:
    """The share of boxes that have no whisker at all, or that start from one level with none there."""
    marks, side = [mark for trace in traces for mark in trace.marks], int(not horizontal)
    starts = np.array([mark.bounds[side] if mark.whiskers[side] is None else np.nan for mark in marks], float)
    level = (np.abs(starts[:, None] - starts) < 2).sum(axis=1).max()
    return max(level * (level > 1), sum(mark.whiskers == (None, None) for mark in marks)) / len(marks)


def _rough_boxes(view: View, horizontal: bool) -> list[Block]:
    """The halves that the network sees between borders, put together, and any box too flat to have an inside."""
    filled = upright(view.filled, horizontal)
    blobs = [Block(0, b.box.left + 1, b.box.right - 1, b.box.top, b.box.bottom) for b in find_blobs(filled, 3)]
    halves = seen_blocks(view, horizontal) or blobs
    if not halves:
        return []
    width = usual_width(halves)
    if (
        blobs
        and 2 * width < (whole := usual_width(blobs))
        and len(blobs) >= len(view.panel.bottom.labels)
        and not view.panel.legend
    ):
        halves, width = blobs, whole  # hatching or a patchy inside has cut the boxes up
    parts = [
        replace(half, left=half.left + index * half.width / count, right=half.left + (index + 1) * half.width / count)
        for half in halves
        if (count := round((half.width + 0.2 * width) / (1.2 * width))) and half.width > 0.6 * width
        for index in range(count)
    ]
    wide = [blob for blob in blobs if 0.8 * width < blob.width < 1.4 * width + 8]
    flat = [blob for blob in wide if not any(blob.left < part.middle < blob.right for part in parts)]
    return [_whole(max(column, key=lambda half: half.box.area), filled) for column in columns_of(parts + flat)]


def _whole(half: Block, filled: Mask) -> Block:
    """Grown over the rows that are filled for most of its width."""
    solid = np.flatnonzero(filled[:, half.box.window[1]].mean(axis=1) > 0.7)
    runs = np.split(solid, np.flatnonzero(np.diff(solid) > 4) + 1)
    own = [run for run in runs if len(run) and run[0] < half.bottom and run[-1] >= half.top]
    return replace(half, top=own[0][0] + 1, bottom=max(own[-1][-1], own[0][0] + 2)) if own else half


def _fitted(rgb: Rgb, rough: Block, reach: int) -> Block:
    """A box reaches as far as both its sides do; the network may stop short, or go on to the whiskers' caps."""
    block = fit_block(rgb, rough, reach)
    strips = rgb[..., 1].take(np.rint([[block.left], [block.right]]).astype(int) + np.arange(-2, 2), 1, mode="clip")
    sided = np.flatnonzero(np.ptp(strips, axis=2).min(axis=1) > SIDE)
    runs = np.split(sided, np.flatnonzero(np.diff(sided) > 3) + 1)
    run = max(runs, key=lambda run: np.count_nonzero((run > rough.top) & (run < rough.bottom)))
    if len(run) < 4 or run[0] > rough.bottom or run[-1] < rough.top or len(run) > 0.8 * len(rgb):
        return block
    return fit_block(rgb, replace(block, top=run[0] + 1.0, bottom=float(run[-1])), max(reach // 2, 2))


def _mark(view: View, block: Block, horizontal: bool) -> Mark:
    mark = Mark(block.middle, _median(view, block, horizontal), width=block.width, bounds=(block.top, block.bottom))
    mark.whiskers = (
        whisker_end(view, mark, block.top, -1, horizontal, 1),
        whisker_end(view, mark, block.bottom, 1, horizontal, 1),
    )
    return mark


def _median(view: View, block: Block, horizontal: bool) -> float:
    """The strongest line across a box, or if it has none, the heavier of its ends."""
    rim = max(1.5, view.panel.text_height / 8)
    rows, columns = Box(block.left + rim + 1, block.top - rim, block.right - rim - 1, block.bottom + rim).window
    inside = upright(view.rgb, horizontal)[rows, columns]
    if not inside.size:
        return (block.top + block.bottom) / 2
    flanks = np.abs(np.linspace(-1, 1, inside.shape[1])) > 0.4  # a mean is often marked in the middle
    shades = np.percentile(inside[:, flanks], (35, 65), axis=1).mean(axis=0)  # without the dots of single observations
    at = rows.start + np.arange(len(shades)) + 0.5
    within = (at > block.top + rim) & (at < block.bottom - rim)
    ruled = np.abs(shades - np.median(shades[within] if within.any() else shades, axis=0)).max(axis=1)
    ruled[(at < block.top - 0.5) | (at > block.bottom + 0.5)] = 0
    strong = np.flatnonzero(ruled > max(0.5 * ruled[within].max(initial=0), 15))
    lines = [run for run in np.split(strong, np.flatnonzero(np.diff(strong) > 1) + 1) if len(run)]
    inner = [
        run for run in lines if within[run].any() and at[run[0]] > block.top + 1 and at[run[-1]] < block.bottom - 1
    ]
    line = max(inner or lines, key=lambda run: float(ruled[run].sum()), default=None)
    return (block.top + block.bottom) / 2 if line is None else float(np.average(at[line], weights=ruled[line]))
