"""Radar and polar charts, from pictures."""

import io

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import unchart
from tests.engine.drawing import drawing, error, named, xs, ys
from unchart.export.markdown import charts_markdown
from unchart.export.notes import series_colour
from unchart.export.overlay import draw_overlay

SKILLS = ["Speed", "Power", "Range", "Comfort", "Safety", "Price"]
SCORES = {"Falcon": [80, 55, 70, 35, 90, 45], "Heron": [40, 85, 50, 75, 60, 88]}


def web():
    return drawing(size=(7, 6), subplot_kw={"projection": "polar"})


def draw_radar(drawn, filled=False):
    angles = np.linspace(0, 2 * np.pi, len(SKILLS) + 1)
    drawn.ax.set(theta_offset=np.pi / 2, theta_direction=-1, ylim=(0, 100))
    drawn.ax.set_xticks(angles[:-1], SKILLS)
    drawn.ax.tick_params("x", pad=12)
    for name, scores in SCORES.items():
        drawn.ax.plot(angles, [*scores, scores[0]], label=name)
        drawn.ax.fill(angles, [*scores, scores[0]], alpha=0.25 * filled)
    drawn.figure.legend(loc="outside upper right")


def assert_scores(chart):
    assert (chart.kind, list(named(chart)), xs(chart.series[0])) == ("radar", list(SCORES), SKILLS)
    assert [ys(series) for series in chart.series] == approx(np.array(list(SCORES.values())), abs=1.2)


@pytest.mark.parametrize("filled", [False, True])
def test_a_radar(filled):
    with web() as drawn:
        draw_radar(drawn, filled)
        chart, picture = drawn.read(), Image.fromarray(drawn.image)
    assert_scores(chart)
    assert "| x | Falcon | Heron |" in charts_markdown({0: chart}, "a.png")
    corner = tuple(map(int, chart.series[1].points[1].pixel))
    assert draw_overlay(picture, [chart]).getpixel(corner) == series_colour(chart.series[1], 1)


def test_a_radar_in_a_pdf():
    with web() as drawn:
        draw_radar(drawn)
        drawn.figure.savefig(file := io.BytesIO(), format="pdf")
    [chart] = unchart.extract(file.getvalue()).charts
    assert_scores(chart)


@pytest.mark.parametrize(("zero", "direction"), [("E", 1), ("N", -1), ("W", 1)])
def test_a_polar_curve_whichever_way_the_angle_runs(zero, direction):
    degrees = np.arange(361)
    gain = -12 + 8 * np.cos(np.radians(degrees - 40)) + 2 * np.sin(np.radians(3 * degrees))
    with web() as drawn:
        drawn.ax.set_theta_zero_location(zero)
        drawn.ax.set(theta_direction=direction, ylim=(-30, 0))
        drawn.ax.plot(np.radians(degrees), gain)
        chart = drawn.read()
    [series] = chart.series
    assert (chart.kind, series.kind) == ("polar", "line")
    assert error(series, degrees[2:-2], gain[2:-2]) < 0.4


def test_polar_points():
    degrees, radii = [10, 70, 100, 160, 200, 250, 305, 340], [4.5, 1.5, 3.3, 2.4, 4.2, 1.8, 3.6, 2.7]
    with web() as drawn:
        drawn.ax.plot(np.radians(degrees), radii, "o")
        drawn.ax.set_ylim(0, 5)
        [series] = drawn.read().series
    assert (series.kind, xs(series), ys(series)) == ("scatter", approx(degrees, abs=1), approx(radii, abs=0.05))


def test_a_pie_of_equal_slices_is_no_radar():
    with drawing() as drawn:
        drawn.ax.pie([1] * len(SKILLS), labels=SKILLS, wedgeprops={"edgecolor": "white"})
        assert drawn.read().kind == "pie"


def test_a_web_beside_a_chart_with_straight_axes():
    with drawing(size=(11, 4.5)) as drawn:
        drawn.figure.clear()
        web, angles = drawn.figure.add_subplot(121, projection="polar"), np.linspace(0, 2 * np.pi, 7)
        web.plot(angles, [3, 4, 2, 5, 4, 3, 3])
        web.set(xticks=angles[:-1], xticklabels=["Speed", "Power", "Range", "Price", "Safety", "Style"], ylim=(0, 6))
        drawn.figure.add_subplot(122).bar(["North", "South", "West"], [30, 50, 20])
        radar, bars = unchart.extract(drawn.image).charts
    assert (radar.kind, sorted(ys(radar.series[0]))) == ("radar", approx([2, 3, 3, 4, 4, 5], abs=0.1))
    assert (bars.kind, ys(bars.series[0])) == ("bar", approx([30, 50, 20], abs=0.5))
