"""Rectangles as bars: their baseline, columns and stacks. All is upright: a horizontal chart is transposed first."""

from dataclasses import dataclass

import numpy as np

from unchart.coordinates.orientation import sides
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.series.marks import Mark

TOUCHING = 0.15  # of a bar's width: the widest gap between the bins of a histogram
ROOTED = 0.75  # of the bars start at the baseline, if they are drawn one over another


@dataclass
class Block:
    series: int
    left: float
    right: float
    top: float
    bottom: float
    sure: bool = True  # whether the network also saw a bar here

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(frozen=True)
class Bars:
    marks: dict[int, list[Mark]]  # by series
    columns: list[list[Block]]
    baseline: float
    stacked: bool
    overlapping: bool
    irregular: float  # the share of blocks that differ in width, float, or repeat a series in their column


def stack_slack(panel: Panel) -> float:
    """The widest gap between bars that stand on one another, in pixels."""
    return max(3.0, 0.35 * panel.text_height)


def arrange(blocks: list[Block], baseline: float, slack: float, overlapping: bool) -> Bars:
    """`overlapping` bars all start at the baseline; others are stacked where they share a column."""
    columns = columns_of(blocks)
    singles = [_one_each(column) for column in columns]
    marks: dict[int, list[Mark]] = {}
    floating = 0
    for series, mark, adrift in (bar for column in singles for bar in _stack(column, baseline, slack, overlapping)):
        marks.setdefault(series, []).append(mark)
        floating += adrift
    widths = np.array([block.width for block in blocks])
    odd = int((np.abs(widths - np.median(widths)) > 0.2 * np.median(widths) + 2).sum())
    doubled = len(blocks) - sum(map(len, singles))
    stacked = not overlapping and any(len(column) > 1 for column in singles)
    return Bars(marks, columns, baseline, stacked, overlapping, (odd + floating + doubled) / len(blocks))


def find_baseline(blocks: list[Block], zero: float | None, horizontal: bool, slack: float) -> float:
    """The pixel of zero if bars start there, else the edge that most of them share."""
    starts, ends = np.array([(b.top, b.bottom) if horizontal else (b.bottom, b.top) for b in blocks]).T
    edges = np.r_[starts, ends]
    if zero is not None and np.abs(edges - zero).min() <= slack:
        return zero
    near = np.abs(edges[:, None] - edges) <= slack / 2
    votes = near @ np.r_[np.ones(len(starts)), np.full(len(ends), 0.99)] + 1e-4 * edges * (-1 if horizontal else 1)
    return float(np.median(edges[near[votes.argmax()]]))


def are_rooted(blocks: list[Block], baseline: float, slack: float) -> bool:
    return bool(np.mean([min(abs(b.top - baseline), abs(b.bottom - baseline)) <= slack for b in blocks]) > ROOTED)


def are_bins(bars: Bars, panel: Panel, horizontal: bool, whiskered: bool) -> bool:
    """A histogram's bars touch, along a numeric axis, and have no error bars."""
    calibration, columns = sides(panel, horizontal)[0].calibration, bars.columns
    grouped = len(bars.marks) > 1 and not (bars.stacked or bars.overlapping)
    if not calibration or calibration.scale == "time" or len(columns) < 4 or grouped:
        return False
    widths = np.array([column[0].width for column in columns])
    gaps = np.diff([column[0].middle for column in columns]) - (widths[1:] + widths[:-1]) / 2
    years = all(1500 < level < 2200 and level == round(level) for _, level in calibration.ticks)
    touching = np.median(gaps) <= max(2.5, TOUCHING * np.median(widths) * (not years))
    middles = np.array([column[0].middle for column in columns])
    off = [np.abs(middles - pixel).min() for pixel, _ in calibration.ticks]
    touching |= np.median(gaps) < 0.25 * np.median(widths) < np.median(off) and not years  # ticks name no bar
    return bars.overlapping or bool(touching and not whiskered)


def columns_of(blocks: list[Block]) -> list[list[Block]]:
    columns: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.middle):
        if columns and block.middle - columns[-1][0].middle < 0.45 * max(block.width, columns[-1][0].width):
            columns[-1].append(block)
        else:
            columns.append([block])
    return columns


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


def _stack(column: list[Block], baseline: float, slack: float, overlapping: bool) -> list[tuple[int, Mark, bool]]:
    """Each block as a mark that starts where the one before it ends, and whether it floats."""
    stacked = []
    for side in (-1, 1):
        reached = baseline
        previous: Mark | None = None
        own = [block for block in column if ((block.top + block.bottom) / 2 > baseline) == (side > 0)]
        for block in sorted(own, key=lambda block: side * (block.top + block.bottom)):
            base, end = (block.top, block.bottom)[::side]
            joined = abs(base - reached) <= slack or (overlapping and side * (base - baseline) > 0)
            if joined:
                base = baseline if previous is None else (base + reached) / 2
                if previous:
                    previous.end = base
            mark = Mark(block.middle, end, base, block.width)
            stacked.append((block.series, mark, not joined))
            if not overlapping:
                reached, previous = end, mark
    return stacked
