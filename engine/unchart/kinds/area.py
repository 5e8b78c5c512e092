"""Areas: single, stacked or overlapping."""

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.orientation import zero
from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Part
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace

__all__ = ["propose", "to_series"]

LEVEL = 0.5  # pixels within which an edge is level, or on the baseline
STACKED = 0.2  # of an area's length is off the baseline, if it stands on another


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    paths = drawing.paths(Part.AREA)
    if not paths:
        return []
    edges = [_edges(path.points) for path in paths]
    baseline = _baseline(edges, panel)
    traces = [Trace.of("area", path.style, _marks(*pair, baseline)) for path, pair in zip(paths, edges, strict=True)]
    stacked = any(_raised(trace, baseline) > STACKED for trace in traces)
    return [Candidate(traces, set(paths), stacked=stacked, baseline=baseline)]


def _edges(outline: Floats) -> tuple[Floats, Floats]:
    """The two ways round an outline from its left end to its right, without its upright sides."""
    ring = np.roll(outline, -int(outline[:, 0].argmin()), axis=0)
    ring, turn = np.vstack([ring, ring[:1]]), int(ring[:, 0].argmax())
    edges = []
    for edge in (ring[: turn + 1], ring[turn:][::-1]):
        x = edge[:, 0]
        first, last = np.flatnonzero(x <= x[0] + 1e-3)[-1], np.flatnonzero(x >= x[-1] - 1e-3)[0]
        edges.append(edge[first : last + 1] if first < last else edge)
    return edges[0], edges[1]


def _baseline(edges: list[tuple[Floats, Floats]], panel: Panel) -> float:
    """The level edge that is nearest to zero, or to the foot of the plot."""
    level = zero(panel, False)
    expected = level if level is not None and level < panel.box.bottom + panel.text_height else panel.box.bottom
    rows = [float(edge[0, 1]) for pair in edges for edge in pair if np.ptp(edge[:, 1]) < LEVEL]
    nearest = min(rows, key=lambda row: abs(row - expected), default=expected)
    return nearest if abs(nearest - expected) < 0.1 * panel.box.height else expected


def _marks(first: Floats, second: Floats, baseline: float) -> list[Mark]:
    """Points at the corners of both edges, since a stacked value is their difference."""
    columns = np.union1d(first[:, 0], second[:, 0])
    base, end = sorted((first, second), key=lambda edge: np.abs(np.interp(columns, *edge.T) - baseline).mean())
    if np.ptp(base[:, 1]) >= LEVEL and not np.array_equal(base[:, 0], end[:, 0]):
        end = np.column_stack([columns, np.interp(columns, *end.T)])
    floor = base[:, 1] if np.array_equal(base[:, 0], end[:, 0]) else np.interp(end[:, 0], *base.T)
    return [Mark(x, y, start) for (x, y), start in zip(end.tolist(), floor.tolist(), strict=True)]


def _raised(trace: Trace, baseline: float) -> float:
    x, bases = trace.path[:, 0], np.array([mark.base for mark in trace.marks], float)
    return float((np.abs(np.interp(np.linspace(x[0], x[-1], 50), x, bases) - baseline) > LEVEL).mean())
