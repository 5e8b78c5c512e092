"""Coordinates, kinds and the scorer, on drawings written here. No picture is made."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from unchart import kinds
from unchart.audit.chart import build_chart
from unchart.audit.scorer import choose
from unchart.coordinates.panels import find_panels
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Key, Marker, Part, Path, Plot, Rect, Ruling, Style, Wedge
from unchart.drawing.text import Role, Text
from unchart.page import Page
from unchart.schema.options import Options

PLOT, PAPER = Box(100, 50, 500, 350), np.full(3, 255.0)
RED, BLUE = np.array([200.0, 30, 30]), np.array([30.0, 30, 200])
COLUMNS = [150, 250, 350, 450]


def text(string, x, y, role):
    return Text(string, 1.0, (x, y), 7.0 * len(string), 10.0, 0.0, tuple(float(role == other) for other in Role))


def row(value):
    return 350 - 10 * value


def numbers_left(x=85):
    return [text(str(value), x, row(value), Role.Y_TICK) for value in (0, 10, 20, 30)]


def below(strings, columns=COLUMNS):
    return [text(string, x, 365, Role.X_TICK) for string, x in zip(strings, columns, strict=True)]


def style(series, name=None, **looks):
    colour, top = (RED, BLUE)[series], 60 + 20 * series
    key = name and Key(name, Box(540, top, 580, top + 10), colour, colour, PAPER, Box(520, top, 530, top + 10))
    return Style(series, colour, key, **looks)


def drawing(texts, marks=(), plots=(PLOT,), rulings=()):
    legend = tuple(dict.fromkeys(mark.style.key for mark in marks if mark.style.key))
    areas = tuple(Plot(box, PAPER, tuple(rulings)) for box in plots)
    return Drawing(Box(0, 0, 1100, 400), areas, tuple(texts), legend, tuple(marks))


def read(texts, marks, **options):
    drawn, given = drawing(texts, marks), Options(**options)
    [panel] = find_panels(drawn, given)
    return build_chart(Page(np.zeros((1, 1, 3), np.uint8), (1100, 400)), drawn, panel, given)


def bars(values, look, bases=(0, 0, 0, 0), shift=0, width=40):
    return [
        Rect(Box(x + shift - width / 2, row(base + value), x + shift + width / 2, row(base)), look)
        for x, value, base in zip(COLUMNS, values, bases, strict=True)
    ]


def line(values, look):
    return Path(np.array([(x, row(value)) for x, value in zip(COLUMNS, values, strict=True)], float), look)


def field(chart, name):
    return [[getattr(point, name) for point in series.points] for series in chart.series]


CATEGORIES, SCALE = numbers_left() + below("ABCD"), numbers_left() + below("1234")


def test_labels_snap_to_their_grid():
    texts = [text(str(value), 85, row(value) - 4, Role.Y_TICK) for value in (0, 10, 20, 30)]
    grid = Ruling(1, np.array([50.0, 150, 250, 350]), (100, 500), True)
    [panel] = find_panels(drawing(texts, rulings=[grid]), Options())
    assert panel.left.calibration.value(150) == approx(20)


def test_a_neighbours_axis_is_no_second_axis():
    other = Box(540, 50, 940, 350)
    theirs = [text(str(100 * value), 520, row(value), Role.Y_TICK) for value in (0, 10, 20, 30)]
    first, second = find_panels(drawing(numbers_left() + theirs, plots=(PLOT, other)), Options())
    assert first.right.calibration is None
    assert second.left.calibration.value(row(10)) == approx(1000)


def test_a_panel_with_no_labels_shares_those_beside_it():
    _, second = find_panels(drawing(numbers_left(), plots=(PLOT, Box(520, 50, 920, 350))), Options())
    assert second.left.calibration.value(row(10)) == approx(10)


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(1, 14), min_size=4, max_size=4), min_size=2, max_size=2), st.booleans())
def test_bars_give_their_own_values_stacked_or_grouped(values, stacked):
    first, second = style(0, "Wind"), style(1, "Sun")
    if stacked:
        marks = bars(values[0], first) + bars(values[1], second, bases=values[0])
    else:
        marks = bars(values[0], first, shift=-15, width=30) + bars(values[1], second, shift=15, width=30)
    chart = read(CATEGORIES, marks)
    assert (chart.kind, chart.stacked, chart.orientation) == ("bar", stacked, "vertical")
    assert [series.name for series in chart.series] == ["Wind", "Sun"]
    assert field(chart, "y") == values
    assert field(chart, "x") == [list("ABCD")] * 2
    assert field(chart, "position") == [[0, 1, 2, 3]] * 2
    assert field(chart, "top")[1] == (np.sum(values, axis=0).tolist() if stacked else [None] * 4)


def test_bars_drawn_one_over_another_are_no_stack():
    chart = read(CATEGORIES, bars([20, 25, 22, 28], style(0, "All")) + bars([5, 10, 8, 9], style(1, "Part")))
    assert (chart.stacked, field(chart, "y")) == (False, [[20, 25, 22, 28], [5, 10, 8, 9]])


def test_lying_bars():
    texts = [text(name, 70, y, Role.Y_TICK) for name, y in (("Oak", 100), ("Elm", 200), ("Ash", 300))]
    marks = [Rect(Box(100, y - 20, 100 + 4 * v, y + 20), style(0)) for y, v in ((100, 80), (200, 35), (300, 50))]
    chart = read(texts + below(["0", "50", "100"], [100, 300, 500]), marks)
    assert (chart.orientation, field(chart, "x"), field(chart, "y")) == (
        "horizontal",
        [["Oak", "Elm", "Ash"]],
        [[80, 35, 50]],
    )


def test_touching_bars_on_a_scale_are_bins_unless_the_caller_says_bars():
    marks = bars([3, 12, 20, 7], style(0), width=100)
    assert (read(SCALE, marks).kind, read(SCALE, marks, kind="bar").kind) == ("histogram", "bar")


def printed(strings, values):
    return [text(s, x, row(value) - 8, Role.VALUE) for s, x, value in zip(strings, COLUMNS, values, strict=True)]


def test_a_printed_value_overrules_its_mark_and_is_warned_of():
    values = [10, 20, 15, 25]
    chart = read(CATEGORIES + printed(["10", "22", "15", "25"], values), bars(values, style(0)))
    assert (field(chart, "y"), field(chart, "measured")) == ([[10, 22, 15, 25]], [[None, 20, None, None]])
    assert [(warning.code, warning.series) for warning in chart.warnings] == [("label_disagrees", 0)]


def test_printed_values_of_bars_that_follow_no_scale():
    values = [10, 12, 14, 28]
    chart = read(below("ABCD") + printed(["3", "40", "900", "7000"], values), bars(values, style(0)))
    assert field(chart, "y") == [[3, 40, 900, 7000]]


def test_categories_printed_on_the_bars():
    names = [text(name, x, 340, Role.NOTE) for name, x in zip(["Oak", "Elm", "Ash", "Yew"], COLUMNS, strict=True)]
    chart = read(numbers_left() + names, bars([10, 20, 15, 25], style(0)))
    assert field(chart, "x") == [["Oak", "Elm", "Ash", "Yew"]]


def test_a_line_with_an_error_bar_over_bars():
    look = style(1, "Mean")
    whisker = Path(np.array([(250, row(24)), (250, row(20)), (250, row(20))], float), look, Part.WHISKER)
    chart = read(CATEGORIES, [*bars([5, 6, 7, 8], style(0, "Count")), line([18, 20, 22, 19], look), whisker])
    assert (chart.kind, field(chart, "y")) == ("combo", [[5, 6, 7, 8], [18, 20, 22, 19]])
    assert (field(chart, "low")[1], field(chart, "high")[1]) == ([None] * 4, [None, 24, None, None])


def test_the_markers_of_a_line_are_a_scatter_plot_only_on_request():
    look = style(0, marker="circle")
    path = line([5, 20, 10, 25], look)
    marks = [path, *(Marker(tuple(point), look) for point in path.points.tolist())]
    assert [series.kind for series in read(SCALE, marks).series] == ["line"]
    assert [series.kind for series in read(SCALE, marks, kind="scatter").series] == ["scatter"]
    assert read(SCALE, marks, kind="pie") is None


def test_a_line_among_points_is_a_fit():
    points = [Marker((x, row(value)), style(0)) for x, value in zip(COLUMNS, [6, 9, 16, 19], strict=True)]
    chart = read(SCALE, [*points, line([5, 10, 15, 20], style(1))])
    assert (chart.kind, [series.role for series in chart.series]) == ("scatter", ["data", "fit"])


def test_stacked_areas():
    def area(tops, bases, look):
        return Path(np.vstack([line(tops, look).points, line(bases, look).points[::-1]]), look, Part.AREA)

    chart = read(SCALE, [area([5, 8, 6, 9], [0] * 4, style(0)), area([10, 20, 16, 12], [5, 8, 6, 9], style(1))])
    assert (chart.kind, chart.stacked, field(chart, "y")) == ("area", True, [[5, 8, 6, 9], [5, 12, 10, 3]])


def test_a_box():
    look = style(0)
    median = Path(np.array([(230, row(14)), (270, row(14))], float), look, Part.MEDIAN)
    whisker = Path(np.array([(250, row(27)), (250, row(14)), (250, row(2))], float), look, Part.WHISKER)
    [series] = read(CATEGORIES, [Rect(Box(230, row(20), 270, row(10)), look, Part.BOX), median, whisker]).series
    assert [(p.x, p.min, p.low, p.y, p.high, p.max) for p in series.points] == [("B", 2, 10, 14, 20, 27)]


def test_a_pie_is_named_by_its_legend():
    wedges = [
        Wedge((300, 200), (0, 140), 0, 0.25, style(0, "Tea")),
        Wedge((300, 200), (0, 140), 0.25, 0.75, style(1, "Ale")),
    ]
    chart = read([], wedges)
    assert (field(chart, "x"), field(chart, "y")) == ([["Tea", "Ale"]], [[25, 75]])


def test_marks_that_no_chosen_candidate_explains_count_against_it():
    drawn = drawing(CATEGORIES, [*bars([5, 6, 7, 8], style(0)), Wedge((300, 100), (0, 20), 0, 0.5, style(1))])
    _, candidate = choose(drawn, find_panels(drawn, Options())[0], None)
    assert ([trace.kind for trace in candidate.traces], candidate.evidence["unexplained"]) == (["bar"], 0.5)


LOLLIPOP = """
from unchart.drawing.primitives import Part
from unchart.series.cartesian import to_series
from unchart.series.marks import Candidate, Mark, Trace

def propose(drawing, panel):
    stems = [path for path in drawing.paths(Part.LINE) if path.points[0, 0] == path.points[-1, 0]]
    marks = [Mark(*stem.points[-1], base=stem.points[0, 1], width=4) for stem in stems]
    return [Candidate([Trace.of("bar", stems[0].style, marks)], {*stems, *drawing.markers})] if stems else []
"""


@pytest.fixture
def lollipop(tmp_path, monkeypatch):
    (tmp_path / "lollipop.py").write_text(LOLLIPOP)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    kinds.all_kinds.cache_clear()
    yield
    kinds.all_kinds.cache_clear()


def test_a_kind_added_as_one_module_is_read(lollipop):
    ends = [(x, row(value)) for x, value in zip(COLUMNS, [10, 20, 15, 25], strict=True)]
    stems = [Path(np.array([(x, 350), (x, y)], float), style(0)) for x, y in ends]
    chart = read(CATEGORIES, [*stems, *(Marker(end, style(1)) for end in ends)])
    assert (chart.kind, field(chart, "x"), field(chart, "y")) == ("bar", [list("ABCD")], [[10, 20, 15, 25]])
