"""Printed dates and times, read for a whole axis at once, as days since 1970 with no time zone."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from unchart.arrays import Floats
from unchart.notation.date_labels import CONVENTIONS, Parts, is_clock, parts_of, tidied
from unchart.notation.years import YEAR, full_years
from unchart.notation.years import full_year as full_year

Precision = Literal["month", "day", "second"]
Calendar = Literal["full", "no_year", "clock"]  # what the labels tell of the date
Labels = list[Parts | None]

EPOCH = datetime(1970, 1, 1)
REACH = (-7e5, 2.9e6)  # days from the epoch that have a year of four digits
SOME_LEAP_YEAR = 2000  # stands in where no year is printed, and is never reported
LONGEST_YEARLESS = 400  # days; an axis that runs longer prints its years

_PLAIN_NUMBER = re.compile(r"-?[$€£]?(?:\d+|\d{1,3}(?:[, ]\d{3})*(?:\.\d{1,3})?)[%kKM]?")
_DAMAGED_CLOCK = re.compile(r"^(?!(?:19|20)\d\d$|\d{3}$)(\d\d?)[.:; ]{0,2}(\d\d)(?:[.:](\d\d))?( ?[ap]m)?$")


class Dates(NamedTuple):
    """One way to read an axis's labels."""

    days: list[float | None]
    calendar: Calendar


def read_dates(labels: Sequence[str], hint: str = "", corner: str = "", bare_months: bool = False) -> list[Dates]:
    """Each distinct reading of labels in axis order, the likeliest first. Only their spacing can tell which is right.

    `hint` is the chart's title or caption, which may give the century. `corner` is a date printed once at the end of
    the axis, such as `2020-Nov-06` or `2020`, which completes the last label. Bare years are not dates, and neither
    are bare month names unless `bare_months` is set.
    """
    if not corner and _are_plain_numbers(labels):
        return []
    texts = _with_clocks_mended(_with_seconds([tidied(label) for label in labels], tidied(corner)))
    if not (bare_months or corner or any(re.search(r"\d", text) for text in texts)) or _only_look_like_dates(texts):
        return []
    candidates = []
    for convention in CONVENTIONS:
        parts = [parts_of(text, convention) for text in texts]
        ending = parts_of(tidied(corner), convention)
        for settled in _with_bare_numbers_settled(parts, ending):
            completed = _with_full_years(_completed(settled, ending), hint)
            if _are_dates(completed, bare_months) and completed not in candidates:
                candidates.append(completed)
    most = max(map(_count, candidates), default=0)
    candidates.sort(key=lambda parts: (-_count(parts), _are_days_taken_for_years(parts, texts, hint)))
    readings: list[Dates] = []
    for parts in candidates:
        reading = Dates(_in_order(parts), _calendar(parts))
        rivals = [other for other in candidates if other is not parts and _count(other) >= _count(parts)]
        outdone = 2 * _count(parts) <= most or (rivals and _is_absurd(parts, reading))
        if not outdone and reading not in readings:
            readings.append(reading)
    return readings


def _are_plain_numbers(labels: Sequence[str]) -> bool:
    """A quick test that spares most axes the rest. Numbers of two digits among years may be months."""
    mixed = all(any(re.fullmatch(form, label) for label in labels) for form in (YEAR, r"[1-9]|\d\d"))
    return not mixed and all(map(_PLAIN_NUMBER.fullmatch, labels))


def _with_clocks_mended(texts: list[str]) -> list[str]:
    """Among times of day, a colon that was read as a point or with a speck is a colon, and one that was lost too."""
    if sum(map(is_clock, texts)) < 2:
        return texts
    return [_DAMAGED_CLOCK.sub(_clock_text, text) for text in texts]


def _with_seconds(texts: list[str], corner: str) -> list[str]:
    """Seconds with the minute before them: `:45, 23:03, :15`, or `45, 23:03, 15` over a corner that has the time."""
    ending = re.search(r"\d\d?:\d\d$", corner)
    seconds = [re.fullmatch(r":?([0-5]\d)" if ending else r":([0-5]\d)", text) for text in texts]
    minutes = [text for text in (*texts, ending[0] if ending else "") if re.fullmatch(r"\d\d?:\d\d", text)]
    if not minutes or not any(seconds):
        return texts
    hour, minute = map(int, minutes[0].split(":"))
    before = divmod((60 * hour + minute - (minutes[0] in texts)) % 1440, 60)
    current, completed = f"{before[0]}:{before[1]:02}", []
    for text, second in zip(texts, seconds, strict=True):
        current = text if text in minutes else current
        completed.append(f"{current}:{second[1]}" if second else text)
    return completed


