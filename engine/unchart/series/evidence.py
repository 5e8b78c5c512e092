"""What speaks against the series of a chart that has axes."""

import numpy as np

from unchart.coordinates.panel import Panel, Side
from unchart.drawing.primitives import Key
from unchart.schema.options import Options
from unchart.series.categories import Slots
from unchart.series.marks import Candidate
from unchart.series.table import Valued


def series_evidence(valued: list[Valued], names: tuple[Key, ...], panel: Panel, options: Options) -> dict[str, float]:
    traces = [series.trace for series in valued if series.trace.role == "data"]
    keys = [series.trace.key for series in valued]
    counted = options.series_count
    spans = np.array([np.ptp(trace.path[:, 0]) for trace in traces if trace.kind in ("line", "area") and trace.marks])
    return {
        "unmatched_keys": 0.0
        if counted or (panel.borrows_legend and (all(keys) or not any(keys)))
        else sum(key not in keys for key in panel.legend) / max(len(panel.legend), 1),
        "unmatched_names": 0.0 if counted else sum(name not in keys for name in names) / (len(names) + 1),
        "unnamed": sum(trace.key is None for trace in traces) / len(traces) * (len(traces) > 1 and not counted),
        "unkeyed": sum(trace.key is None for trace in traces) / len(traces) * (len(panel.legend) > 1 and not counted),
        "hidden": max(trace.doubt * (trace.kind != "scatter") for trace in traces),
        "touching": max(trace.doubt * (trace.kind == "scatter") for trace in traces),
        "gaps": min(sum(mark.gap for trace in traces for mark in trace.marks), 8) / 8,
        "short_lines": float(1 - spans.min() / max(panel.box.width, 1) > 0.3) if len(spans) else 0.0,
        "lone_mark": float(sum(len(trace.marks) for trace in traces) == 1 and options.sampling == "auto"),
        "not_data": float(len(traces) < len(valued)),
        "many_series": min(len(traces) - 1, 16) / 16,
        "small_text": max(0.0, 8 - panel.text_height) / 2,
    }


def slot_evidence(candidate: Candidate, slots: Slots, side: Side) -> dict[str, float]:
    bars = [trace for trace in candidate.traces if trace.kind == "bar"]
    taken = [len({slots.index(mark.along) for mark in trace.marks}) for trace in bars]
    numeric = sum(any(map(str.isdigit, label.string)) for label in side.labels)
    return {
        "unused_labels": slots.unused,
        "unlabelled": slots.names.count(None) / len(slots.names) if bars or side.labels else 0.0,
        "unscaled": 0.0 if bars else numeric / max(len(side.labels), 1),
        "missing_bars": 1 - sum(taken) / (len(bars) * len(slots.names)) if bars else 0.0,
        "crowded_slots": 1 - sum(taken) / sum(len(trace.marks) for trace in bars) if bars else 0.0,
        "unsure_labels": float(
            np.mean([line.confidence < 0.8 for label in side.labels for line in label.lines] or [True])
        ),
    }
