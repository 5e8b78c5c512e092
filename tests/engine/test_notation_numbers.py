"""Multipliers, words for large numbers, and axes that mix units."""

import subprocess
import sys

import pytest
from babel.numbers import format_compact_decimal
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from unchart.notation.multipliers import parse_multiplier
from unchart.notation.numbers import parse_number, split_name_and_number
from unchart.notation.units import read_numbers

RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("5 тыс.", 5e3, None),
        ("$100 тыс.", 1e5, "$"),
        ("2 млн ₽", 2e6, "₽"),
        ("3万", 3e4, None),
        ("1.5万亿元", 1.5e12, "元"),
        ("2千万", 2e7, None),
        ("1億2000万円", 1.2e8, "円"),
        ("5만 명", 5e4, "명"),
        ("5千米", 5, "千米"),
        ("2 Mio.", 2e6, None),
        ("2 Mrd. €", 2e9, "€"),
        ("40 k€", 4e4, "€"),
        ("40 T€", 40, "T€"),
        ("3 mil", 3e3, None),
        ("3 mil.", 3e6, None),
        ("3 mil millones", 3e9, None),
        ("4 Billion", 4e9, None),
        ("4 Billionen", 4e12, None),
        ("4 bln", 4, "bln"),
        ("£5m", 5e6, "£"),
        ("5m", 5, "m"),
        ("5 mi", 5, "mi"),
        ("5 min", 5, "min"),
        ("1.6 10⁶", 1.6e6, None),
        ("1.6·10⁶", 1.6e6, None),
        ("1.6 ⋅ 10^{-3}", 1.6e-3, None),
        ("2x104", 2e4, None),
        ("-10**3", -1e3, None),
        ("10^2.5", 316.227766, None),
        ("2¹⁰", 1024, None),
        ("2^-3", 0.125, None),
        ("e^2", 7.389056, None),
        ("１２．５％", 12.5, "%"),
    ],
)
def test_numbers_in_words_and_powers(text, value, unit):
    assert parse_number(text)[:2] == (approx(value), unit)


@pytest.mark.parametrize("text", ["23:15", "18 Apr", "1万20000", "10^999", "3 of those who were asked"])
def test_what_is_no_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize("language", ["de", "es", "fr", "hi", "it", "ja", "ko", "pl", "pt", "ru", "th", "tr", "zh"])
@pytest.mark.parametrize("value", [7_000, 20_000, 3_000_000, 5_000_000_000])
def test_a_language_s_own_words_read_back(language, value):
    assert parse_number(format_compact_decimal(value, format_type="long", locale=language), ",").value == value


def test_a_slice_s_value_may_have_a_word():
    assert split_name_and_number("Москва: 5 тыс.") == ("Москва", (5000, None, 1000))
    assert split_name_and_number("Top 5 cities") == ("Top 5 cities", None)


@given(
    st.sampled_from(
        ["·10{up}", "×10{up}", "x 10^{n}", "1e{n}", "le{n}", "1E{n:+03}", "(× 10{up})", "10{up}", "x10{n}"]
    ),
    st.integers(-12, 12).filter(bool),
)
def test_a_multiplier_in_any_spelling(spelling, power):
    assert parse_multiplier(spelling.format(n=power, up=str(power).translate(RAISED))) == (approx(10.0**power), 0)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("+1.7e9", (1, 1.7e9)),
        ("−2.02e3", (1, -2020)),
        ("1e−3+1.2", (1e-3, 1.2)),
        ("×10⁻⁵ + 4.1×10³", (1e-5, 4100)),
        ("x1000", (1000, 0)),
        ("×1,000", (1000, 0)),
        ("×100", (100, 0)),
        ("×10", (10, 0)),
        *((text, None) for text in ("", "x", "100", "106", "2e6", "10⁴ S/m", "1e-999", "x2")),
    ],
)
def test_offsets_and_what_is_no_multiplier(text, meaning):
    assert parse_multiplier(text) == (meaning and approx(meaning))


@pytest.mark.parametrize(
    ("labels", "values", "unit"),
    [
        ("0|600 ms|900 ms|1.2 s", [0, 0.6, 0.9, 1.2], "s"),
        ("1 GiB|512 MiB|0 B", [1, 0.5, 0], "GiB"),
        ("500 B|1 kB|1.5 kB", [0.5, 1, 1.5], "kB"),
        ("800 kB/s|1.2 MB/s", [0.8, 1.2], "MB/s"),
        ("30 s|1 min|1.5 mins", [0.5, 1, 1.5], "min"),
        ("30m|1h|2h", [0.5, 1, 2], "h"),
        ("500 m|1 km", [0.5, 1], "km"),
        ("100 Hz|1 kHz|10 kHz", [0.1, 1, 10], "kHz"),
        ("500m|1|1.5", [0.5, 1, 1.5], None),
        ("500M|1B|1.5B", [5e8, 1e9, 1.5e9], None),
        ("100 ms|200 s|300 ms|400 ms", [100, 200, 300, 400], "ms"),
    ],
)
def test_mixed_units_are_given_in_the_largest(labels, values, unit):
    numbers = read_numbers(labels.split("|"))
    assert ([number.value for number in numbers], numbers[-1].unit) == (approx(values), unit)


@given(st.lists(st.text("0159.,-+e^×x万千 kmsBi€⁴", max_size=8), max_size=4))
def test_no_text_breaks_the_readers(labels):
    assert len(read_numbers(labels)) == len(labels)
    assert all((found := parse_multiplier(label)) is None or found.factor > 0 for label in labels)


def test_no_language_loads_babel():
    code = (
        "import sys; from unchart.notation import dates, numbers; numbers.parse_number('5 million');"
        "numbers.parse_number('5 ms'); dates.read_dates(['Jan 2020', 'Feb']); dates.read_dates(['Okt 21', 'Dez 21']);"
        "print('babel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
