from datetime import date

import matplotlib.dates
import numpy as np
import pytest
from pytest import approx

from tests.engine.drawing import drawing, error, named, xs, ys

YEARS = list(range(2012, 2021))
NORTH = [12, 18, 15, 27, 33, 30, 41, 47, 52]
SOUTH = [48, 41, 44, 35, 24, 26, 17, 19, 9]


@pytest.mark.parametrize("style", ["default", "ggplot", "dark_background"])
def test_crossing_lines_give_their_original_points_names_and_trends(style):
    with drawing(style) as d:
        d.ax.plot(YEARS, NORTH, label="North")
        d.ax.plot(YEARS, SOUTH, "--", label="South")
        d.ax.set(title="Sales by region", xlabel="Year", ylabel="Mass (kg)")
        d.ax.legend(loc="upper center")
        chart = d.read()
    north, south = chart.series
    assert (chart.kind, chart.title, chart.axes.x.label, chart.axes.y.unit) == ("line", "Sales by region", "Year", "kg")
    assert (north.name, north.dash, north.trend.label) == ("North", "solid", "increasing")
    assert (south.name, south.dash, south.trend.label) == ("South", "dashed", "decreasing")
    assert xs(north) == xs(south) == YEARS
    # Matplotlib moves ticks by up to a pixel to keep them sharp, and leaves lines where they are.
    assert ys(north) + ys(south) == approx(NORTH + SOUTH, abs=1.5 * chart.axes.y.resolution)
    true = d.ax.transData.transform(np.column_stack([YEARS, NORTH]))
    assert [450 - point.pixel[1] for point in north.points] == approx(true[:, 1], abs=0.9)


def test_each_line_is_read_against_the_axis_of_its_colour():
    with drawing() as d:
        right = d.ax.twinx()
        right.plot(YEARS, np.multiply(SOUTH, 20), color="crimson")
        right.set_ylabel("Price", color="crimson")
        d.ax.plot(YEARS, NORTH, color="teal")
        d.ax.set_ylabel("Volume", color="teal")
        by_axis = {series.axis: series for series in d.read().series}
    assert error(by_axis["y"], YEARS, NORTH) < 0.3
    assert error(by_axis["y2"], YEARS, np.multiply(SOUTH, 20)) < 6


def test_lines_of_one_colour_are_told_apart_by_their_dashes():
    x = np.linspace(0, 10, 200)
    with drawing() as d:
        d.ax.plot(x, np.sin(x / 2), "k-", label="Model")
        d.ax.plot(x, np.cos(x / 2), "k--", label="Trial")
        d.figure.legend(loc="outside right upper")
        series = named(d.read())
    assert error(series["Model"], x, np.sin(x / 2)) < 0.03
    assert error(series["Trial"], x, np.cos(x / 2)) < 0.03


def test_log_axis():
    y = np.array([0.02, 0.3, 2, 40, 90, 700])
    with drawing() as d:
        d.ax.semilogy(range(1, 7), y, "o-")
        chart = d.read()
    assert chart.axes.y.scale == "log"
    assert chart.series[0].marker == "circle"
    assert ys(chart.series[0]) == approx(y, rel=0.04)


def test_trend_follows_the_values_on_a_reversed_axis_with_an_offset():
    with drawing() as d:
        d.ax.plot(YEARS, np.multiply(NORTH, 1e5))
        d.ax.invert_yaxis()
        chart = d.read()
    assert chart.trend.label == "increasing"
    assert ys(chart.series[0]) == approx(np.multiply(NORTH, 1e5), abs=2e4)


