import csv
import io
import json
import math
import tarfile

import numpy as np
import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from unchart.export.clusters import label_rows
from unchart.export.fonts import font_for
from unchart.export.formats import Format, export, export_batch
from unchart.schema.cluster import ClusterResult, TextColumn
from unchart.schema.errors import NotFound
from unchart.schema.result import Axis, Point, Result, Tick


def render(result: Result, form: Format, chart: int | None = None, **choice: float) -> bytes:
    return export(result, form, "a/b.png", lambda page: Image.new("RGB", (400, 300), "white"), chart, **choice)


def rows(result: Result, form: Format, chart: int | None = None) -> list[list[str]]:
    return list(csv.reader(io.StringIO(render(result, form, chart).decode(), newline="")))


def project(result: Result) -> dict:
    with tarfile.open(fileobj=io.BytesIO(render(result, "wpd"))) as tar:
        assert tar.getnames() == ["unchart", "unchart/info.json", "unchart/wpd.json", "unchart/image.png"]
        return json.load(tar.extractfile("unchart/wpd.json"))


def test_csv_has_one_row_a_point(result: Result) -> None:
    header, *body = rows(result, "csv")
    assert ",".join(header[:13]) == "file,page,chart,series_index,series,role,x,y,low,high,unit,source,confidence"
    assert ",".join(header[13:]) == "figure,panel,title,kind,x_label,y_label,position,min,max,open,gap"
    assert len(body) == 4
    assert ",".join(body[1][:13]) == "a/b.png,1,0,0,Rent,data,8,-2.5,-4.5,-1.0,%,measured,0.9"


def test_csv_names_the_figure_and_keeps_whiskers_and_gaps(result: Result) -> None:
    chart = result.charts[0]
    chart.figure, chart.panel, chart.title = "Figure 3", "b", "Costs"
    chart.axes.x.label, chart.axes.y.label = "Year", "Change"
    chart.series[0].points[0] = Point(x=2, y=1, pixel=(0, 0), position=4, min=-1, max=3, open=2, gap=True)
    assert ",".join(rows(result, "csv")[1][13:]) == "Figure 3,b,Costs,line,Year,Change,4.0,-1.0,3.0,2.0,true"


def test_table_joins_series_on_x(result: Result) -> None:
    assert rows(result, "table") == [
        ["x", "Rent (%)", "Rent low (%)", "Rent high (%)", "series 1 (%)"],
        ["1", "", "", "", "0.0"],
        ["2", "-4.0", "", "", ""],
        ["8", "-2.5", "-4.5", "-1.0", "1.0"],
    ]


def test_table_keeps_repeated_labels_apart(result: Result) -> None:
    chart = result.charts[0]
    chart.axes.x = Axis(scale="category", ticks=[Tick(value="Q1", pixel=100), Tick(value="Q1", pixel=300)])
    chart.series[0].points = [Point(x="Q1", y=1, pixel=(90, 0)), Point(x="Q1", y=2, pixel=(290, 0))]
    chart.series[1].points = [Point(x="Q1", y=3, pixel=(310, 0))]
    assert rows(result, "table")[1:] == [["Q1", "1.0", ""], ["Q1", "2.0", "3.0"]]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(start=st.sampled_from(["=", "+", "-", "@", " =", "\t", "\r"]), rest=st.text('AZ(),"\n=1'))
def test_text_never_becomes_a_formula(result: Result, start: str, rest: str) -> None:
    text = f"{start}SUM{rest}"
    series = result.charts[0].series[0]
    series.name = series.points[0].x = text
    assert rows(result, "csv")[1][4:7:2] == [f"'{text}"] * 2
    assert rows(result, "table")[0][1] == f"'{text} (%)"


def test_a_negative_label_stays_a_number(result: Result) -> None:
    result.charts[0].series[0].points[0].x = "-10"
    assert rows(result, "csv")[1][6] == "-10"


def test_one_chart_keeps_its_number(result: Result) -> None:
    result.charts.append(result.charts[0])
    assert {row[2] for row in rows(result, "csv", chart=1)[1:]} == {"1"}
    with pytest.raises(NotFound):
        render(result, "csv", chart=2)


