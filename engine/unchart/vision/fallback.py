"""Where little could be measured, the look of the whole picture says whether it is a chart and how it moves."""

from collections.abc import Sequence

import numpy as np

from unchart import trend
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.page import Page
from unchart.schema.errors import NoChartFound, UnsupportedChart
from unchart.schema.options import Options
from unchart.schema.result import Axes, Axis, Chart, ChartWarning
from unchart.schema.trend import Trend
from unchart.series.axes import Placement
from unchart.vision.maps import Ink, Maps
from unchart.vision.picture import of_picture
from unchart.vision.unsupported import LOST

NO_CHART = "The image holds no chart of a supported kind, such as lines, areas, bars, points, pies or heat maps."
LONGEST_NAME = 40  # characters, of a slice
CURVE = 10  # points
FOREIGN = 0.8  # of the ink in a plot, as in a photo or a map
HOPELESS = 0.3  # the confidence up to which marks with no readable axis may be no chart at all


def with_second_look(page: Page, charts: list[Chart], options: Options, whole: bool) -> list[Chart]:
    """Raises `NoChartFound` if neither the marks nor the picture show a chart.

    Only a picture that was sent `whole` is given the benefit of the doubt: pages are full of things like charts.
    """
    if charts and all(map(_is_foreign, charts)):
        raise UnsupportedChart("The chart has axes, but its marks are of no supported kind.")
    asked = bool(charts and (options.kind or options.crop))
    if not (whole or asked):
        charts = [chart for chart in charts if not _is_hopeless(chart) and _has_numbers(chart)]
    if all(map(_is_hopeless, charts)) and not asked:
        if not whole or (seen := of_picture(page.rgb)) is None:
            raise NoChartFound(NO_CHART)
        charts = charts or [_sketch(page, seen)]
    elif len(charts) == 1 and trend.needs_picture(charts[0].trend, charts[0].confidence):
        seen = of_picture(page.rgb)
    else:
        return charts
    if len(charts) == 1 and charts[0].series:
        charts[0].trend = trend.combine(charts[0].trend, charts[0].confidence, seen)
    return charts


def may_have_numbers(maps: Maps, panel: Panel, texts: Sequence[Text]) -> bool:
    """Whether the marks of a panel on a page are worth reading: it has a scale or printed values, or is a pie."""
    if (
        panel.left.calibration
        or panel.right.calibration
        or panel.bottom.calibration
        or maps.mean(panel.box, Ink.SLICE) > 0.1
    ):
        return True
    near = (text for text in texts if text.box.distance(panel.region) < panel.text_height)
    return sum(text.roles[Role.NOTE] < 0.98 and any(map(str.isdigit, text.string)) for text in near) > 1


def _is_foreign(chart: Chart) -> bool:
    foreign = chart.evidence.get("foreign", 0)
    return (foreign > FOREIGN and len(chart.axes.y.ticks) > 2) or (foreign > 0.5 and chart.confidence < LOST)


def _has_numbers(chart: Chart) -> bool:
    """Whether printed numbers or a legend bear a reading out, as they do not that of a table, a diagram or an icon."""
    points = [point for series in chart.series for point in series.points]
    printed = sum(point.source == "label" for point in points) / max(len(points), 1)
    named = sum(point.x is not None for point in points) / max(len(points), 1)
    if chart.kind == "pie":
        brief = all(len(str(point.x)) < LONGEST_NAME for point in points)
        return (
            len(points) > 1 and brief and (printed > 0.4 or (named == 1 and len(points) > 2 and chart.confidence > 0.9))
        )
    levels = [tick.value for tick in chart.axes.y.ticks if isinstance(tick.value, int | float)]
    steps = np.diff(np.log10(np.abs(levels) + 1e-300) if chart.axes.y.scale == "log" else levels)
    ruled = _is_curve(chart) or (len(steps) > 1 and np.isclose(steps, np.median(steps), rtol=0.02).mean() > 0.5)
    ruled = ruled and (chart.confidence > HOPELESS or chart.evidence.get("unlike_ticks", 0) < 0.5)  # or a table's cells
    placed = named > 0.3 and chart.axes.x.scale != "relative"
    labelled = printed >= 0.5 and (named > 0.3 or len(points) > 4) and chart.evidence.get("irregular", 0) < 0.5
    return (ruled and placed) or (len(points) > 1 and (ruled or labelled or (placed and chart.confidence > 0.7)))


def _is_curve(chart: Chart) -> bool:
    """Whether a long line runs along a scale, which makes a chart though the other axis has few labels or none."""
    scaled = chart.axes.x.scale in ("linear", "log", "time") and len(chart.axes.x.ticks) > 2
    return scaled and any(series.kind in ("line", "area") and len(series.points) > CURVE for series in chart.series)


def _is_hopeless(chart: Chart) -> bool:
    if chart.kind == "pie":
        doubtful = chart.evidence["unlabelled"] > 0.5 or chart.evidence.get("foreign", 0) > HOPELESS
        points = chart.series[0].points
        return doubtful and sum(point.source == "label" for point in points) < 0.2 * len(points)
    ticks, evidence = chart.axes.y.ticks, chart.evidence
    scaled = len(ticks) > 3 or ((ticks or _is_curve(chart)) and evidence.get("misfit", 0) < 0.3)
    printed = sum(point.source == "label" for series in chart.series for point in series.points)
    drawn_to_values = printed > 3 and evidence.get("unconfirmed", 1) <= 0.5 and evidence.get("irregular", 0) < 0.5
    return chart.confidence <= HOPELESS and not (scaled or drawn_to_values)


def _sketch(page: Page, seen: Trend) -> Chart:
    """A picture of a chart that has a trend but nothing to measure."""
    whole = Box(0, 0, page.rgb.shape[1], page.rgb.shape[0])
    message = "No series could be read. The trend comes from the look of the picture."
    return Chart(
        page=page.number,
        bbox=Placement(page, whole).bbox(whole),
        kind="line",
        axes=Axes(x=Axis(scale="relative"), y=Axis(scale="relative")),
        series=[],
        trend=seen,
        confidence=0.0,
        warnings=[ChartWarning(code="no_series", message=message)],
    )
