"""Fits of tick labels, with no picture."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from unchart.coordinates.corners import fit_in_margin, with_corner
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label
from unchart.coordinates.pieces import counted_out
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.notation.dates import format_iso
from unchart.notation.formulas import Formula

PLOT = Box(100, 100, 700, 500)
BOTTOM, LEFT = Margin(PLOT, "bottom", 10), Margin(PLOT, "left", 10)


def text(string, x, y, role=Role.NOTE, angle=0):
    return Text(string, 1, (x, y), 6 * len(string), 10, angle, tuple(float(each == role) for each in Role))


def row(strings, places=None, margin=BOTTOM, angle=0, role=None):
    """Labels parted by `|`, from the axis's start, spaced as `places` are."""
    strings = strings.split("|")
    places = np.arange(len(strings)) if places is None else np.asarray(places, float)
    shares = (places - places[0]) / (places[-1] - places[0])
    if margin.along:
        texts = [text(s, 80, 500 - 400 * at, role or Role.Y_TICK, angle) for s, at in zip(strings, shares, strict=True)]
    else:
        texts = [text(s, 100 + 600 * at, 512, role or Role.X_TICK) for s, at in zip(strings, shares, strict=True)]
    return sorted((Label(t.string, t.centre[margin.along], (t,)) for t in texts), key=lambda label: label.pixel)


def read(labels, *others, margin=BOTTOM):
    texts = [*(label.lines[0] for label in labels), *others]
    fit = fit_in_margin(labels, margin, texts, None, None)
    return fit and with_corner(fit[0], margin, texts, labels)[0]


def ends(calibration):
    if calibration.scale == "time":
        return [format_iso(day, "second", calibration.calendar) for day in calibration.value([100, 700])]
    return calibration.value([100, 700]).tolist()


KELVIN = np.array([300, 400, 500, 600, 700])
CHANCES = np.array([1, 5, 20, 50, 80, 95, 99])


@pytest.mark.parametrize(
    ("strings", "places", "scale", "middle"),
    [
        ("-0.1|-1|-10|-100|-1000", None, "negative_log", -10),
        ("-10^3|-10^2|-10^1", None, "negative_log", -100),
        ("2^0|2^2|2^4|2^6", None, "log", 8),
        ("20|2^1|2^2|23|24", None, "log", 4),
        ("300|400|500|600|700", -1 / KELVIN, "reciprocal", 420),
        ("1|5|20|50|80|95|99", norm.ppf(CHANCES / 100), "probit", 50),
        ("0.001|0.01|0.1|0.5|0.9|0.99", np.log([1 / 999, 1 / 99, 1 / 9, 1, 9, 99]), "logit", 0.2394),
        ("0|25|50|75|100", np.sqrt([0, 25, 50, 75, 100]), "root", 25),
        ("10^-2|10^-1|1|1-10^-1|1 -10^-2", np.log([1 / 99, 1 / 9, 1, 9, 99]), "logit", 0.5),
        ("1/8|1/4|1/2|1|2", None, "log", 0.5),
        ("0|π/2|π|3π/2|2π", None, "linear", np.pi),
        ("0|1|10|100|1000|10000", None, "symlog", 10**1.5),
    ],
)
def test_formulas(strings, places, scale, middle):
    calibration = read(row(strings, places))
    assert (calibration.scale, calibration.misfit, calibration.uneven) == (scale, 0, False)
    assert calibration.value(400) == pytest.approx(middle, rel=1e-3)
    assert calibration.pixel(middle) == pytest.approx(400, abs=0.1)


@given(st.sampled_from(["log", "reciprocal", "probit", "logit", "root", "symlog"]), st.floats(0.01, 99.9))
def test_a_formula_gives_back_its_values(spacing, value):
    formula = Formula(spacing, 100 if spacing in ("probit", "logit") else 1)
    assert formula.value(formula.level(value)) == pytest.approx(value)
    assert formula.level(value) < formula.level(value + 0.01)


def test_numbers_in_order_are_read_between_neighbouring_ticks():
    calibration = read(row("0|10|15|50|60|200|210"))
    assert calibration.uneven
    assert calibration.value([150, 350, 550]).tolist() == pytest.approx([5, 32.5, 130])


def test_uneven_decades_are_read_in_decades():
    calibration = read(row("10|100|1000|10000", [0, 160, 360, 600]))
    assert calibration.uneven
    assert calibration.value([180, 580]).tolist() == pytest.approx([10**1.5, 10**3.5])


def test_dates_in_order_are_a_scale():
    calibration = read(row("2020-01-01|2020-01-03|2020-03-01|2020-03-11|2021-01-01"))
    assert calibration.uneven
    assert format_iso(float(calibration.value(175)), "day", "full") == "2020-01-02"


