"""Tick labels that are small sums: 1/4, 3π/2, and 1-10^-3 on a probability axis."""

import math
import re
from collections.abc import Sequence

from unchart.notation.numbers import normalised

_FRACTION = re.compile(r"(?P<sign>-)?(?P<top>\d(?:\.\d+)?)?(?P<pi>π)?(?:/(?P<bottom>[1-9]\d{0,3}))?")
_NEARLY_ONE = re.compile(r"1-10\^-(\d\d?)")


def evaluate(labels: Sequence[str]) -> list[float | None]:
    """The value of each fraction, multiple of π and power of ten short of one. None for any other label.

    In the middle of a probability axis, a lone 1 or 2 is half of a ½ that is set in two lines.
    """
    odds = any(_NEARLY_ONE.fullmatch(normalised(label).replace(" ", "")) for label in labels)
    return [0.5 if odds and label in ("1", "2", "1 2") else _value(label) for label in labels]


def _value(label: str) -> float | None:
    text = normalised(label).replace(" ", "").replace("½", "1/2").replace("¼", "1/4").replace("¾", "3/4")
    if match := _NEARLY_ONE.fullmatch(text):
        return 1 - 10.0 ** -int(match[1])
    match = _FRACTION.fullmatch(text)
    if not match or not (match["pi"] or (match["top"] and match["bottom"])):
        return None
    size = float(match["top"] or 1) * (math.pi if match["pi"] else 1) / int(match["bottom"] or 1)
    return -size if match["sign"] else size
