"""Forest plots in their tables, and error bars along x."""

import numpy as np
import pytest
from matplotlib.transforms import blended_transform_factory
from pytest import approx

from tests.engine.drawing import drawing, xs, ys
from unchart.export.grid import table_csv
from unchart.notation.intervals import estimates

STUDIES = ["Ames 2004", "Baker 2008", "Chen 2011", "Duarte 2013", "Evans 2016", "Fox 2019", "Gupta 2021"]
NAMES = [*STUDIES, "All trials"]
LEVELS = np.array([-0.62, 0.21, -0.35, -1.05, -0.14, 0.44, -0.51, -0.3])
ERRORS = np.array([0.55, 0.8, 0.3, 0.95, 0.42, 0.7, 0.36, 0.22])
ROWS = np.array([0, 1, 2, 3, 4, 5, 6, 7.7])


def effects(log):
    values = np.column_stack([LEVELS, LEVELS - ERRORS, LEVELS + ERRORS])
    return (np.exp(values) if log else values).round(2)


def draw(drawn, log=True, form="{} [{}, {}]", side=0.74, hollow=False, stripes=False, printed=None, limits=None):
    """Names, counts and figures stand in columns far from a narrow strip of marks."""
    drawn.figure.set_layout_engine("none")
    ax, values = drawn.ax, effects(log)
    ax.set_position((0.42 if side > 0.5 else 0.62, 0.14, 0.3, 0.76))
    ax.hlines(ROWS[:-1], *values[:-1, 1:].T, "k", lw=1)
    box = {"c": "0.7", "zorder": 0.9} if hollow else {"c": "navy", "zorder": 3}
    ax.scatter(values[:-1, 0], ROWS[:-1], 14 / ERRORS[:-1], marker="s", **box)
    ax.plot(values[:-1, 0], ROWS[:-1], "kD" if hollow else " ", ms=3)
    ax.fill(values[-1, [1, 0, 2, 0]], ROWS[-1] + np.array([0, 0.3, 0, -0.3]), fc="w" if hollow else "k", ec="k")
    ax.axvline(float(log), color="k", lw=0.8)
    ax.axvline(values[-1, 0], color="maroon", lw=0.8, ls="--")
    ax.set(xscale="log" if log else "linear", yticks=[], ylim=(8.6, -0.8), facecolor="none")
    ax.set_xticks(*([[0.1, 0.3, 1, 3]] * 2 if log else [[-2, -1, 0, 1]]))
    ax.set_xlim(limits or ((0.09, 4) if log else (-2.3, 1.4)))
    ax.minorticks_off()
    ax.spines[["left", "top", "right"]].set_visible(False)
    place = {"transform": blended_transform_factory(drawn.figure.transFigure, ax.transData), "clip_on": False}
    for index, (row, name, figures) in enumerate(zip(ROWS, NAMES, values if printed is None else printed, strict=True)):
        ax.text(0.02, row, name, va="center", **place)
        ax.text(0.27, row, f"{11 + 7 * index}/{140 + 13 * index}", va="center", ha="right", **place)
        for column, part in enumerate(form.format(*(f"{value:.2f}" for value in figures)).split("|")):
            ax.text(side + 0.08 * column, row, part, va="center", **place)
        if stripes and index % 2:
            ax.fill_between([0, 1], row - 0.5, row + 0.5, color="0.92", zorder=0, **place)
    ax.text(0.02, -1.2, "Study", weight="bold", **place)


def read(**looks):
    with drawing(size=(9, 4)) as drawn:
        draw(drawn, **looks)
        return drawn.read()


def figures(chart):
    [series] = chart.series
    return np.array([(point.y, point.low, point.high) for point in series.points], float)


@pytest.mark.parametrize(
    "looks",
    [
        {},
        {"log": False, "form": "{} [{}; {}]", "side": 0.36},
        {"form": "{} ({}, {})", "hollow": True},
        {"log": False, "form": "{} ({} to {})", "stripes": True},
        {"form": "{} ({}-{})"},
        {"form": "{}|{}|{}"},
    ],
    ids=["metafor", "figures on the left", "stata", "striped", "range", "three columns"],
)
def test_printed_figures_are_the_values(looks):
    chart, log = read(**looks), looks.get("log", True)
    [series] = chart.series
    assert (chart.kind, chart.orientation, chart.axes.y.scale) == ("scatter", "horizontal", "log" if log else "linear")
    assert (xs(series), figures(chart).tolist()) == (NAMES, effects(log).tolist())
    assert [(point.source, point.summary) for point in series.points] == [("label", None)] * 7 + [("label", True)]
    assert chart.confidence > 0.9
    assert chart.region[0] < 20


