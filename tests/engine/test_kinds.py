"""Candlesticks, heat maps, waterfalls, violins and bubbles."""

import numpy as np
import pytest
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.dates import DateFormatter
from PIL import Image
from pytest import approx

import unchart
from tests.engine.drawing import drawing, named, xs, ys
from unchart.export.markdown import charts_markdown
from unchart.export.notes import series_colour
from unchart.export.overlay import draw_overlay
from unchart.export.points import point_rows

DAYS = np.busday_offset("2024-03-04", np.arange(30))
MONTHS, CITIES = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"], ["Lima", "Oslo", "Rome", "Cairo", "Delhi"]


def prices():
    random = np.random.default_rng(3)
    levels = 100 + random.normal(0, 2, len(DAYS) + 1).cumsum()
    opens, closes = levels[:-1], levels[1:]
    below, above = random.uniform(0.4, 1.5, (2, len(DAYS)))
    return opens, np.minimum(opens, closes) - below, np.maximum(opens, closes) + above, closes


def draw_prices(ax, rise="seagreen", fall="crimson", ticked=False, skip=True):
    opens, lows, highs, closes = prices()
    x = np.arange(len(DAYS)) if skip else DAYS.astype(int)
    fills = np.where(closes > opens, rise, fall)
    edges = np.where(fills == "white", fall, fills)
    ax.vlines(x, lows, highs, edges, lw=1.2)
    if ticked:
        ax.hlines(opens, x - 0.35, x, edges)
        ax.hlines(closes, x, x + 0.35, edges)
    else:
        ax.bar(x, closes - opens, 0.6, opens, color=fills, edgecolor=edges, zorder=3)
    ax.set_xticks(x[::10])
    ax.set_xticklabels(DAYS[::10].astype(str)) if skip else ax.xaxis.set_major_formatter(DateFormatter("%Y-%m-%d"))
    ax.set_ylim(lows.min() - 2, highs.max() + 2)


def assert_prices(chart, slack=0.2):
    [series] = chart.series
    assert (chart.kind, xs(series)) == ("candlestick", DAYS.astype(str).tolist())
    assert [(p.open, p.low, p.high, p.y) for p in series.points] == approx(np.transpose(prices()), abs=slack)


@pytest.mark.parametrize(
    "looks",
    [
        {},
        {"skip": False},
        {"rise": "crimson", "fall": "seagreen"},
        {"rise": "white", "fall": "black"},
        {"ticked": True},
    ],
    ids=["weekends skipped", "weekends blank", "red rises", "hollow", "ohlc"],
)
def test_candles(looks):
    with drawing() as drawn:
        draw_prices(drawn.ax, **looks)
        assert_prices(drawn.read())


def test_a_moving_average_over_candles():
    average = np.convolve(prices()[3], np.ones(5) / 5, "valid")
    with drawing() as drawn:
        draw_prices(drawn.ax)
        drawn.ax.plot(np.arange(4, len(DAYS)), average, "b", lw=1, zorder=4)
        chart = drawn.read()
    candles, line = chart.series
    assert (chart.kind, xs(line)) == ("candlestick", xs(candles)[4:])
    assert ys(candles) + ys(line) == approx([*prices()[3], *average], abs=0.2)


def test_several_averages_under_candles_are_named_by_the_legend():
    averages = {f"MA{days}": np.convolve(prices()[3], np.ones(days) / days, "valid") for days in (3, 7, 12)}
    with drawing(size=(8, 5)) as drawn:
        draw_prices(drawn.ax)
        for (name, average), colour in zip(averages.items(), ("orange", "blue", "black"), strict=True):
            drawn.ax.plot(np.arange(len(DAYS))[-len(average) :], average, colour, lw=1.2, label=name)
        drawn.ax.legend(loc="upper center")
        read = named(drawn.read())
    assert ys(read.pop(None)) == approx(prices()[3], abs=0.2)
    assert list(read) == list(averages)
    for name, series in read.items():
        assert np.median(np.abs(ys(series) - averages[name])) < 0.1


VOLUMES = np.random.default_rng(0).uniform(1, 5, len(DAYS))


@pytest.mark.parametrize("scaled", [True, False])
def test_volume_on_the_floor_of_the_candles(scaled):
    with drawing(size=(8, 5)) as drawn:
        draw_prices(drawn.ax)
        drawn.ax.set_ylim(80, 108)
        twin = drawn.ax.twinx()
        twin.bar(range(len(DAYS)), VOLUMES, 0.7, color="steelblue", alpha=0.4)
        twin.set(ylim=(0, 20), yticks=range(0, 21, 5) if scaled else [])
        chart = drawn.read()
    candles, volume = chart.series
    assert (volume.kind, volume.axis, chart.axes.y2.scale) == ("bar", "y2", "linear" if scaled else "relative")
    assert (xs(volume), ys(candles)) == (DAYS.astype(str).tolist(), approx(prices()[3], abs=0.2))
    assert np.multiply(ys(volume), 1 if scaled else VOLUMES.max()) == approx(VOLUMES, abs=0.12)


