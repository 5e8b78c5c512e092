import io

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import unchart
from tests.engine.drawing import drawing, error, xs, ys
from unchart.schema.errors import InvalidOptions, NoChartFound, UnreadableImage

X, UP, DOWN = [0, 2, 4, 6, 8, 10], [1, 3, 2, 6, 7, 9], [8, 7, 5, 4, 1, 2]


@pytest.fixture(scope="module")
def image():
    with drawing() as d:
        d.ax.plot(X, UP, color="#d62728")
        d.ax.plot(X, DOWN, color="#1f77b4")
        d.ax.set(xlim=(0, 10), ylim=(0, 10))
        return d.image


def read(image, **options):
    [chart] = unchart.extract(image, options).charts
    return chart


def test_colors_and_series_count_choose_series(image):
    [series] = read(image, colors=["#d62728"]).series
    assert error(series, X, UP) < 0.06
    assert len(read(image, series_count=1).series) == 1
    assert read(image, series_count=3).confidence < 0.5


COLOURS, ROWS = ["#1f77b4", "#2aa198", "#d62728"], [[2, 3, 4, 3, 2, 1], [6, 5, 7, 6, 8, 7], [9, 12, 10, 14, 12, 15]]


@pytest.mark.parametrize("kind", ["marked lines", "points", "stacked bars", "stacked areas"])
def test_a_chosen_colour_gives_its_own_series(kind):
    with drawing() as d:
        for row, top, colour, name in zip(ROWS, np.cumsum(ROWS, axis=0), COLOURS, ["Wind", "Sun", "Coal"], strict=True):
            if kind == "stacked bars":
                d.ax.bar(list("ABCDEF"), row, bottom=top - row, color=colour, label=name)
            elif kind == "stacked areas":
                d.ax.fill_between(X, top - row, top, color=colour, linewidth=0, label=name)
            else:
                d.ax.plot(X, row, "o" if kind == "points" else "o-", color=colour, label=name)
        d.ax.set_ylim(0, 32)
        d.ax.legend(loc="upper left")
        [series] = d.read(colors=[COLOURS[1]]).series
        assert series.name == "Sun"
        assert ys(series) == approx(ROWS[1], abs=0.2)


def test_bars_of_a_colour_each_count_as_one_series():
    with drawing() as d:
        d.ax.bar(["Wind", "Sun", "Coal"], [30, 50, 20], color=COLOURS)
        for options in ({"series_count": 1}, {"colors": COLOURS[2:]}):
            [series] = d.read(**options).series
            assert ys(series) == approx([30, 50, 20], abs=0.3)


def test_chosen_slices_keep_their_share_of_the_pie():
    with drawing() as d:
        d.ax.pie([30, 50, 20], labels=["Wind", "Sun", "Coal"], colors=COLOURS)
        [series] = d.read(colors=[COLOURS[2]]).series
        assert (xs(series), ys(series)) == (["Coal"], approx([20], abs=0.5))


def test_a_colour_that_the_chart_lacks_is_not_made_up(image):
    chart = read(image, colors=["#d62728", "#22cc22"])
    assert len(chart.series) == 1
    assert chart.confidence < 0.5
    assert read(image, colors=["#22cc22"]).series == []


def test_one_calibration_given_two_ways(image):
    first = read(image)
    ticks = first.axes.y.ticks
    references = [{"pixel": tick.pixel, "value": 100 * tick.value} for tick in (ticks[0], ticks[-1])]
    for y in ({"min": 0, "max": 1000}, {"references": references}):
        chart = read(image, crop=first.bbox, axes={"y": y}, colors=["#d62728"])
        assert error(chart.series[0], X, np.multiply(UP, 100)) < 8


def test_a_given_time_axis(image):
    chart = read(
        image,
        axes={"x": {"min": "2020-02-20", "max": "2020-03-01"}},
        sampling={"x": ["2020-02-28"]},
        colors=["#d62728"],
    )
    assert [(point.x, round(point.y)) for point in chart.series[0].points] == [("2020-02-28", 7)]


def test_sampling(image):
    def sampled(sampling):
        return read(image, sampling=sampling, colors=["#d62728"]).series[0]

    assert xs(sampled({"count": 5})) == approx([0, 2.5, 5, 7.5, 10], abs=0.05)
    assert ys(sampled({"x": [1, 5, 99]})) == approx([2, 4], abs=0.05)
    assert sampled({"x": [99]}).points == []
    assert len(sampled("pixels").points) > 500


def test_a_count_gives_all_series_the_same_x():
    with drawing() as d:
        d.ax.plot([0, 4, 10], [1, 5, 3], label="Long")
        d.ax.plot([2, 5, 8], [7, 9, 8], label="Short")
        d.ax.legend()
        long, short = sorted(d.read(sampling={"count": 11}).series, key=lambda series: series.name)
    assert xs(long) == approx(range(11), abs=0.05)
    assert xs(short) == xs(long)[2:9]


def test_decimal_mark_settles_an_ambiguous_axis():
    with drawing() as d:
        d.ax.plot(X, UP)
        d.ax.set_yticks([2, 4, 6, 8], ["2,125", "4,125", "6,125", "8,125"])
        assert max(ys(d.read().series[0])) == approx(9125, abs=45)
        assert max(ys(d.read(decimal=",").series[0])) == approx(9.125, abs=0.045)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": []}, "unknown option 'colour'"),
        ({"axes": {"y": {"min": 1}}}, "both min and max"),
        ({"axes": {"x": {"min": "soon", "max": "later"}}}, "ISO 8601"),
        ({"crop": [5000, 5000, 6000, 6000]}, "crop"),
        ({"pages": [2]}, "no page 2"),
        ({"sampling": {"x": ["2020-01-01"]}}, "takes numbers"),
    ],
)
def test_bad_options_name_their_cause(image, options, cause):
    with pytest.raises(InvalidOptions, match=cause):
        unchart.extract(image, options)


def test_each_source_fails_alone(image):
    outcomes = list(unchart.extract_many([b"not an image", np.full((300, 400, 3), 255, np.uint8), image]))
    assert [type(outcome) for outcome in outcomes] == [UnreadableImage, NoChartFound, unchart.Result]


def test_pages_of_a_pdf(image):
    file, page = io.BytesIO(), Image.fromarray(image)
    page.save(file, "PDF", save_all=True, append_images=[Image.new("RGB", page.size, "white"), page], quality=95)
    result = unchart.extract(file.getvalue(), {"pages": [2, 3]})
    assert [(info.page, info.error) for info in result.pages] == [(2, None), (3, None)]
    assert [(chart.page, len(chart.series)) for chart in result.charts] == [(3, 2)]


@pytest.mark.parametrize("turns", [1, 3])
def test_a_sideways_chart_keeps_its_values_and_its_pixels_as_sent(image, turns):
    sideways = np.rot90(image, turns)
    [series] = read(sideways, colors=["#d62728"]).series
    assert error(series, X, UP) < 0.08
    column, row = series.points[2].pixel
    assert sideways[int(row), int(column), 1] < 140
