"""Curves that run down the plot, and curves with scale bars, from picture to result."""

import numpy as np
import pytest

from tests.engine.drawing import drawing, error, xs, ys
from unchart.drawing.text import Role, Text
from unchart.vision.scale_bars import find_scale_bars


def test_a_depth_profile_has_x_along_the_top():
    depth = np.linspace(0.5, 20, 120)
    resistance = 10 + 6 * np.sin(depth) + 0.4 * depth
    with drawing(size=(4.5, 6.5)) as d:
        d.ax.plot(resistance, depth)
        d.ax.set(xlim=(0, 30), ylim=(20, 0), ylabel="Depth (m)")
        d.ax.xaxis.tick_top()
        [series] = d.read().series
    assert (min(ys(series)), max(ys(series))) == pytest.approx((0.5, 20), abs=0.3)
    assert np.abs(np.interp(ys(series), depth, resistance) - xs(series)).max() < 0.6


def test_curves_that_run_across_are_traced_across():
    x = np.linspace(0, 10, 200)
    with drawing() as d:
        d.ax.plot(x, 5 + 4 * np.sin(2 * x))
        d.ax.invert_yaxis()
        [series] = d.read().series
    assert error(series, x, 5 + 4 * np.sin(2 * x)) < 0.02 * np.ptp(d.ax.get_ylim())


def label(string, x, y):
    return Text(string, 0.99, (x, y), 7.0 * len(string), 10.0, 0.0, tuple(float(role == Role.NOTE) for role in Role))


def test_the_strokes_of_scale_bars_are_measured():
    rgb = np.full((300, 400, 3), 255, np.uint8)
    rgb[249:251, 199:301] = rgb[169:251, 299:301] = rgb[60:62, 20:380] = 0
    bars = list(find_scale_bars(rgb, [label("50 ms", 250, 262), label("200 pA", 328, 210), label("5 mM", 60, 48)]))
    found = [(bar.label.string, bar.axis, *bar.positions) for bar in bars]
    assert found == [("50 ms", 0, 200, 300), ("200 pA", 1, 170, 250)]


def test_the_edge_of_a_bar_with_its_value_is_no_scale_bar():
    rgb = np.full((300, 400, 3), 255, np.uint8)
    rgb[200:290, 100:160] = 0
    assert not list(find_scale_bars(rgb, [label("27 kg", 130, 180)]))
