"""Survival curves: steps, censor times, bands and the numbers at risk."""

from typing import NamedTuple

import numpy as np
import pytest
from pytest import approx

from tests.engine.drawing import drawing, named, xs, ys
from unchart.export.markdown import charts_markdown
from unchart.vision.survival.staircase import as_drawn, best_course

END, TIMES = 60, range(0, 61, 12)
NAMES, COLOURS = ["Drug", "Placebo", "Surgery"], ["tab:blue", "tab:red", "tab:green"]


class Arm(NamedTuple):
    times: np.ndarray  # of the start, each event and the end
    levels: np.ndarray
    censored: np.ndarray
    at_risk: list

    def at(self, times):
        return self.levels[np.searchsorted(self.times, times, "right") - 1]


def arm(random, size, median):
    """The Kaplan-Meier estimate for subjects who fail or leave at random."""
    fails, leaves = random.exponential(median / np.log(2), size), random.uniform(3, 2.2 * END, size)
    seen = np.minimum(fails, leaves)
    events = np.sort(fails[(fails < leaves) & (fails < END)])
    levels = np.cumprod([1, *(1 - 1 / (seen >= time).sum() for time in events)])
    censored, counts = np.sort(leaves[leaves < np.minimum(fails, END)]), [int((seen >= time).sum()) for time in TIMES]
    return Arm(np.r_[0, events, min(seen.max(), END)], np.r_[levels, levels[-1]], censored, counts)


def arms(seed, count=2):
    random = np.random.default_rng(seed)
    return {
        name: arm(random, random.integers(35, 80), median)
        for name, median in zip(NAMES[:count], (70, 14, 32), strict=False)
    }


def draw(drawn, truth, marker="|", band=0.0, table=True, scale=1, looks=None, rows=None):
    ax = drawn.ax
    for (name, one), look in zip(truth.items(), looks or [{"color": colour} for colour in COLOURS], strict=False):
        ax.step(one.times, scale * one.levels, where="post", label=name, **look)
        ax.plot(one.censored, scale * one.at(one.censored), marker, ms=8, color=look["color"])
        if band:
            ends = (one.levels + side * band for side in (-1, 1))
            ax.fill_between(one.times, *ends, step="post", color=look["color"], alpha=0.2, lw=0)
    for row, name in enumerate(rows or truth if table else ()):
        place = {"transform": ax.get_xaxis_transform(), "va": "center"}
        ax.text(-4, -0.24 - 0.07 * row, name, ha="right", **place)
        for time, count in zip(TIMES, truth[name].at_risk, strict=True):
            ax.text(time, -0.24 - 0.07 * row, count, ha="center", **place)
    ax.set(xticks=TIMES, xlim=(-2, 62), ylim=(-0.15 * bool(band), (1.05 + band) * scale))
    ax.set(xlabel="Months", ylabel="Overall survival")
    ax.legend(loc="upper right", frameon=False)


def within(times, others):
    return (np.abs(np.subtract.outer(times, others)) < 0.01 * END).any(axis=1).tolist()


def assert_steps(series, one, scale=1, slack=0.01):
    assert (np.diff(ys(series)) <= 0).all()
    assert (np.diff(xs(series)) >= 0).all()
    treads = ((one.times[1:] + one.times[:-1]) / 2)[np.diff(one.times) > 0.6]
    assert np.interp(treads, xs(series), ys(series)) == approx(scale * one.at(treads), abs=scale * slack)


