import re

import numpy as np
import pytest
from matplotlib.patches import FancyBboxPatch, Rectangle
from pytest import approx

import unchart
from tests.engine.drawing import drawing, error, named, xs, ys

FRUIT = ["Apples", "Pears", "Plums", "Figs"]
OLD, NEW = np.array([23, 41, 12, 35]), np.array([30, 18, 26, 9])
AT = np.arange(4)


def test_grouped_bars_with_negative_values():
    with drawing() as d:
        d.ax.bar(AT - 0.2, OLD - 20, 0.4, label="Before")
        d.ax.bar(AT + 0.2, NEW - 20, 0.4, label="After")
        d.ax.set_xticks(AT, FRUIT)
        d.ax.legend()
        chart = d.read()
    assert [series.name for series in chart.series] == ["Before", "After"]
    assert xs(chart.series[1]) == FRUIT
    assert ys(chart.series[0]) + ys(chart.series[1]) == approx([*OLD - 20, *NEW - 20], abs=0.12)
    assert (chart.stacked, chart.trend.label) == (False, None)


def test_horizontal_stacks_hold_their_own_values_from_top_to_bottom():
    with drawing() as d:
        d.ax.barh(FRUIT, OLD, label="Before")
        d.ax.barh(FRUIT, NEW, left=OLD, label="After")
        d.figure.legend(loc="outside right upper")
        chart = d.read()
    assert (chart.orientation, chart.stacked) == ("horizontal", True)
    assert xs(named(chart)["After"]) == FRUIT[::-1]
    assert ys(named(chart)["After"]) == approx(NEW[::-1], abs=0.2)


def test_printed_values_stand_in_for_a_missing_axis():
    with drawing() as d:
        d.ax.bar_label(d.ax.bar(FRUIT, OLD), fmt="%d%%", padding=3)
        d.ax.set_yticks([])
        chart = d.read()
    assert ys(chart.series[0]) == OLD.tolist()
    assert chart.axes.y.unit == "%"


def test_a_printed_value_overrules_a_bar_that_is_not_drawn_to_it():
    with drawing() as d:
        d.ax.bar_label(d.ax.bar(FRUIT, OLD), ["23", "47", "12", "35"], padding=3)
        chart = d.read()
    assert ys(chart.series[0]) == [23, 47, 12, 35]
    assert [point.measured for point in chart.series[0].points] == [None, approx(41, abs=0.15), None, None]
    assert "label_disagrees" in [warning.code for warning in chart.warnings]


def test_white_and_hatched_bars_with_error_bars():
    with drawing() as d:
        style = {"edgecolor": "black", "color": "white", "capsize": 4}
        d.ax.bar(AT - 0.2, OLD, 0.4, yerr=4, label="Control", **style)
        d.ax.bar(AT + 0.2, NEW, 0.4, yerr=[[0] * 4, [3] * 4], hatch="///", label="Treated", **style)
        d.ax.set_xticks(AT, FRUIT)
        d.figure.legend(loc="outside right upper")
        series = named(d.read())
    assert (series["Control"].fill, series["Treated"].fill) == ("none", "hatched")
    assert ys(series["Control"]) + ys(series["Treated"]) == approx([*OLD, *NEW], abs=0.4)
    assert [point.high for point in series["Control"].points] == approx(OLD + 4, abs=0.4)
    assert [point.low for point in series["Control"].points] == approx(OLD - 4, abs=0.4)
    assert [point.low for point in series["Treated"].points] == [None] * 4


def test_overlapping_translucent_histograms_come_out_whole():
    first, second = [5, 14, 30, 42, 26, 11, 4], [3, 9, 21, 35, 38, 17, 6]
    with drawing() as d:
        d.ax.bar(np.arange(7) * 10 + 5, first, 10, alpha=0.5, label="Before")
        d.ax.bar(np.arange(7) * 10 + 25, second, 10, alpha=0.5, label="After")
        d.ax.legend()
        chart = d.read()
    assert (chart.kind, len(chart.series)) == ("histogram", 2)
    assert ys(named(chart)["Before"]) + ys(named(chart)["After"]) == approx(first + second, abs=0.2)
    assert xs(named(chart)["After"]) == approx(np.arange(7) * 10 + 25, abs=0.3)
    assert [point.width for point in chart.series[0].points] == approx([10] * 7, abs=0.4)