def _clock_text(match: re.Match[str]) -> str:
    return ":".join(filter(None, match.groups()[:3])) + (match[4] or "")


def _only_look_like_dates(texts: list[str]) -> bool:
    """Whether the labels are seasons (2004/05), decimals (4.1950, 2020.5) or ranges (10-14, 15-19)."""
    pairs = [match.groups() for text in texts if (match := re.fullmatch(r"(\d+)([-/.])(\d+)", text))]
    if len(pairs) < 2:
        return False
    firsts, signs, seconds = zip(*pairs, strict=True)
    if all(re.fullmatch(YEAR, first) and int(second) == (int(first) + 1) % 100 for first, _, second in pairs):
        return True
    if set(signs) == {"-"} and all(len(first) < 3 and int(first) < int(second) for first, _, second in pairs):
        return all(0 <= int(start) - int(end) <= 1 for end, start in zip(seconds, firsts[1:], strict=False))
    if set(signs) != {"."}:
        return False
    if all(len(first) == 4 for first in firsts):
        return not all(1 <= int(second) <= 12 for second in seconds) or all(len(second) < 2 for second in seconds)
    return len(set(firsts)) == 1 and not re.fullmatch(r"0\d", firsts[0])


def _with_bare_numbers_settled(labels: Labels, corner: Parts | None) -> Iterator[Labels]:
    """The labels with their bare numbers as months (`2023/01, 04, 07`) and as days (`Apr, 14, May`)."""
    known = [parts for parts in (*labels, corner) if parts]
    bare = [parts.bare for parts in known if parts.bare]
    bare = bare if 4 * len(bare) >= len(known) else []  # a stray one is more likely a speck
    falls = sum(after < before for before, after in pairwise(bare))
    bare = bare if falls < 2 or 4 * falls < 3 * (len(bare) - 1) else []  # as do the numbers down a value axis
    timed = any(parts.bare and parts.seconds is not None for parts in known)
    years = [parts.year for parts in known if parts.year]
    has_month = any(parts.month for parts in known)
    as_months = bool(years) and (has_month or any(after - before == 1 for before, after in pairwise(years)))
    as_months = as_months and not (corner and corner.month)
    if bare and as_months and max(bare) <= 12 and not timed and not any(parts.day for parts in known):
        yield [Parts(month=parts.bare) if parts and parts.bare else parts for parts in labels]
    if bare and has_month:
        yield [Parts(day=parts.bare, seconds=parts.seconds) if parts and parts.bare else parts for parts in labels]
    elif timed:
        yield [parts and (Parts(seconds=parts.seconds) if parts.seconds is not None else None) for parts in labels]
    else:
        yield [None if parts and parts.bare else parts for parts in labels]


def _completed(labels: Labels, corner: Parts | None) -> Labels:
    """The last label takes from the corner the larger parts that it leaves out."""
    index = max((index for index, parts in enumerate(labels) if parts), default=None)
    if corner is None or index is None or not (last := labels[index]) or last.year:
        return labels
    if not last.month:
        last = last._replace(month=corner.month, day=last.day or corner.day)
    if not (last.month and (last.day or last.seconds is None)):  # the corner does not reach down to this label
        index = max((index for index, parts in enumerate(labels) if parts and parts.month), default=None)
        if index is None or not (last := labels[index]):
            return labels
    return [*labels[:index], last._replace(year=last.year or corner.year), *labels[index + 1 :]]


def _with_full_years(labels: Labels, hint: str) -> Labels:
    years = full_years([parts and parts.year for parts in labels], hint)
    return [parts and parts._replace(year=year) for parts, year in zip(labels, years, strict=True)]


def _count(labels: Labels) -> int:
    return sum(parts is not None for parts in labels)


def _has(labels: Labels, field: str) -> bool:
    return any(parts and getattr(parts, field) is not None for parts in labels)


def _are_dates(labels: Labels, bare_months: bool) -> bool:
    dated = _has(labels, "month") and (bare_months or _has(labels, "year") or _has(labels, "day"))
    return _count(labels) > 1 and (dated or _has(labels, "seconds"))


def _calendar(labels: Labels) -> Calendar:
    return "full" if _has(labels, "year") else "no_year" if _has(labels, "month") else "clock"


