"""Corrected charts made whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unchart.review import corrected
from unchart.review.ruler import Ruler
from unchart.schema.corrections import Corrections
from unchart.schema.errors import InvalidInput
from unchart.schema.result import Axis, Chart, ImageInfo, Result

EMPTY = Result(image=ImageInfo(width=500, height=400, sha256=""), charts=[])


def axis(scale: str, *ticks: tuple) -> dict:
    return {"scale": scale, "ticks": [{"value": value, "pixel": pixel} for value, pixel in ticks]}


LINEAR_X, LINEAR_Y = axis("linear", (0, 100), (10, 300)), axis("linear", (0, 300), (50, 100))
NAMES = axis("category", ("Pears", 150), ("Figs", 250))


def whole(*series: list, x: dict = LINEAR_X, y: dict = LINEAR_Y, kind: str = "line", first=EMPTY, **fields) -> Chart:
    given = [each if isinstance(each, dict) else {"kind": kind, "points": each} for each in series]
    chart = {"bbox": [100, 100, 300, 300], "kind": kind, "axes": {"x": x, "y": y}, "series": given} | fields
    return corrected(first, Corrections.model_validate({"charts": [chart]}).charts).charts[0]


def values(chart: Chart, series: int = 0) -> list[tuple]:
    return [(point.x, point.y) for point in chart.series[series].points]


@pytest.mark.parametrize(
    ("kind", "marks"), [("waterfall", ["bar"]), ("polar", ["line"]), ("candlestick", ["candlestick", "line", "bar"])]
)
def test_a_corrected_chart_keeps_a_kind_that_its_marks_make_up(kind: str, marks: list) -> None:
    series = [{"kind": mark, "points": [{"x": 5, "y": 20, "pixel": [200, 220]}]} for mark in marks]
    assert whole(*series, kind=kind).kind == kind
    assert whole({"kind": "area", "points": series[0]["points"]}, kind=kind).kind == "area"


def test_values_come_from_pixels_and_pixels_from_values_but_given_values_win() -> None:
    chart = whole(
        [{"pixel": [100, 300]}, {"x": 5, "y": 20}, {"pixel": [260, 0], "y": 40}, {"pixel": [0, 0], "x": 10, "y": 50}]
    )
    assert values(chart) == [(0, 0), (5, 20), (8, 40), (10, 50)]
    assert chart.series[0].points[1].pixel == (200, 220)
    assert (chart.trend.label, chart.series[0].trend.change, chart.reviewed) == ("increasing", 50, True)
    assert chart.axes.y.resolution == 0.25


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (NAMES, axis("log", (1, 300), (100, 100)), ("Figs", 10)),
        (axis("time", ("2020-01", 100), ("2020-01-21", 300)), LINEAR_Y, ("2020-01-12T00:00:00", 25)),
        (axis("time", ("2020-01-01", 100), ("2020-07-19", 300)), LINEAR_Y, ("2020-04-20", 25)),
        (LINEAR_X, axis("log", (-1, 100), (-100, 300)), (5.5, -10)),
        (axis("relative"), axis("relative"), (0.55, 0.5)),
        (LINEAR_X, axis("linear", (0, 300), (10, 250), (1000, 240), (1100, 140)), (5.5, 1040)),
    ],
)
def test_each_scale_is_read_by_its_ticks(x: dict, y: dict, expected: tuple) -> None:
    assert values(whole([{"pixel": [210, 200]}], x=x, y=y)) == [expected]


def test_horizontal_bars_and_a_second_axis() -> None:
    assert values(whole([{"pixel": [200, 145]}], x=NAMES, y=LINEAR_X, kind="bar", orientation="horizontal")) == [
        ("Pears", 5)
    ]
    axes = {"x": LINEAR_X, "y": LINEAR_Y, "y2": axis("linear", (0, 300), (1, 100))}
    chart = whole(
        [{"pixel": [200, 200]}], {"kind": "scatter", "axis": "y2", "points": [{"pixel": [200, 200]}]}, axes=axes
    )
    assert (values(chart, 0), values(chart, 1), chart.kind) == ([(5, 25)], [(5, 0.5)], "combo")


def test_a_stacked_mark_stands_on_those_below_it() -> None:
    chart = whole(
        [{"x": "Figs", "y": 10}],
        [{"pixel": [250, 200], "top": 0}],
        [{"x": "Figs", "y": 5}],
        x=NAMES,
        kind="bar",
        stacked=True,
    )
    assert (values(chart, 1), chart.series[1].points[0].top) == ([("Figs", 15)], 25)
    assert (chart.series[2].points[0].pixel, chart.trend.label) == ((250, 180), None)


def test_only_what_differs_from_the_first_reading_is_marked() -> None:
    read = whole([{"pixel": [100, 300]}, {"pixel": [300, 100]}])
    read.reviewed = False
    for point in read.series[0].points:
        point.source = "measured"
    first, sent = EMPTY.model_copy(update={"charts": [read]}), read.model_dump(mode="json")
    assert whole(first=first, **sent | {"trend": "stale"}) == read
    sent["series"][0]["points"][1]["y"] = -30
    chart = whole(first=first, **sent)
    assert [point.source for point in chart.series[0].points] == ["measured", "edited"]
    assert (chart.reviewed, chart.trend.label) == (True, "decreasing")


def test_a_picture_that_was_sent_on_its_side_keeps_its_axes() -> None:
    read = whole([{"pixel": [300, 100], "x": 0, "y": 0}, {"pixel": [140, 120], "x": 1, "y": 40}])
    first = EMPTY.model_copy(update={"charts": [read]})
    assert values(whole([{"pixel": [200, 300]}], first=first)) == [(10, 25)]


def test_a_chart_may_be_left_with_no_points() -> None:
    assert whole().trend.label is whole([]).series[0].trend.label is None


@pytest.mark.parametrize(
    ("series", "fields", "place"),
    [
        ([{"pixel": [1, 1]}], {"y": axis("linear", (0, 300))}, "series.0.points.0: "),
        ([{"pixel": [1, 1]}], {"kind": "pie", "x": NAMES}, "series.0.points.0: "),
        ([{"x": "Plums", "y": 1}], {"x": NAMES}, "series.0.points.0: "),
        ([{"x": "soon", "y": 1, "pixel": [1, 1]}], {}, "series.0.points.0.x"),
        ([{"x": 1, "y": 1e300}], {}, "series.0.points.0.y"),
        ([], {"y": axis("log", (0, 300), (10, 100))}, "axes.y.ticks.0.value"),
        ({"kind": "line", "axis": "y2", "points": []}, {}, "series.0.axis"),
    ],
)
def test_what_cannot_be_worked_out_is_refused_with_its_place(series, fields: dict, place: str) -> None:
    with pytest.raises(InvalidInput, match=f"^charts.0.{place}"):
        whole(series, **fields)


@given(st.sampled_from(["linear", "log"]), st.floats(1e-6, 1e6), st.floats(1.1, 1e4), st.floats(0, 400))
def test_a_value_leads_back_to_its_pixel(scale: str, low: float, ratio: float, pixel: float) -> None:
    ruler = Ruler(Axis.model_validate(axis(scale, (low, 300), (low * ratio, 100))), (300, 100))
    assert ruler.pixel(ruler.value(pixel)) == pytest.approx(pixel, abs=0.2)
