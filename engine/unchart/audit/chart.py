"""One chart of the result."""

import re
from collections.abc import Iterator

import numpy as np

from unchart import trend
from unchart.audit.confidence import confidence
from unchart.audit.reasons import warnings
from unchart.audit.scorer import choose
from unchart.audit.selection import selected
from unchart.audit.unread import blank_unread, unread_share
from unchart.coordinates.panel import Panel
from unchart.coordinates.snapping import snap_to_bars
from unchart.drawing.box import Box
from unchart.drawing.colour import to_hex
from unchart.drawing.primitives import Drawing, Part
from unchart.drawing.text import join, wrap
from unchart.page import Page
from unchart.schema.options import Options
from unchart.schema.result import Caption, Chart, ChartWarning, Series
from unchart.series.axes import Placement
from unchart.series.table import Coordinates, Valued

MOST_STRAY = 12  # texts, beyond which more say nothing new


def build_chart(page: Page, drawing: Drawing, panel: Panel, options: Options) -> Chart | None:
    """`None` if no kind can read the drawing's marks, or no series has the caller's `colors`."""
    panel = snap_to_bars(panel, [rect.box for rect in drawing.rects(Part.BAR)])
    if not (best := choose(drawing, panel, options.kind)):
        return None
    (kind, candidate), placement = best, Placement(page, panel.box)
    table = kind.to_series(candidate, Coordinates(panel, placement, options))
    valued, missing = selected(table.series, panel, options)
    if not valued:
        return None
    evidence = candidate.evidence | table.evidence | {"miscounted": float(missing)}
    evidence["stray_words"] = _stray_words(panel, valued)
    evidence["unread_script"] = unread_share(drawing, panel)
    sure = confidence(evidence)
    data = [series for series in valued if series.trace.role == "data"] or valued
    kinds = {series.trace.kind for series in data}
    chart = Chart(
        page=page.number,
        bbox=placement.bbox(panel.box),
        region=placement.bbox(panel.region),
        kind=candidate.chart or ("combo" if len(kinds) > 1 else kinds.pop()),
        orientation="horizontal" if candidate.horizontal else "vertical",
        stacked=candidate.stacked,
        title=panel.title,
        texts=list(_captions(panel)),
        axes=table.axes,
        series=[_series(series, page, sure) for series in valued],
        trend=trend.of_chart(
            [s.trend for s in data], [float(np.ptp(s.trace.path[:, 0])) + 1 if s.points else 0 for s in data]
        ),
        confidence=sure,
        warnings=[*warnings(evidence), *table.warnings, *_overruled(valued), *_hidden(valued, panel, placement)],
    )
    chart.evidence = evidence
    if evidence["unread_script"]:
        blank_unread(chart)
    return chart


def _stray_words(panel: Panel, valued: list[Valued]) -> float:
    """How much of the text in the plot is neither a value that was used nor a name."""
    names = {series.trace.name for series in valued} | {point.x for series in valued for point in series.points[:100]}
    used = sum(point.source == "label" for series in valued for point in series.points)
    stray = sum(text.string not in names and panel.box.holds(text.centre) for text in panel.loose) - used
    return min(max(stray, 0), MOST_STRAY) / MOST_STRAY


def _series(valued: Valued, page: Page, sure: float) -> Series:
    trace = valued.trace
    sent = page.as_sent(np.reshape([point.pixel for point in valued.points], (-1, 2))).round(2).tolist()
    for point, (column, row) in zip(valued.points, sent, strict=True):
        point.pixel = column, row
    return Series(
        name=trace.name,
        kind=trace.kind,
        role=trace.role,
        axis=valued.axis,
        color=None if trace.kind == "pie" else to_hex(trace.colour),
        dash=trace.dash,
        marker=trace.marker,
        fill=trace.fill,
        points=valued.points,
        censored=valued.censored,
        at_risk=valued.at_risk,
        trend=valued.trend,
        confidence=round(sure * (1 - min(trace.doubt, 1) / 2), 3),
    )


def _overruled(valued: list[Valued]) -> Iterator[ChartWarning]:
    """A warning for each point whose mark is not drawn to its printed value. Its pixel is as sent by now."""
    for index, series in enumerate(valued):
        for point in (point for point in series.points if point.measured is not None):
            message = f"At {point.x}, the printed {point.y:g} is given, though the mark shows {point.measured:g}."
            yield ChartWarning(code="label_disagrees", message=message, series=index, bbox=(*point.pixel, *point.pixel))


def _hidden(valued: list[Valued], panel: Panel, placement: Placement) -> Iterator[ChartWarning]:
    """A warning for each line that passes behind a legend entry."""
    entries = [key.extent for key in panel.legend]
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