def test_stacked_areas():
    with drawing() as d:
        d.ax.stackplot(AT, OLD, NEW, labels=["Coal", "Wind"])
        d.figure.legend(loc="outside right upper")
        chart = d.read()
    assert (chart.kind, chart.stacked) == ("area", True)
    assert error(named(chart)["Wind"], AT, NEW) < 0.5


def test_scatter_by_colour_with_a_fitted_line():
    rng = np.random.default_rng(1)
    x = np.linspace(1, 19, 12)
    low, high = x + rng.uniform(-5, -1, 12), x + rng.uniform(2, 7, 12)
    with drawing() as d:
        d.ax.scatter(x, low, label="Oak")
        d.ax.scatter(x, high, marker="s", label="Elm")
        d.ax.plot([0, 20], [0, 20], "k")
        d.ax.legend()
        chart = d.read()
    series = named(chart)
    assert (chart.kind, series[None].role) == ("scatter", "fit")
    assert ys(series["Oak"]) + ys(series["Elm"]) == approx([*low, *high], abs=0.1)


@pytest.mark.parametrize("width", [1, 0.45])
def test_pies_and_donuts_run_clockwise_from_the_top(width):
    with drawing() as d:
        d.ax.pie([40, 30, 20, 10], labels=FRUIT, startangle=90, counterclock=False, wedgeprops={"width": width})
        [series] = d.read().series
    assert xs(series) == FRUIT
    assert ys(series) == approx([40, 30, 20, 10], abs=0.3)


def test_bars_with_a_line_on_a_second_axis():
    with drawing() as d:
        d.ax.bar(FRUIT, OLD, color="lightsteelblue")
        d.ax.twinx().plot(FRUIT, NEW * 10, "o-", color="darkred")
        chart = d.read()
    bars, line = chart.series
    assert (chart.kind, line.axis, xs(line)) == ("combo", "y2", FRUIT)
    assert ys(bars) == approx(OLD, abs=0.2)
    assert ys(line) == approx(NEW * 10, abs=1.5)


def test_box_plots():
    stats = [
        {"med": m, "q1": m - 4, "q3": m + 6, "whislo": m - 9, "whishi": m + 11, "label": n}
        for m, n in zip(OLD, FRUIT, strict=True)
    ]
    with drawing() as d:
        d.ax.bxp(stats, showfliers=False)
        [series] = d.read().series
    read = [[point.min, point.low, point.y, point.high, point.max] for point in series.points]
    assert np.array(read) == approx(OLD[:, None] + [-9, -4, 0, 6, 11], abs=0.5)


def test_panels_share_an_axis():
    with drawing(size=(9, 4), ncols=2, sharey=True) as d:
        d.ax[0].bar(FRUIT, OLD)
        d.ax[1].bar(FRUIT, NEW)
        left, right = unchart.extract(d.image).charts
    assert ys(left.series[0]) + ys(right.series[0]) == approx([*OLD, *NEW], abs=0.25)


@pytest.mark.parametrize("kind", ["heat map", "polar", "3d"])
def test_unsupported_charts_are_never_trusted(kind):
    with drawing(subplot_kw={"projection": None if kind == "heat map" else kind}) as d:
        if kind == "heat map":
            d.ax.imshow(np.random.default_rng(0).random((8, 12)))
        elif kind == "polar":
            d.ax.plot(np.linspace(0, 12, 200), np.linspace(0, 2, 200))
        else:
            d.ax.bar3d(AT, AT, 0, 0.6, 0.6, OLD)
        [outcome] = unchart.extract_many([d.image])
    assert isinstance(outcome, unchart.UnchartError) or max(chart.confidence for chart in outcome.charts) < 0.5


def test_means_on_error_bars():
    with drawing() as d:
        d.ax.errorbar(FRUIT, OLD, 5, fmt="k.", capsize=8)
        [series] = d.read().series
    assert (series.kind, xs(series)) == ("scatter", FRUIT)
    assert ys(series) == approx(OLD, abs=0.2)
    assert [point.high for point in series.points] == approx(OLD + 5, abs=0.3)