def _is_absurd(labels: Labels, reading: Dates) -> bool:
    """Whether the reading has hours among months with no day, or goes on for years and names none."""
    days = [day for day in reading.days if day is not None]
    if _has(labels, "seconds") and _has(labels, "month") and not _has(labels, "day"):
        return True
    return reading.calendar == "no_year" and max(days, default=0) - min(days, default=0) > LONGEST_YEARLESS


def _are_days_taken_for_years(labels: Labels, texts: list[str], hint: str) -> bool:
    """Whether the reading has `10/15, 10/17` or `Apr 16, Apr 17` as one month of several years, which is the rarer.

    It is not so for `Jan-16`, which is how spreadsheets write a month, nor where the title names the first of
    those years, or several.
    """
    dated = [parts for parts in labels if parts and parts.year]
    years = {str(parts.year) for parts in dated}
    named = years & set(re.findall(YEAR, hint))
    if len({parts.month for parts in dated}) != 1 or _has(labels, "day") or len(named) > 1 or min(years) in named:
        return False
    return not any(re.search(r"^jan|[^\W\d]-\d", text) for text in texts)


def _in_order(labels: Labels) -> list[float | None]:
    """Labels that leave out the year, the month or the day take them from their neighbours."""
    known = [(index, parts) for index, parts in enumerate(labels) if parts]
    first, _ = max(known, key=lambda each: (bool(each[1].year), bool(each[1].year or each[1].month)))
    days: list[float | None] = [None] * len(labels)
    for step, indices in ((1, range(first, len(labels))), (-1, range(first, -1, -1))):
        last: datetime | None = None
        for index in indices:
            if (label := labels[index]) and (moment := _moment(label, last, step)):
                days[index], last = to_days(moment), moment
    return days


def _moment(parts: Parts, last: datetime | None, step: int) -> datetime | None:
    """The nearest moment after `last`, or before it if `step` is -1, that has the label's parts."""
    near = last or datetime(SOME_LEAP_YEAR, 1, 1)
    for periods in (0, step):
        try:
            if parts.year or parts.month:
                day = datetime(parts.year or near.year + periods, parts.month or 1, parts.day or 1)
            elif parts.day:
                year, month = divmod(12 * near.year + near.month - 1 + periods, 12)
                day = datetime(year, month + 1, parts.day)
            else:
                day = datetime(near.year, near.month, near.day) + timedelta(days=periods)
            moment = day + timedelta(seconds=parts.seconds or 0)
        except (ValueError, OverflowError):
            continue
        if last is None or parts.year or (moment - last).total_seconds() * step > 0:
            return moment
    return None


def to_days(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - EPOCH).total_seconds() / 86400


def from_days(days: float) -> datetime:
    return EPOCH + timedelta(seconds=round(min(max(days, REACH[0]), REACH[1]) * 86400))


def parse_iso(text: str) -> tuple[float, Calendar] | None:
    """Days for an ISO 8601 month, date, date and time, or time of day."""
    calendar: Calendar = "clock" if re.match(r"\d\d:", text) else "no_year" if text.startswith("--") else "full"
    text = {"clock": f"{SOME_LEAP_YEAR}-01-01T{text}", "no_year": f"{SOME_LEAP_YEAR}{text[1:]}", "full": text}[calendar]
    try:
        return to_days(datetime.fromisoformat(re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", text))), calendar
    except ValueError:
        return None


def month_starts(first: float, last: float) -> list[float]:
    """The first of each month, from the month of `first` to the month after `last`."""
    start, end = (12 * moment.year + moment.month - 1 for moment in (from_days(first), from_days(last)))
    return [to_days(datetime(month // 12, month % 12 + 1, 1)) for month in range(start, end + 2)]


def format_iso(days: float, precision: Precision, calendar: Calendar) -> str:
    return format_all(np.array([days]), precision, calendar)[0]


def format_all(days: Floats, precision: Precision, calendar: Calendar) -> list[str]:
    """ISO 8601, rounded to `precision`, with no part that the labels did not give."""
    half, end = {"month": (15, 7), "day": (0.5, 10), "second": (0, 19)}["second" if calendar == "clock" else precision]
    seconds = np.rint((days + half).clip(*REACH) * 86400).astype(np.int64).astype("datetime64[s]")
    lead, start = {"full": ("", 0), "no_year": ("-", 4), "clock": ("", 11)}[calendar]
    return [lead + text[start:end] for text in np.datetime_as_string(seconds).tolist()]
