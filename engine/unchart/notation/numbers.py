"""Printed numbers: signs, grouping, units, multipliers and powers."""

import math
import re
from functools import lru_cache
from typing import Literal, NamedTuple

from unchart.notation.locales import english_month, power_of_ten

DecimalMark = Literal[".", ","]

LONGEST = 40  # characters; anything longer is prose
LONGEST_UNIT = 12
LARGEST = 1e100  # and its inverse the smallest: their products and ratios are still numbers
TIMES = "[xX×·*]"
SYMBOL_POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "b": 9, "G": 9, "T": 12}
MONEY_POWERS = {"m": 6, "mm": 6, "MM": 6, "t": 12}  # only after a currency: £5m is money, and 5m a length
EAST_ASIAN_POWERS = {
    **{"十": 1, "百": 2, "백": 2, "千": 3, "천": 3},
    **{"万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8, "兆": 12, "조": 12},
}
_CURRENCY = "$€£¥₹₩₽₺₴₪₫"
_VOWEL_SIGNS = "\u0900-\u0903\u093a-\u094f\u0e31-\u0e4e"  # of Devanagari and Thai, which `\w` leaves out
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\ufe63\uff0d", "-")
    | dict.fromkeys("\u00a0\u2009\u202f'’", " ")
    | {"\uff05": "%", "\uff0c": ",", "\uff08": "(", "\uff09": ")", "\uff0e": ".", "\uff0b": "+", "\uffe5": "¥"}
    | dict.fromkeys("\u22c5\u2219\u2022\u30fb", "·")
    | dict.fromkeys("\u2715\u2a2f", "×")
    | {chr(zero + digit): str(digit) for zero in (0xFF10, 0x660, 0x6F0, 0x966) for digit in range(10)}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
_LOWERED = str.maketrans(_RAISED, "0123456789-+")
_POWER = re.compile(
    rf"(?:(?P<factor>[-+]?[0-9.,]+)(?: ?{TIMES} ?| )|(?P<sign>-)|{TIMES} ?)?"
    r"(?P<base>10|2|e) ?\^ ?(?P<power>[-+]?[0-9]{1,3}(?:\.[0-9]+)?)"
)
_NUMBER = re.compile(
    rf"(?P<sign>[-+])? ?(?P<currency>[A-Z]{{0,2}}[{_CURRENCY}]|(?:USD|EUR|GBP|CHF) ?)? ?(?P<late_sign>-)?"
    r"(?P<digits>[0-9][0-9., ]*?|[.,][0-9]+)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    rf" ?(?P<suffix>(?!_[^\W\d])(?:[^\W\d]|[%‰°{_CURRENCY}]|×$)(?:[^\W\d]|[ ./%°{_CURRENCY}{_VOWEL_SIGNS}])*)?"
)
_MYRIADS = re.compile(r"(.*[万萬만亿億억兆조]) ?([0-9].*)")  # 1億2000万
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
    text = re.sub(r"(?<=[0-9])·(?! ?(?:10|2) ?\^)", decimal, normalised(text))
    text = re.sub(r"(?<=[0-9]) ?[x×] ?10(?=-?[1-9][0-9]?$)", "×10^", text)  # a superscript that was read as plain type
    text = re.sub(r"(?<=[0-9][.,]) (?=[0-9])|(?<=[0-9]) (?=[.,][0-9])", "", text.strip(" *"))
    bracketed = text.startswith("(") and text.endswith(")")
    text = text[1:-1] if bracketed else text
    number = _power(text, decimal) or _plain(text, decimal) or _myriads(text, decimal)
    if number is None or not math.isfinite(abs(number.value) + number.step):
        return None
    return number._replace(value=-abs(number.value)) if bracketed else number


def parse_length(text: str, decimal: DecimalMark | None = None) -> Number | None:
    """The positive number with a unit that a scale bar's label prints."""
    number = parse_number(text, decimal or decimal_marks([text])[0])
    return number if number and number.unit and number.value > 0 and is_usable(number.value) else None


def is_usable(value: float) -> bool:
    """Whether a number is of a size that an axis can be fitted to."""
    return value == 0 or 1 / LARGEST <= abs(value) <= LARGEST


def normalised(text: str) -> str:
    """The text with plain signs and digits, and `^` before an exponent however it was raised."""
    text = re.sub(f"[{_RAISED}]+", lambda raised: "^" + raised[0].translate(_LOWERED), text.translate(_PLAIN))
    return re.sub(r"(?:\^|(?<=[0-9])\*\*(?=[-({0-9]))(?:[({](-?[0-9.]+)[)}])?", r"^\1", text)


def _power(text: str, decimal: DecimalMark) -> Number | None:
    if not (match := _POWER.fullmatch(text)):
        return None
    factor = _plain(match["factor"] or ("-1" if match["sign"] else "1"), decimal)
    try:
        size = math.pow(math.e if match["base"] == "e" else int(match["base"]), float(match["power"]))
    except OverflowError:
        return None
    return factor and Number(factor.value * size, None, factor.step * size)


def _plain(text: str, decimal: DecimalMark) -> Number | None:
    match = _NUMBER.fullmatch(text)
    digits = match and _DIGITS[decimal].fullmatch(match["digits"])
    if not match or not digits:
        return None
    currency = (match["currency"] or "").strip()
    multiplier, unit = _multiplier_and_unit((match["suffix"] or "").strip(), bool(currency))
    if len(unit) > LONGEST_UNIT or english_month(unit):
        return None
    part = digits["part"] or ""
    power = int(match["power"] or 0) + multiplier
    sign = "-" if "-" in (match["sign"], match["late_sign"]) else ""
    whole = re.sub(r"\D", "", digits["whole"])
    return Number(float(f"{sign}0{whole}.{part}e{power}"), currency or unit or None, float(f"1e{power - len(part)}"))


def _multiplier_and_unit(suffix: str, after_currency: bool) -> tuple[int, str]:
    """The power of ten that what follows a number starts with, and the rest of it: `Mio. €` gives 6 and `€`."""
    unit = suffix.lstrip("".join(EAST_ASIAN_POWERS))
    if unit != suffix and not re.match("[米克瓦分]", unit):  # 千米 is a kilometre
        return sum(EAST_ASIAN_POWERS[sign] for sign in suffix[: len(suffix) - len(unit)]), unit.strip(" .")
    words = re.findall(rf"[{_CURRENCY}]|[^ .{_CURRENCY}]+\.?", suffix)
    symbols = SYMBOL_POWERS | MONEY_POWERS if after_currency else SYMBOL_POWERS
    for count in (2, 1) if words and suffix not in ("T€", "T €") else ():  # which is thousands in German
        first = " ".join(words[:count])
        if power := symbols.get(first.rstrip(".")) or power_of_ten(first):
            return power, " ".join(words[count:]).strip(" .")
    return 0, suffix.strip(" .")


def _myriads(text: str, decimal: DecimalMark) -> Number | None:
    """A sum of falling powers, as Chinese, Japanese and Korean write large numbers."""
    match = _MYRIADS.fullmatch(text)
    large, small = (parse_number(part, decimal) for part in match.groups()) if match else (None, None)
    if not large or not small or small.value >= large.step:
        return None
    return Number(large.value + math.copysign(small.value, large.value), large.unit or small.unit, small.step)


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
    digits = rf"[-−]?[{_CURRENCY}]?[0-9][0-9.,]*(?: [0-9]{{3}})*"
    last = re.fullmatch(rf"(.*?)[\s:,;(]*({digits} ?([^\W\d]+\.?))\)?", text.strip())
    if last and _multiplier_and_unit(last[3], False)[0] and (number := parse_number(last[2], decimal)):
        return last[1], number
    figure = rf"{digits} ?(?:%|[kMB]\b)?"
    for pattern in (rf"(?P<name>.*?)[\s:,;(]*(?P<number>{figure})\)?", rf"(?P<number>{figure})[\s:,]+(?P<name>.*)"):
        match = re.fullmatch(pattern, text.strip())
        if match and (number := parse_number(match["number"], decimal)):
            return match["name"], number
    return text, None
