"""Rectangles of flat colour. Everything here is upright: a horizontal chart is transposed first."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart.arrays import Mask, upright
from unchart.series.stacks import Block
from unchart.vision.blobs import find_blobs
from unchart.vision.fills.regions import region
from unchart.vision.pixels import block_end
from unchart.vision.view import Scene

NARROW = 0.55  # of the usual width; narrower pieces are text, corners or noise


def flat_blocks(scene: Scene, series: dict[int, list[int]], horizontal: bool) -> list[Block]:
    view = scene.view
    probability, lettering = upright(view.filled, horizontal), upright(view.lettering, horizontal)
    blocks = []
    for index, fills in series.items():
        mask = region(scene, fills, horizontal)
        found = []
        for left, top, own in find_blobs(mask):
            height, width = own.shape
            sure = float(probability[top : top + height, left : left + width][own].mean()) > 0.35
            if sure or (height <= view.panel.text_height / 2 and width > 3):
                found += [replace(part, sure=sure) for part in _steps(index, own, lettering, left, top)]
        blocks += _rejoined(found)
    blocks = _regular(blocks)
    rgb = upright(view.rgb, horizontal)
    for block in blocks:
        sides = float(block.left), float(block.right), int(block.top), int(block.bottom)
        block.top, block.bottom = (block_end(rgb, lettering, *sides, step) for step in (-1, 1))
    return blocks


def _steps(series: int, own: Mask, lettering: Mask, left: int, top: int) -> list[Block]:
    """Part a blob of touching bars where either end steps."""
    height, width = own.shape
    if own.all():
        return [Block(series, left, left + width, top, top + height)]
    columns, ends = np.arange(width), []
    for end, beyond in ((own.argmax(axis=0), -1), (height - own[::-1].argmax(axis=0), 0)):
        notched = lettering[(top + end + beyond).clip(0, len(lettering) - 1), left + columns]
        if notched.any():  # text on a bar hides its end, which is then at least as far as its other columns show
            end = (
                np.where(notched, end[notched].min() if beyond else end[notched].max(), end)
                if notched.all()
                else (end[~notched][np.abs(columns[:, None] - columns[~notched]).argmin(axis=1)])
            )
        ends.append(np.sort([end[(columns + shift).clip(0, width - 1)] for shift in (-1, 0, 1)], axis=0)[1])
    cuts = [0, *(np.flatnonzero(np.abs(np.diff(ends)).max(axis=0)) + 1).tolist(), width]
    parts = [Block(series, left + a, left + b, top + ends[0][a], top + ends[1][a]) for a, b in pairwise(cuts)]
    mirrored = parts[0].width <= 2 and np.abs(np.subtract(ends, np.flip(ends, 1))).max() <= 2
    if mirrored and np.ptp(ends, axis=1).max() <= width / 2 + 1:  # one bar, with round corners
        return [Block(series, left, left + width, top + ends[0].min(), top + ends[1].max())]
    wide = usual_width(parts, by_area=False)
    kept = [part for part in parts if part.width >= 0.3 * wide]
    for part, following in pairwise(kept):
        part.right = following.left = (part.right + following.left) / 2
    kept[0].left, kept[-1].right = left, left + width
    return kept


def _rejoined(blocks: list[Block]) -> list[Block]:
    """Join side by side what a grid line, an error bar or noise cut in two."""
    joined: list[Block] = []
    for block in sorted(blocks, key=lambda block: block.left):
        last = joined[-1] if joined else None
        if (
            last
            and -1 <= block.left - last.right <= 2
            and max(abs(block.top - last.top), abs(block.bottom - last.bottom)) < 1
        ):
            last.right, last.sure = block.right, last.sure or block.sure
        else:
            joined.append(block)
    return joined


def unstriped(blocks: list[Block], gap: float) -> list[Block]:
    """Upright hatching, or an error bar down to the axis, cuts a bar into strips with the same ends."""
    runs: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: (block.left, block.right)):
        level = (run for run in runs[-3:] if max(abs(run[-1].top - block.top), abs(run[-1].bottom - block.bottom)) <= 1)
        if run := next(
            (run for run in level if block.left - run[-1].right < gap and block.series == run[-1].series), None
        ):
            run.append(block)
        else:
            runs.append([block])
    if sum(len(run) > 1 for run in runs) < 0.3 * len(runs) and max(map(len, runs), default=0) < 4:
        return blocks  # a few neighbours that happen to be equal
    return [replace(run[0], right=max(block.right for block in run)) for run in runs]


def usual_width(blocks: list[Block], by_area: bool = True) -> float:
    """The median width, weighted so that slivers don't count."""
    widths = np.array([block.width for block in blocks])
    weights = np.sqrt(widths * [abs(block.bottom - block.top) for block in blocks]) if by_area else np.sqrt(widths)
    order = widths.argsort()
    return float(widths[order][np.searchsorted(weights[order].cumsum(), 0.45 * weights.sum())])


def _regular(blocks: list[Block]) -> list[Block]:
    """Bars have one width: drop the slivers, and part touching bars of equal height."""
    sure = [block for block in blocks if block.sure]
    if not sure:
        return []
    width = usual_width(sure)
    ends = np.array([[block.top, block.bottom] for block in sure]).ravel()
    gaps = np.diff(sorted(block.left for block in sure))
    pitch = float(np.median(near)) if len(near := gaps[(gaps > 0.7 * width) & (gaps < 1.3 * width + 2)]) else width
    regular = []
    for block in blocks:
        rests = np.abs(ends[:, None] - [block.top, block.bottom]).min() <= 2
        if block.width < NARROW * width or not (block.sure or (rests and abs(block.width - width) <= 2)):
            continue
        count = max(1, round((block.width + pitch - width) / pitch))
        edges = np.linspace(block.left, block.right, count + 1).tolist()
        regular += [replace(block, left=a, right=b) for a, b in pairwise(edges)]
    return regular
