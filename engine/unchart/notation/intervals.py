"""An estimate with its interval, as tables print them: `0.80 [0.52, 1.25]`, `-57 (-60 to -54)`, or three columns."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from unchart.notation.numbers import normalised

_LEVEL = re.compile(r"\b(?:9\d|8[059]) ?% ?(?:C[A-Za-z1]{1,2}|[HIK][A-Za-z]{1,2})\b:?")
_NUMBERS = (  # with a decimal point, a decimal comma, and thousands
    re.compile(r"\d+(?:[.·]\d+)?|(?<!\d)\.\d+"),
    re.compile(r"\d+(?:[.,·]\d+)?|(?<!\d)\.\d+"),
    re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?"),
)
_BETWEEN = re.compile(r"[^\w]*(?:[^\W\d]{1,3}[^\w]*)?")  # signs, brackets, and a word such as "to"
_OPENING = re.compile(r"[(\[{]")
BRACKETED = re.compile(r"\d[\s%*]*[(\[][-–−\s]*[\d.,·]*\d%?\s*(?:[-–−,;:]|to)[-–−\s]*\.?\d")


class Printed(NamedTuple):
    value: float
    low: float
    high: float
    step: float  # the worth of the last digit
    start: int  # in the text
    bracketed: bool
    mended: bool = False  # a sign or a point is not as it was read

    @property
    def is_plain(self) -> bool:
        return self.bracketed and not self.mended

    @property
    def is_even(self) -> bool:
        """Whether it lies midway in its interval, on a linear or a log scale. A misread digit would spoil that."""
        half = 0.55 * self.step
        low, value, high = ((number - half, number + half) for number in (self.low, self.value, self.high))
        summed = low[0] + high[0] <= 2 * value[1] and 2 * value[0] <= low[1] + high[1]
        return summed or (self.low > 0 and low[0] * high[0] <= value[1] ** 2 and value[0] ** 2 <= low[1] * high[1])


def estimates(text: str) -> list[Printed]:
    """Each way to find a number between the two that follow it. Those that are `mended` need other evidence."""
    text = _LEVEL.sub(lambda match: " " * len(match[0]), normalised(text))
    found: dict[tuple[float, ...], Printed] = {}
    for style, pattern in enumerate(_NUMBERS):
        matches = list(pattern.finditer(text))
        before = [
            text[a:b] for a, b in zip([0, *(m.end() for m in matches)], (m.start() for m in matches), strict=False)
        ]
        for index in range(len(matches) - 2):
            glue = before[index : index + 3]
            if all(map(_BETWEEN.fullmatch, glue[1:])):
                digits = [re.sub("[,·]", "" if style == 2 else ".", m[0]) for m in matches[index : index + 3]]
                for one in _readings(digits, glue, matches[index].start()):
                    found[one[:3]] = min(found.get(one[:3], one), one, key=lambda other: other.mended)
    return sorted(found.values(), key=lambda one: (one.mended, not one.bracketed))


def _readings(digits: list[str], glue: list[str], start: int) -> Iterator[Printed]:
    dashed = [part.rstrip().endswith("-") for part in glue]
    ranged = glue[2].strip(" %") == "-"  # the dash of a range, unless the order shows it to be a sign
    signs = dashed[0], dashed[1], dashed[2] and not ranged
    places = max(len(number.partition(".")[2]) for number in digits)
    pointed = [n if "." in n or len(n) <= places or not places else f"{n[:-places]}.{n[-places:]}" for n in digits]
    for numbers, negative in product(dict.fromkeys(map(tuple, (digits, pointed))), product((False, True), repeat=3)):
        value, low, high = (float(n) * (-1 if minus else 1) + 0.0 for n, minus in zip(numbers, negative, strict=True))
        if low <= value <= high and (low < high or places):
            plain = list(numbers) == digits and negative[:2] == signs[:2] and (negative[2] == signs[2] or ranged)
            step = 10.0 ** -len(numbers[0].partition(".")[2])
            yield Printed(value, low, high, step, start, bool(_OPENING.search(glue[1])), not plain)
