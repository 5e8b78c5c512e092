"""The factor or offset that is printed once, at the end of an axis, for all its labels."""

import re
from typing import NamedTuple

from unchart.notation.numbers import TIMES, DecimalMark, is_usable, normalised, parse_number

_POWER = r"10\^[-+]?\d{1,3}"
_FACTOR = rf"1e[-+]?\d{{1,3}}|{TIMES}(?:1e[-+]?\d{{1,3}}|10\^?-?\d{{1,2}}|1[0,.]+)|\.?{_POWER}"
_OFFSET = rf"[-+]\d[\d.,]*(?:e[-+]?\d{{1,3}}|{TIMES}{_POWER})?"
_MULTIPLIER = re.compile(rf"(?P<factor>{_FACTOR})?(?P<offset>{_OFFSET})?", re.ASCII)
_SIGNS = re.compile(rf"\W?(?:{TIMES}[1lI].*|[1lI][0O](?:\^.*|-?[1-9])|[1lI]e[-+]?\w\d?(?:[-+]\d.*)?|\d\S*e[-+]?\d+)")
LONGEST = 20  # characters; anything longer is a title or a note


class Multiplier(NamedTuple):
    """A label's value is the printed one times `factor`, plus `offset`."""

    factor: float = 1.0
    offset: float = 0.0


def parse_multiplier(text: str, decimal: DecimalMark = ".") -> Multiplier | None:
    """What text such as `·10⁶`, `x 10^-3`, `1e6`, `×1000`, `+1.7e9` or `1e-3+2` does to an axis. None for other text.

    `10⁶`, `1e6` and `-5` may also be tick labels, so only their place beside the axis makes them multipliers.
    """
    text = normalised(text).replace(" ", "").lower().strip("()[]")
    text = re.sub(r"^[1li|]e[-+]?[\dli|]+", lambda power: re.sub("[li|]", "1", power[0]), text)  # a small 1, misread
    text = re.sub(r"^[-,:'](?=10\^[-+]?\d+$)", "·", text)  # and a raised dot
    if not text or not (match := _MULTIPLIER.fullmatch(text)):
        return None
    printed = re.sub(rf"^(?:{TIMES}|\.)", "", match["factor"] or "1")
    if re.fullmatch("[10,.]+", printed) and printed.count("1") == 1:
        printed = re.sub("[,.]", "", printed)
    else:
        printed = re.sub(r"^10(?=-?\d)", "10^", printed)  # a superscript that was read as plain type
    factor, offset = parse_number(printed), parse_number(match["offset"] or "0", decimal)
    if not (factor and factor.value and offset and is_usable(factor.value) and is_usable(offset.value)):
        return None
    return Multiplier(factor.value, offset.value)


def looks_like_multiplier(text: str) -> bool:
    """Whether text has the signs of a multiplier, though it may be too damaged to say which."""
    text = normalised(text).replace(" ", "")
    return len(text) <= LONGEST and bool(_SIGNS.fullmatch(text))
