"""Scales from picture to result, and on to corrections and exports."""

import io
import json
import tarfile
from datetime import datetime, timedelta

import matplotlib.dates
import numpy as np
import pytest
from PIL import Image
from scipy.stats import norm

from tests.engine.drawing import drawing, xs, ys
from unchart.export.wpd import project
from unchart.review.ruler import Ruler
from unchart.schema.errors import InvalidOptions
from unchart.schema.options import AxisOptions

RISING = [1.0, 2.5, 3.0, 4.5, 5.0, 7.0]
SCALES = {
    "log": ((lambda x: -np.log10(-x), lambda x: -(10**-x)), [-1000, -100, -10, -1], [-700, -230, -60, -24, -5, -1.6]),
    "reciprocal": ((lambda x: -1 / x,) * 2, [300, 400, 500, 600, 700], [310, 345, 390, 460, 540, 670]),
    "uneven": (
        (lambda x: norm.ppf(x / 100), lambda x: 100 * norm.cdf(x)),
        [1, 5, 20, 50, 80, 95, 99],
        [2, 10, 33, 65, 90, 98],
    ),
}


def on_scale(scale, labelled=True, **options):
    functions, ticks, x = SCALES[scale]
    with drawing() as d, np.errstate(all="ignore"):
        d.ax.set_xlim(ticks[0], ticks[-1])
        d.ax.set_xscale("function", functions=functions)
        d.ax.plot(x, RISING, "o")
        d.ax.set_xticks(ticks, [str(tick) for tick in ticks], color="black" if labelled else "white")
        return d.read(**options), x


@pytest.mark.parametrize("scale", SCALES)
def test_curved_scales_are_read_and_can_be_corrected(scale):
    chart, x = on_scale(scale)
    assert chart.axes.x.scale == scale
    assert sorted(xs(chart.series[0])) == pytest.approx(x, rel=0.02)
    ruler = Ruler(chart.axes.x, (chart.bbox[0], chart.bbox[2]))
    for point in chart.series[0].points:
        assert ruler.value(point.pixel[0]) == pytest.approx(point.x, rel=0.005)
        assert ruler.pixel(point.x) == pytest.approx(point.pixel[0], abs=0.5)
    assert ruler.resolution == pytest.approx(chart.axes.x.resolution, rel=0.05)


@pytest.mark.parametrize("scale", ["log", "reciprocal"])
def test_the_caller_gives_a_curved_scale(scale):
    ticks = SCALES[scale][1]
    chart, x = on_scale(scale, labelled=False, axes={"x": {"scale": scale, "min": ticks[0], "max": ticks[-1]}})
    assert chart.axes.x.scale == scale
    assert sorted(xs(chart.series[0])) == pytest.approx(x, rel=0.03)


def test_the_caller_gives_an_uneven_scale():
    references = [tick.model_dump() for tick in on_scale("uneven")[0].axes.x.ticks]
    chart, x = on_scale("uneven", labelled=False, axes={"x": {"scale": "uneven", "references": references}})
    assert sorted(xs(chart.series[0])) == pytest.approx(x, rel=0.02)
    references[2]["value"] = 70
    with pytest.raises(InvalidOptions, match="rise or fall"):
        on_scale("uneven", axes={"x": {"scale": "uneven", "references": references}})


@pytest.mark.parametrize(
    "axis",
    [
        {"scale": "log", "min": -1, "max": 10},
        {"scale": "reciprocal", "min": 0, "max": 10},
        {"references": [{"pixel": 10 * n, "value": n} for n in range(3)]},
    ],
)
def test_values_that_are_not_on_their_scale_are_refused(axis):
    with pytest.raises(ValueError, match="axis"):
        AxisOptions(**axis)


