"""What one label of a time axis says, under each convention that it may follow."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from unchart.notation.locales import month_number
from unchart.notation.years import YEAR

Convention = Literal["month_year", "month_day", "day_month"]
CONVENTIONS: tuple[Convention, ...] = ("month_year", "month_day", "day_month")
LONGEST = 48  # characters; anything longer is prose


class Parts(NamedTuple):
    year: int | None = None  # as printed, so perhaps of two digits
    month: int | None = None
    day: int | None = None
    seconds: int | None = None
    bare: int | None = None  # a number alone, which only its neighbours make a day or a month


_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys('’‘`´"', "'") | {"：": ":", "\u202f": " ", "\xa0": " "}
)
_DIGITS = str.maketrans("olit", "0111")
_TIME = r"(\d\d?)(?::(\d\d)(?::(\d\d))?z? ?([ap]m)?| ?([ap]m)|[時时시]|h(\d\d))(?![\d:])"
_CLOCKS = (re.compile(rf"(?:(?<=\d)t|(?<![\d:])){_TIME}$"), re.compile(rf"^{_TIME}(?=[ ,])"))
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? ?")
_YEAR, _SHORT, _EITHER = rf"(?P<y>{YEAR})", r"(?P<y>\d\d)", rf"(?P<y>{YEAR}|\d\d)"
_MONTH, _NAME = r"(?P<m>\d\d?)", r"(?P<name>[^\d\s.,:'/-]{3,12})\.?"
_DAY, _GAP = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?:[-/.,: ]| de )*"
_PERIOD = r"(?:(?:[qt]|qtr ?)(?P<q>[1-4])|(?P<q2>[1-4])[qt]|h(?P<h>[12])|(?P<h2>[12])h)"
_FISCAL = rf"(?:[fc]y ?)?'?{_EITHER}"
_PLAIN_FORMS = (
    rf"{_YEAR}(?: ?г\.?)?",
    rf"(?:[fc]y ?'?|'){_EITHER}",
    r"(?P<bare>\d\d?)",
    rf"{_YEAR}[-/.m]{_MONTH}(?:[-/.](?P<d>\d\d?))?\.?",
    rf"{_MONTH}[-/.]{_YEAR}",
    rf"{_NAME}(?:{_GAP}{_YEAR}(?: ?г\.?)?)?",
    rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
    rf"{_NAME}{_GAP}'{_SHORT}",
    rf"'{_SHORT}{_GAP}{_NAME}",
    rf"{_NAME}{_GAP}{_DAY}[-/., ]+'?{_EITHER}",
    rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}'?{_EITHER}(?: ?г\.?)?)?",
    rf"{_PERIOD}(?:{_GAP}{_FISCAL})?",
    rf"{_FISCAL}{_GAP}{_PERIOD}",
    rf"(?=\d)(?:{_EITHER} ?[年년]度? ?)?"
    rf"(?:{_MONTH} ?[月월] ?|第?(?P<q>[1-4]) ?(?:季度|분기))?(?:(?P<d>\d\d?) ?[日일])?",
)
# "Jan 16" and "01/02/20" mean different things under each convention; the spacing of the labels decides.
_OWN_FORMS: dict[Convention, tuple[str, ...]] = {
    "month_year": (rf"{_NAME}{_GAP}{_SHORT}", rf"{_MONTH}/'?{_SHORT}", rf"{_MONTH}[-/](?P<d>\d\d?)[-/]{_EITHER}"),
    "month_day": (
        rf"{_NAME}{_GAP}{_DAY}",
        rf"{_MONTH}/(?P<d>\d\d?)",
        r"(?P<m>\d\d)-(?P<d>\d\d)(?: (?P<hour>[01]\d|2[0-3]))?",
        rf"{_MONTH}[-/](?P<d>\d\d?)[-/]{_EITHER}",
    ),
    "day_month": (
        rf"(?P<d>\d\d?)/{_MONTH}",
        r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.",
        rf"(?P<d>\d\d?)[-/.]{_MONTH}[-/.]{_EITHER}",
    ),
}


@lru_cache(maxsize=1024)
def tidied(label: str) -> str:
    """In lower case, with plain signs, and without the spaces that a monospaced font leaves around them."""
    text = label[:LONGEST].casefold().translate(_PLAIN).strip(" *")
    text = re.sub(r"\b([ap])\. ?m\.?", r"\1m", re.sub(r" ?([-/:]) ?", r"\1", text))
    text = re.sub(r"'(?=(?:19|20)\w\w$)", " ", text)  # a tick mark that touches the label
    text = re.sub(r"(?<=[^\W\d]) +((?:19|20)[\dolit]{2})$", lambda year: f" {year[1].translate(_DIGITS)}", text)
    text = re.sub(r"^(?:['|](?=\d:)|['|il!](?=\d\d:))(?=\d+:\d\d)", "", text)  # a tick mark or a grid line
    return re.sub(r"(\d\.) (?=\d\d?\.)", r"\1", text)


def is_clock(label: str) -> bool:
    """Whether the label is a time of day, such as `23:15` or `4 pm`, and so no number."""
    return _CLOCKS[0].match(tidied(label)) is not None


def is_date(label: str) -> bool:
    """Whether the label names a year or a month, and is no time of day alone."""
    readings = (parts_of(tidied(label), convention) for convention in CONVENTIONS)
    return any(parts and (parts.year or parts.month) for parts in readings)


@lru_cache(maxsize=1024)
def parts_of(text: str, convention: Convention) -> Parts | None:
    """What a `tidied` label says, or None if it is no date or time."""
    text, seconds = _WEEKDAY.sub("", text), None
    if clock := _CLOCKS[0].search(text) or _CLOCKS[1].search(text):
        hour, minute, half = int(clock[1]), int(clock[2] or clock[6] or 0), clock[4] or clock[5]
        hour = hour % 12 + 12 * (half == "pm") if half else hour
        if hour > 24 or minute > 59:
            return None
        seconds = hour * 3600 + minute * 60 + int(clock[3] or 0)
        text = _WEEKDAY.sub("", (text[: clock.start()] + text[clock.end() :]).strip(" ,"))
        if re.fullmatch(r"(?:[^\W\d]{2,3}\.?)?", text):  # nothing, or a weekday in any language
            return Parts(seconds=seconds)
    for form in _forms(convention):
        if (match := form.fullmatch(text)) and (parts := _parts(match.groupdict(), seconds)):
            return parts
    return None


@cache
def _forms(convention: Convention) -> list[re.Pattern[str]]:
    return [re.compile(form) for form in (*_PLAIN_FORMS, *_OWN_FORMS[convention])]


def _parts(found: dict[str, str | None], seconds: int | None) -> Parts | None:
    name = found.pop("name", None)
    numbers = {key.removesuffix("2"): int(text) for key, text in found.items() if text}
    month = numbers.get("m")
    if name and not (month := month_number(name)):
        return None
    if "q" in numbers or "h" in numbers:
        month = 3 * numbers["q"] - 2 if "q" in numbers else 6 * numbers["h"] - 5
    if not (1 <= numbers.get("m", 1) <= 12 and 1 <= numbers.get("d", 1) <= 31 and 1 <= numbers.get("bare", 1) <= 31):
        return None
    seconds = 3600 * numbers["hour"] if "hour" in numbers else seconds
    return Parts(numbers.get("y"), month, numbers.get("d"), seconds, numbers.get("bare"))
