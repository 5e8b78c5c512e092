"""Printed dates and times, read for a whole axis at once, as days since 1970 with no time zone."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

Precision = Literal["month", "day", "second"]
Calendar = Literal["full", "no_year", "clock"]  # what the labels tell of the date

EPOCH = datetime(1970, 1, 1)
SOME_LEAP_YEAR = 2000  # stands in where no year is printed, and is never reported
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro",
    "february februar février febrero febbraio fevereiro",
    "march märz mrz mars marzo março",
    "april avril abril aprile",
    "may mai mayo maggio maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:size]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for size in range(3, len(name) + 1)
}
_CLOCK = re.compile(r"t?(\d{1,2})(?::(\d\d)(?::(\d\d))? ?([ap]m)?| ?([ap]m))$", re.ASCII)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_YEAR, _SHORT = r"(?P<y>1[5-9]\d\d|2[01]\d\d)", r"(?P<y>\d\d)"
_NAME, _DAY, _GAP = r"(?P<name>[^\W\d]{3,10})\.?", r"(?P<d>\d{1,2})(?:st|nd|rd|th|\.)?", r"[-/., ]*"
_PLAIN_FORMS = (
    _YEAR,
    rf"{_YEAR}[-/.m](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?",
    rf"(?P<m>\d\d?)[-/.]{_YEAR}",
    rf"{_NAME}(?:{_GAP}{_YEAR})?",
    rf"{_YEAR}{_GAP}{_NAME}",
    rf"{_NAME}{_GAP}['’‘`]{_SHORT}",
    rf"{_NAME}{_GAP}{_DAY}[-/., ]+{_YEAR}",
    rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}['’]?(?P<y>\d\d|\d{{4}}))?",
    rf"q(?P<q>[1-4])(?:{_GAP}['’]?(?P<y>\d\d|\d{{4}}))?",
    rf"{_YEAR}{_GAP}q(?P<q>[1-4])",
)
_LONG = r"(?P<y>\d\d|\d{4})"
# "Jan 16" and "01/02/20" mean different things under each convention; the spacing of the labels decides.
_CONVENTIONS = [
    [re.compile(form) for form in (*_PLAIN_FORMS, *forms)]
    for forms in (
        (rf"{_NAME}{_GAP}{_SHORT}", rf"(?P<m>\d\d?)/{_SHORT}", rf"(?P<m>\d\d?)[-/](?P<d>\d\d?)[-/]{_LONG}"),
        (rf"{_NAME}{_GAP}{_DAY}", r"(?P<m>\d\d?)/(?P<d>\d\d?)", rf"(?P<d>\d\d?)[-/.](?P<m>\d\d?)[-/.]{_LONG}"),
        (r"(?P<d>\d\d?)/(?P<m>\d\d?)", r"(?P<d>\d\d)\.(?P<m>\d\d)\."),
    )
]


class Parts(NamedTuple):
    year: int | None
    month: int | None
    day: int | None
    seconds: int | None


class Dates(NamedTuple):
    """One way to read an axis's labels."""

    days: list[float | None]
    calendar: Calendar


def read_dates(labels: Sequence[str]) -> list[Dates]:
    """Each distinct reading of labels in axis order. Bare years and bare month names are not dates."""
    readings: list[Dates] = []
    for forms in _CONVENTIONS:
        parts = [_parts(label, forms) for label in labels]
        known = [p for p in parts if p]
        dated, timed = any(p.month for p in known), any(p.seconds is not None for p in known)
        has_year, has_day = any(p.year for p in known), any(p.day for p in known)
        if len(known) < 2 or not (timed or (dated and (has_year or has_day))):
            continue
        reading = Dates(_in_order(parts), "full" if has_year else "no_year" if dated else "clock")
        if reading not in readings:
            readings.append(reading)
    return readings


def _parts(label: str, forms: list[re.Pattern[str]]) -> Parts | None:
    text, seconds = _WEEKDAY.sub("", label[:48].casefold().strip(" *").replace("–", "-")), None
    if clock := _CLOCK.search(text):
        hour, half = int(clock[1]), clock[4] or clock[5]
        hour = hour % 12 + 12 * (half == "pm") if half else hour
        if hour > 24 or int(clock[2] or 0) > 59:
            return None
        seconds, text = hour * 3600 + int(clock[2] or 0) * 60 + int(clock[3] or 0), text[: clock.start()].strip(" ,")
        if not text:
            return Parts(None, None, None, seconds)
    for form in forms:
        found = (match := form.fullmatch(text)) and match.groupdict()
        if not found or (found.get("name") and found["name"] not in _MONTHS):
            continue
        year, month, day, quarter = (int(found[key]) if found.get(key) else None for key in "ymdq")
        month = 3 * quarter - 2 if quarter else _MONTHS.get(found.get("name") or "", month)
        if month == 0 or day == 0:
            return None
        return Parts(None if year is None else full_year(year), month, day, seconds)
    return None


def full_year(year: int) -> int:
    """Two digits stand for a year from 1950 to 2049."""
    return year + (2000 if year < 50 else 1900 if year < 100 else 0)


def _in_order(parts: list[Parts | None]) -> list[float | None]:
    """Labels that leave out the year or the day take them from their neighbours."""
    first = next((i for i, p in enumerate(parts) if p and p.year), None)
    first = next(i for i, p in enumerate(parts) if p) if first is None else first
    days: list[float | None] = [None] * len(parts)
    for step, indices in ((1, range(first, len(parts))), (-1, range(first, -1, -1))):
        last: datetime | None = None
        for i in indices:
            if (label := parts[i]) and (moment := _moment(label, last, step)):
                days[i], last = to_days(moment), moment
    return days


def _moment(parts: Parts, last: datetime | None, step: int) -> datetime | None:
    near = last or datetime(SOME_LEAP_YEAR, 1, 1)
    try:
        if parts.year or parts.month:
            moment = datetime(parts.year or near.year, parts.month or 1, parts.day or 1)
        else:
            moment = datetime(near.year, near.month, near.day)
        moment += timedelta(seconds=parts.seconds or 0)
        if last and not parts.year and (moment - last).total_seconds() * step <= 0:
            moment = moment.replace(year=moment.year + step) if parts.month else moment + timedelta(days=step)
    except (ValueError, OverflowError):
        return None
    return moment


def to_days(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - EPOCH).total_seconds() / 86400


def from_days(days: float) -> datetime:
    return EPOCH + timedelta(seconds=round(min(max(days, -7e5), 2.9e6) * 86400))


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
    """ISO 8601, rounded to `precision`, with no part that the labels did not give."""
    if calendar == "clock":
        return from_days(days).time().isoformat()
    nearest = {"month": days + 15, "day": days + 0.5, "second": days}[precision]
    text = from_days(nearest).isoformat()[: {"month": 7, "day": 10, "second": 19}[precision]]
    return f"-{text[4:]}" if calendar == "no_year" else text
