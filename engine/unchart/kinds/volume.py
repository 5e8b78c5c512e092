"""Daily bars under a few dates, as a panel of trading volume has them."""

from dataclasses import replace

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Part
from unchart.kinds import bar
from unchart.kinds.candlestick.sessions import session_dates
from unchart.series import cartesian
from unchart.series.axes import scaled_axis
from unchart.series.marks import Candidate
from unchart.series.table import Coordinates, Table

SPARSE = 2.5  # bars to a label, at least
PREFERRED = 0.01  # over the same bars as categories


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    time, rects = panel.bottom.calibration, drawing.rects(Part.BAR)
    if not time or time.scale != "time" or not SPARSE * len(panel.bottom.labels) < len(rects) == len(drawing.marks):
        return []
    return [
        replace(candidate, cost=candidate.cost - PREFERRED)
        for candidate in bar.propose(drawing, panel)
        if candidate.kind == "bar" and not (candidate.horizontal or candidate.stacked)
    ]


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    """Bars that are left with no date get that of their trading day."""
    table, time = cartesian.to_series(candidate, system), system.panel.bottom.calibration
    [first, *others] = table.series
    if not time or others or all(point.x is not None for point in first.points):
        return table
    if not (dated := session_dates(first.trace.path[:, 0], time)):
        return table
    for point, date in zip(first.points, dated.dates, strict=True):
        point.x, point.position = date, None
    axes = table.axes.model_copy(update={"x": scaled_axis(system.panel.bottom, time, system.placement, 0)})
    return replace(table, axes=axes, evidence=table.evidence | {"unlabelled": dated.doubt})