def test_a_histogram_of_very_narrow_bins():
    counts = np.random.default_rng(2).integers(5, 60, 150)
    with drawing() as d:
        d.ax.bar(np.arange(150) + 0.5, counts, 1)
        [series] = d.read().series
    assert ys(series) == approx(counts, abs=0.3)


def test_hatched_stacks_are_parted_by_the_legend():
    with drawing() as d:
        style = {"edgecolor": "black", "width": 0.6}
        d.ax.bar(FRUIT, OLD, color="white", hatch="///", label="Before", **style)
        d.ax.bar(FRUIT, NEW, bottom=OLD, color="white", label="After", **style)
        d.ax.bar(FRUIT, 8, bottom=OLD + NEW, color="grey", hatch="..", label="Later", **style)
        d.figure.legend(loc="outside right upper")
        series = named(d.read())
    assert ys(series["Before"]) + ys(series["After"]) + ys(series["Later"]) == approx([*OLD, *NEW, *[8] * 4], abs=0.6)


def test_upright_hatching_does_not_cut_bars_up():
    with drawing() as d:
        d.ax.bar(FRUIT, OLD, color="white", edgecolor="black", hatch="||")
        [series] = d.read().series
    assert ys(series) == approx(OLD, abs=0.4)


def test_boxes_in_groups_are_told_apart_by_their_fill():
    with drawing() as d:
        for name, medians, shift, fill in (("Before", OLD, -0.17, "white"), ("After", NEW, 0.17, "darkgrey")):
            stats = [{"med": m, "q1": m - 4, "q3": m + 6, "whislo": m - 9, "whishi": m + 11} for m in medians]
            style = {"boxprops": {"facecolor": fill}, "medianprops": {"color": "black"}, "patch_artist": True}
            d.ax.bxp(stats, AT + shift, widths=0.3, showfliers=False, label=name, **style)
        d.ax.set_xticks(AT, FRUIT)
        d.figure.legend(loc="outside right upper")
        series = named(d.read())
    assert xs(series["After"]) == FRUIT
    assert ys(series["Before"]) + ys(series["After"]) == approx([*OLD, *NEW], abs=0.5)


def test_black_markers_are_told_apart_by_symbol():
    rng = np.random.default_rng(3)
    x, heights = np.linspace(1, 19, 9), rng.permutation(np.linspace(0, 30, 27)).reshape(3, 9)
    with drawing() as d:
        for name, y, shift, marker, fill in zip(FRUIT, heights, (0, 0.7, 1.4), "oo^", "kwk", strict=False):
            d.ax.plot(x + shift, y, marker, color="black", markerfacecolor=fill, markersize=8, label=name)
        d.figure.legend(loc="outside right upper")
        chart = d.read()
    assert [(s.name, s.marker) for s in chart.series] == [
        ("Apples", "circle"),
        ("Pears", "open-circle"),
        ("Plums", "triangle"),
    ]
    assert np.array([ys(series) for series in chart.series]) == approx(heights, abs=0.15)


def test_black_lines_that_cross_follow_their_markers():
    heights = np.array([[10, 22, 15, 30, 19, 33], [20, 14, 23, 21, 28, 25], [28, 30, 8, 12, 9, 16]])
    with drawing() as d:
        for name, y, marker in zip(FRUIT, heights, "s^o", strict=False):
            d.ax.plot(np.arange(6), y, marker=marker, color="black", markersize=8, label=name)
        d.figure.legend(loc="outside right upper")
        chart = d.read()
    assert [series.name for series in chart.series] == FRUIT[:3]
    assert np.array([ys(series) for series in chart.series]) == approx(heights, abs=0.2)


def test_one_letter_labels_that_nearly_touch():
    letters = list("ABCDEFGHKLMNPRSTUVZ")
    with drawing(size=(3.3, 3)) as d:
        d.ax.bar(letters, np.arange(len(letters)) % 7 + 2)
        [series] = d.read().series
    assert xs(series) == letters


