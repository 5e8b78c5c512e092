"""Parts of the frame that were taken for marks, since they have a series' colour or shape."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.series.marks import Mark, Trace

ON_FRAME = 0.3  # text heights inside the plot area, up to which a tick mark may reach


def without_strays(traces: list[Trace], panel: Panel) -> list[Trace]:
    """Upright series without the tick marks and scale bars among them."""
    reach = ON_FRAME * panel.text_height
    inner = panel.box.grown(-reach)
    bars = [side.bar.grown(2 * reach) for side in (panel.bottom, panel.left) if side.bar]
    kept = []
    for trace in traces:
        if trace.kind == "line":
            cuts = [0, *(index for index, mark in enumerate(trace.marks) if mark.gap and index), len(trace.marks)]
            stretches = [trace.marks[first:last] for first, last in pairwise(cuts)]
            own = [marks for marks in stretches if not _is_tick(marks, panel) and not _is_on_bar(marks, bars)]
            if 0 < len(own) < len(stretches):
                first, *rest = (mark for marks in own for mark in marks)
                trace = replace(trace, marks=[replace(first, gap=False), *rest])
            kept += [trace] * bool(own)
        elif trace.kind != "scatter" or trace.key or not all(mark.along < inner.left for mark in trace.marks):
            kept.append(trace)
    return kept or traces


def _is_tick(marks: list[Mark], panel: Panel) -> bool:
    """A short level stroke on the left or right edge, or outside it."""
    x, y = np.array([(mark.along, mark.end) for mark in marks]).T
    inner = panel.box.grown(-ON_FRAME * panel.text_height)
    outside = x.max() < inner.left or x.min() > inner.right
    return bool(outside and np.ptp(y) < panel.text_height and not panel.box.left <= x.mean() <= panel.box.right)


def _is_on_bar(marks: list[Mark], bars: list[Box]) -> bool:
    return bool(bars) and all(any(bar.holds((mark.along, mark.end)) for bar in bars) for mark in marks)
