"""PDF and SVG files that Matplotlib writes, read from their own text and paths."""

import io

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import unchart
from tests.engine.drawing import drawing, named, xs, ys
from unchart.drawing.box import Box
from unchart.intake import open_document, probe
from unchart.intake.objects import Paint, Shape
from unchart.schema.errors import TooLarge, UnreadableImage
from unchart.vector.strokes import chains_of, clipped

FORMS = {"pdf": ("pdf", {}), "svg": ("svg", {"svg.fonttype": "none"}), "outlined svg": ("svg", {})}
X = [0, 1, 2, 3, 4, 5, 6]
ROWS = {"Control": [-3, 5, 2, 8, 4, 9, 6], "Treated": [6, 2, 7, 1, 8, 3, 9], "Placebo": [1, 7, 3, 5, 6, -2, 2]}


def saved(d, form="pdf"):
    file, (suffix, settings) = io.BytesIO(), FORMS[form]
    with matplotlib.rc_context(settings):
        d.figure.savefig(file, format=suffix)
    return file.getvalue()


def read(d, form="pdf", **options):
    [chart] = unchart.extract(saved(d, form), options).charts
    return chart


@pytest.mark.parametrize("form", FORMS)
def test_black_lines_keep_their_course_and_names_through_every_crossing(form):
    with drawing() as d:
        for (name, row), dash in zip(ROWS.items(), ("-", "--", ":"), strict=True):
            d.ax.plot(X, row, dash, color="black", label=name)
        d.figure.legend(loc="outside right upper")
        chart = read(d, form)
    assert chart.read_from == "vector"
    assert {name: ys(series) for name, series in named(chart).items()} == {
        n: approx(r, abs=0.01) for n, r in ROWS.items()
    }
    assert [series.dash for series in chart.series] == ["solid", "dashed", "dotted"]


@pytest.mark.parametrize("form", FORMS)
def test_hatched_and_plain_bars_with_error_bars(form):
    with drawing() as d:
        d.ax.bar(
            np.arange(3) - 0.2, [30, 50, 20], 0.4, yerr=4, color="white", edgecolor="black", hatch="//", label="North"
        )
        d.ax.bar(np.arange(3) + 0.2, [10, 45, 35], 0.4, yerr=2, color="tab:blue", label="South")
        d.ax.set_xticks(range(3), ["Wind", "Solar", "Coal"])
        d.ax.legend()
        series = named(read(d, form))
    assert (xs(series["North"]), ys(series["North"])) == (["Wind", "Solar", "Coal"], approx([30, 50, 20], abs=0.1))
    assert [(point.low, point.high) for point in series["South"].points] == [
        approx((v - 2, v + 2), abs=0.1) for v in (10, 45, 35)
    ]


def test_overlapping_markers_are_all_there():
    x, y = np.random.default_rng(0).normal(5, 1, (2, 1500))
    with drawing() as d:
        d.ax.scatter(x, y, s=40)
        [series] = read(d).series
    assert sorted(ys(series)) == approx(sorted(y), abs=0.01)


def test_a_band_gives_its_line_bounds():
    row = np.array(ROWS["Control"], float)
    with drawing() as d:
        d.ax.plot(X, row)
        d.ax.fill_between(X, row - 1, row + 2, alpha=0.3)
        [series] = read(d).series
    assert [(point.low, point.high) for point in series.points] == [approx((v - 1, v + 2), abs=0.02) for v in row]


def test_stacked_areas_and_a_pie():
    with drawing() as d:
        d.ax.stackplot(X, [1, 2, 3, 2, 3, 4, 3], [2, 2, 1, 3, 2, 1, 2])
        chart = read(d)
    assert (chart.read_from, ys(chart.series[1])) == ("vector", approx([2, 2, 1, 3, 2, 1, 2], abs=0.01))
    with drawing() as d:
        d.ax.pie([30, 50, 20], labels=["Wind", "Solar", "Coal"], autopct="%d%%")
        [series] = read(d).series
    assert dict(zip(xs(series), ys(series), strict=True)) == {"Wind": 30, "Solar": 50, "Coal": 20}


def test_only_what_shows_is_data():
    with drawing() as d:
        d.ax.plot([0, 1, 2, 3, 9], [1, 3, 2, 4, 16])
        d.ax.plot([20, 21], [1, 2], "o")
        d.ax.set(xlim=(0, 4), ylim=(0, 8))
        [series] = read(d).series
    assert (xs(series), ys(series)) == (approx([0, 1, 2, 3, 4], abs=0.01), approx([1, 3, 2, 4, 6], abs=0.02))


