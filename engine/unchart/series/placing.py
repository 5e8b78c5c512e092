"""The independent side of a chart: which marks are series, what each is called, and on what they stand."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel, Side
from unchart.series.axes import relative
from unchart.series.categories import Slots, find_slots
from unchart.series.highlights import one_series, without_highlights
from unchart.series.knots import at_categories
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.names import name_by_labels
from unchart.series.roles import assign_roles
from unchart.series.sampling import resampled
from unchart.series.scales import settle_sides
from unchart.series.stray_labels import labels_among, with_labels_in_line
from unchart.series.strays import without_strays
from unchart.series.table import Coordinates
from unchart.series.value_axes import other_axes


class Placed(NamedTuple):
    """The marks stand either on a scale or on categories."""

    candidate: Candidate  # its series named, and in the legend's order
    panel: Panel
    along: Side  # of the independent variable
    across: Side  # of the values
    x_map: Calibration | None
    slots: Slots | None


def place(candidate: Candidate, system: Coordinates) -> Placed:
    panel, sampling, axis = system.panel, system.options.sampling, int(candidate.horizontal)
    traces = candidate.traces
    if not candidate.horizontal:
        traces = without_strays(traces, panel)
        traces = at_categories(traces, panel.bottom, panel) if sampling == "auto" else traces
    assign_roles(traces, panel.box, fitted=not other_axes(panel))
    along, across, categorical = settle_sides(replace(candidate, traces=traces), system)
    x_map, slots = None, None
    if not categorical:
        x_map = (along.calibration or relative(panel.box, axis)).from_start(min(t.marks[0].along for t in traces))
    elif not along.labels:
        along = replace(labels_among(traces, panel, candidate.horizontal), title=along.title)
    if not isinstance(sampling, str):
        traces = resampled(traces, sampling, x_map)
    if categorical:
        slots = find_slots(traces, along)
        if (whole := with_labels_in_line(along, slots, panel, axis)) is not along:
            along, slots = whole, find_slots(traces, whole)
            lines = [line.centre for label in along.labels for line in label.lines]
            panel = replace(panel, names=tuple(name for name in panel.names if not any(map(name.box.holds, lines))))
        traces = without_highlights(one_series(traces, slots), slots, panel.background)
        traces = [_at_slots(trace, traces, slots) for trace in traces]
    candidate = replace(candidate, traces=traces)
    name_by_labels(candidate, panel)
    labels = [t.key for t in traces if t.kind == "line" and t.key and t.key not in panel.legend]
    order = [*panel.legend, *sorted(labels, key=lambda key: key.box.centre[::-1])]
    traces.sort(key=lambda trace: order.index(trace.key) if trace.key in order else len(order))
    return Placed(candidate, panel, along, across, x_map, slots)


def _at_slots(trace: Trace, traces: list[Trace], slots: Slots) -> Trace:
    """A line over bars has one point for each of their categories."""
    if trace.kind not in ("line", "area") or all(other.kind != "bar" for other in traces) or len(slots.pixels) < 2:
        return trace
    x, y = trace.path.T
    reach = 0.3 * float(np.diff(slots.pixels).min())
    marks = []
    for pixel in slots.pixels[(slots.pixels > x[0] - reach) & (slots.pixels < x[-1] + reach)].tolist():
        nearest = trace.marks[int(np.abs(x - pixel).argmin())]
        close = abs(nearest.along - pixel) < (reach if trace.marker else 2)
        marks.append(nearest if close else Mark(pixel, float(np.interp(pixel, x, y))))
    return replace(trace, marks=marks or trace.marks)