@pytest.mark.parametrize("way", ["vertical", "horizontal"])
def test_white_boxes_on_a_grey_plot_over_numbered_groups(way):
    stats = [{"med": m, "q1": m - 4, "q3": m + 6, "whislo": m - 9, "whishi": m + 11} for m in OLD]
    with drawing("ggplot") as d:
        d.ax.bxp(stats, showfliers=False, patch_artist=True, boxprops={"facecolor": "white"}, orientation=way)
        [series] = d.read().series
    assert series.kind == "box"
    assert sorted(ys(series)) == approx(sorted(OLD), abs=0.5)


def test_boxes_are_read_under_their_observations():
    random = np.random.default_rng(3)
    samples = random.normal(OLD, 6, (20, 4))
    with drawing() as d:
        d.ax.boxplot(samples, tick_labels=FRUIT, widths=0.7, showfliers=False)
        d.ax.plot(AT + 1 + random.uniform(-0.15, 0.15, samples.shape), samples, "k.", markersize=5)
        [series] = d.read().series
    assert (series.kind, xs(series)) == ("box", FRUIT)
    assert ys(series) == approx(np.median(samples, axis=0), abs=0.5)


def test_means_side_by_side_share_their_category():
    with drawing() as d:
        d.ax.errorbar(AT - 0.15, OLD, 3, fmt="o", label="Old")
        d.ax.errorbar(AT + 0.15, NEW, 3, fmt="s", label="New")
        d.ax.set_xticks(AT, FRUIT)
        d.figure.legend(loc="outside right upper")
        series = named(d.read())
    assert xs(series["Old"]) == xs(series["New"]) == FRUIT
    assert ys(series["Old"]) + ys(series["New"]) == approx([*OLD, *NEW], abs=0.3)


def test_a_confidence_band_adds_no_points():
    random = np.random.default_rng(5)
    x = np.linspace(1, 49, 24)
    y, spread = x / 2 + random.normal(0, 4, 24), 2 + (x - 25) ** 2 / 250
    with drawing() as d:
        d.ax.plot(x, y, "ko", markersize=5)
        d.ax.fill_between(x, x / 2 - spread, x / 2 + spread, color="grey", alpha=0.35, linewidth=0, zorder=3)
        d.ax.plot(x, x / 2, zorder=4)
        [points] = [series for series in d.read().series if series.role == "data"]
    assert ys(points) == approx(y, abs=0.3)


def test_a_forest_plot():
    with drawing() as d:
        d.ax.errorbar(OLD, FRUIT, xerr=5, fmt="ks", capsize=4)
        d.ax.axvline(20, color="grey", linestyle="--")
        chart = d.read()
    [series] = chart.series
    assert (chart.orientation, xs(series)) == ("horizontal", FRUIT[::-1])
    assert ys(series) == approx(OLD[::-1], abs=0.2)
    assert [point.high for point in series.points] == approx(OLD[::-1] + 5, abs=0.3)


def test_a_black_line_over_outlined_grey_bars():
    with drawing() as d:
        d.ax.bar(FRUIT, OLD, 0.6, color="0.8", edgecolor="black", label="Stock")
        d.ax.plot(FRUIT, NEW, "k-o", label="Sales")
        d.figure.legend(loc="outside upper center", ncols=2)
        series = named(d.read())
    assert (series["Stock"].kind, series["Sales"].kind) == ("bar", "line")
    assert ys(series["Stock"]) + ys(series["Sales"]) == approx([*OLD, *NEW], abs=0.4)


def test_areas_that_fade_downwards():
    x = np.arange(13)
    truth = {"Desktop": 60 + 15 * np.sin(x / 2), "Mobile": 30 + 8 * np.cos(x)}
    with drawing() as d:
        for (name, y), colour in zip(truth.items(), [(0.5, 0.45, 0.85), (0.3, 0.75, 0.5)], strict=True):
            shade = np.array([[(*colour, alpha)] for alpha in np.linspace(0.8, 0, 256)])
            outline = d.ax.fill_between(x, y, facecolor="none").get_paths()[0]
            d.ax.imshow(shade, extent=(0, 12, 0, y.max()), aspect="auto").set_clip_path(outline, d.ax.transData)
            d.ax.fill_between([], [], color=colour, label=name)
        d.ax.set(xlim=(0, 12), ylim=(0, 100))
        d.figure.legend(loc="outside lower center", ncols=2)
        chart = d.read()
    assert set(named(chart)) == set(truth)
    assert max(error(series, x, truth[name]) for name, series in named(chart).items()) < 1.5
    assert "maybe_stacked" in [warning.code for warning in chart.warnings]


