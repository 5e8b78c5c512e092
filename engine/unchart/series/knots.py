"""A smoothed line over categories has one point for each, and the curve between them is only drawn."""

from collections.abc import Sequence

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.panel import Panel, Side
from unchart.series.marks import Trace
from unchart.series.sampling import at_columns, is_function

AT_LABEL = 0.1  # of the space between labels, by which they may vary and a curve's ends may miss them
SPLINE = 0.012  # of the plot's height, by which the splines of different programs part


def at_categories(traces: list[Trace], side: Side, panel: Panel) -> list[Trace]:
    """The curves at their labels alone, if they all are splines through those places."""
    labels = np.array([label.pixel for label in side.labels])
    curves = [trace for trace in traces if is_function(trace) and not trace.marker]
    broken = any(mark.gap for curve in curves for mark in curve.marks)
    if side.calibration or broken or len(labels) < 3 or all(len(curve.marks) <= len(labels) for curve in curves):
        return traces
    first, last = min(curve.marks[0].along for curve in curves), max(curve.marks[-1].along for curve in curves)
    knots = np.linspace(first, last, len(labels))
    slack = max(AT_LABEL * (knots[1] - knots[0]), 0.3 * panel.text_height)
    if np.abs(knots - labels).max() > slack or not _are_splines(curves, knots, SPLINE * panel.box.height + 1):
        return traces
    return [
        at_columns(trace, knots) if trace in curves and len(trace.marks) > len(knots) else trace for trace in traces
    ]


def _are_splines(curves: Sequence[Trace], knots: Floats, slack: float) -> bool:
    """Whether each point lies on the straight line, on a common kind of spline, or between them."""
    for curve in curves:
        x, y = curve.path.T
        heights = np.interp(knots, x, y)
        rises = np.diff(heights)
        before, after = np.r_[rises[0], rises], np.r_[rises, rises[-1]]
        monotone = np.divide(2 * before * after, before + after, out=np.zeros_like(before), where=before * after > 0)
        place = (x - knots[0]) / (knots[1] - knots[0])
        index = place.astype(int).clip(0, len(rises) - 1)
        t = place - index
        straight = heights[index] + t * rises[index]
        bends = [
            t * (1 - t) * ((1 - t) * (slopes[index] - rises[index]) - t * (slopes[index + 1] - rises[index]))
            for slopes in ((before + after) / 2, monotone, np.zeros_like(before))
        ]
        low, high = np.minimum(np.min(bends, axis=0), 0), np.maximum(np.max(bends, axis=0), 0)
        if (np.abs(y - straight - np.clip(y - straight, low, high)) > slack).any():
            return False
    return True