@pytest.mark.parametrize("pushes", [(10, 0), (0, -8), (10, -8)])
def test_end_labels_may_be_pushed_inwards(pushes):
    places = np.array([100 + pushes[0], 300, 500, 700 + pushes[1]])
    labels = [
        Label(s, x, (text(s, x, 512, Role.X_TICK),))
        for s, x in zip(["1000", "2000", "3000", "4000"], places, strict=True)
    ]
    calibration = read(labels)
    assert (calibration.uneven, calibration.misfit, ends(calibration)) == (False, 0, pytest.approx([1000, 4000]))


@pytest.mark.parametrize(("strings", "second"), [("0|3|5|8|10", 2.5), ("0|250 M|500 M|750 M|1 B|1.3 B", 2.5e8)])
def test_rounded_labels_stand_for_even_steps(strings, second):
    calibration = read(row(strings, margin=LEFT), margin=LEFT)
    assert (calibration.uneven, calibration.misfit) == (False, 0)
    assert calibration.ticks[-2][1] == pytest.approx(second)


def test_one_misread_label_does_not_make_an_axis_uneven():
    calibration = read(row("0|10|20|30|40|80"))
    assert (calibration.uneven, ends(calibration)) == (False, pytest.approx([0, 50]))


@pytest.mark.parametrize(
    "labels", [row("7|3|19|12|40"), row("1e-320|1e308|-1e308"), row("3|7|19|22|60", role=Role.VALUE)]
)
def test_numbers_out_of_order_and_printed_values_are_no_scale(labels):
    assert read(labels) is None


@pytest.mark.parametrize(
    ("strings", "first", "last", "unit"),
    [
        ("12,000|14.000|16.000|18.000|20,000", 12_000, 20_000, None),
        ("0|4.000|8.000|12,000|16.000", 0, 16_000, None),
        ("8000|10.000|12.000|14.000", 8000, 14_000, None),
        ("0.000|0.125|0,250|0.375", 0, 0.375, None),
        ("0|2|.4|6|8|1", 0, 1, None),
        ("4.1950|4.1960|4.1970|4.1980", 4.195, 4.198, None),
        ("$0|$50 тыс.|$100 тыс.", 0, 100_000, "$"),
        ("1 Mio.|2 Mio,|3 Mio.", 1e6, 3e6, None),
        ("OK|50OK|1000K|1500K", 0, 1.5e6, None),
        ("0^-|1|2-|3·", 0, 3, None),
        ("0|5万|10万|15万", 0, 150_000, None),
        ("0 ms|400 ms|800 ms|1.2 s", 0, 1.2, "s"),
        ("256 MiB|512 MiB|768 MiB|1 GiB", 0.25, 1, "GiB"),
        ("0|5 10^5|1 10^6|1.5 10^6", 0, 1.5e6, None),
        ("FY19|FY20|FY21|FY22", 2019, 2022, None),
        ("2021년|2022년|2023년|2024년", 2021, 2024, None),
        ("90|95|00|05", 1990, 2005, None),
    ],
)
def test_numbers(strings, first, last, unit):
    calibration = read(row(strings))
    assert (calibration.scale, calibration.misfit, calibration.unit) == ("linear", 0, unit)
    assert ends(calibration) == pytest.approx([first, last], abs=1e-6)


def test_turned_labels_get_back_their_leading_points():
    calibration = read(row("0|2|4|6|8|1", margin=LEFT, angle=90), margin=LEFT)
    assert calibration.value(180) == pytest.approx(0.8)
    assert calibration.mended > 0.5


@pytest.mark.parametrize(("push", "top"), [(0, 8), (2, 0.8)])
def test_a_point_that_was_not_read_shows_in_the_places_of_turned_digits(push, top):
    labels = row("0|2|4|6|8", [0, *(np.arange(100, 401, 100) + push)], LEFT, angle=90)
    assert read(labels, margin=LEFT).value(100) == pytest.approx(top, rel=0.01)


@pytest.mark.parametrize(
    ("strings", "first", "last"),
    [
        ("23:05|23.10|23:15|23:20", "23:05:00", "23:20:00"),
        ("13:30|'13:45|14:00", "13:30:00", "14:00:00"),
        ("Sep 19|Nov|Jan 20|Mar", "2019-09-01", "2020-03-01"),
        ("2023/01|04|07|10|2024/01", "2023-01-01", "2024-01-01"),
        (":45|23:03|:15|:30", "23:02:45", "23:03:30"),
        ("Jan'2010|Jan 20TT|Jan 2012|Jan 20I3", "2010-01-01", "2013-01-01"),
        ("10/15|10/17|10/19", "--10-15", "--10-19"),
        ("22:Q1|22:Q2|22:Q3|22:Q4", "2022-01-01", "2022-10-01"),
        ("janv. 2021|avr. 2021|juil. 2021|oct. 2021", "2021-01-01", "2021-10-01"),
    ],
)
def test_dates(strings, first, last):
    calibration = read(row(strings))
    assert (calibration.scale, calibration.misfit) == ("time", 0)
    days = [format_iso(day, "second", calibration.calendar) for _, day in calibration.ticks]
    assert days[0].startswith(first)
    assert days[-1].startswith(last)