@pytest.mark.parametrize(
    ("scale", "kind", "first"), [("log", "XYAxes", -1), ("reciprocal", "XYAxes", 1 / 700), ("uneven", "BarAxes", 0)]
)
def test_a_project_calibrates_only_what_the_tool_can_follow(scale, kind, first):
    archive = project(Image.new("RGB", (700, 450)), {0: on_scale(scale)[0]})
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        [axes] = json.load(tar.extractfile("unchart/wpd.json"))["axesColl"]
    assert (axes["type"], float(axes["calibrationPoints"][0]["dx"])) == (kind, pytest.approx(first))


def test_a_negative_log_value_axis():
    with drawing() as d:
        d.ax.plot(range(6), -np.log10([2, 5, 30, 80, 200, 700]), "o-")
        d.ax.set_yticks([0, -1, -2, -3], ["-1", "-10", "-100", "-1000"])
        chart = d.read()
    assert (chart.axes.y.scale, chart.trend.label) == ("log", "decreasing")
    assert ys(chart.series[0]) == pytest.approx([-2, -5, -30, -80, -200, -700], rel=0.03)


@pytest.mark.parametrize("numbers", [[0, 1, 2, 6, 24, 30], [2010, 2015, 2016, 2017, 2018, 2019]])
def test_points_on_evenly_spaced_labels_take_their_numbers(numbers):
    with drawing() as d:
        d.ax.plot([str(number) for number in numbers], RISING, "o-")
        chart = d.read()
        assert xs(d.read(axes={"x": {"scale": "category"}}).series[0]) == [str(number) for number in numbers]
    assert (chart.axes.x.scale, xs(chart.series[0])) == ("uneven", numbers)


def test_bars_on_such_labels_have_categories():
    names = ["0", "1", "2", "6", "24", "30"]
    with drawing() as d:
        d.ax.bar(names, RISING)
        chart = d.read()
    assert (chart.axes.x.scale, xs(chart.series[0])) == ("category", names)


@pytest.mark.parametrize("mathtext", [False, True])
def test_multipliers_on_both_axes(mathtext):
    with drawing() as d:
        d.ax.plot(np.arange(6) * 1e4, np.array(RISING) * 1e-6, "o")
        d.ax.ticklabel_format(scilimits=(-2, 2), useMathText=mathtext)
        d.ax.set_xlabel("Step")
        chart = d.read()
    assert xs(chart.series[0]) == pytest.approx(np.arange(6) * 1e4, abs=200)
    assert ys(chart.series[0]) == pytest.approx(np.array(RISING) * 1e-6, rel=0.02)
    assert (chart.axes.x.label, chart.axes.x.unit) == ("Step", None)


def test_hours_take_their_date_from_the_corner():
    times = [datetime(2020, 11, 5, 21) + timedelta(hours=hour) for hour in range(6)]
    with drawing() as d:
        d.ax.plot(times, RISING, "o")
        d.ax.xaxis.set_major_formatter(matplotlib.dates.ConciseDateFormatter(d.ax.xaxis.get_major_locator()))
        chart = d.read()
    misses = [datetime.fromisoformat(x) - time for x, time in zip(xs(chart.series[0]), times, strict=True)]
    assert max(map(abs, misses)) < timedelta(minutes=2)


MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul"]


@pytest.mark.parametrize(("every", "x"), [(1, MONTHS), (2, [f"--{month:02}-01" for month in range(1, 8)])])
def test_month_names_are_dates_only_with_points_between_them(every, x):
    with drawing() as d:
        d.ax.plot([3, 6, 2, 7, 4, 8, 5], "o-")
        d.ax.set_xticks(range(0, 7, every), MONTHS[::every])
        assert xs(d.read().series[0]) == x


def test_dates_in_a_monospaced_font():
    days = [datetime(2010 + year, 1, 1) for year in range(6)]
    with drawing({"font.family": "monospace"}) as d:
        d.ax.plot(days, RISING, "o")
        d.ax.xaxis.set_major_formatter(matplotlib.dates.DateFormatter("%b %Y"))
        assert xs(d.read().series[0]) == [f"{day:%Y-%m}" for day in days]
