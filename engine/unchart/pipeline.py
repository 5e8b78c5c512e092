"""One page to its charts: figures, drawings, panels, candidates, charts."""

from unchart import restore
from unchart.audit.chart import build_chart
from unchart.audit.given import check_applied
from unchart.coordinates.overrides import given_scales, with_given_axes
from unchart.coordinates.panel import Panel
from unchart.coordinates.panels import find_panels
from unchart.figures.figure import Figure, look
from unchart.figures.framing import card, legibility, quarter_turns
from unchart.page import Page
from unchart.schema.options import AxesOptions, Options
from unchart.schema.result import Chart
from unchart.stopwatch import Stopwatch
from unchart.vision.fallback import with_second_look
from unchart.vision.marks import with_marks
from unchart.vision.view import View


def read_page(page: Page, options: Options, timed: Stopwatch) -> list[Chart]:
    with timed("restore"):
        page = restore.restore(page, options.clean)
    figure = look(page, options, timed)
    with timed("layout"):
        turns = quarter_turns(page, figure.texts, figure.panels)
        other = restore.turn(page, turns) if turns else card(page, figure.panels)
    if other:
        second = look(other, options, timed)
        if second.panels and legibility(second.panels) >= legibility(figure.panels) + bool(turns):
            figure = second
    charts = [chart for index in range(len(figure.panels)) if (chart := _read_panel(figure, index, options, timed))]
    with timed("trend"):
        return with_second_look(figure.page, charts, options)


def _read_panel(figure: Figure, index: int, options: Options, timed: Stopwatch) -> Chart | None:
    """The caller's `axes` depend on which way the chart lies, so with them it is first read without."""
    if options.axes == AxesOptions():
        return _read_marks(figure, figure.panels[index], options, timed)
    first = _read_marks(figure, figure.panels[index], Options(kind=options.kind, crop=options.crop), timed)
    horizontal = first is not None and first.orientation == "horizontal"
    panel = find_panels(figure.drawing, options, given_scales(options.axes, horizontal))[index]
    chart = _read_marks(figure, with_given_axes(panel, figure.page, options, horizontal), options, timed)
    return chart and check_applied(chart, options.axes)


def _read_marks(figure: Figure, panel: Panel, options: Options, timed: Stopwatch) -> Chart | None:
    drawing, backend = with_marks(
        figure.drawing, View(figure.page.rgb, figure.maps, panel, figure.texts, options), timed
    )
    with timed("values"):
        if chart := build_chart(figure.page, drawing, panel, options):
            chart.backend = backend
    return chart
