"""What speaks against the series of a chart that has axes. `audit/reasons.py` says each in words."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from unchart.coordinates.panel import Panel, Side
from unchart.drawing.colour import ink_distance, to_hex
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role
from unchart.schema.options import Options
from unchart.series.categories import Slots
from unchart.series.marks import Candidate, Trace
from unchart.series.measuring import Measured
from unchart.series.placing import Placed
from unchart.series.table import Valued
from unchart.series.value_axes import other_axes

TICKS = (Role.X_TICK, Role.Y_TICK)
NEAR = 4.0  # text heights from a plot area, within which a name that names nothing counts
SHORT = 0.15  # of the labelled stretch of an axis, which a whole line may leave free
ALIKE = 45.0  # ink distance under which the colours of two series are easily confused
MOST_COMPARED = 24  # series
ROOMY = 160.0  # pixels along a value axis, from which a pixel or two off is well within 2%
FEW = 6  # tick labels that belong to no axis, beyond which more say nothing new


def series_evidence(valued: list[Valued], names: tuple[Key, ...], panel: Panel, options: Options) -> dict[str, float]:
    traces = [series.trace for series in valued if series.trace.role == "data"]
    counts = [len(trace.marks) for trace in traces if trace.kind == "line" and trace.marker]
    inks = combinations([trace.colour for trace in traces[:MOST_COMPARED]], 2)
    return (_name_evidence(valued, names, panel) if not options.series_count else {}) | {
        "hidden": max(trace.doubt * (trace.kind != "scatter") for trace in traces),
        "touching": max(trace.doubt * (trace.kind == "scatter") for trace in traces),
        "gaps": min(sum(mark.gap for trace in traces for mark in trace.marks), 8) / 8,
        "short_lines": _shortfall([trace for trace in traces if trace.kind in ("line", "area") and trace.marks], panel),
        "unequal_series": 1 - min(counts) / max(*counts, 1) if counts else 0.0,
        "alike_colours": float(any(ink_distance(*pair, panel.background) < ALIKE for pair in inks)),
        "same_looks": 1 - len({(t.kind, to_hex(t.colour), t.dash, t.marker, t.fill) for t in traces}) / len(traces),
        "mixed_marks": float(len({t.kind for t in traces}) > 1 and not all(trace.key for trace in traces)),
        "lone_mark": float(sum(len(trace.marks) for trace in traces) == 1 and options.sampling == "auto"),
        "not_data": float(len(traces) < len(valued)),
        "many_series": min(len(traces) - 1, 16) / 16,
        "small_text": max(0.0, 8 - panel.text_height) / 2,
    }


def _name_evidence(valued: list[Valued], names: tuple[Key, ...], panel: Panel) -> dict[str, float]:
    traces = [series.trace for series in valued if series.trace.role == "data"]
    keys = [series.trace.key for series in valued]
    unnamed = sum(trace.key is None for trace in traces) / len(traces)
    foreign = panel.borrows_legend and (all(keys) or not any(keys))  # the legend may be a neighbour's alone
    names = tuple(name for name in names if name.box.distance(panel.box) < NEAR * panel.text_height)
    called = [(trace.kind, trace.name) for trace in traces if trace.name]
    return {
        "unmatched_keys": 0.0 if foreign else sum(key not in keys for key in panel.legend) / max(len(panel.legend), 1),
        "unmatched_names": sum(name not in keys for name in names) / (len(names) + 1),
        "lost_series": float(any(_is_among(name, keys, panel) for name in names if name not in keys)),
        "unnamed": unnamed * (len(traces) > 1),
        "unkeyed": unnamed * (unnamed < 1 or (len(panel.legend) > 1 and not foreign)),
        "same_names": 1 - len(set(called)) / len(called) if called else 0.0,
    }


def _is_among(name: Key, keys: Sequence[Key | None], panel: Panel) -> bool:
    """Whether a label stands in one column with those that name several series directly."""
    direct = [key.box for key in keys if key and not key.swatch and not key.box.share_in(name.box)]
    return sum(abs(box.left - name.box.left) < 0.5 * panel.text_height for box in direct) > 1


def _shortfall(curves: Sequence[Trace], panel: Panel) -> float:
    """The share of the labelled stretch, or of the longest curve, that the shortest leaves out."""
    spans = [float(np.ptp(curve.path[:, 0])) for curve in curves]
    labels = [label.pixel for label in panel.bottom.labels]
    whole = max(*spans, np.ptp(labels) if len(labels) > 1 else panel.box.width, 1) if spans else 1
    return max(0.0, 1 - min(spans, default=1) / float(whole) - SHORT)


def scale_evidence(placed: Placed, measured: Measured) -> dict[str, float]:
    (across, y_map), candidate, plot = measured.axes["y"], placed.candidate, placed.panel.box
    two, ticks = len(y_map.ticks) == 2, [pixel for pixel, _ in y_map.ticks]
    ends = [mark.end for trace in candidate.traces for mark in trace.marks]
    reach = (max(ticks + ends) - min(ticks + ends)) / max(np.ptp(ticks), 1) if ticks and not y_map.floating else 1
    scaled = [side for side, scale in ((placed.along, placed.x_map), (across, y_map)) if scale and scale.ticks]
    sure = [[min(line.confidence for line in label.lines) for label in side.labels] for side in scaled if side.labels]
    labels = {line for side in (placed.along, across) for label in side.labels for line in label.lines}
    room = plot.grown(NEAR * placed.panel.text_height)
    spare = [t for t in placed.panel.loose if t.role in TICKS and t not in labels and room.holds(t.centre)]
    return {
        "no_values": float(y_map.scale == "relative" and bool(placed.x_map and placed.x_map.scale != "relative")),
        "no_axis": float(across.calibration is None),
        "unlike_ticks": 1 - max((label.lines[0].roles[role] for label in across.labels for role in TICKS), default=1),
        "unsure_ticks": max((1 - float(np.median(own)) for own in sure), default=0.0),
        "unchecked": float(two and all(level for _, level in y_map.ticks) and not measured.agreed),
        "upside_down": float(two and (y_map.levels[1] > y_map.levels[0]) != candidate.horizontal),
        "borrowed_axis": float(placed.panel.borrows_axis),
        "unused_axis": float(len(other_axes(placed.panel)) >= len(measured.axes)),
        "several_axes": float(len(measured.axes) > 1),
        "spare_ticks": min(len(spare), FEW) / FEW,
        "extrapolated": max(0.0, float(reach) - 1.5),
        "small_plot": max(0.0, 1 - (plot.width if candidate.horizontal else plot.height) / ROOMY),
    }


def slot_evidence(candidate: Candidate, slots: Slots, side: Side) -> dict[str, float]:
    bars = [trace for trace in candidate.traces if trace.kind == "bar"]
    taken = [len({slots.index(mark.along) for mark in trace.marks}) for trace in bars]
    numeric = sum(any(map(str.isdigit, label.string)) for label in side.labels)
    named = [name for name in slots.names if name]
    return {
        "unused_labels": slots.unused,
        "unlabelled": slots.names.count(None) / len(slots.names) if bars or side.labels else 0.0,
        "same_labels": 1 - len(set(named)) / len(named) if named else 0.0,
        "unscaled": 0.0 if bars or len(slots.names) == len(side.labels) else numeric / max(len(side.labels), 1),
        "missing_bars": 1 - sum(taken) / (len(bars) * len(slots.names)) if bars else 0.0,
        "crowded_slots": 1 - sum(taken) / sum(len(trace.marks) for trace in bars) if bars else 0.0,
        "unsure_labels": float(
            np.mean([line.confidence < 0.8 for label in side.labels for line in label.lines] or [True])
        ),
    }