def test_a_negative_exponent_whose_sign_is_not_in_the_text_layer():
    with drawing() as d:
        d.ax.semilogy(X[:4], [1e-6, 1e-4, 1e-3, 1e-1])
        [series] = read(d).series
    assert ys(series) == approx([1e-6, 1e-4, 1e-3, 1e-1], rel=0.02)


def test_marks_that_are_a_bitmap_are_read_from_pixels():
    with drawing() as d:
        d.ax.plot(X, ROWS["Control"], linewidth=2, rasterized=True)
        chart = read(d)
    assert (chart.read_from, ys(chart.series[0])) == ("pixels", approx(ROWS["Control"], abs=0.2))


def test_options_mean_the_same_as_for_pixels():
    with drawing() as d:
        d.ax.plot(X, ROWS["Control"], color="#d62728")
        d.ax.plot(X, ROWS["Treated"], color="#1f77b4")
        d.ax.set_ylim(-5, 10)
        options = {"crop": read(d).bbox, "axes": {"y": {"min": -50, "max": 100}}, "colors": ["#1f77b4"]}
        [series] = read(d, **options).series
    assert ys(series) == approx(10 * np.array(ROWS["Treated"]), abs=0.8)


def svg(body, head=""):
    return f'{head}<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">{body}</svg>'.encode()


def test_an_svg_has_the_size_that_a_browser_gives_it():
    data = svg('<rect width="20" height="30" fill="red"/><script>alert(1)</script>', "\ufeff<?xml version='1.0'?>\n")
    page = open_document(data).page(1)
    assert (probe(data).format, page.size) == ("SVG", (40, 30))
    assert (page.rgb[15, 10].tolist(), page.rgb[15, 30].tolist()) == ([255, 0, 0], [255, 255, 255])


def test_an_svg_loads_no_other_file(tmp_path, monkeypatch):
    (tmp_path / "red.svg").write_bytes(svg('<rect width="40" height="30" fill="red"/>'))
    monkeypatch.chdir(tmp_path)
    for link in ("red.svg", tmp_path / "red.svg", (tmp_path / "red.svg").as_uri()):
        assert open_document(svg(f'<image href="{link}" width="40" height="30"/>')).page(1).rgb.min() == 255


COPIES = "".join(f'<g id="g{n}">' + f'<use href="#g{n - 1}"/>' * 10 + "</g>" for n in range(1, 9))


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (svg("<text>&a;</text>", '<!DOCTYPE svg [<!ENTITY a "aaaa">]>'), UnreadableImage, "entities"),
        (svg("<g>"), UnreadableImage, "well-formed"),
        (svg("<g>" * 5000 + "</g>" * 5000), TooLarge, "nested"),
        (svg('<rect id="g0" width="1" height="1"/>' + COPIES), TooLarge, "elements"),
        (svg('<path stroke="red" d="M0 0' + "l1 1l-1-.9" * 1_100_000 + '"/>'), TooLarge, "segments"),
    ],
    ids=["entity", "broken", "deep", "copies", "segments"],
)
def test_svgs_that_are_refused(data, error, cause):
    with pytest.raises(error, match=cause):
        unchart.extract(data)


@settings(max_examples=50)
@given(st.lists(st.integers(0, 99), min_size=3, max_size=12), st.data())
def test_a_line_in_pieces_is_whole_whichever_way_each_runs(rows, data):
    points, room = np.column_stack([10.0 * np.arange(len(rows)), rows]), Box(0, 0, 200, 100)
    pieces = [points[i : i + 2][:: data.draw(st.sampled_from([1, -1]))] for i in range(len(rows) - 1)]
    paint = Paint(None, (0, 0, 0, 255))
    [chain] = chains_of([Shape(piece, np.ones(2, bool), False, paint, i, room) for i, piece in enumerate(pieces)])
    assert chain.points.tolist() == points.tolist()


def test_a_line_that_leaves_its_plot_breaks_there():
    points, breaks = clipped(np.array([(0.0, 5), (2, -5), (4, 5)]), np.zeros(3, bool), Box(0, 0, 10, 10))
    assert (points.tolist(), breaks.tolist()) == ([[0, 5], [1, 0], [3, 0], [4, 5]], [False, False, True, False])
