"""The names and values of slices, from drawings that are written here and from pictures."""

import numpy as np
import pytest
from pytest import approx

from tests.engine.drawing import drawing, xs, ys
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.primitives import Key, Style, Wedge
from unchart.drawing.text import Role, Text
from unchart.kinds import pie
from unchart.schema.options import Options
from unchart.series.table import Coordinates

COLOURS = np.array([(200, 30, 30), (30, 160, 30), (30, 30, 200), (230, 200, 20), (20, 200, 200)], float)
WHITE = np.full(3, 255.0)
PLOT = Box(200, 200, 400, 400)


def text(string, x, y, role=Role.LEGEND, confidence=1):
    return Text(string, confidence, (x, y), 6 * len(string), 10, 0, tuple(float(each == role) for each in Role))


def around(sizes, strings, radius=140, **looks):
    turns = (np.cumsum(sizes) - np.divide(sizes, 2)) / sum(sizes) * 2 * np.pi
    places = zip(strings, 300 + radius * np.sin(turns), 300 - radius * np.cos(turns), strict=True)
    return [text(string, x, y, **looks) for string, x, y in places]


def legend(names, colours=COLOURS):
    boxes = [Box(450, 250 + 20 * row, 500, 260 + 20 * row) for row in range(len(names))]
    return [Key(name, box, colour, colour, WHITE) for name, box, colour in zip(names, boxes, colours, strict=False)]


def read(sizes, texts=(), keys=(), hole=0, colours=COLOURS):
    shares = np.divide(sizes, sum(sizes))
    wedges = [
        Wedge((300, 300), (hole, 100), shares[:index].sum(), share, Style(index, colours[index]))
        for index, share in enumerate(shares)
    ]
    panel = Panel(PLOT, WHITE, 10, Side(), Side(), Side(), tuple(keys), (), (), tuple(texts), None, (), PLOT)
    [candidate] = pie.propose(type("Drawing", (), {"wedges": wedges}), panel)
    return pie.to_series(candidate, Coordinates(panel, None, Options()))


def pairs(table):
    return [(point.x, point.y) for point in table.series[0].points]


@pytest.mark.parametrize(
    ("strings", "names", "values", "unit"),
    [
        ("Sony 1|Canon 4|Nikon 3", "Sony|Canon|Nikon", [1, 4, 3], None),
        ("Male 10 335|Female 8 120", "Male|Female", [10335, 8120], None),
        ("Windows 10 335|Linux 120|Mac 200", "Windows 10|Linux|Mac", [335, 120, 200], None),
        ("Coal 120 (30%)|Gas 200 (50%)|Sun 80 (20%)", "Coal|Gas|Sun", [120, 200, 80], None),
        ("Windows 10 (30%)|Windows 7 (50%)|Windows 8 (20%)", "Windows 10|Windows 7|Windows 8", [30, 50, 20], "%"),
        ("Rent: $1,200|Food: $6.523|Car: $2,400", "Rent|Food|Car", [1200, 6523, 2400], "$"),
        ("Miete 1.200|Essen 6.500|Auto 2.400", "Miete|Essen|Auto", [1200, 6500, 2400], None),
    ],
)
@pytest.mark.parametrize("in_legend", [False, True])
def test_values_are_taken_out_of_names(strings, names, values, unit, in_legend):
    strings = strings.split("|")
    table = read(values, keys=legend(strings)) if in_legend else read(values, around(values, strings))
    assert pairs(table) == list(zip(names.split("|"), values, strict=True))
    assert (table.axes.y.unit, any(table.evidence.values())) == (unit, False)


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["Windows 10", "Windows 7", "Windows 8"], [70, 20, 10]),
        (["Group 1", "Group 2", "Group 3", "Group 4"], [10, 20, 30, 40]),
        (["2019", "2020", "2021"], [20, 30, 50]),
        (["Under $50,000", "Up to $90,000", "Over $90,000"], [60, 30, 10]),
        (["FY 2020", "FY 2022"], [50, 50]),
        (["Age 18-24", "Age 25-36", "Age 37-40"], [24, 36, 40]),
    ],
)
def test_numbers_that_are_parts_of_names_stay_there(names, sizes):
    assert pairs(read(sizes, keys=legend(names))) == list(zip(names, sizes, strict=True))
    assert pairs(read(sizes, around(sizes, names))) == list(zip(names, sizes, strict=True))


