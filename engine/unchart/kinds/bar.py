"""Bars and histograms: upright or lying, grouped, stacked, diverging or overlapping."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from unchart.coordinates.orientation import lean, sides, zero
from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Part, Primitive, Rect
from unchart.schema.result import MarkKind
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Trace
from unchart.series.stacks import Block, are_bins, are_rooted, arrange, columns_of, find_baseline, stack_slack
from unchart.series.whiskers import add_bounds

__all__ = ["propose", "to_series"]

AXES_WEIGHT = 0.3  # of what the axes say of the orientation, against the share of irregular bars
OTHER_KIND = 0.05  # the cost of calling bins bars, or bars bins, which only the option `kind` pays
UNEVEN = 0.5  # the cost of bars that differ in width by all of it


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    rects = drawing.rects(Part.BAR)
    return [one for horizontal in (False, True) if rects for one in _candidates(drawing, panel, rects, horizontal)]


def _candidates(drawing: Drawing, panel: Panel, rects: list[Rect], horizontal: bool) -> list[Candidate]:
    """As bars and, along a scale, as bins."""
    styles, slack = {rect.style.series: rect.style for rect in rects}, stack_slack(panel)
    boxes = [(rect.style.series, rect.box.upright(horizontal)) for rect in rects]
    blocks = [Block(series, box.left, box.right, box.top, box.bottom) for series, box in boxes]
    baseline = find_baseline(blocks, zero(panel, horizontal), horizontal, slack)
    bars = arrange(blocks, baseline, slack, _overlap(blocks, slack) and are_rooted(blocks, baseline, slack))
    explains: set[Primitive] = set(rects)
    for series, marks in bars.marks.items():
        explains.update(add_bounds(drawing, styles[series], marks, horizontal))
    widths = np.array([block.width for block in blocks])
    uneven = float(np.abs(widths - np.median(widths)).mean() / max(widths.mean(), 1))
    cost = bars.irregular + UNEVEN * uneven + AXES_WEIGHT * max(lean(panel) * (-1 if horizontal else 1), 0)
    binned = are_bins(bars, panel, horizontal, len(explains) > 1.3 * len(rects))
    kinds: list[MarkKind] = ["bar", "histogram"] if sides(panel, horizontal)[0].calibration else ["bar"]
    common = Candidate([], explains, horizontal, bars.stacked, baseline, evidence={"irregular": bars.irregular})
    return [
        replace(
            common,
            traces=[
                Trace.of(kind, style, bars.marks[series]) for series, style in styles.items() if series in bars.marks
            ],
            cost=cost + OTHER_KIND * (binned != (kind == "histogram")),
        )
        for kind in kinds
    ]


def _overlap(blocks: list[Block], slack: float) -> bool:
    """Whether bars of two series cover one another."""
    pairs = (pair for column in columns_of(blocks) for pair in combinations(column[:12], 2))
    return any(a.series != b.series and a.box.gap(b.box, 1) < -slack for a, b in pairs)
