"""Forest plots in their tables: a point for each study and summary, with the figures that are printed for it."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from unchart import trend
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.primitives import Drawing, Study
from unchart.kinds.forest.scale import agreeing, paired, settle_scale
from unchart.notation.intervals import Printed, estimates
from unchart.schema.result import Axes, Point
from unchart.series.axes import axis_evidence, category_axis, relative, scaled_axis
from unchart.series.categories import Slots
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import numbers

PRINTED = 0.5  # of the rows print an estimate, if those bear out the scale whatever its labels are
_SUMMARY = re.compile(
    r"(?i)([\w+-]{2,4} )?((sub)?total|overall|pooled( effect| estimate)?|summary|combined"
    r"|(random|fixed|common)[- ]effects?( model)?|[REF]E model( for .*)?):? ?(\(.*)?"
)
_PREDICTION = re.compile(r"(?i:predicti(on|ve) interval)|% ?P[Il]\b")  # such a row has no estimate of its own

Readings = dict[Printed, bool]  # with whether each is read for certain


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    studies = drawing.all_of(Study)
    traces = {study.style.series: Trace.of("scatter", study.style, []) for study in studies}
    for study in studies:
        traces[study.style.series].marks.append(Mark(study.row, study.centre or panel.box.centre[0]))
    return [Candidate(list(traces.values()), set(studies), horizontal=True)] if studies else []


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    panel, height = system.panel, system.panel.text_height
    studies = sorted((mark for mark in candidate.explains if isinstance(mark, Study)), key=lambda study: study.row)
    readings = {study: _readings(study) for study in studies}
    pairs = [paired(study, one) for study in studies for one in _plainest(readings[study])]
    axis, confirmed = settle_scale(panel.bottom, np.vstack([np.empty((0, 3)), *pairs]), height)
    if system.options.axes.y and panel.bottom.calibration:
        axis = panel.bottom.calibration
    scale = axis or relative(panel.box, 0)
    made = {study: _point(study, readings[study] if axis else {}, scale, panel) for study in studies}
    points = {study: point for study, point in made.items() if point and not _PREDICTION.search(str(point.x))}
    printed = sum(point.source == "label" for point in points.values())
    if printed >= PRINTED * len(points):  # a bare stroke with no figures is the edge of a neighbour's mark
        points = {study: point for study, point in points.items() if point.source != "interpolated"}
    for position, point in enumerate(points.values()):
        point.position = position
    rows = {trace: {mark.along for mark in trace.marks} for trace in candidate.traces}
    series = [
        Valued(trace, own, "y", trend.unordered())
        for trace in candidate.traces
        if (own := [point for study, point in points.items() if study.row in rows[trace]])
    ]
    slots = Slots(
        np.array([study.row for study in points]), [study.name.string if study.name else None for study in points], 0
    )
    axes = Axes(
        x=category_axis(Side(), slots, system.placement, 1), y=scaled_axis(panel.bottom, scale, system.placement, 0)
    )
    evidence = _evidence(points, printed > 1) | {"small_text": max(0.0, 8 - height) / 2}
    if not (confirmed and printed >= PRINTED * len(points)):
        evidence |= axis_evidence([scale], panel.box) | {"short_axis": 0.0, "scatter": 1.0}
    return Table(series, axes, evidence)


def _readings(study: Study) -> Readings:
    """Those within one cell, then those that run over several columns.

    One is certain if it is the file's own text, if two readers saw it, or if its three numbers bear one another out.
    """
    seen = [(one, cell) for cell in study.cells for one in estimates(cell.string)]
    counts = Counter(one[:3] for one, _ in seen if one.is_plain)
    found = {one: one.is_plain and (cell.confidence == 1 or counts[one[:3]] > 1 or one.is_even) for one, cell in seen}
    across = estimates(" ".join(cell.string for cell in study.cells))
    known = {one[:3] for one in found}
    return found | {one: one.is_plain and one.is_even for one in across if one[:3] not in known}


def _plainest(readings: Readings) -> list[Printed]:
    """What a row may print, taken as it was read: in brackets, or else any three fractions in order."""
    plain = {one[:3]: one for one in readings if not one.mended}.values()
    return [one for one in plain if one.bracketed] or [one for one in plain if one.step < 1]


def _point(study: Study, readings: Readings, scale: Calibration, panel: Panel) -> Point | None:
    name = study.name.string if study.name else None
    summary = study.summary or bool(name and _SUMMARY.fullmatch(name)) or None
    printed, drawn_to = _chosen(study, readings, scale, panel.text_height)
    if printed:
        at = float(np.nan_to_num(scale.pixel(printed.value), nan=panel.box.left))
        column = float(np.clip(at, *panel.box.span(0))) if study.centre is None else study.centre
        point = Point(x=name, y=printed.value, pixel=(column, study.row), source="label", summary=summary)
        point.low, point.high = printed.low, printed.high
        point.measured = None if drawn_to else numbers(scale, np.array([column]))[0]
        return point
    first, last = study.ends
    centre = study.centre if study.centre is not None or first is None or last is None else (first + last) / 2
    if centre is None:
        return None
    value, *ends = (None if at is None else numbers(scale, np.array([at]))[0] for at in (centre, first, last))
    low, high = ends if scale.levels[-1] > scale.levels[0] else ends[::-1]
    source = "interpolated" if study.centre is None else "measured"
    return Point(x=name, y=value, pixel=(centre, study.row), source=source, low=low, high=high, summary=summary)


def _chosen(study: Study, readings: Readings, scale: Calibration, height: float) -> tuple[Printed | None, bool]:
    """The estimate that a row prints, and whether its mark is drawn to it.

    One that is not read for certain must agree with every part of the mark.
    """
    rated = []
    for one, certain in readings.items():
        fitting = agreeing(scale, paired(study, one), height)
        if certain or (len(fitting) > (not one.is_plain) and fitting.all()):
            merit = bool(fitting.all()), not one.mended, one.is_even, certain, int(fitting.sum()), one.bracketed
            rated.append((merit, one, study.centre is None or bool(fitting[0])))
    _, chosen, centred = max(rated, key=lambda item: item[0], default=((), None, False))
    return chosen, centred


def _evidence(points: dict[Study, Point], tabled: bool) -> dict[str, float]:
    def share(flags: Sequence[bool]) -> float:
        return sum(flags) / max(len(flags), 1)

    unprinted = share([point.source != "label" for point in points.values()])
    return {
        "unconfirmed": unprinted,
        "disagreeing": unprinted * tabled,
        "overruled": share([point.measured is not None for point in points.values()]),
        "invented": share([point.source == "interpolated" for point in points.values()]),
        "unlabelled": share([study.name is None for study in points]),
        "unsure_labels": share([study.name.confidence < 0.8 for study in points if study.name]),
    }
