import csv
import io
import json
import tarfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from unchart.export.formats import Format, export
from unchart.schema.errors import NotFound
from unchart.schema.result import Axis, Point, Result, Tick


def render(result: Result, form: Format, chart: int | None = None) -> bytes:
    return export(result, form, "a/b.png", lambda page: Image.new("RGB", (400, 300), "white"), chart)


def rows(result: Result, form: Format, chart: int | None = None) -> list[list[str]]:
    return list(csv.reader(io.StringIO(render(result, form, chart).decode(), newline="")))


def project(result: Result) -> dict:
    with tarfile.open(fileobj=io.BytesIO(render(result, "wpd"))) as tar:
        assert tar.getnames() == ["unchart", "unchart/info.json", "unchart/wpd.json", "unchart/image.png"]
        return json.load(tar.extractfile("unchart/wpd.json"))


def test_csv_has_one_row_a_point(result: Result) -> None:
    header, *body = rows(result, "csv")
    assert ",".join(header) == "file,page,chart,series_index,series,role,x,y,low,high,unit,source,confidence"
    assert len(body) == 4
    assert body[1] == ["a/b.png", "1", "0", "0", "Rent", "data", "8", "-2.5", "-4.5", "-1.0", "%", "measured", "0.9"]


def test_table_joins_series_on_x(result: Result) -> None:
    assert rows(result, "table") == [
        ["x", "Rent", "series 1"],
        ["1", "", "0.0"],
        ["2", "-4.0", ""],
        ["8", "-2.5", "1.0"],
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
    assert rows(result, "table")[0][1] == f"'{text}"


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
    assert overlay.size == (400, 300)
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
    assert contents["datasetColl"][0]["data"][0]["metadata"] == {"label": "2"}
