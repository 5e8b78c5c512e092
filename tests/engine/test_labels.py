"""Which text is a category, a name or a scale, on drawings written here."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from tests.engine.test_seam import (
    BLUE,
    CATEGORIES,
    COLUMNS,
    PAPER,
    PLOT,
    RED,
    SCALE,
    bars,
    below,
    drawing,
    field,
    line,
    numbers_left,
    read,
    row,
    style,
    text,
)
from unchart.audit.chart import build_chart
from unchart.audit.confidence import TRUSTED
from unchart.coordinates.legends import find_legends
from unchart.coordinates.panels import find_panels
from unchart.drawing.box import Box
from unchart.drawing.primitives import Key, Marker, Path, Rect, Ruling, Style
from unchart.drawing.scale_bar import ScaleBar
from unchart.drawing.text import Role
from unchart.page import Page
from unchart.schema.options import Options
from unchart.series.unprinted import with_unprinted

GREEN, GREY = np.array([30.0, 160, 30]), np.full(3, 90.0)
RISING, FALLING = [5, 12, 14, 25], [28, 20, 9, 3]


def read_drawing(drawn):
    [panel] = find_panels(drawn, Options())
    return build_chart(Page(np.zeros((1, 1, 3), np.uint8), (1100, 400)), drawn, panel, Options())


def key(name, x, y, colour=GREY):
    return Key(name, Box(x, y, x + 40, y + 10), colour, colour, PAPER, Box(x - 15, y, x - 5, y + 10))


def codes(chart):
    return {warning.code: warning.message for warning in chart.warnings}


def names(chart):
    return [series.name for series in chart.series]


def test_labels_on_negative_bars_are_categories():
    axis = [text(str(value - 10), 85, row(value), Role.Y_TICK) for value in (0, 10, 20, 30)]
    roles = [Role.X_TICK, Role.VALUE, Role.X_TICK, Role.X_TICK]
    labels = [text(*place, row(10) + 12, role) for *place, role in zip("ABCD", COLUMNS, roles, strict=True)]
    chart = read(axis + labels, bars([9, 6, 4, 12], style(0), bases=(10, 4, 10, 10)))
    assert (field(chart, "x"), field(chart, "y")) == ([list("ABCD")], [[9, -6, 4, 12]])


@pytest.mark.parametrize("role", [Role.LEGEND, Role.NOTE, Role.VALUE])
@pytest.mark.parametrize("index", [0, 2])
def test_a_text_in_line_with_the_labels_is_the_missing_one(role, index):
    labels = below(["Oak", "Elm", "Ash", "Fir"])
    labels[index] = text(labels[index].string, COLUMNS[index], 365, role)
    chart = read(numbers_left() + labels, bars(RISING, style(0)))
    assert (field(chart, "x"), names(chart)) == ([["Oak", "Elm", "Ash", "Fir"]], [None])


def test_labels_that_take_turns_in_two_rows():
    days, columns = ["1_Monday", "2_Tuesday", "3_Wednesday", "4_Thursday", "5_Friday", "6_Saturday", "7_Sunday"], []
    labels = []
    for index, day in enumerate(days):
        columns.append(130 + 56 * index)
        labels.append(text(day, columns[-1], 362 + 15 * (index % 2), (Role.X_TICK, Role.LEGEND)[index % 2]))
    chart = read(numbers_left() + labels, [Path(np.array([(x, 200.0 + x % 50) for x in columns]), style(0))])
    assert field(chart, "x") == [days]


def test_a_name_above_each_year_is_part_of_the_category():
    years = [text(str(2016 + index), x, 380, Role.X_TICK) for index, x in enumerate(COLUMNS)]
    chart = read(numbers_left() + below(["P100", "V100", "V100", "A100"]) + years, bars(RISING, style(0)))
    assert field(chart, "x") == [["P100 2016", "V100 2017", "V100 2018", "A100 2019"]]


def test_a_note_under_several_labels_continues_none():
    note = text("Sequences per second, relative to the first", 300, 380, Role.NOTE)
    note = replace(note, roles=(0, 0.6, 0.4, 0, 0, 0, 0, 0))
    assert field(read([*CATEGORIES, note], bars(RISING, style(0))), "x") == [list("ABCD")]


def test_a_word_among_numbers_makes_them_categories():
    chart = read(numbers_left() + below(["gold", "80", "60", "40"]), [line(RISING, style(0))])
    assert field(chart, "x") == [["gold", "80", "60", "40"]]


def test_a_unit_above_the_labels_is_no_misread_one():
    chart = read([*SCALE, text("(mV)", 85, 38, Role.Y_TICK)], [line(RISING, style(0))])
    assert chart.evidence["misfit"] == 0


@pytest.mark.parametrize(
    ("printed", "whole"),
    [
        (["Jan", None, "Mar", None], ["Jan", "Feb", "Mar", "Apr"]),
        (["Nov '19", None, "Jan '20", None], ["Nov '19", "Dec '19", "Jan '20", "Feb '20"]),
        ([None, "15:55", None, "15:57"], ["15:54", "15:55", "15:56", "15:57"]),
        (["Q3 2020", None, "Q1 2021", None], ["Q3 2020", "Q4 2020", "Q1 2021", "Q2 2021"]),
        (["2018", None, "2020", None], ["2018", "2019", "2020", "2021"]),
        (["Okt 2020", None, "Dez 2020", None], ["Okt 2020", "2020-11", "Dez 2020", "2021-01"]),
        (["Oak", None, "Elm", None], ["Oak", None, "Elm", None]),
        (["Jan", None, "Apr", None], ["Jan", None, "Apr", None]),
    ],
)
def test_bars_between_labels_are_named_where_those_leave_no_choice(printed, whole):
    labels = [text(string, x, 365, Role.X_TICK) for string, x in zip(printed, COLUMNS, strict=True) if string]
    assert field(read(numbers_left() + labels, bars(RISING, style(0))), "x") == [whole]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.dates(datetime(1990, 1, 1).date(), datetime(2040, 1, 1).date()), st.sampled_from([1, 7]), st.integers(2, 5))
def test_skipped_days_are_written_as_the_printed_ones(start, step, every):
    days = [(start + timedelta(days=step * index)).isoformat() for index in range(13)]
    printed = [None if index % every else day for index, day in enumerate(days)]
    assert with_unprinted(printed, 20.0 * np.arange(13), None) == days


def test_a_bar_for_each_legend_entry_is_a_category():
    first, second = bars(RISING, style(0, "Wind"))[0], bars(RISING, style(1, "Sun"), shift=-55)[1]
    chart = read(numbers_left(), [first, second])
    assert (field(chart, "x"), field(chart, "y")) == ([["Wind", "Sun"]], [[5, 12]])


@pytest.mark.parametrize(("ripple", "count"), [(0, 4), (25, 31)])
def test_a_smoothed_line_has_a_point_for_each_category(ripple, count):
    steps = np.linspace(0, 3, 31)
    values = np.interp(steps.astype(int) + (1 - np.cos(np.pi * (steps % 1))) / 2, range(4), [5, 20, 9, 25])
    points = np.column_stack([150 + 100 * steps, row(values) + ripple * np.sin(4 * np.pi * steps)])
    [ys] = field(read(CATEGORIES, [Path(points, style(0))]), "y")
    assert len(ys) == count
    assert ripple or ys == approx([5, 20, 9, 25])


def test_a_menu_far_beyond_the_legend_is_none():
    legend, menu = [key("Wind", 250, 380, RED), key("Sun", 330, 380, BLUE)], [key("Reports", 900, 100)]
    assert find_legends(menu + legend, [PLOT]) == [legend]
    assert find_legends(menu, [PLOT]) == [menu]


def test_legends_in_neighbouring_plots_stay_apart():
    first, second = key("Wind", 450, 60), key("Wind", 530, 60)
    assert find_legends([first, second], [PLOT, Box(510, 50, 900, 350)]) == [[first], [second]]


def test_the_last_entry_names_the_last_series():
    drawn = drawing(SCALE, [line(RISING, style(0, "Wind")), line(FALLING, style(1))])
    chart = read_drawing(replace(drawn, legend=(*drawn.legend, style(1, "Sun").key)))
    assert (names(chart), chart.evidence["named_by_elimination"]) == (["Wind", "Sun"], 1)


def test_notes_at_the_ends_of_lines_name_them():
    notes = [("Wind", 475, row(25)), ("Sun", 472, row(3)), ("Recession", 200, 330), ("New rules", 330, 70)]
    texts = SCALE + [text(*note, Role.NOTE) for note in notes]
    assert names(read(texts, [line(RISING, style(0)), line(FALLING, style(1))])) == ["Wind", "Sun"]


def test_a_name_in_an_unknown_script_is_null():
    chart = read(numbers_left() + below("AB\ufffcD"), bars(RISING, style(0, "\ufffc")))
    assert (names(chart), field(chart, "x")) == ([None], [["A", "B", None, "D"]])
    assert chart.confidence < TRUSTED
    assert "unread_script" in codes(chart)
    assert "\ufffc" not in chart.model_dump_json()


def value_axis(x, factor, title, colour):
    labels = [text(str(factor * value), x, row(value), Role.Y_TICK) for value in (0, 10, 20, 30)]
    turned = replace(text(title, x + 25, 200, Role.AXIS_TITLE), angle=90.0)
    return [replace(one, colour=colour) for one in (*labels, turned)]


def test_each_series_is_read_on_the_axis_of_its_colour():
    violet = np.array([170.0, 20, 170])
    axes = value_axis(520, 2, "Power", BLUE) + value_axis(585, 5, "Fuel", GREEN) + value_axis(650, 7, "Heat", violet)
    marks = [line(RISING, Style(index, colour)) for index, colour in enumerate((GREEN, RED, violet, BLUE))]
    chart = read(SCALE + axes, marks)
    assert [series.axis for series in chart.series] == ["y3", "y", "y4", "y2"]
    assert [values[0] for values in field(chart, "y")] == [25, 5, 35, 10]
    assert (chart.axes.y3.label, chart.axes.y4.label) == ("Fuel", "Heat")


def test_a_coloured_tick_mark_is_no_part_of_a_line():
    points = np.array([(93, row(10)), (98, row(10)), *line(RISING, style(0)).points])
    assert field(read(SCALE, [Path(points, style(0), gaps=frozenset({2}))]), "y") == [RISING]


def test_minor_ticks_are_no_series():
    ticks = [Marker((101, y), style(1)) for y in range(80, 340, 40)]
    assert [series.kind for series in read(SCALE, [line(RISING, style(0)), *ticks]).series] == ["line"]


def test_an_axis_with_two_scales_that_meet():
    labels = below(["4000", "3000", "2000", "1500", "1000", "500"], range(100, 501, 80))
    chart = read(numbers_left() + labels, [Path(np.array([(140, 90), (220, 99), (300, 70), (460, 80.0)]), style(0))])
    assert field(chart, "x") == [approx([3500, 2500, 1750, 750])]
    assert not {"broken_axis", "uneven_axis"} & set(codes(chart))


def test_a_last_step_that_is_drawn_longer():
    labels = below(["4000", "3000", "2000", "1000"], [100, 160, 220, 460])
    chart = read(numbers_left() + labels, [Path(np.array([(130, 90), (190, 99), (340, 70.0)]), style(0))])
    assert field(chart, "x") == [approx([3500, 2500, 1500])]


def test_scale_bars_count_from_the_start_of_the_series():
    time, current = text("50 ms", 440, 340, Role.NOTE), text("200 pA", 510, 290, Role.Y_TICK)
    rulings = [
        ScaleBar(0, np.array([400.0, 480]), (329, 331), False, time),
        ScaleBar(1, np.array([250.0, 330]), (479, 481), False, current),
    ]
    trace = Path(np.array([(120, 100), (200, 100), (240, 180), (360, 60.0)]), style(0))
    corner = Path(np.array([(400, 330), (480, 330), (480, 250.0)]), style(1))
    chart = read_drawing(drawing([time, current], [trace, corner], rulings=rulings))
    assert (field(chart, "x"), field(chart, "y")) == ([[0, 50, 75, 150]], [[0, 0, -200, 100]])
    assert (chart.axes.x.unit, chart.axes.y.unit, chart.axes.y.scale) == ("ms", "pA", "linear")


def test_a_spectrum_with_no_value_labels_keeps_its_x():
    chart = read(below(["400", "500", "600", "700"]), [line(RISING, style(0))])
    assert (field(chart, "x"), chart.axes.y.scale) == ([[400, 500, 600, 700]], "relative")
    assert "`x` is as labelled" in codes(chart)["axis_unreadable"]


def test_an_axis_with_no_ticks_starts_where_its_bars_do():
    lifted = [Rect(bar.box.moved(0, -3.5), bar.style) for bar in bars(RISING, style(0))]
    assert field(read(CATEGORIES, lifted), "y") == [RISING]


def test_thousands_that_are_printed_on_bars():
    sizes, printed = [6.523, 12.04, 14.5, 25.318], ["6,523", "12,040", "14,500", "25,318"]
    values = [text(s, x, row(v) - 10, Role.VALUE) for s, x, v in zip(printed, COLUMNS, sizes, strict=True)]
    assert field(read(below("ABCD") + values, bars(sizes, style(0))), "y") == [[6523, 12040, 14500, 25318]]


@pytest.mark.parametrize("misread", ["6.523", "6,523"])
def test_a_comma_that_looks_like_a_point_among_printed_thousands(misread):
    sizes, printed = [6.523, 12.04, 14.5, 25.318], [misread, "12.040", "14,500", "25,318"]
    values = [text(s, x, row(v) - 10, Role.VALUE) for s, x, v in zip(printed, COLUMNS, sizes, strict=True)]
    axis = [text(str(1000 * value), 80, row(value), Role.Y_TICK) for value in (0, 10, 20, 30)]
    assert field(read(axis + below("ABCD") + values, bars(sizes, style(0))), "y") == [[6523, 12040, 14500, 25318]]


@pytest.mark.parametrize(("note", "first"), [("$100 invested in 2017", "2017-12"), ("Daily closes", "--12-17")])
def test_a_note_shows_that_labels_are_months_and_years(note, first):
    texts = [*numbers_left(), *below(["12/17", "12/18", "12/19", "12/20"]), text(note, 300, 20, Role.NOTE)]
    assert field(read(texts, [line(RISING, style(0))]), "x")[0][0] == first


def test_a_grid_line_that_was_read_as_a_letter_before_a_time():
    chart = read(numbers_left() + below(["11:00", "i12:00", "l13:00", "14:00"]), [line(RISING, style(0))])
    assert (field(chart, "x")[0][1], chart.evidence["misfit"]) == ("12:00:00", 0)


def test_a_multiplier_that_was_hard_to_read_is_applied_but_not_trusted():
    chart = read([*SCALE, replace(text("·10^-5", 120, 38, Role.OFFSET), confidence=0.7)], [line(RISING, style(0))])
    assert field(chart, "y")[0][0] == approx(5e-5)
    assert chart.confidence < TRUSTED
    assert "multiplier_unsure" in codes(chart)


def test_a_printed_value_with_no_bar_speaks_against_the_reading():
    values = [text(str(v), x, row(v) - 10, Role.VALUE) for x, v in zip(COLUMNS, RISING, strict=True)]
    whole, lacking = (read(CATEGORIES + values, bars(RISING, style(0))[:count]) for count in (4, 3))
    assert (whole.evidence["spare_values"], lacking.evidence["spare_values"]) == (0, approx(1 / 3))
    assert lacking.confidence < TRUSTED <= whole.confidence


def test_a_label_among_those_of_the_lines_that_names_none_is_warned_of():
    texts = [text(name, 480, row(value), Role.LEGEND) for name, value in (("Wind", 25), ("Coal", 14), ("Tide", 3))]
    chart = read(SCALE + texts, [line(RISING, style(0)), line(FALLING, style(1))])
    assert names(chart) == ["Wind", "Tide"]
    assert "legend_unmatched" in codes(chart)


def test_labels_that_start_at_their_grid_lines():
    grid = Ruling(0, np.subtract(COLUMNS, 20.0), (50, 350), True)
    strokes = Ruling(0, np.array(COLUMNS, float), (352, 354), False)
    texts = numbers_left() + below(["10:00", "11:00", "12:00", "13:00"])
    [panel] = find_panels(drawing(texts, rulings=[grid, strokes]), Options())
    assert [pixel for pixel, _ in panel.bottom.calibration.ticks] == approx(grid.positions)


def test_evenly_stepped_numbers_along_the_top_are_the_axis_whatever_they_look_like():
    top = [text(str(5 * index), x, 38, Role.OFFSET) for index, x in enumerate(COLUMNS)]
    assert field(read(numbers_left() + top, [line(RISING, style(0))]), "x") == [[0, 5, 10, 15]]
