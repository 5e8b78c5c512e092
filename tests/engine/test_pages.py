"""Charts among running text, tables and other charts."""

import io
import textwrap

import numpy as np
import pypdfium2
import pytest
from matplotlib.figure import Figure
from PIL import Image
from pytest import approx

import unchart
from tests.engine.drawing import drawing, error, named, xs, ys
from training.generator import generate
from unchart import pipeline
from unchart.drawing.box import Box
from unchart.extraction import extract_batch
from unchart.intake import open_document, pdf
from unchart.schema.errors import InvalidOptions, NoChartFound, TooLarge
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch

PROSE = textwrap.fill("The plants were grown in the open for one season and weighed each week after. " * 9, 100)
WIND, SUN = [21, 26, 30, 38, 45], [5, 9, 18, 22, 31]


def saved(figure, form, **settings):
    file = io.BytesIO()
    figure.savefig(file, format=form, **settings)
    return file.getvalue()


def report(charts=True):
    """A page with running text, a table, and two figures side by side, of which the second has two panels."""
    figure = Figure((8.5, 11))
    figure.text(0.1, 0.94, PROSE, va="top", size=9)
    figure.text(0.1, 0.2, "Figure 3 shows the output. " + PROSE, va="top", size=9)
    table = figure.add_axes((0.1, 0.24, 0.8, 0.1), frameon=False, xticks=[], yticks=[])
    table.table([[str(3 * r + c) for c in range(5)] for r in range(4)], colLabels=list("VWXYZ"), loc="center")
    if charts:
        lines = figure.add_axes((0.1, 0.52, 0.33, 0.24))
        lines.plot(range(2020, 2025), WIND, label="Wind")
        lines.plot(range(2020, 2025), SUN, label="Sun")
        lines.set_xticks(range(2020, 2025))
        lines.legend()
        figure.text(0.08, 0.47, "Figure 3. Output of two sources\nover five years.", va="top", size=9)
        for letter, bottom, values in (("a", 0.67, [300, 500, 200]), ("b", 0.52, [4, 2, 7])):
            bars = figure.add_axes((0.58, bottom, 0.32, 0.09))
            bars.bar(["Oak", "Elm", "Ash"], values)
            bars.set_title(f"({letter})", loc="left", size=10)
        figure.text(0.56, 0.47, "Fig. 4: Trees by kind.", va="top", size=9)
    return figure


@pytest.mark.parametrize(("form", "source"), [("pdf", "vector"), ("png", "pixels")])
def test_each_chart_of_a_page_is_read_alone(form, source):
    charts = unchart.extract(saved(report(), form, dpi=200)).charts
    [lines], bars = ([chart for chart in charts if chart.kind == kind] for kind in ("line", "bar"))
    assert {name: ys(series) for name, series in named(lines).items()} == {
        "Wind": approx(WIND, abs=0.4),
        "Sun": approx(SUN, abs=0.4),
    }
    assert (lines.figure, lines.caption, lines.panel) == (
        "Figure 3",
        "Figure 3. Output of two sources over five years.",
        None,
    )
    assert [(chart.figure, chart.panel, chart.series[0].name) for chart in bars] == [
        ("Fig. 4", "a", None),
        ("Fig. 4", "b", None),
    ]
    assert [ys(chart.series[0]) for chart in bars] == [approx([300, 500, 200], rel=0.02), approx([4, 2, 7], rel=0.02)]
    for chart in charts:
        assert (chart.read_from, chart.axes.y2) == (source, None)
        assert Box(*chart.bbox).share_in(Box(*chart.region)) == approx(1)
        assert Box(*chart.bbox).area < Box(*chart.region).area < 2.5 * Box(*chart.bbox).area


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_text_and_a_table_are_no_chart(form):
    with pytest.raises(NoChartFound):
        unchart.extract(saved(report(charts=False), form, dpi=150))


def test_a_page_of_text_is_neither_drawn_nor_shown_to_the_network(monkeypatch):
    figure, timed = Figure((8.5, 11)), Stopwatch()
    figure.text(0.1, 0.9, PROSE)
    monkeypatch.delattr(pdf.VectorPage, "render")
    [outcome] = extract_batch([(saved(figure, "pdf"), Options())], timed)
    assert (type(outcome), set(timed.seconds)) == (NoChartFound, {"intake"})