@pytest.mark.parametrize("hollow", [False, True])
def test_marks_are_measured_where_nothing_is_printed(hollow):
    chart = read(form="", hollow=hollow)
    assert xs(chart.series[0]) == NAMES
    assert np.log(figures(chart)) == approx(np.log(effects(True)), abs=0.06)
    assert table_csv({0: chart}).splitlines()[-1].endswith(",true")


def test_a_figure_that_its_mark_is_not_drawn_to_is_given_with_a_warning():
    printed = effects(False)
    printed[2] += 0.8
    chart = read(log=False, printed=printed)
    point = chart.series[0].points[2]
    assert (point.y, point.measured) == (0.45, approx(-0.35, abs=0.03))
    assert [warning.code for warning in chart.warnings if "Chen 2011" in warning.message] == ["label_disagrees"]


def test_an_interval_that_runs_off_the_scale_keeps_its_printed_ends():
    assert figures(read(limits=(0.28, 3.1))).tolist() == effects(True).tolist()


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_vector_file(form):
    with drawing(size=(9, 4)) as drawn:
        draw(drawn)
        chart = drawn.read_as(form)
    assert (xs(chart.series[0]), figures(chart).tolist()) == (NAMES, effects(True).tolist())


def test_lying_boxes_are_no_forest():
    samples = np.random.default_rng(0).normal(LEVELS[:5], 1, (80, 5))
    with drawing() as drawn:
        drawn.ax.boxplot(
            samples, orientation="horizontal", tick_labels=STUDIES[:5], patch_artist=True, showfliers=False
        )
        assert drawn.read().kind == "box"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("24.2% 1.67 [1.04,2.68] 2006", (1.67, 1.04, 2.68)),
        ("−57.0 (−60.1 to −53.8)", (-57, -60.1, -53.8)),
        ("-0.05 (-0.13-0.04)", (-0.05, -0.13, 0.04)),
        ("-0.10 (-0.17--0.02)", (-0.1, -0.17, -0.02)),
        ("0,80 (0,52; 1,25)", (0.8, 0.52, 1.25)),
        ("0·80 (95% CI 0·52–1·25)", (0.8, 0.52, 1.25)),
        ("1,204.5 (998.0, 1,411.0)", (1204.5, 998, 1411)),
    ],
)
def test_an_estimate_is_parsed_as_printed(text, expected):
    assert expected in [one[:3] for one in estimates(text) if one.is_plain]


@pytest.mark.parametrize("text", ["-0.36 [-0.53; 0.16]", "-036 [-0.53; -0.16]", "0.36 [-0.53; -0.16]"])
def test_a_lost_sign_or_point_is_offered_only_as_mended(text):
    assert [one.mended for one in estimates(text) if one[:3] == (-0.36, -0.53, -0.16)] == [True]


@pytest.mark.parametrize("seed", range(5))
def test_every_reading_is_in_order_and_a_true_interval_is_even(seed):
    random = np.random.default_rng(seed)
    for level, error in random.uniform((-2, 0.1), (2, 1.5), (40, 2)):
        values = level + np.array([0, -error, error])
        [plain] = [one for one in estimates("{:.2f} [{:.2f}, {:.2f}]".format(*np.exp(values))) if one.is_plain]
        assert plain.is_even
        noise = "".join(random.choice(list("0123456789.,-[]( to"), 18))
        assert all(one.low <= one.value <= one.high for one in estimates(noise))


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_error_bars_along_x(form):
    x, y, wide = np.array([(1.5, 3, 0.6), (3, 7, 0.9), (5, 4.5, 0.5), (6.5, 8, 0.8), (8.2, 2, 1.1), (8.6, 6, 0.7)]).T
    with drawing() as drawn:
        drawn.ax.errorbar(x, y, 0.8, wide, "o", capsize=3)
        drawn.ax.set(xlim=(0, 10), ylim=(0, 10))
        [series] = drawn.read_as(form).series
    assert xs(series) + ys(series) == approx([*x, *y], abs=0.05)
    ends = [(point.x_low, point.x_high, point.low, point.high) for point in series.points]
    assert np.array(ends, float) == approx(np.column_stack([x - wide, x + wide, y - 0.8, y + 0.8]), abs=0.07)
