import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from unchart.export.markdown import charts_markdown
from unchart.schema.result import Point


def written(result):
    return charts_markdown(dict(enumerate(result.charts)), "a.png")


def table(result):
    lines = [line for line in written(result).splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[1:]]


def points(xs, ys):
    return [Point(x=float(x), y=float(y), pixel=(x, y)) for x, y in zip(xs, ys, strict=True)]


def test_a_chart_has_a_heading_its_facts_and_one_table(result):
    chart = result.charts[0]
    chart.figure, chart.panel, chart.title, chart.caption = "Figure 3", "b", "Costs", "Figure 3. Costs in town."
    assert written(result).splitlines() == [
        "## Figure 3 (b): Costs",
        "",
        "- File: a.png",
        "- Page: 1",
        "- Caption: Figure 3. Costs in town.",
        "- Kind: line",
        "- Y axis: %",
        "- Trend: increasing",
        "- Confidence: 0.9",
        "- Warning: Part is hidden.",
        "",
        "| x | Rent (%) | Rent low (%) | Rent high (%) | series 1 (%) |",
        "|---|---|---|---|---|",
        "| 1 |  |  |  | 0 |",
        "| 2 | -4 |  |  |  |",
        "| 8 | -2.5 | -4.5 | -1 | 1 |",
        "",
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(st.lists(st.sampled_from([*"a1 _*`|\\#~!\n<>[]()&;", "<b>", "&amp;", "[a](b)", "__"])).map("".join))
def test_text_stays_text(result, text):
    chart, shown = result.charts[0], " ".join(f"a{text}".split())
    chart.title = chart.series[0].points[0].x = f"a{text}"
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(written(result))
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} == {"text"}
    assert ["".join(child.content for child in children) for children in inline].count(shown) == 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.integers(5, 395))
def test_thinned_curves_share_their_rows_and_keep_a_spike(result, spike):
    first, second = result.charts[0].series
    xs = np.linspace(0, 10, 400)
    first.points = points(xs, np.sin(xs) + 5 * (np.arange(400) == spike))
    second.points = points([0, *xs[:-1] + 0.01, 10], np.cos([0, *xs[:-1] + 0.01, 10]))
    rows = np.array(table(result), float)
    assert len(rows) == 50
    assert "- Rows: 50 of 799" in written(result)
    assert np.interp(xs, rows[:, 0], rows[:, 1]) == pytest.approx([point.y for point in first.points], abs=0.06)
    assert np.interp(xs, rows[:, 0], rows[:, 2]) == pytest.approx(np.cos(xs), abs=0.06)


def test_thinning_fills_no_gap_and_drops_no_scattered_point(result):
    curve, scatter = result.charts[0].series
    xs = np.r_[0:100, 200:300]
    curve.points, scatter.points = points(xs, np.sqrt(xs)), points(np.arange(60) * 5 + 0.5, range(60))
    curve.points[100].gap, scatter.kind = True, "scatter"
    rows = table(result)
    assert sum(bool(row[3]) for row in rows) == 60 == len(rows) - 50
    assert not any(row[1] for row in rows if 99 < float(row[0]) < 200)
    assert [row[0] for row in rows if row[2] == "true"] == ["200"]


def test_a_loop_is_thinned_along_its_path(result):
    angles = np.linspace(0, 2 * np.pi, 300)
    result.charts[0].series[1:] = []
    result.charts[0].series[0].points = points(np.cos(angles), np.sin(angles))
    rows = np.array(table(result), float)
    steps = np.diff(np.unwrap(np.arctan2(rows[:, 1], rows[:, 0])))
    assert len(rows) == 50
    assert 0 < steps.min() < steps.max() < 0.3