def test_overlay_marks_points_and_error_bars_in_place(result: Result) -> None:
    overlay = Image.open(io.BytesIO(render(result, "overlay")))
    assert overlay.height == 300 and overlay.width > 400
    assert overlay.getpixel((110, 230)) == overlay.getpixel((290, 225)) == (178, 0, 0)
    assert overlay.getpixel((290, 245)) == (255, 255, 255)


def test_project_calibration_gives_back_the_values(result: Result) -> None:
    contents = project(result)
    _, _, low, high = contents["axesColl"][0]["calibrationPoints"]
    row = contents["datasetColl"][0]["data"][1]["y"]
    share = (row - low["py"]) / (high["py"] - low["py"])
    assert float(low["dy"]) + share * (float(high["dy"]) - float(low["dy"])) == pytest.approx(-2.5)


def test_project_writes_dates_and_categories_as_the_tool_reads_them(result: Result) -> None:
    axes = result.charts[0].axes
    axes.x = Axis(scale="time", ticks=[Tick(value="2020-03", pixel=50), Tick(value="2021-01-05", pixel=350)])
    assert [p["dx"] for p in project(result)["axesColl"][0]["calibrationPoints"][:2]] == ["2020/03/01", "2021/01/05"]
    axes.x = Axis(scale="category")
    contents = project(result)
    assert contents["axesColl"][0]["type"] == "BarAxes"
    assert contents["datasetColl"][0]["data"][0]["metadata"] == {"label": "2", "value": -4}


def test_a_table_of_several_charts_is_one_that_pandas_reads(result: Result) -> None:
    other = result.charts[0].model_copy(deep=True, update={"page": 2, "title": "Pay"})
    other.series[1].name, other.axes.x.label = "Rent", "Year"
    result.charts.append(other)
    table = pandas.read_csv(io.BytesIO(render(result, "table")))
    assert table["chart"].tolist() == [0, 0, 0, 1, 1, 1]
    assert table["Rent (%)"].dropna().tolist() == [-4, -2.5] * 2
    assert table.loc[5, ["title", "x_label", "x", "Rent (%) [series 1]"]].tolist() == ["Pay", "Year", 8, 1]


def test_a_table_keeps_the_path_of_a_curve_that_turns_back(result: Result) -> None:
    result.charts[0].series[1].points = [Point(x=x, y=y, pixel=(x, y)) for y, x in enumerate([9, 2, 8])]
    assert [(row[0], row[-1]) for row in rows(result, "table")[1:] if row[-1]] == [
        ("9", "0.0"),
        ("2", "1.0"),
        ("8", "2.0"),
    ]


def test_a_table_joins_points_with_no_x_by_their_position(result: Result) -> None:
    chart = result.charts[0]
    chart.axes.x = Axis(scale="category")
    for series, positions in zip(chart.series, ([0, 2], [2]), strict=True):
        series.points = [Point(x=None, y=7, position=position, pixel=(position, 0)) for position in positions]
    assert rows(result, "table")[1:] == [["", "0.0", "7.0", ""], ["", "2.0", "7.0", "7.0"]]


def test_min_confidence_leaves_out_charts_unless_they_were_reviewed(result: Result) -> None:
    result.charts += [
        result.charts[0].model_copy(update={"confidence": 0.5, "reviewed": seen}) for seen in (False, True)
    ]
    kept = pandas.read_csv(io.BytesIO(render(result, "csv", min_confidence=0.9)))
    assert kept["chart"].unique().tolist() == [0, 2]
    assert len(json.loads(render(result, "json", min_confidence=0.95))["charts"]) == 1
    assert render(result, "markdown", 1, min_confidence=0.9) == b""
    with pytest.raises(NotFound, match="min_confidence"):
        render(result, "crop", 1, min_confidence=0.9)


@pytest.mark.parametrize("form", ["csv", "markdown"])
def test_a_batch_is_written_one_result_at_a_time(result: Result, form) -> None:
    names = iter(["a/b.png", "c.png"])
    chunks = export_batch(((name, result) for name in names), form)
    assert next(chunks) + next(chunks) == render(result, form)
    assert next(names) == "c.png"


