"""Time axes that mix levels, in any language."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

from unchart.notation.date_labels import is_clock
from unchart.notation.dates import format_iso, read_dates
from unchart.notation.years import read_years


def evenly_spaced(labels, **context):
    """The ends of the first reading that takes in every label, as an axis of equal steps would choose it."""
    for days, calendar in read_dates(labels.split("|"), **context):
        if None not in days and np.ptp(steps := np.diff(days)) < 0.25 * steps.mean():
            return " ".join(
                format_iso(day, "second", calendar).removesuffix("T00:00:00") for day in (days[0], days[-1])
            )
    return None


@pytest.mark.parametrize(
    ("labels", "ends"),
    [
        ("Sep 19|Nov|Jan 20|Mar", "2019-09-01 2020-03-01"),
        ("Apr|15|May|15", "--04-01 --05-15"),
        ("22|2024|11|21|Feb", "2023-12-22 2024-02-01"),
        ("10|2023/01|04|07", "2022-10-01 2023-07-01"),
        ("2023|04|07|10|2024", "2023-01-01 2024-01-01"),
        ("23:00|Nov-06|01:00", "--11-05T23:00:00 --11-06T01:00:00"),
        ("23:00 Nov 5, 2020|00:00 Nov 6, 2020|01:00", "2020-11-05T23:00:00 2020-11-06T01:00:00"),
        ("11pm 11/25/20|12am 11/26|1am", "2020-11-25T23:00:00 2020-11-26T01:00:00"),
        ("16:00 09-23|20:00 09-23|00:00 09-24", "--09-23T16:00:00 --09-24"),
        ("06-27 20|06-27 22|06-28 00", "--06-27T20:00:00 --06-28"),
        ("10/15|10/17|10/19", "--10-15 --10-19"),
        ("Apr 16|Apr 17|Apr 18", "--04-16 --04-18"),
        ("Apr-16|Apr-17|Apr-18", "2016-04-01 2018-04-01"),
        ("Mon 29|Wed 31|Feb 2", "--01-29 --02-02"),
        ("10月|2024年|4月|7月", "2023-10-01 2024-07-01"),
        ("10월|2024년|4월", "2023-10-01 2024-04-01"),
        ("8月21日|8月27日|9月2日", "--08-21 --09-02"),
        ("2024. 1.|2024. 4.|2024. 7.", "2024-01-01 2024-07-01"),
        ("FY22|Q2|Q3|Q4|FY23", "2022-01-01 2023-01-01"),
        ("Q4 FY21|Q1 FY22|Q2 FY22", "2021-10-01 2022-04-01"),
        ("22:Q1|22:Q3|23:Q1", "2022-01-01 2023-01-01"),
        ("3Q99|4Q99|1Q00", "1999-07-01 2000-01-01"),
        ("H1 2020|H2 2020|H1 2021", "2020-01-01 2021-01-01"),
        ("01.2020|04.2020|07.2020", "2020-01-01 2020-07-01"),
        ("2020.10|2020.12|2021.02", "2020-10-01 2021-02-01"),
        ("2021-03 - 27 12 :00|2021- 03- 27 18:00|2021-03 - 28 00 : 00", "2021-03-27T12:00:00 2021-03-28"),
        ("2021-03-27T12:00|2021-03-27T18:00", "2021-03-27T12:00:00 2021-03-27T18:00:00"),
        ("22:45|23:00|23.15|23:.30|2345", "22:45:00 23:45:00"),
        ("Mo 18:00|Di 00:00|Di 06:00", "18:00:00 06:00:00"),
        ("Jan '45|Jan '55|Jan '65", "1945-01-01 1965-01-01"),
    ],
)
def test_axes_that_mix_levels(labels, ends):
    assert evenly_spaced(labels) == ends


@pytest.mark.parametrize(
    "labels",
    [
        *("4.1950|4.2000|4.2050", "2019.5|2020.0|2020.5", "2020.1|2020.2|2020.3", "2020.00|2020.05|2020.10"),
        *(
            "2004/05|2005/06|2006/07",
            "00-04|05-09|10-14",
            "2001|02|03|04",
            "5|10|15",
            "2019|2020",
            "Jan|Feb",
            "4月|5月",
        ),
    ],
)
def test_what_is_no_time_axis(labels):
    assert read_dates(labels.split("|")) == []


@pytest.mark.parametrize("labels", ["Jan 17|Jul 17|Jan 18|Jul 18", "23:00|Nov-06|01:00", "12/25/20|12/26/20"])
def test_an_absurd_reading_is_no_rival(labels):
    assert sum(None not in reading.days for reading in read_dates(labels.split("|"))) == 1


def test_day_and_month_may_be_either_way_round():
    assert len(read_dates(["01/02/2020", "01/03/2020", "01/04/2020"])) == 2


def test_bare_month_names_are_dates_only_if_asked():
    assert evenly_spaced("Nov|Dez|Jan", bare_months=True) == "--11-01 --01-01"


@pytest.mark.parametrize(
    ("hint", "ends"),
    [
        ("", "2028-01-01 2032-01-01"),
        ("Prices, 1928–1932", "1928-01-01 1932-01-01"),
        ("The 1830s (n = 1,930)", "1828-01-01 1832-01-01"),
        ("As forecast in 1975", "2028-01-01 2032-01-01"),
    ],
)
def test_the_title_gives_the_century(hint, ends):
    assert evenly_spaced("Jan-28|Jan-30|Jan-32", hint=hint) == ends


@pytest.mark.parametrize(
    ("labels", "years"),
    [
        ("FY22|FY23|FY 2024", [2022, 2023, 2024]),
        ("'98|'00|'02", [1998, 2000, 2002]),
        ("1940|45|50|55", [1940, 1945, 1950, 1955]),
        ("96|98|00|02", [1996, 1998, 2000, 2002]),
        ("2023년|2024년|합계", [2023, 2024, None]),
        ("2024A|2025E", [2024, 2025]),
        *((labels, None) for labels in ("10|20|30", "60|50|40", "2019|2020", "Chad|Peru")),
    ],
)
def test_years_that_are_marked_as_such(labels, years):
    assert read_years(labels.split("|")) == years


def test_a_time_of_day_is_told_from_a_number():
    assert [is_clock(text) for text in ("23:15", "4 p.m.", "23.15", "1:2")] == [True, True, False, False]


@pytest.mark.parametrize("language", ["de", "el", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv", "tr", "uk"])
@pytest.mark.parametrize("pattern", ["LLL y", "d MMMM y"])
def test_month_names_in_the_common_languages(language, pattern):
    labels = [format_date(datetime(2021, month, 1), pattern, language) for month in range(1, 13)]
    assert evenly_spaced("|".join(labels)) == "2021-01-01 2021-12-01"


@given(st.datetimes(datetime(1980, 1, 1), datetime(2040, 1, 1)), st.sampled_from([0.3, 1, 3, 9, 30, 100, 300, 900]))
def test_matplotlib_s_concise_axes_read_back(start, days):
    formatter = ConciseDateFormatter(locator := AutoDateLocator())
    end = start + timedelta(days=days)
    ticks = [tick for tick in locator.tick_values(start, end) if date2num(start) <= tick <= date2num(end)]
    labels = formatter.format_ticks(ticks)
    readings = read_dates(labels, corner=formatter.get_offset())
    assert pytest.approx(ticks, abs=1e-6) in [reading.days for reading in readings], (labels, formatter.get_offset())
