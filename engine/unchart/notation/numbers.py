"""Printed numbers: signs, grouping, units, multipliers and powers."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

LONGEST = 40  # characters; anything longer is prose
MULTIPLIERS = {
    **dict.fromkeys(("k", "K", "thousand", "Tsd"), 1e3),
    **dict.fromkeys(("M", "mn", "mln", "Mio", "million"), 1e6),
    **dict.fromkeys(("B", "b", "bn", "G", "Mrd", "billion"), 1e9),
    **dict.fromkeys(("T", "tn", "trillion"), 1e12),
}
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d", "-")
    | dict.fromkeys("\u00a0\u2009\u202f'’", " ")
    | {"\uff05": "%", "\uff0c": ",", "\uff08": "(", "\uff09": ")"}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_RAISED, "0123456789-+")
_POWER = re.compile(
    r"(?:(?P<factor>[-+]?[0-9.,]+) ?[x×·*] ?|(?P<sign>-)|[x×] ?)?(?P<base>10|2)\^(?P<power>[-+]?[0-9]{1,3})"
)
_NUMBER = re.compile(
    r"(?P<sign>[-+])? ?(?P<currency>[A-Z]{0,2}[$€£¥₹₩₽]|(?:USD|EUR|GBP|CHF) ?)? ?(?P<late_sign>-)?"
    r"(?P<digits>[0-9][0-9., ]*?|[.,][0-9]+)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    r" ?(?P<suffix>(?:[^\W\d]|[%‰$€£¥₹₩₽°])(?:[^\W\d]|[ ./%$€£°]){0,11})?"
)
_DIGITS = {
    mark: re.compile(
        rf"(?P<whole>[0-9]*|[1-9][0-9]{{0,2}}(?:[{group} ][0-9]{{2,3}})*[{group} ][0-9]{{3}})"
        rf"(?:[{mark}](?P<part>[0-9]+))?"
    )
    for mark, group in ((".", ","), (",", "."))
}


class Number(NamedTuple):
    value: float
    unit: str | None
    step: float  # the worth of the last printed digit


@lru_cache(maxsize=4096)
def parse_number(text: str, decimal: DecimalMark = ".") -> Number | None:
    """The number that `text` prints, or None if it is not one under this decimal mark."""
    if len(text) > LONGEST:
        return None
    text = re.sub(f"[{_RAISED}]+", lambda m: "^" + m[0].translate(_LOWERED), text.translate(_PLAIN))
    text = re.sub(r"(?<=[0-9])·(?!10\^)", decimal, text)
    text = re.sub(r"(?<=[0-9][.,]) (?=[0-9])|(?<=[0-9]) (?=[.,][0-9])", "", text.strip(" *"))
    bracketed = text.startswith("(") and text.endswith(")")
    text = text[1:-1] if bracketed else text
    number = _power(text, decimal) or _plain(text, decimal)
    if number is None or not math.isfinite(abs(number.value) + number.step):
        return None
    return number._replace(value=-abs(number.value)) if bracketed else number


def _power(text: str, decimal: DecimalMark) -> Number | None:
    if not (match := _POWER.fullmatch(text)):
        return None
    factor = _plain(match["factor"] or ("-1" if match["sign"] else "1"), decimal)
    size = float(f"1e{match['power']}") if match["base"] == "10" else 2.0 ** int(match["power"])
    return factor and Number(factor.value * size, None, factor.step * size)


def _plain(text: str, decimal: DecimalMark) -> Number | None:
    match = _NUMBER.fullmatch(text)
    digits = match and _DIGITS[decimal].fullmatch(match["digits"])
    if not match or not digits:
        return None
    first, _, rest = (match["suffix"] or "").strip(" .").partition(" ")
    multiplier = MULTIPLIERS.get(first)
    unit = (match["currency"] or "").strip() or (rest if multiplier else f"{first} {rest}".strip())
    part = digits["part"] or ""
    power = int(match["power"] or 0) + round(math.log10(multiplier or 1))
    sign = "-" if "-" in (match["sign"], match["late_sign"]) else ""
    whole = re.sub(r"\D", "", digits["whole"])
    return Number(float(f"{sign}0{whole}.{part}e{power}"), unit or None, float(f"1e{power - len(part)}"))


def decimal_marks(texts: list[str]) -> tuple[DecimalMark, DecimalMark]:
    """Both marks, the likelier first, for numbers that were printed together."""
    point, comma = (sum(parse_number(text, mark) is not None for text in texts) for mark in (".", ","))
    if point != comma:
        return (".", ",") if point > comma else (",", ".")
    # 0, 1.000, 2.000 groups thousands: with three decimals, zero would be printed as 0.000.
    others = [text for text in texts if re.search("[1-9]", text)]
    grouped = all(re.search(r"[0-9]\.[0-9]{2}0(?![0-9])", text) for text in others)
    return (",", ".") if others and grouped and (len(others) < len(texts) or may_be_thousands(texts)) else (".", ",")


def may_be_thousands(texts: list[str]) -> bool:
    """2.000, 2.500, 3.000 are more likely thousands than decimals with two needless zeros, but nothing proves it."""
    return all(re.fullmatch(r"\D*[1-9][0-9]{0,2}\.[0-9]00\D*", text) for text in texts)


def split_name_and_number(text: str, decimal: DecimalMark = ".") -> tuple[str, Number | None]:
    """Part a label such as "Coal: 23%" or "23% Coal" into its name and its number."""
    figure = r"[-−]?[$€£]?[0-9][0-9.,]*(?: [0-9]{3})* ?(?:%|[kMB]\b)?"
    for pattern in (rf"(?P<name>.*?)[\s:,;(]*(?P<number>{figure})\)?", rf"(?P<number>{figure})[\s:,]+(?P<name>.*)"):
        match = re.fullmatch(pattern, text.strip())
        if match and (number := parse_number(match["number"], decimal)):
            return match["name"], number
    return text, None