def test_a_legend_with_a_column_of_values():
    column = [text(string, 560, 255 + 20 * row, Role.VALUE) for row, string in enumerate(["12", "40", "28"])]
    assert pairs(read([12, 40, 28], column, legend(["A", "B", "C"]))) == [("A", 12), ("B", 40), ("C", 28)]


def test_a_legend_in_the_order_of_the_slices_settles_colours_that_are_alike():
    colours = np.array([COLOURS[0], (30, 30, 200), COLOURS[1], (34, 34, 204), COLOURS[3]])
    table = read([30, 25, 20, 15, 10], keys=legend("ABCDE", colours[[0, 3, 2, 1, 4]]), colours=colours)
    assert [name for name, _ in pairs(table)] == list("ABCDE")


def test_labels_at_the_ends_of_leader_lines():
    rows = {"A": 200, "B": 225, "C": 250, "D": 330}
    texts = [*(text(name, 500, y) for name, y in rows.items()), text("E", 100, 300)]
    assert pairs(read([3, 3, 4, 40, 50], texts)) == [("A", 3), ("B", 3), ("C", 4), ("D", 40), ("E", 50)]


def test_the_total_in_a_doughnut_is_no_slice():
    middle = [text("Total", 305, 293), text("80", 305, 307, Role.VALUE)]
    table = read([80, 20], [*around([80, 20], ["Yes", "No"]), *middle], hole=60)
    assert (pairs(table), table.axes.y.unit) == ([("Yes", 80), ("No", 20)], "%")
    assert not any(table.evidence.values())


def test_a_percentage_in_a_doughnut_is_that_of_its_slice():
    points = read([71.7, 28.3], [text("72%", 300, 300, Role.VALUE)], hole=60).series[0].points
    assert [(point.y, point.source) for point in points] == [(72, "label"), (28.3, "measured")]


def test_a_printed_value_wins_over_the_drawn_share():
    table = read([50, 30, 20], around([50, 30, 20], ["A 50%", "B 38%", "C 20%"]))
    assert [(point.y, point.measured) for point in table.series[0].points] == [(50, None), (38, 30), (20, None)]


def test_a_warning_names_the_slice_that_is_not_drawn_to_its_value():
    with drawing() as d:
        d.ax.pie([50, 30, 20], labels=["Wind 50%", "Coal 38%", "Gas 20%"], startangle=90, counterclock=False)
        chart = d.read()
    assert ys(chart.series[0]) == [50, 38, 20]
    assert [(warning.code, "Coal" in warning.message) for warning in chart.warnings] == [("label_disagrees", True)]


def test_a_doubtful_value_does_not():
    table = read([50, 30, 20], around([50, 30, 20], ["A 50%", "B 38%", "C 20%"], confidence=0.7))
    assert pairs(table) == [("A", 50), ("B", 30), ("C", 20)]
    assert table.evidence["disagreeing"] > 0


def test_amounts_on_slices_that_are_not_to_scale():
    points = read([1, 1, 1], around([1, 1, 1], ["100", "20", "60"], radius=60, role=Role.VALUE)).series[0].points
    assert [(point.y, point.measured) for point in points] == [(100, 60), (20, 60), (60, 60)]


@pytest.mark.parametrize("in_legend", [False, True])
def test_a_picture_of_a_doughnut(in_legend):
    sizes, labels = [10335, 8120, 2400], ["Male 10 335", "Female 8 120", "Other 2 400"]
    with drawing() as d:
        d.ax.pie(
            sizes, labels=None if in_legend else labels, startangle=90, counterclock=False, wedgeprops={"width": 0.4}
        )
        d.ax.text(0, 0, "Total\n20 855", ha="center", va="center")
        if in_legend:
            d.ax.legend(labels, loc="center left", bbox_to_anchor=(1, 0.5))
        [series] = d.read().series
    assert (xs(series), ys(series)) == (["Male", "Female", "Other"], approx(sizes))
