"""Text in a script that no recogniser knows holds its place in a drawing, and is null in a result."""

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.drawing.text import UNREADABLE
from unchart.schema.result import Chart, Coordinate


def unread_share(drawing: Drawing, panel: Panel) -> float:
    """Of the lines of text and legend entries of a panel."""
    strings = [text.string for text in drawing.texts if panel.region.holds(text.centre)]
    strings += [key.name for key in panel.legend]
    return sum(UNREADABLE in string for string in strings) / max(len(strings), 1)


def blank_unread(chart: Chart) -> None:
    """Set each name that holds such a line to null, and leave out such ticks and notes."""

    def legible(string: str | None) -> str | None:
        return None if string and UNREADABLE in string else string

    def place(x: Coordinate) -> Coordinate:
        return legible(x) if isinstance(x, str) else x

    chart.title, chart.texts = legible(chart.title), [note for note in chart.texts if legible(note.text)]
    for axis in (axis for _, axis in chart.axes if axis):
        axis.label, axis.ticks = legible(axis.label), [tick for tick in axis.ticks if place(tick.value) is not None]
    for series in chart.series:
        series.name = legible(series.name)
        for point in series.points:
            point.x = place(point.x)
    for trend in (chart.trend, *(series.trend for series in chart.series)):
        trend.summary = trend.summary and trend.summary.replace(UNREADABLE, "(unread)")
        for turn in trend.turning_points or ():
            turn.x = place(turn.x)
        for segment in trend.segments or ():
            segment.start, segment.end = place(segment.start), place(segment.end)
