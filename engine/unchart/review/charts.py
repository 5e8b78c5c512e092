"""Whole charts from corrected ones."""

from collections.abc import Sequence
from typing import Any

from unchart import trend
from unchart.export.axes import value_map
from unchart.review.points import Plot
from unchart.review.ruler import Ruler
from unchart.schema.corrections import GivenChart
from unchart.schema.errors import InvalidInput
from unchart.schema.result import Axes, Axis, Chart, ChartKind, MarkKind, Point, Result, Series
from unchart.schema.trend import Trend
from unchart.trend.order import order_of

SUREST = 0.999
MADE_OF = {"waterfall": {"bar"}, "polar": {"line", "scatter"}, "candlestick": {"candlestick", "line", "bar"}}
_WORKED_OUT: dict[str, Any] = {
    **dict.fromkeys(["trend", "confidence", "reviewed", "warnings"], True),
    "series": {"__all__": {"trend", "confidence"}},
}


def corrected(first: Result, charts: Sequence[GivenChart]) -> Result:
    """The first reading with these charts in place of its own. Raises `InvalidInput`, naming the place of the fault.

    A chart that equals one of the first reading is `reviewed` only if it says so. Any other has been corrected.
    """
    pages = {page.page for page in first.pages or ()} or {1}
    made = []
    for index, chart in enumerate(charts):
        if chart.page not in pages:
            raise InvalidInput(f"charts.{index}.page: page {chart.page} was not read. Give one that was.")
        try:
            made.append(_whole(chart, [each for each in first.charts if each.page == chart.page]))
        except InvalidInput as error:
            raise InvalidInput(f"charts.{index}.{error}") from None
    return first.model_copy(update={"charts": made})


def _whole(given: GivenChart, read: Sequence[Chart]) -> Chart:
    content = given.model_dump(exclude=_WORKED_OUT)
    for chart in read:
        if chart.bbox == given.bbox and chart.model_dump(exclude=_WORKED_OUT) == content:
            return chart.model_copy(update={"reviewed": given.reviewed, "warnings": given.warnings})
    plot = Plot(given, any(chart.bbox == given.bbox and _is_turned(chart) for chart in read))
    measured = {_reading(point) for chart in read for series in chart.series for point in series.points}
    made = []
    for index, series in enumerate(given.series):
        points = plot.points_of(index)
        for point in points:
            if _reading(point) not in measured:
                point.source, point.measured = "edited", None
        unordered = given.kind in ("waterfall", "polar", "radar")
        found = trend.unordered() if unordered else _trend(series, points, plot.x, plot.ruler_of(index))
        fields = {"points": points, "trend": found, "confidence": min(series.confidence, SUREST)}
        made.append(Series(**vars(series) | fields))
    data = [series for series in made if series.role == "data"] or made
    kinds = {series.kind for series in data}
    changes = {
        "series": made,
        "kind": _kind(given.kind, kinds),
        "axes": Axes(**{name: _resolved(ruler, read) for name, ruler in plot.rulers.items()}),
        "trend": trend.of_chart([series.trend for series in data], [plot.reach(series.points) for series in data]),
        "confidence": min(given.confidence, SUREST),
        "reviewed": True,
    }
    return Chart(**vars(given) | changes)


def _kind(given: ChartKind, marks: set[MarkKind]) -> ChartKind:
    """That of its marks, unless the chart is of a kind that such marks make up."""
    if not marks or marks <= MADE_OF.get(given, set()):
        return given
    return "combo" if len(marks) > 1 else marks.pop()


def _is_turned(chart: Chart) -> bool:
    found = value_map(chart, chart.axes.y)
    return found is not None and found.direction != (chart.orientation == "vertical")


def _reading(point: Point) -> tuple[object, ...]:
    return point.pixel, point.y, point.x, point.low, point.high


def _resolved(ruler: Ruler, read: Sequence[Chart]) -> Axis:
    """The axis with the resolution of its ticks, unless those are as they were read."""
    axis = ruler.axis
    known = (each for chart in read for _, each in chart.axes if each)
    if any((each.scale, each.ticks) == (axis.scale, axis.ticks) for each in known):
        return axis
    return axis.model_copy(update={"resolution": ruler.resolution})


def _trend(series: Series, points: Sequence[Point], x: Ruler, y: Ruler) -> Trend:
    if x.axis.scale == "category":
        names = [point.x for point in points]
        direction = series.kind != "pie" and order_of(names, joined=series.kind in ("line", "area"))
        places = [float(direction * index) if direction else None for index in range(len(points))]
    else:
        places = [x.level(point.x) for point in points]
    log = y.axis.scale == "log" and y.formula.spacing == "log"
    usable = [
        (place, point)
        for place, point in zip(places, points, strict=True)
        if place is not None and (point.y > 0 or not log)
    ]
    if not usable:
        return trend.unordered()
    usable.sort(key=lambda pair: pair[0])
    return trend.of_series(
        [place for place, _ in usable],
        [point.y for _, point in usable],
        labels=[point.x for _, point in usable],
        name=series.name,
        unit=y.axis.unit,
        log=log,
        span=y.span,
        calibrated="relative" not in (x.axis.scale, y.axis.scale),
    )
