"""One page to its charts: figures, drawings, panels, candidates, charts."""

from collections.abc import Callable, Iterable

from unchart.audit.chart import build_chart
from unchart.audit.confidence import TRUSTED
from unchart.audit.given import check_applied
from unchart.coordinates.overrides import given_scales, with_given_axes
from unchart.coordinates.panel import Panel
from unchart.coordinates.panels import find_panels
from unchart.drawing.box import Box, in_reading_order
from unchart.drawing.text import Text
from unchart.figures.captions import add_captions
from unchart.figures.figure import Figure
from unchart.schema.errors import NoChartFound, TooLarge, UnchartError, UnsupportedChart
from unchart.schema.limits import MAX_PANELS
from unchart.schema.options import AxesOptions, Options
from unchart.schema.result import Chart
from unchart.stopwatch import Stopwatch
from unchart.vector.marks import with_paths
from unchart.vector.scene import Scene
from unchart.vision.fallback import NO_CHART, may_have_numbers, with_second_look
from unchart.vision.marks import with_marks
from unchart.vision.structures import is_suspect, with_details, with_structures
from unchart.vision.unsupported import refusal_for, without_unsupported
from unchart.vision.view import View
from unchart.vision.webs.marks import with_web

DOUBTS = {"unexplained": 0.12, "irregular": 0.3, "unmatched_keys": 0.01}  # from which pixels get a say beside paths
CONVINCING = 0.5  # the confidence from which another kind displaces a more confident ordinary reading
PIXELS_BETTER = 0.15  # the confidence by which a reading of the pixels must beat that of the paths, unless it is double


def read_page(
    figures: Iterable[Figure], layer: Callable[[], list[Text]], whole: bool, options: Options, timed: Stopwatch
) -> list[Chart]:
    """`layer` is a vector page's own text. A `whole` picture may be a sketch."""
    charts: list[Chart] = []
    lines: list[Text] = []
    panels = 0
    refusal: UnchartError = NoChartFound(NO_CHART)
    for figure in figures:
        own = [index for index in range(len(figure.panels)) if index not in figure.foreign]
        if (panels := panels + len(own)) > MAX_PANELS:
            raise TooLarge(f"The page has more than {MAX_PANELS} panels, which is the limit. Split it.")
        if not (whole or options.kind or options.crop):
            own = [index for index in own if may_have_numbers(figure.maps, figure.panels[index], figure.texts)]
        read = [chart for index in own if (chart := _read_panel(figure, index, options, timed))]
        try:
            with timed("marks"):
                read = read if options.kind or options.crop else without_unsupported(figure.page, figure.texts, read)
            with timed("trend"):
                charts += with_second_look(
                    figure.page, read, options, figure.alone and (whole or _fills_page(read, figure))
                )
        except (NoChartFound, UnsupportedChart) as error:
            known = error if isinstance(error, UnsupportedChart) else whole and refusal_for(figure.page, figure.texts)
            refusal = known or refusal
        lines += [figure.page.text_as_sent(text) for text in figure.texts if text.confidence < 1]
        lines += figure.around
    if not charts:
        raise refusal
    charts = [chart for chart in charts if not any(_repeats(chart, other) for other in charts)]
    add_captions(charts, lines + layer())
    return in_reading_order(charts, lambda chart: Box(*chart.bbox))


def _fills_page(charts: list[Chart], figure: Figure) -> bool:
    return any(Box(*chart.bbox).area > 0.4 * figure.page.size[0] * figure.page.size[1] for chart in charts)


def _repeats(chart: Chart, other: Chart) -> bool:
    """Whether two figures overlapped, and the other saw more of the same plot."""
    own, theirs = Box(*chart.bbox), Box(*other.bbox)
    return own.share_in(theirs) > 0.6 and own.area > 0.3 * theirs.area and own.area < theirs.area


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
    """A doubtful reading gives way to marks that prove their kind by how they are arranged."""
    view = View(figure.page.rgb, figure.maps, panel, figure.texts, options)
    if web := next((web for web in figure.webs if panel.box.holds(web.centre)), None):
        with timed("marks"):
            drawing, panel = with_web(figure.drawing, view, web)
        with timed("values"):
            return build_chart(figure.page, drawing, panel, options)
    chart = _read_plain(figure, view, timed)
    if chart and _is_settled(chart) and not is_suspect(view):
        return chart
    with timed("marks"):
        found = list(with_structures(figure.drawing, view))
    with timed("values"):
        charts = (build_chart(figure.page, drawing, own, options) for drawing, own in found)
        least = min(chart.confidence, CONVINCING) if chart else 0.0
        return next((other for other in charts if other and other.confidence >= least), chart)


def _is_settled(chart: Chart) -> bool:
    """Candles pass for boxes, and cells for bars that are not quite regular."""
    return chart.confidence >= TRUSTED and chart.kind != "box" and not chart.evidence.get("irregular")


def _read_plain(figure: Figure, view: View, timed: Stopwatch) -> Chart | None:
    """From the file's paths if it has them, and from its pixels if those leave doubts."""
    exact = _from_paths(figure, view, timed)
    if exact and all(exact.evidence.get(name, 0) < level for name, level in DOUBTS.items()):
        return exact
    seen = _from_pixels(figure, view, timed)
    if exact and seen:
        return seen if seen.confidence >= min(exact.confidence + PIXELS_BETTER, 2 * exact.confidence) else exact
    return exact or seen


def _from_paths(figure: Figure, view: View, timed: Stopwatch) -> Chart | None:
    panel, options = view.panel, view.options
    if not figure.paths or options.cluster.k:
        return None
    with timed("paths"):
        scene = Scene(figure.page.rgb, figure.maps, panel)
        drawing = with_paths(figure.drawing, scene, figure.paths.shapes, figure.paths.keyed)
        drawing = with_details(drawing, view, exact=True)
    with timed("values"):
        chart = build_chart(figure.page, drawing, panel, options)
    return chart and chart.model_copy(update={"read_from": "vector"})


def _from_pixels(figure: Figure, view: View, timed: Stopwatch) -> Chart | None:
    drawing, backend = with_marks(figure.drawing, view, timed)
    with timed("marks"):
        drawing = with_details(drawing, view, exact=False)
    with timed("values"):
        chart = build_chart(figure.page, drawing, view.panel, view.options)
    return chart and chart.model_copy(update={"backend": backend})
