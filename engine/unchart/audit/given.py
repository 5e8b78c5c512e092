"""Refuse axes that the caller gave and that a chart has no use for."""

from unchart.schema.errors import InvalidOptions
from unchart.schema.options import AxesOptions
from unchart.schema.result import Chart


def check_applied(chart: Chart, given: AxesOptions) -> Chart:
    """The chart, if each given axis is one of its own. Raises `InvalidOptions`."""
    if chart.kind == "pie":
        raise InvalidOptions("axes: the chart is a pie, which has none. Leave `axes` out.")
    if given.y2 and not chart.axes.y2:
        raise InvalidOptions("axes.y2: no series of this chart is on a second value axis. Give `axes.y` alone.")
    if given.x and chart.axes.x.scale == "category" and (given.x.references or given.x.min is not None):
        raise InvalidOptions("axes.x: the marks stand on categories, which take no values. Leave `axes.x` out.")
    for name, axis, read in (
        ("x", given.x, chart.axes.x),
        ("y", given.y, chart.axes.y),
        ("y2", given.y2, chart.axes.y2),
    ):
        if axis and read and axis.scale not in (None, read.scale):
            raise InvalidOptions(f"axes.{name}: its labels fit no {axis.scale} scale here. Give two values as well.")
    return chart