@pytest.mark.parametrize(
    ("strings", "date"),
    [
        ("22:00|23:00|Nov-06|01:00", text("2020-Nov-06", 665, 528, Role.OFFSET)),
        ("22:00|23:00|00:00|01:00", text("Nov 5, 2020", 100, 526)),
        ("10pm|11pm|12am|1am", text("Nov 6, 2020", 500, 526)),
    ],
)
def test_a_date_below_completes_the_times(strings, date):
    assert ends(read(row(strings), date)) == ["2020-11-05T22:00:00", "2020-11-06T01:00:00"]


def test_seconds_take_their_minute_from_the_corner():
    calibration = read(row("30|45|23:03|15"), text("2020-Nov-05 23:03", 650, 528))
    assert ends(calibration) == ["2020-11-05T23:02:30", "2020-11-05T23:03:15"]


def test_days_take_their_month_from_the_corner_or_from_the_rows_below():
    cornered = read(row("03|04|05|06"), text("2021-Mar", 675, 528))
    assert (ends(cornered), cornered.ambiguous) == (["2021-03-03T00:00:00", "2021-03-06T00:00:00"], False)
    rows = read(row("26|29|01|04|07"), text("Jan", 400, 528), text("2020", 400, 542))
    assert ends(rows) == ["2019-12-26T00:00:00", "2020-01-07T00:00:00"]


def test_dates_that_were_read_in_pieces():
    pieces = {"Jan": 88, "2010": 115, "Jan 2": 293, "2011": 315, "Jan 2012": 500, "Ja": 680, "an 2013": 703}
    labels = [Label(string, x, (text(string, x, 512, Role.X_TICK),)) for string, x in pieces.items()]
    days = [format_iso(day, "month", "full") for _, day in read(labels).ticks]
    assert days == ["2010-01", "2011-01", "2012-01", "2013-01"]


def test_a_date_that_strays_under_a_value_axis_does_not_make_it_one_of_dates():
    assert read(row("Jan2010|2|4|6|8|10", margin=LEFT), margin=LEFT).scale == "linear"


def test_years_below_complete_their_quarters():
    calibration = read(row("Q1|Q2|Q3|Q4|Q1|Q2|Q3|Q4"), text("2021", 228, 530), text("2022", 571, 530))
    days = [format_iso(day, "month", "full") for _, day in calibration.ticks]
    assert (days[0], days[-1]) == ("2021-01", "2022-10")


def test_a_title_gives_the_century():
    labels = row("'10|'20|'30|'40")
    assert ends(read(labels)) == pytest.approx([2010, 2040])
    assert ends(read(labels, text("Output, 1910-1940", 400, 60, Role.TITLE))) == pytest.approx([1910, 1940])


@pytest.mark.parametrize(
    ("string", "two"),
    [
        ("·10⁶", 2e6),
        ("-10^6", 2e6),
        ("×10⁴", 2e4),
        ("x 10^-3", 2e-3),
        ("1e6", 2e6),
        ("1el1", 2e11),
        ("+1.7e9", 1.7e9 + 2),
        ("-2 × 10^4", 2 - 2e4),
    ],
)
@pytest.mark.parametrize(
    ("margin", "x", "y"),
    [(LEFT, 118, 88), (LEFT, 80, 84), (BOTTOM, 685, 528), (BOTTOM, 685, 548), (BOTTOM, 730, 500)],
)
def test_multipliers(string, two, margin, x, y):
    calibration = read(row("0|1|2", margin=margin), text(string, x, y), margin=margin)
    assert calibration.value(100 if margin.along else 700) == pytest.approx(two, rel=1e-12)
    assert not calibration.stray_multiplier


@pytest.mark.parametrize(
    ("other", "stray"),
    [
        (text("×1?", 118, 88), True),
        (text("106", 118, 88), True),
        (text("166", 118, 88, Role.OFFSET), True),
        (text("(a)", 118, 88, Role.OFFSET), False),
        (text("learning rate", 140, 88), False),
        (text("1e6", 30, 88, Role.OFFSET), False),  # of the x axis of a panel above and to the left
    ],
)
def test_a_multiplier_that_cannot_be_read_is_noted(other, stray):
    calibration = read(row("0|1|2", margin=LEFT), other, margin=LEFT)
    assert (calibration.value(100), calibration.stray_multiplier) == (pytest.approx(2), stray)


@pytest.mark.parametrize(
    ("string", "numbers"),
    [("9 11 1315 17 1921", range(9, 22, 2)), ("100 1 10 120 130", range(100, 131, 10)), ("1 400 000 000", [])],
)
def test_numbers_that_ran_together_are_counted_out(string, numbers):
    parts = counted_out(Text(string, 0.9, (200, 50), 160, 10, 0, (0.0,) * len(Role)))
    assert [part.string for part in parts] == list(map(str, numbers))
    assert all(120 < part.centre[0] < 280 for part in parts)
