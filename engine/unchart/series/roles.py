"""Which series are data, and which only describe the data."""

from dataclasses import replace

import numpy as np

from unchart.drawing.box import Box
from unchart.drawing.colour import is_grey
from unchart.series.marks import Trace

NEAR = 0.1  # of the height of the plot, between a fit and half of its points


def with_markers_joined(traces: list[Trace]) -> list[Trace]:
    """Where all other series are lines with markers, so is one whose line and markers were found apart."""
    bare = [trace for trace in traces if trace.kind != "line" or not trace.marker]
    if len(traces) < 3 or sorted(trace.kind for trace in bare) != ["line", "scatter"]:
        return traces
    line, dots = sorted(bare, key=lambda trace: trace.kind)
    if line.key is None or line.key is not dots.key:
        return traces
    whole = replace(line, marks=sorted(dots.marks, key=lambda mark: mark.along), marker=dots.marker)
    return [whole if trace is line else trace for trace in traces if trace is not dots]


def assign_roles(traces: list[Trace], plot: Box, fitted: bool = True) -> None:
    """A bare line among markers is a fit, if any may be `fitted`, and a level one among other marks is a threshold."""
    scattered = [trace for trace in traces if trace.kind == "scatter"]
    dots = [mark.along for trace in scattered for mark in trace.marks]
    for trace in traces:
        if trace.kind != "line" or trace.marker:
            continue
        x, y = trace.path.T
        level = np.percentile(np.abs(y - np.median(y)), 70) < 0.6 and np.ptp(x) > 0.85 * plot.width
        plain = trace.dash != "solid" or is_grey(trace.colour)
        if level and plain and len(traces) > 1 and not has_own_key(trace, scattered):
            trace.role = "reference"
        elif fitted and len(dots) >= 3 and np.ptp(dots) > 0.1 * plot.width and _passes_among(trace, scattered, plot):
            trace.role = "fit"
    if all(trace.role != "data" for trace in traces):
        for trace in traces:
            trace.role = "data"


def _passes_among(line: Trace, scattered: list[Trace], plot: Box) -> bool:
    """Whether some series has points on both sides of a line, or close along it."""
    x, y = line.path[line.path[:, 0].argsort()].T
    for trace in scattered:
        off = trace.path[:, 1] - np.interp(trace.path[:, 0], x, y)
        if 0.15 < (off > 0).mean() < 0.85 or np.median(np.abs(off)) < NEAR * plot.height:
            return True
    return False


def has_own_key(trace: Trace, others: list[Trace]) -> bool:
    return trace.key is not None and all(other.key is not trace.key for other in others)