@pytest.mark.parametrize("seed", range(9_000_000, 9_000_006))
def test_a_chart_reads_the_same_anywhere_on_a_large_page(seed):
    image, rng = generate(seed, ["line", "bar", "pie"][seed % 3], plain=True).image, np.random.default_rng(seed)
    page = np.full((3508, 2480, 3), image[0, 0])
    top, left = (rng.integers(page.shape[axis] - image.shape[axis]) for axis in (0, 1))
    page[top : top + image.shape[0], left : left + image.shape[1]] = image
    [alone], [pasted] = unchart.extract(image).charts, unchart.extract(page).charts
    assert [series.name for series in pasted.series] == [series.name for series in alone.series]
    span = np.ptp([0, *(y for series in alone.series for y in ys(series))])
    for ours, theirs in zip(pasted.series, alone.series, strict=True):
        assert np.percentile(ys(ours), [0, 100]) == approx(np.percentile(ys(theirs), [0, 100]), abs=0.02 * span)
    assert pasted.bbox == approx(np.add(alone.bbox, [left, top] * 2), abs=8)


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_touching_panels_are_parted(form):
    figure = Figure((6, 6))
    upper, lower = figure.subplots(2, sharex=True, gridspec_kw={"hspace": 0})
    upper.plot(range(5), WIND)
    lower.plot(range(5), np.multiply(SUN, 100))
    first, second = unchart.extract(saved(figure, form, dpi=110)).charts
    assert error(first.series[0], range(5), WIND) < 0.4
    assert error(second.series[0], range(5), np.multiply(SUN, 100)) < 40


def test_thirty_panels_are_all_read_and_too_many_are_refused(monkeypatch):
    figure = Figure((15, 11))
    for index, ax in enumerate(figure.subplots(5, 6, gridspec_kw={"wspace": 0.35, "hspace": 0.35}).flat):
        ax.plot([0, 1, 2, 3], [index, index + 5, index + 2, index + 9])
    data = saved(figure, "pdf")
    assert [ys(chart.series[0])[0] for chart in unchart.extract(data).charts] == approx(range(30), abs=0.05)
    monkeypatch.setattr(pipeline, "MAX_PANELS", 29)
    with pytest.raises(TooLarge, match="panels"):
        unchart.extract(data)


def test_a_page_with_too_many_pictures_fails_alone(monkeypatch):
    photo, file = Image.fromarray(np.random.default_rng(0).integers(0, 255, (600, 600, 3), np.uint8)), io.BytesIO()
    photo.save(file, "PDF")
    document = pypdfium2.PdfDocument(file.getvalue())
    document.import_pages(pypdfium2.PdfDocument(saved(report(), "pdf")))
    document.save(file := io.BytesIO())
    monkeypatch.setattr(pdf, "MOST_HELD_PIXELS", 300_000)
    result = unchart.extract(file.getvalue())
    assert [page.error and page.error.code for page in result.pages] == ["too_large", None]
    assert [chart.page for chart in result.charts] == [2, 2, 2]


FORM = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 72 72]/Annots[4 0 R]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/FT/Btn/Ff 65536/T(b)/F 4/Rect[0 0 36 72]/AP<</N 5 0 R>>>> endobj
5 0 obj <</Type/XObject/Subtype/Form/BBox[0 0 36 72]/Length 23>> stream
1 0 0 rg 0 0 36 72 re f
endstream endobj
trailer <</Root 1 0 R>>"""


def test_form_widgets_are_drawn():
    rgb = open_document(FORM).page(1).rgb
    assert (rgb[100, 50].tolist(), rgb[100, 150].tolist()) == ([255, 0, 0], [255, 255, 255])


def test_axes_y_is_the_value_axis_of_a_forest_plot():
    with drawing() as d:
        d.ax.errorbar([35, 20, 60], ["Damson", "Medlar", "Quince"], xerr=8, fmt="s")
        d.ax.set(xlim=(0, 100), ylim=(-0.5, 2.5))
        [series] = d.read(axes={"y": {"min": 0, "max": 1000}}).series
    assert dict(zip(xs(series), ys(series), strict=True)) == approx(
        {"Damson": 350, "Medlar": 200, "Quince": 600}, abs=8
    )


def two_axes(d, labelled):
    right = d.ax.twinx()
    d.ax.plot(range(5), WIND, color="tab:blue")
    right.plot(range(5), np.multiply(SUN[::-1], 10), color="tab:red")
    d.ax.tick_params(axis="y", colors="tab:blue")
    right.tick_params(axis="y", colors="tab:red", labelright=labelled)
    right.set_ylim(0, 400)


def test_a_crop_that_takes_in_the_labels_keeps_the_right_axis():
    with drawing() as d:
        two_axes(d, labelled=True)
        chart = d.read(crop=[0, 0, 700, 450])
    [right] = [series for series in chart.series if series.axis == "y2"]
    assert error(right, range(5), np.multiply(SUN[::-1], 10)) < 4


def test_a_second_axis_can_be_given_where_none_is_printed():
    with drawing() as d:
        two_axes(d, labelled=False)
        chart = d.read(axes={"y2": {"min": 0, "max": 400}})
    [right] = [series for series in chart.series if series.axis == "y2"]
    assert error(right, range(5), np.multiply(SUN[::-1], 10)) < 5


@pytest.mark.parametrize(
    ("axes", "cause"),
    [({"y2": {"min": 0, "max": 9}}, "second value axis"), ({"x": {"min": 0, "max": 9}}, "categories")],
)
def test_an_axis_that_cannot_be_applied_is_refused(axes, cause):
    with drawing() as d, pytest.raises(InvalidOptions, match=cause):
        d.ax.bar(["Oak", "Elm", "Ash"], [3, 5, 2])
        d.read(axes=axes)