def test_volume_in_a_panel_below_has_the_dates_of_the_candles():
    with drawing(size=(8, 5.5), nrows=2, sharex=True, height_ratios=(3, 1)) as drawn:
        draw_prices(drawn.ax[0])
        drawn.ax[1].bar(range(len(DAYS)), VOLUMES, 0.7)
        candles, volume = unchart.extract(drawn.image).charts
    assert_prices(candles)
    assert (xs(volume.series[0]), ys(volume.series[0])) == (DAYS.astype(str).tolist(), approx(VOLUMES, abs=0.1))


@pytest.mark.parametrize("form", ["jpg", "pdf", "svg"])
def test_candles_in_other_files(form):
    with drawing() as drawn:
        draw_prices(drawn.ax)
        assert_prices(drawn.read_as(form), 0.4 if form == "jpg" else 0.2)


@pytest.mark.parametrize("caps", [True, False])
def test_many_boxes_are_no_candles(caps):
    samples = np.random.default_rng(0).normal(10, np.linspace(0.5, 3, 10), (60, 10))
    with drawing() as drawn:
        drawn.ax.boxplot(samples, showcaps=caps, showfliers=False, patch_artist=True)
        assert drawn.read().kind == "box"


def draw_cells(drawn, values, bar="vertical", numbers=False, **looks):
    image = drawn.ax.imshow(values, aspect="auto", **looks)
    drawn.ax.set_xticks(range(len(MONTHS)), MONTHS)
    drawn.ax.set_yticks(range(len(CITIES)), CITIES)
    if bar:
        drawn.figure.colorbar(image, orientation=bar)
    for (row, column), value in np.ndenumerate(values if numbers else []):
        drawn.ax.text(column, row, f"{value:g}", ha="center", va="center", color="w" if value > 60 else "k")


CELLS = np.random.default_rng(1).integers(2, 99, (len(CITIES), len(MONTHS))).astype(float)


@pytest.mark.parametrize(
    "looks",
    [{}, {"bar": "horizontal", "cmap": "magma"}, {"cmap": "RdBu"}, {"norm": LogNorm(1, 100)}],
    ids=["upright", "lying", "diverging", "log"],
)
def test_a_heat_map_is_read_by_its_colour_bar(looks):
    with drawing() as drawn:
        draw_cells(drawn, CELLS, **looks)
        chart = drawn.read()
    assert (chart.kind, list(named(chart)), xs(chart.series[0])) == ("heatmap", CITIES, MONTHS)
    assert [ys(series) for series in chart.series] == approx(CELLS, abs=1.5, rel=0.03)


def test_the_numbers_in_cells_are_exact():
    with drawing() as drawn:
        draw_cells(drawn, CELLS, bar=None, numbers=True, cmap="Blues")
        assert [ys(series) for series in drawn.read().series] == CELLS.tolist()


def test_masked_cells_are_left_out():
    with drawing() as drawn:
        draw_cells(drawn, np.where(np.tri(*CELLS.shape, 1), CELLS, np.nan))
        assert [xs(series) for series in drawn.read().series] == [MONTHS[:count] for count in range(2, 7)]


def test_a_colour_that_fits_two_values_is_not_trusted():
    with drawing() as drawn:
        draw_cells(drawn, CELLS, cmap=LinearSegmentedColormap.from_list("twice", ["navy", "gold", "navy"]))
        chart = drawn.read()
    assert chart.kind == "heatmap"
    assert chart.confidence < 0.75


def test_a_continuous_field_is_sampled_on_a_grid():
    def level(x, y):
        return np.sin(x) * np.exp(-(y**2)) + x / 10

    grid = np.meshgrid(np.linspace(0, 10, 200), np.linspace(-2, 2, 150))
    with drawing() as drawn:
        drawn.figure.colorbar(drawn.ax.pcolormesh(*grid, level(*grid)))
        chart = drawn.read()
    x, y, values = np.array([(p.x, float(row.name), p.y) for row in chart.series for p in row.points]).T
    assert (chart.kind, chart.axes.x.scale, len(values)) == ("heatmap", "linear", 2500)
    assert values == approx(level(x, y), abs=0.06)


