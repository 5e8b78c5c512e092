"""Put back what small or blurred labels lose: points, commas and exponents. Each is worth a factor of ten or more."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unchart.coordinates.panel import Label
from unchart.drawing.text import Role
from unchart.notation.date_labels import is_clock
from unchart.notation.numbers import DecimalMark, parse_number

DOUBT = 0.5  # labels by which mended ones must fit better than those that were read
CERTAIN = -0.1  # in place of that, where the labels cannot be right as they were read
PUSH = (0.14, 0.7)  # text heights by which a point moves the digit after it: half its width, or all of it
_LOOKALIKES = str.maketrans("OolI|", "00111")
_GROUP_MARK = r"(?<=\d)[.,] ?(?=\d{3}(?!\d))"


class Mending(NamedTuple):
    strings: list[str]
    decimal: DecimalMark
    penalty: float  # in labels
    ambiguous: bool = False  # whether the mark may as well be the decimal one as part thousands


def as_digits(string: str) -> str:
    """The label with digits for the letters that look like them, if it is otherwise a number."""
    return string.translate(_LOOKALIKES) if re.fullmatch(r"[-\d.,%OolI|]+(e[-+ ]*\d+|[kKMB])?", string) else string


def without_specks(string: str, decimal: DecimalMark) -> str:
    """The label as a number, if it is one but for a tick mark beside it or wide letter spacing."""
    trimmed = string.rstrip("-_.,:·^| ")
    unticked = re.sub(r"^(?:[_,:]|\.(?=\d+\.)|\d (?!0\d|0\D|0$))", "", trimmed)
    forms = (string, trimmed, unticked, string.replace(" ", ""))
    return next((text for text in forms if parse_number(text, decimal)), string)


def mendings(labels: Sequence[Label], decimal: DecimalMark | None) -> Iterator[Mending]:
    """The labels with each kind of loss undone that they show some sign of. `decimal` is the caller's."""
    strings, upright = [as_digits(label.string) for label in labels], labels[0].lines[0].role == Role.Y_TICK
    if 2 * sum(map(is_clock, strings)) >= len(strings):
        return
    yield from _with_one_mark(strings, decimal)
    zeroed, lone = (sum(bool(re.fullmatch(form, string)) for string in strings) for form in (r"0\d+", "[2-9]"))
    lost = zeroed > 0 and zeroed >= lone  # among lone digits, one such label has only caught a speck
    yield Mending(_with_points(strings, upright), ".", CERTAIN if lost else DOUBT)
    if zeroed == 1 and not lost:
        yield Mending([re.sub(r"^0\d+$", "0", string) for string in strings], ".", DOUBT)
    elif upright or any(re.match(r"-?\.\d", string) for string in strings):  # a leading point is the first to go
        for bare in (r"[2-9]|\d\d", r"[1-9]|\d\d"):  # 1 may end the axis, or be .1
            pointed = [re.sub(rf"^(-?)({bare})$", r"\1.\2", string) for string in strings]
            yield Mending(pointed, ".", CERTAIN if _are_pushed_up(labels) else DOUBT)
    yield Mending(_with_exponents(strings), decimal or ".", DOUBT)


def _are_pushed_up(labels: Sequence[Label]) -> bool:
    """Whether turned digits stand above their places, as 0 does not: each is centred with a point that was not read."""
    *digits, zero = labels
    if zero.string != "0" or len(digits) < 3 or not all(re.fullmatch("[1-9]", label.string) for label in digits):
        return False
    if not all(label.lines[0].angle > 78 for label in labels):
        return False
    values, pixels = np.array([(int(label.string), label.pixel) for label in digits]).T
    if len(set(values)) < len(values):
        return False
    line = np.polyfit(values, pixels, 1)
    scatter, push = np.abs(np.polyval(line, values) - pixels).max(), zero.pixel - line[1]
    return bool(max(PUSH[0] * zero.lines[0].height, 3 * scatter) < push < PUSH[1] * zero.lines[0].height)


def _with_one_mark(strings: list[str], decimal: DecimalMark | None) -> Iterator[Mending]:
    """Blurred commas look like points. An axis has one mark before groups of three digits, whichever it seems."""
    marks = [mark[0] for string in strings for mark in re.findall(_GROUP_MARK, string)]
    if len(set(marks)) < 2:
        return
    mark: DecimalMark = "." if marks.count(".") > marks.count(",") else ","
    alike = [re.sub(_GROUP_MARK, mark, string) for string in strings]
    other: DecimalMark = "," if mark == "." else "."
    unproven = mark == "." and all(re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*", string) for string in alike)
    for reading in (decimal,) if decimal else (other, mark):
        yield Mending(alike, reading, DOUBT - 0.1, ambiguous=unproven and not decimal)


def _with_points(strings: list[str], upright: bool) -> list[str]:
    """The labels of an axis have equally many decimals, which shows where a faint point was lost or misread."""
    point = "[.·-]" if any(re.fullmatch(r"0-0+", string) for string in strings) else "[.·]"  # a raised point
    places = [len(match[1]) for string in strings if (match := re.fullmatch(rf"-?\d*{point}(\d{{1,3}})", string))]
    if upright and not places:  # along the foot of a chart, 05 may be an hour or a year
        places = [len(string) - 1 for string in strings if re.fullmatch(r"0\d+", string)]
    if len(set(places)) != 1 or (places[0] == 3 and 2 * len(places) < len(strings)):  # or it parts thousands
        return strings
    return [re.sub(rf"^(-?\d*)[- :,]?(\d{{{places[0]}}})$", r"\1.\2", string) for string in strings]


def _with_exponents(strings: list[str]) -> list[str]:
    """A superscript may be read as plain type: 24 among powers of two is 2^4, and 10-3 is 10^-3."""
    bases = {match[1] for string in strings if (match := re.fullmatch(r"-?(10|2)\^-?\d+", string))}
    if not bases and all(re.fullmatch(r"10-?\d{1,2}", string) for string in strings):
        bases = {"10" for string in strings if "-" in string}
    if len(bases) != 1:
        return strings
    return [re.sub(rf"^(-?{min(bases)})(-?\d\d?)$", r"\1^\2", string) for string in strings]
