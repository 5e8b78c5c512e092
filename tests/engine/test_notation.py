from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from unchart.coordinates.fit import fit_axis
from unchart.coordinates.guesses import Context
from unchart.coordinates.panel import Label
from unchart.drawing.text import Text
from unchart.notation.dates import format_iso, parse_iso, read_dates, to_days
from unchart.notation.numbers import parse_number, split_name_and_number


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("−12.5%", -12.5, "%"),
        ("–3", -3, None),
        ("(1,200)", -1200, None),
        ("$-4k", -4000, "$"),
        ("-€1.5bn", -1.5e9, "€"),
        ("2.5 M", 2.5e6, None),
        ("41 856", 41856, None),
        ("1e-3", 0.001, None),
        ("10^-2", 0.01, None),
        ("10⁴", 1e4, None),
        ("2×10^3", 2000, None),
        (".5", 0.5, None),
        ("20 °C", 20, "°C"),
        ("2020*", 2020, None),
        ("1,00,000", 1e5, None),
    ],
)
def test_numbers_as_printed(text, value, unit):
    assert parse_number(text)[:2] == (approx(value), unit)


@pytest.mark.parametrize("text", ["", "Q1", "18-24", "1.2.3", "0,5", "2019/20", "1e999", "0e909", "10 20"])
def test_what_is_not_a_number(text):
    assert parse_number(text) is None


@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", " .", "'."]))
def test_any_grouping_reads_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(text, marks[1]).value == approx(cents / 100)


@given(st.text(max_size=20))
def test_no_text_breaks_the_parsers(text):
    number = parse_number(text)
    assert number is None or np.isfinite(number.value)
    assert len(split_name_and_number(text)[0]) <= len(text)
    assert all(len(dates.days) == 2 for dates in read_dates([text, "Jan 2020"]))


@given(st.datetimes(datetime(1700, 1, 1), datetime(2200, 1, 1)))
def test_iso_round_trip(moment):
    moment -= timedelta(microseconds=moment.microsecond)
    assert format_iso(to_days(moment), "second", "full") == moment.isoformat()
    assert parse_iso(moment.isoformat()) == (to_days(moment), "full")


def fit(strings, pixels=None):
    pixels = pixels or [50.0 * index for index in range(len(strings))]
    labels = [Label(s, p, (Text(s, 1, (p, 0), 20, 10, 0, (1,)),)) for s, p in zip(strings, pixels, strict=True)]
    found = fit_axis(labels, 10, Context())
    return found and found[0]


@pytest.mark.parametrize(
    ("strings", "scale", "last"),
    [
        (["0", "0,5", "1,0", "1,5"], "linear", 1.5),
        (["0", "1.000", "2.000", "3.000"], "linear", 3000),
        (["500", "1.000", "1.500", "2.000"], "linear", 2000),
        (["1.000", "1.125", "1.250", "1.375"], "linear", 1.375),
        (["0", "500,000", "1.000.000", "1,500.000", "2,000.000", "2.500.000"], "linear", 2_500_000),
        (["999.500", "1,000.000", "1,000.500", "1,001.000"], "linear", 1001),
        (["10", "20", "80", "40", "50"], "linear", 50),
        (["0.1", "1", "10^1", "10^2"], "log", 100),
    ],
)
def test_an_axis_is_settled_as_a_whole(strings, scale, last):
    calibration = fit(strings)
    assert (calibration.scale, calibration.value(50 * (len(strings) - 1))) == (scale, approx(last))


@pytest.mark.parametrize(
    ("strings", "precision", "last"),
    [
        (["Oct", "2020", "Apr", "Jul"], "month", "2020-07"),
        (["Q3 '19", "Q4 '19", "Q1 '20", "Q2 '20"], "month", "2020-04"),
        (["Jan-16", "Jul-16", "Jan-17", "Jul-17"], "month", "2017-07"),
        (["25/02/2020", "27/02/2020", "29/02/2020", "02/03/2020"], "day", "2020-03-02"),
        (["Dec 18", "Dec 25", "Jan 1", "Jan 8"], "day", "--01-08"),
        (["22:00", "23:00", "00:00", "01:00"], "second", "01:00:00"),
    ],
)
def test_time_axes(strings, precision, last):
    calibration = fit(strings)
    assert format_iso(float(calibration.level(150)), precision, calibration.calendar) == last


def test_month_names_alone_are_categories():
    assert fit(["Jan", "Feb", "Mar", "Apr"]) is None


def test_a_broken_axis_has_two_stretches():
    calibration = fit(["0", "10", "20", "500", "600", "700"])
    assert calibration.broken
    assert calibration.value([25, 225]) == approx([5, 650])
    assert calibration.pixel([5, 650]) == approx([25, 225])
