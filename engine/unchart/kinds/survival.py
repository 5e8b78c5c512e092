"""Survival curves, with their censor times and numbers at risk."""

from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Counts, Drawing, Part
from unchart.kinds import line, scatter
from unchart.schema.result import AtRisk
from unchart.series import cartesian
from unchart.series.marks import Candidate
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import as_printed, numbers

DIVISIONS = (1, 2, 3, 4, 5, 6)  # columns of a table to the space between two ticks
HEADING = 3.0  # text heights above the first row of a table
ALIGNED = 0.2  # of the space between its columns, by which a count may stand beside its time


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    """With the other lines and points of the plot, which share its axes."""
    if not (curves := drawing.paths(Part.STAIRS)):
        return []
    candidate = line.traced(drawing, curves)
    censored = {path.style.series: path for path in drawing.paths(Part.CENSORED)}
    tables = {counts.style.series: counts for counts in drawing.all_of(Counts)}
    for trace, curve in zip(candidate.traces, curves, strict=True):
        trace.censored, trace.counts = censored[curve.style.series].points[:, 0], tables.get(curve.style.series)
        trace.key = trace.counts.style.key if trace.counts else trace.key
    candidate.explains.update(censored.values(), tables.values())
    for other in (*line.propose(drawing, panel), *scatter.propose(drawing, panel)[:1]):
        if candidate.explains.isdisjoint(other.explains) and not other.horizontal:
            candidate.traces += other.traces
            candidate.explains |= other.explains
    return [candidate]


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    """The table's text names no series and is no printed value."""
    panel, tops = system.panel, [trace.counts.box.top for trace in candidate.traces if trace.counts]
    head = min(tops, default=np.inf) - HEADING * panel.text_height
    names = tuple(key for key in panel.names if key.box.bottom < head)
    table = cartesian.to_series(candidate, replace(system, panel=replace(panel, names=names, loose=())))
    time = panel.bottom.calibration
    return replace(table, series=[_timed(series, time) for series in table.series]) if time else table


def _timed(series: Valued, time: Calibration) -> Valued:
    trace = series.trace
    if trace.censored is None:
        return series
    pairs = zip(_times(trace.counts.columns, time), trace.counts.counts, strict=True) if trace.counts else ()
    at_risk = [AtRisk(x=x, count=count) for x, count in pairs]
    return replace(series, censored=numbers(time, trace.censored), at_risk=at_risk or None)


def _times(columns: Floats, time: Calibration) -> list[float]:
    """The ticks, or the even divisions of them, under which the counts stand; else where each stands."""
    values, ticks = time.value(columns), np.sort([level for _, level in time.ticks])
    for division in DIVISIONS if len(ticks) > 1 else ():
        step = float(np.diff(ticks).min()) / division
        places = (values - ticks[0]) / step
        slack = ALIGNED * (2 if division == 1 and len(columns) == len(ticks) else 1)  # one count for each tick
        if np.abs(places - np.rint(places)).max() < slack and np.diff(np.rint(places)).all():
            return as_printed(ticks[0] + np.rint(places) * step + 0.0)
    return numbers(time, columns)
