"""One chart of the result."""

import re
from collections.abc import Iterator

import numpy as np

from unchart import trend
from unchart.assemble.cartesian import Valued, read_values
from unchart.assemble.chosen import chosen
from unchart.assemble.frame import Placement
from unchart.assemble.pies import pie_points
from unchart.assemble.printed import decimal_mark
from unchart.layout.blocks import wrap
from unchart.page import Page
from unchart.scene.box import Box
from unchart.scene.colour import to_hex
from unchart.scene.panel import Panel
from unchart.scene.reading import Reading
from unchart.scene.text import join
from unchart.scene.view import View
from unchart.schema.options import Options
from unchart.schema.result import Axes, Axis, Caption, Chart, ChartWarning, Series
from unchart.verify.confidence import confidence, warnings


def build_chart(page: Page, view: View, reading: Reading) -> Chart | None:
    """`reading` is in the page's pixels, and has at least one series. `None` if none has the caller's `colors`."""
    panel, options = view.panel, view.options
    placement = Placement(page, panel.box)
    if reading.disc:
        points, unit, evidence = pie_points(reading, panel, decimal_mark(panel.loose, None, options.decimal))
        valued = [Valued(reading.traces[0], points, False, trend.unordered())]
        axes = Axes(x=Axis(scale="category"), y=Axis(scale="linear", unit=unit))
    else:
        valued, axes, evidence = read_values(reading, panel, options, placement)
        evidence |= _series_evidence(valued, panel, options)
    valued, missing = chosen(valued, view)
    if not valued:
        return None
    evidence = reading.evidence | evidence | {"miscounted": float(missing)}
    sure = confidence(evidence)
    data = [series for series in valued if series.trace.role == "data"] or valued
    kinds = {series.trace.kind for series in data}
    chart = Chart(
        page=page.number,
        bbox=placement.bbox(panel.box),
        kind="combo" if len(kinds) > 1 else kinds.pop(),
        orientation="horizontal" if reading.horizontal else "vertical",
        stacked=reading.stacked,
        title=panel.title,
        texts=list(_captions(panel)),
        axes=axes,
        series=[_series(series, page, sure) for series in valued],
        trend=trend.of_chart(
            [s.trend for s in data], [float(np.ptp(s.trace.path[:, 0])) + 1 if s.points else 0 for s in data]
        ),
        confidence=sure,
        warnings=[*warnings(evidence), *_hidden(valued, panel, placement)],
    )
    chart.evidence = evidence
    return chart


def _series(valued: Valued, page: Page, sure: float) -> Series:
    trace = valued.trace
    sent = page.as_sent(np.reshape([point.pixel for point in valued.points], (-1, 2))).round(2).tolist()
    for point, (column, row) in zip(valued.points, sent, strict=True):
        point.pixel = column, row
    return Series(
        name=trace.name,
        kind=trace.kind,
        role=trace.role,
        axis="y2" if valued.second_axis else "y",
        color=None if trace.kind == "pie" else to_hex(trace.colour),
        dash=trace.dash,
        marker=trace.marker,
        fill=trace.fill,
        points=valued.points,
        trend=valued.trend,
        confidence=round(sure * (1 - min(trace.doubt, 1) / 2), 3),
    )


def _series_evidence(valued: list[Valued], panel: Panel, options: Options) -> dict[str, float]:
    traces = [series.trace for series in valued if series.trace.role == "data"]
    keys = [series.trace.key for series in valued]
    counted = options.series_count
    spans = np.array([np.ptp(trace.path[:, 0]) for trace in traces if trace.kind in ("line", "area") and trace.marks])
    return {
        "unmatched_keys": 0.0 if counted else sum(key not in keys for key in panel.legend) / max(len(panel.legend), 1),
        "unmatched_names": 0.0 if counted else sum(name not in keys for name in panel.names) / (len(panel.names) + 1),
        "unnamed": sum(trace.key is None for trace in traces) / len(traces) * (len(traces) > 1 and not counted),
        "unkeyed": sum(trace.key is None for trace in traces) / len(traces) * (len(panel.legend) > 1 and not counted),
        "hidden": max(trace.doubt * (trace.kind != "scatter") for trace in traces),
        "touching": max(trace.doubt * (trace.kind == "scatter") for trace in traces),
        "gaps": min(sum(mark.gap for trace in traces for mark in trace.marks), 8) / 8,
        "short_lines": float(1 - spans.min() / max(panel.box.width, 1) > 0.3) if len(spans) else 0.0,
        "lone_mark": float(sum(len(trace.marks) for trace in traces) == 1 and options.sampling == "auto"),
        "not_data": float(len(traces) < len(valued)),
        "small_text": max(0.0, 8 - panel.text_height) / 2,
    }


def _hidden(valued: list[Valued], panel: Panel, placement: Placement) -> Iterator[ChartWarning]:
    """A warning for each line that passes behind a legend entry."""
    entries = [Box.around([key.box, key.swatch or key.box]) for key in panel.legend]
    for index, series in enumerate(valued):
        if series.trace.kind != "line" or not series.points:
            continue
        points = series.trace.course()
        crossed = [box for box in entries if ((points > box[:2]) & (points < box[2:])).all(axis=1).any()]
        if crossed:
            message = "The series passes behind the legend, where it is interpolated."
            yield ChartWarning(
                code="hidden_by_legend", message=message, series=index, bbox=placement.bbox(Box.around(crossed))
            )


def _captions(panel: Panel) -> Iterator[Caption]:
    for block in wrap(text for text in panel.notes if text.confidence > 0.6):
        text, box = join(block), Box.around(line.box for line in block)
        cornered = box.centre[1] < panel.box.top + 2 * panel.text_height and len(text) < 4
        if cornered and re.fullmatch(r"\(?[A-Za-z][).]?", text):
            yield Caption(role="panel", text=text)
        elif len(text) < 4:  # significance letters and stars
            continue
        elif box.bottom <= panel.box.top:
            yield Caption(role="subtitle", text=text)
        else:
            yield Caption(role="caption" if re.match(r"(?i)fig(ure|\.)", text) else "note", text=text)
