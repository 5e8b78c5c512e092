"""Waterfalls: each bar starts at the level that the one before it reached, or is a total."""

import math
import re
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unchart import trend
from unchart.coordinates.orientation import lean, sides, zero
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.colour import is_grey
from unchart.drawing.primitives import Drawing, Part, Rect
from unchart.notation.numbers import parse_number
from unchart.series import cartesian
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.stacks import stack_slack
from unchart.series.table import Coordinates, Table
from unchart.trend.order import order_of

FEWEST = 4  # bars
FLOATING = 0.3  # of the bars at least touch no baseline, and never fewer than two
BROKEN = 0.2  # of the bars at most start away from the level before them
TALL = 3.0  # slacks: a floating bar of this height shows that the bars are not dashes along a curve
_OPENING = re.compile(r"(?i)\b(start|begin|opening|initial|gross|previous|prior)|^(total )?revenues?$")
_CLOSING = re.compile(r"(?i)\b(end(ing)?|closing|final|net (income|profit|result)|current)\b|^total$")


class _Step(NamedTuple):
    start: float  # the level before it, in pixels
    end: float
    total: bool


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    rects, horizontal = drawing.rects(Part.STEP) or drawing.rects(Part.BAR), lean(panel) > 0
    boxes = sorted((rect.box.upright(horizontal) for rect in rects), key=lambda box: box.left)
    if len(boxes) < FEWEST or any(a.gap(b, 0) < -0.2 * a.width for a, b in pairwise(boxes)):
        return []
    slack, baseline = stack_slack(panel), _baseline(boxes, panel, horizontal)
    floating = [box for box in boxes if not _stands(box, baseline, slack)]
    if len(floating) < max(2, FLOATING * len(boxes)) or max(box.height for box in floating) < TALL * slack:
        return []
    steps = _chain(boxes, baseline, slack)
    if horizontal and _runs_upwards(steps, rects, panel):
        boxes = boxes[::-1]
        steps = _chain(boxes, baseline, slack)
    broken = sum(abs(b.start - a.end) > slack for a, b in pairwise(steps)) / len(steps)
    striped = np.ptp([box.span(1) for box in floating], axis=0).max() <= slack
    if broken > BROKEN or striped or len(floating) == len(boxes):
        return []
    marks = [
        Mark(box.centre[0], step.end, baseline if step.total else step.start, box.width)
        for box, step in zip(boxes, _levelled(steps, slack), strict=True)
    ]
    trace = Trace("bar", rects[0].style.colour, marks, fill="solid")
    evidence = {"irregular": broken}
    return [Candidate([trace], set(rects), horizontal, False, baseline, broken, evidence, "waterfall")]


def _runs_upwards(steps: list[_Step], rects: list[Rect], panel: Panel) -> bool:
    """The bars alone read alike both ways. Printed signs tell which, or else names, or else green and red."""
    rects = sorted(rects, key=lambda rect: rect.box.top)
    changes = [
        (np.sign(step.end - step.start), rect) for step, rect in zip(steps, rects, strict=True) if not step.total
    ]
    signed = [
        -sign if text.string[0] == "-" else sign
        for sign, rect in changes
        for text in panel.loose
        if text.string[0] in "+-" and parse_number(text.string) and text.box.gap(rect.box, 1) < -text.height / 2
    ]
    names = [label.string for label in panel.left.labels] or [""]
    first, last = (bool(_OPENING.search(name)) - bool(_CLOSING.search(name)) for name in (names[0], names[-1]))
    greens = [
        sign * np.sign(rect.style.colour[1] - rect.style.colour[0])
        for sign, rect in changes
        if not is_grey(rect.style.colour)
    ]
    votes = sum(signed), first - last, order_of(names, False), sum(greens) * (abs(sum(greens)) == len(changes))
    return bool(next((vote for vote in votes if vote), 0) < 0)


def _baseline(boxes: list[Box], panel: Panel, horizontal: bool) -> float:
    """Zero if the plot shows it, or else where the longest bar is cut off."""
    low, high = panel.box.grown(stack_slack(panel)).span(1 - horizontal)
    if (level := zero(panel, horizontal)) is not None and low <= level <= high:
        return level
    longest = max(boxes, key=lambda box: box.height)
    return longest.top if horizontal else longest.bottom


def _stands(box: Box, baseline: float, slack: float) -> bool:
    return min(abs(box.top - baseline), abs(box.bottom - baseline)) <= slack + 1


def _chain(boxes: list[Box], baseline: float, slack: float) -> list[_Step]:
    """The reading of each bar, as a total, a rise or a fall, that leaves the least distance between the steps."""
    chains: list[tuple[float, list[_Step]]] = [(0.0, [])]
    for box in boxes:
        far = max(box.span(1), key=lambda edge: abs(edge - baseline))
        steps = [_Step(far, far, True)] * _stands(box, baseline, slack)
        steps += [_Step(box.top, box.bottom, False), _Step(box.bottom, box.top, False)]
        chains = [min((_extended(chain, step, slack) for chain in chains), key=lambda pair: pair[0]) for step in steps]
        if steps[0].total:  # a standing bar is a change only if it cannot be a total
            chains[1:] = [(cost + slack, chain) for cost, chain in chains[1:]]
    return min(chains, key=lambda pair: pair[0])[1]


def _extended(chain: tuple[float, list[_Step]], step: _Step, slack: float) -> tuple[float, list[_Step]]:
    cost, steps = chain
    return cost + (min(abs(step.start - steps[-1].end), 3 * slack) if steps else 0), [*steps, step]


def _levelled(steps: list[_Step], slack: float) -> list[_Step]:
    """Two bars that meet both measure one level, and their outlines err in opposite directions or alike."""
    levelled = list(steps)
    for index in range(1, len(steps)):
        before, after = levelled[index - 1], levelled[index]
        if abs(after.start - before.end) <= slack:
            level = (after.start + before.end) / 2
            levelled[index - 1] = before._replace(end=level)
            levelled[index] = after._replace(start=level, end=level if after.total else after.end)
    return levelled


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    """A printed change may have no sign, so it takes that of its bar."""
    panel = replace(system.panel, legend=(), names=(), heads=())  # a legend names rises, falls and totals
    table = cartesian.to_series(replace(candidate, stacked=True), replace(system, panel=panel))
    [series], scale = table.series, sides(panel, candidate.horizontal)[1].calibration
    upwards = np.sign(scale.levels[-1] - scale.levels[0]) if scale else 1 if candidate.horizontal else -1
    level, contrary = 0.0, 0
    for mark, point in zip(series.trace.marks, series.points, strict=True):
        total = mark.base == candidate.baseline
        if not (total and scale):
            contrary += point.source == "label" and point.y < 0 < upwards * (mark.end - (mark.base or 0.0))
            point.y = math.copysign(point.y, upwards * (mark.end - (mark.base or 0.0))) + 0.0
        level = float(f"{point.y + (0 if total else level):.12g}")
        if point.source == "label" or not scale:
            point.top = level
        level = level if point.top is None else point.top
    evidence = table.evidence | {"disagreeing": max(table.evidence["disagreeing"], contrary / len(series.points))}
    return replace(table, series=[replace(series, trend=trend.unordered())], evidence=evidence)
