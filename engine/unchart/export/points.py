"""A result as CSV with one row a point."""

from collections.abc import Mapping

from unchart.export.cells import csv_text
from unchart.schema.result import Chart

HEADER = (
    "file,page,chart,series_index,series,role,x,y,low,high,unit,source,confidence,"
    "figure,panel,title,kind,x_label,y_label,position,min,max,open,gap\r\n"
)


def point_rows(charts: Mapping[int, Chart], filename: str) -> str:
    """The rows under `HEADER`. `charts` is keyed by each chart's index in its result."""
    return csv_text(
        (
            *(filename, chart.page, number, index, series.name, series.role),
            *(point.x, point.y, point.low, point.high, chart.axis_of(series).unit, point.source, series.confidence),
            *(chart.figure, chart.panel, chart.title, series.kind, chart.axes.x.label, chart.axis_of(series).label),
            *(point.position, point.min, point.max, point.open, point.gap),
        )
        for number, chart in charts.items()
        for index, series in enumerate(chart.series)
        for point in series.points
    )