@pytest.mark.parametrize("rows", [None, (6.5, -0.5), (-0.5, 6.5)], ids=["upright", "downwards", "upwards"])
def test_a_waterfall_gives_changes_and_levels(rows):
    names = ["Start", "Sales", "Fees", "Rent", "Half", "Tax", "End"]
    changes, bases = [60, 30, 15, -40, 65, -20, 45], [0, 60, 90, 105, 0, 65, 0]
    with drawing() as drawn:
        colours = ["grey", "green", "green", "red", "grey", "red", "grey"]
        (drawn.ax.barh if rows else drawn.ax.bar)(names, changes, 0.7, bases, color=colours)
        drawn.ax.set(**{"xlim": (0, 120), "ylim": rows} if rows else {"ylim": (0, 120)})
        chart = drawn.read()
    [series] = chart.series
    assert (chart.kind, series.kind, chart.stacked) == ("waterfall", "bar", False)
    points = [next(point for point in series.points if point.x == name) for name in names]
    assert [point.y for point in points] == approx(changes, abs=0.7)
    assert [point.top for point in points] == approx(np.add(changes, bases), abs=0.7)


def test_ranges_that_do_not_follow_on_are_no_waterfall():
    with drawing() as drawn:
        drawn.ax.bar(MONTHS, [12, 15, 14, 18, 13, 16], 0.7, [5, 8, 12, 15, 21, 25])
        drawn.ax.set_ylim(0, 45)
        assert drawn.read().kind != "waterfall"


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_a_heat_map_in_a_vector_file(form):
    with drawing() as drawn:
        draw_cells(drawn, CELLS)
        chart = drawn.read_as(form)
    assert [ys(series) for series in chart.series] == approx(CELLS, abs=1.5)


def test_stripes_behind_dots_are_no_waterfall():
    with drawing() as drawn:
        drawn.ax.plot(CELLS.ravel()[:12] - 50, [f"Item {letter}" for letter in "ABCDEFGHIJKL"], "ko")
        for row in range(0, 12, 2):
            drawn.ax.axhspan(row - 0.5, row + 0.5, color="0.85", zorder=0)
        assert drawn.read().kind != "waterfall"


@pytest.mark.parametrize(
    ("draw", "kind", "heading", "count"),
    [
        (lambda drawn: draw_prices(drawn.ax), "candlestick", "series 0 open", len(DAYS)),
        (lambda drawn: draw_cells(drawn, CELLS), "heatmap", "Oslo", CELLS.size),
    ],
)
def test_exports(draw, kind, heading, count):
    with drawing() as drawn:
        draw(drawn)
        picture = Image.fromarray(drawn.image)
    charts = dict(enumerate(unchart.extract(np.array(picture)).charts))
    assert point_rows(charts, "a.png").count(f",{kind},") == count
    assert f"| {heading} |" in charts_markdown(charts, "a.png")
    overlay = draw_overlay(picture, [charts[0]])
    point = charts[0].series[0].points[3]
    assert overlay.getpixel(tuple(map(int, point.pixel))) == series_colour(charts[0].series[0], 0)


@pytest.mark.parametrize(
    ("orientation", "form"), [("vertical", "png"), ("horizontal", "png"), ("vertical", "pdf"), ("vertical", "svg")]
)
def test_violins(orientation, form):
    samples = np.random.default_rng(4).gamma([3, 5, 8, 4, 6], 5, (300, len(CITIES)))
    with drawing() as drawn:
        drawn.ax.violinplot(samples, range(len(CITIES)), orientation=orientation, showmedians=True)
        (drawn.ax.xaxis if orientation == "vertical" else drawn.ax.yaxis).set_ticks(range(len(CITIES)), CITIES)
        chart = drawn.read_as(form)
    read = {point.x: (point.min, point.y, point.max) for point in chart.series[0].points}
    assert (chart.kind, chart.orientation) == ("violin", orientation)
    assert [read[name] for name in CITIES] == approx(np.quantile(samples, [0, 0.5, 1], axis=0).T, abs=0.6)
    assert [point.low for point in chart.series[0].points] == [None] * len(CITIES)


@pytest.mark.parametrize(("keyed", "form"), [(False, "png"), (True, "png"), (False, "pdf"), (False, "svg")])
def test_bubbles_have_sizes(keyed, form):
    x, y, sizes = np.array([(1, 4, 300), (2.5, 7, 1500), (3, 6.3, 700), (5, 2, 1000), (6, 8, 150), (8, 5, 2000)]).T
    with drawing() as drawn:
        drawn.ax.scatter(x, y, sizes, alpha=0.5, linewidths=0)
        drawn.ax.set(xlim=(0, 10), ylim=(0, 10))
        if keyed:
            keys = [drawn.ax.scatter([], [], size, "grey", linewidths=0, label=size) for size in (200, 500, 1000)]
            drawn.figure.legend(
                handles=keys, loc="outside right center", labelspacing=3, handletextpad=1.5, frameon=False
            )
        [series] = drawn.read_as(form).series
    assert xs(series) + ys(series) == approx([*x, *y], abs=0.05)
    assert [point.size for point in series.points] == approx(sizes if keyed else sizes / sizes.max(), rel=0.1)