def test_a_bar_below_zero_stays_negative_though_its_label_has_no_minus():
    with drawing() as d:
        d.ax.bar_label(d.ax.bar(FRUIT, [12, -3, -8, 6]), ["12", "3", "-8", "6"], padding=3)
        assert ys(d.read().series[0]) == [12, -3, -8, approx(6, abs=0.1)]


def test_times_inside_the_plot_that_start_at_their_grid_lines():
    minutes, load = np.arange(0, 61, 5), [31, 35, 33, 42, 47, 45, 52, 50, 61, 58, 66, 64, 70]
    with drawing(size=(9, 4)) as d:
        d.ax.plot(minutes, load)
        d.ax.set(xlim=(0, 60), ylim=(0, 80))
        d.ax.set_xticks([10, 25, 40, 55], [""] * 4)
        d.ax.grid()
        for minute in (10, 25, 40, 55):
            d.ax.text(minute + 0.3, 1.5, f"14:{minute}", color="grey")
        [series] = d.read(sampling={"x": ["14:20:00", "14:40:00"]}).series
    assert ys(series) == approx([47, 61], abs=0.6)


def test_a_legend_that_is_a_list_on_a_dark_panel():
    truth = {'load{host="web-01"}': ("#65b9ac", 20), 'load{host="web-02"}': ("#cb513a", 60)}
    with drawing(size=(9, 4.5)) as d:
        d.figure.get_layout_engine().set(rect=(0, 0.2, 1, 0.8))
        d.figure.add_artist(Rectangle((0.05, 0.02), 0.3, 0.15, color="#202020", zorder=-1))
        for row, (name, (colour, level)) in zip((0.125, 0.065), truth.items(), strict=True):
            d.ax.plot(range(30), level + 5 * np.sin(np.arange(30)), color=colour)
            d.figure.add_artist(Rectangle((0.07, row - 0.011), 0.011, 0.022, color=colour))
            d.figure.text(0.088, row, name, color="white", va="center")
        chart = d.read()
    levels = {re.search(r"web-0\d", series.name)[0]: np.mean(ys(series)) for series in chart.series}
    assert levels == approx({"web-01": 20, "web-02": 60}, abs=2)


def test_bars_that_are_filled_with_a_gradient_keep_their_series():
    rows = {"Blues": [30, 52, 41, 66], "Oranges": [58, 24, 47, 35]}
    with drawing() as d:
        for index, (shades, values) in enumerate(rows.items()):
            for left, value in zip(np.arange(4) + 0.4 * index - 0.38, values, strict=True):
                ramp = np.linspace(0.85, 0.4, 64)[:, None]
                d.ax.imshow(ramp, shades, vmin=0, vmax=1, extent=(left, left + 0.36, 0, value), aspect="auto")
        d.ax.set(xlim=(-0.6, 3.6), ylim=(0, 70), xticks=range(4), xticklabels=["North", "East", "South", "West"])
        first, second = d.read().series
    assert ys(first) + ys(second) == approx(rows["Blues"] + rows["Oranges"], abs=0.6)


def test_a_bar_with_round_corners_is_one_bar():
    values = [30, 52, 41, 66]
    with drawing() as d:
        for place, value in enumerate(values):
            d.ax.add_patch(
                FancyBboxPatch((place - 0.3, 0), 0.6, value, "round,pad=0,rounding_size=0.06", mutation_aspect=25, lw=0)
            )
        d.ax.set(xlim=(-0.6, 3.6), ylim=(0, 70), xticks=range(4), xticklabels=["North", "East", "South", "West"])
        [series] = d.read().series
    assert ys(series) == approx(values, abs=0.5)