def test_generated_curves_give_their_censor_times_and_numbers_at_risk():
    found, true = [], []
    for seed, style in enumerate(["default", "ggplot", "seaborn-v0_8-whitegrid", "default", "dark_background", "bmh"]):
        truth, scale = arms(seed, 2 + seed % 3 // 2), 100 if seed % 2 else 1
        with drawing(style, (7.5, 5.5)) as drawn:
            draw(drawn, truth, "|+"[seed // 3], scale=scale)
            read = named(drawn.read())
        assert list(read) == list(truth)
        for name, one in truth.items():
            assert_steps(read[name], one, scale)
            assert [(row.x, row.count) for row in read[name].at_risk] == list(zip(TIMES, one.at_risk, strict=True))
            found += within(one.censored, read[name].censored)
            true += within(read[name].censored, one.censored)
    assert min(np.mean(found), np.mean(true)) >= 0.9


def test_bands_are_read_where_they_overlap():
    with drawing(size=(7.5, 5.5)) as drawn:
        draw(drawn, arms(1), band=0.1, table=False)
        chart = drawn.read()
    for series in chart.series:
        ends = np.array(
            [(point.y - point.low, point.high - point.y) for point in series.points if point.low and point.high]
        )
        assert (np.abs(ends - 0.1) < 0.012).all(axis=1).sum() > 0.85 * len(series.points)
        assert series.at_risk is None


def test_rows_of_the_table_go_to_their_curves_by_name():
    truth = arms(2)
    with drawing(size=(7.5, 5.5)) as drawn:
        draw(drawn, truth, rows=["Placebo", "Drug"])
        chart = drawn.read()
    assert {s.name: [row.count for row in s.at_risk] for s in chart.series} == {n: a.at_risk for n, a in truth.items()}
    assert f"- At risk, Drug: {truth['Drug'].at_risk[0]} at 0, " in charts_markdown({0: chart}, "a.png")


def test_curves_of_one_ink_are_told_apart_by_their_dashes():
    random = np.random.default_rng(5)
    truth = {"Drug": arm(random, 16, 50), "Placebo": arm(random, 16, 12)}
    with drawing() as drawn:
        draw(drawn, truth, table=False, looks=[{"color": "k"}, {"color": "k", "ls": "--"}])
        read = named(drawn.read())
    for name, one in truth.items():
        assert_steps(read[name], one, slack=0.02)


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_vector_file_gives_every_step(form):
    truth = arms(3)
    with drawing(size=(7.5, 5.5)) as drawn:
        draw(drawn, truth)
        chart = drawn.read_as(form)
    assert (chart.read_from, chart.trend.label) == ("vector", "decreasing")
    for name, series in named(chart).items():
        assert_steps(series, truth[name], slack=0.002)
        assert np.mean(within(truth[name].censored, series.censored)) >= 0.9
        assert [row.count for row in series.at_risk] == truth[name].at_risk


def test_cumulative_incidence_never_falls():
    one = arms(4)["Placebo"]
    with drawing() as drawn:
        drawn.ax.step(one.times, 1 - one.levels, where="post")
        drawn.ax.plot(one.censored, 1 - one.at(one.censored), "|", ms=8, color="C0")
        drawn.ax.set(xlabel="Months", ylabel="Cumulative incidence")
        [series] = drawn.read().series
    assert (np.diff(ys(series)) >= 0).all()
    assert ys(series)[-1] == approx(1 - one.levels[-1], abs=0.01)
    assert np.mean(within(one.censored, series.censored)) > 0.8


@pytest.mark.parametrize("marked", [False, True])
def test_other_falling_curves_are_left_as_they_are(marked):
    x = np.linspace(0, 10, 6 if marked else 200)
    with drawing() as drawn:
        drawn.ax.plot(x, 100 * np.exp(-x / 4), "o-" if marked else "-")
        drawn.ax.set(xlabel="Dose", ylabel="Cell survival (%)" if marked else "Signal (%)")
        [series] = drawn.read().series
    assert series.censored is None
    assert ys(series) == approx((100 * np.exp(-np.array(xs(series)) / 4)).tolist(), abs=1.5)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_course_follows_any_staircase_through_noise(seed):
    random = np.random.default_rng(seed)
    rows = np.r_[0, (random.integers(1, 6, 20) * (random.random(20) < 0.5)).cumsum().repeat(4)]
    worth = random.uniform(-0.7, -0.3, (rows[-1] + 10, len(rows) - 1))
    for column in range(len(rows) - 1):
        worth[rows[column] : rows[column + 1] + 1, column] = 1
    assert best_course(worth, worth, 0).tolist() == rows.tolist()


def test_a_path_that_slopes_or_rises_is_no_staircase():
    assert as_drawn(np.array([(0, 0), (5, 0), (5, 3), (9, 3.0)])).rows.tolist() == [0, 3]
    assert as_drawn(np.array([(0, 0), (5, 2), (9, 3.0)])) is None
    assert as_drawn(np.array([(0, 3), (5, 3), (5, 0), (9, 0.0)])) is None