def test_a_crop_is_the_region_or_else_the_plot_area(result: Result) -> None:
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8))
    for region, box in ((None, (50, 50, 350, 250)), ((10.6, -5, 500, 280.2), (10, 0, 400, 281))):
        result.charts[0].region = region
        crop = Image.open(io.BytesIO(export(result, "crop", "", lambda page: picture)))
        assert np.array_equal(crop, picture.crop(box))


def test_the_text_of_an_overlay_lies_beside_the_picture(result: Result) -> None:
    before = np.asarray(Image.open(io.BytesIO(render(result, "overlay"))))
    result.charts[0].series[0].name = "Аренда 租金 " * 20
    after = np.asarray(Image.open(io.BytesIO(render(result, "overlay"))))
    assert np.array_equal(before[:, :400], after[:300, :400])
    assert not np.array_equal(before[:, 400:], after[:300, 400:])


@pytest.mark.parametrize("letter", "łčéїЖά−租한の≥")
def test_other_scripts_are_not_drawn_as_boxes(letter: str) -> None:
    font = font_for(letter, 20)
    assert bytes(font.getmask(letter)) != bytes(font.getmask("\U0010ffff"))


def test_an_overlay_shows_every_chart_of_the_chosen_page(result: Result) -> None:
    boxes = [(10, 10, 100, 100), (200, 10, 300, 100)]
    result.charts += [result.charts[0].model_copy(update={"page": 2, "bbox": box}) for box in boxes]
    overlay = Image.open(io.BytesIO(render(result, "overlay", page=2)))
    assert [overlay.getpixel(spot) == (0, 90, 255) for spot in ((30, 10), (230, 10), (150, 250))] == [True, True, False]


def tool_values(contents: dict, dataset: int) -> np.ndarray:
    """The x and y of a dataset's points by the project's calibration, which is an affine map."""
    marks = contents["axesColl"][0]["calibrationPoints"]
    pixels, values = [(mark["px"], mark["py"], 1) for mark in marks], [(mark["dx"], mark["dy"]) for mark in marks]
    affine = np.linalg.lstsq(pixels, np.array(values, float))[0]
    return np.array([(point["x"], point["y"], 1) for point in contents["datasetColl"][dataset]["data"]]) @ affine


@pytest.mark.parametrize("degrees", [0, 4, -9, 90, 180, 270])
def test_a_project_is_calibrated_in_the_picture_as_sent(result: Result, degrees: int) -> None:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for point in (point for series in result.charts[0].series for point in series.points):
        column, row = point.pixel
        point.pixel = (400 + cos * column - sin * row, 400 + sin * column + cos * row)
    assert tool_values(project(result), 0) == pytest.approx(np.array([[2, -4], [8, -2.5]]), abs=0.01)


def test_a_project_of_printed_values_is_calibrated_by_them(result: Result) -> None:
    result.charts[0].axes.y.ticks = []
    assert tool_values(project(result), 1)[:, 1] == pytest.approx([0, 1], abs=1e-6)


def test_a_project_carries_our_values_where_the_tool_gives_others(result: Result) -> None:
    result.charts[0].kind = "pie"
    contents = project(result)
    assert contents["axesColl"][0]["type"] == "ImageAxes"
    assert contents["datasetColl"][0]["metadataKeys"] == ["label", "value", "low", "high"]
    assert contents["datasetColl"][0]["data"][1]["metadata"] == {"label": "8", "value": -2.5, "low": -4.5, "high": -1}


def test_clusters_give_a_row_for_each_row_of_the_input() -> None:
    names = TextColumn(name="name", values=["Ada", "=SUM(A1)", "Bo, Jr"] * 4000)
    found = ClusterResult.model_construct(labels=[0, 1, 0] * 4000, noise=[1], text_columns=[names])
    lines = b"".join(label_rows(found)).decode().splitlines()
    assert lines[:4] == ["row,label,noise,name", "0,0,false,Ada", "1,1,true,'=SUM(A1)", '2,0,false,"Bo, Jr"']
    assert lines[12_000:] == ['11999,0,false,"Bo, Jr"']