def test_monthly_dates_across_a_leap_year():
    months = [date(2019 + (9 + i) // 12, (9 + i) % 12 + 1, 1) for i in range(9)]
    with drawing() as d:
        d.ax.plot(months, NORTH)
        d.ax.xaxis.set_major_locator(matplotlib.dates.MonthLocator(interval=2))
        d.ax.xaxis.set_major_formatter(matplotlib.dates.DateFormatter("%b %Y"))
        chart = d.read()
    assert chart.axes.x.scale == "time"
    assert xs(chart.series[0]) == [f"{month:%Y-%m}" for month in months]


def test_a_gap_is_marked_and_not_bridged():
    with drawing() as d:
        d.ax.plot(YEARS, [*NORTH[:4], np.nan, *NORTH[5:]])
        [series] = d.read().series
    assert xs(series) == [year for year in YEARS if year != 2016]
    assert [point.x for point in series.points if point.gap] == [2017]


def test_a_band_gives_bounds_and_no_series():
    with drawing() as d:
        d.ax.plot(YEARS, NORTH)
        d.ax.fill_between(YEARS, np.subtract(NORTH, 5), np.add(NORTH, 7), alpha=0.25)
        [series] = d.read().series
    inner = series.points[1:-1]
    assert [point.y - point.low for point in inner] == approx([5] * len(inner), abs=0.7)
    assert [point.high - point.y for point in inner] == approx([7] * len(inner), abs=0.7)


def test_a_loop_is_one_series_in_path_order():
    turn = np.linspace(0, 2 * np.pi, 300)
    with drawing() as d:
        d.ax.plot(3 * np.cos(turn), 2 * np.sin(turn))
        [series] = d.read().series
    x, y = np.array(xs(series)) / 3, np.array(ys(series)) / 2
    assert np.hypot(x, y) == approx(1, abs=0.02)
    assert abs(np.diff(np.unwrap(np.arctan2(y, x))).sum()) > 5.8


def test_an_unlabelled_axis_is_relative_and_not_trusted():
    with drawing() as d:
        d.ax.plot(YEARS, NORTH)
        d.ax.set_yticks([])
        chart = d.read()
    assert chart.axes.y.scale == "relative"
    assert chart.confidence < 0.5
    assert "axis_unreadable" in [warning.code for warning in chart.warnings]
    assert chart.trend.label == "increasing"
    assert all(0 <= y <= 1 for y in ys(chart.series[0]))


def test_each_of_two_grey_bands_bounds_its_own_line():
    with drawing() as d:
        for name, values in (("Low", np.array(NORTH)), ("High", np.add(NORTH, 30))):
            d.ax.fill_between(YEARS, values - 4, values + 4, color="grey", alpha=0.3, linewidth=0)
            d.ax.plot(YEARS, values, label=name)
        d.ax.legend()
        series = named(d.read())
    inner = series["Low"].points[1:-1] + series["High"].points[1:-1]
    assert [point.high - point.low for point in inner] == approx([8] * len(inner), abs=1.2)


def test_step_curves_have_two_corners_for_each_step():
    months, alive = [0, 4, 9, 15, 22, 30], {"Drug": [98, 90, 84, 71, 66, 66], "Placebo": [94, 72, 55, 38, 20, 20]}
    with drawing() as d:
        for name, values in alive.items():
            d.ax.step(months, values, where="post", label=name)
        d.ax.legend()
        series = named(d.read())
    for name, values in alive.items():
        assert xs(series[name]) == approx(np.repeat(months, 2)[1:-1], abs=0.15)
        assert ys(series[name]) == approx(np.repeat(values, 2)[:-2], abs=0.3)


def test_labels_that_may_be_thousands_or_decimals_are_not_trusted_until_told():
    with drawing() as d:
        d.ax.plot(YEARS, np.linspace(2100, 5900, 9))
        d.ax.set_yticks(range(2000, 6001, 1000), ["2.000", "3.000", "4.000", "5.000", "6.000"])
        guessed, told = d.read(), d.read(decimal=".")
    assert [warning.code for warning in guessed.warnings] == ["ambiguous_numbers"]
    assert guessed.confidence < 0.9 <= told.confidence
    assert (ys(guessed.series[0])[0], ys(told.series[0])[0]) == approx((2100, 2.1), rel=0.01)


def test_a_profile_that_runs_down_the_page_is_one_path():
    depth = np.linspace(0, 20, 200)
    speed = 8 + 5 * np.sin(depth / 2) + np.sin(depth * 2)
    with drawing(size=(4, 6)) as d:
        d.ax.plot(speed, depth)
        d.ax.set(xlabel="Speed", ylabel="Depth (m)", xlim=(0, 16), ylim=(21, -1))
        [series] = d.read().series
    assert (np.diff(ys(series)) > -0.05).all()
    assert np.interp(depth, ys(series), xs(series)) == approx(speed, abs=0.25)


def test_a_curve_goes_on_where_it_lies_on_the_axis():
    x = np.linspace(-10, 10, 400)
    with drawing() as d:
        d.ax.plot(x, y := np.exp(-(x**2)), linewidth=2.5, zorder=3, clip_on=False)
        d.ax.set(xlim=(-10, 10), ylim=(0, 1.1))
        [series] = d.read().series
    assert (xs(series)[0], xs(series)[-1]) == approx((-10, 10), abs=0.3)
    assert error(series, x, y) < 0.03


def test_names_that_are_formulae_are_whole():
    with drawing() as d:
        d.ax.set_ylim(0, 80)
        for rate, values in ((0.01, NORTH), (0.5, SOUTH)):
            d.ax.plot(YEARS, values, label=f"$k = {rate}$")
        d.ax.legend(loc="upper center")
        assert [series.name.replace(" ", "") for series in d.read().series] == ["k=0.01", "k=0.5"]
