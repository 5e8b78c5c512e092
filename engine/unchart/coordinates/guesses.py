"""The ways in which an axis's labels may be read, of which their spacing then picks one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.mending import as_digits, mendings, without_specks
from unchart.coordinates.panel import Label
from unchart.drawing.text import Role
from unchart.notation.dates import Calendar, read_dates
from unchart.notation.expressions import evaluate
from unchart.notation.formulas import LINEAR, LOGS, Formula, curved_formulas
from unchart.notation.numbers import DecimalMark, decimal_marks, is_usable, parse_number
from unchart.notation.units import read_numbers
from unchart.notation.years import read_years

RARE = 0.6  # labels by which a formula other than linear or log must do better than they do
SPLIT_STEPS = (1.25, 1.5, 2.5, 5, 7.5)  # times a power of ten: steps that need a digit more than labels may have
FEWEST_CURVED = 4  # labels; some formula or other fits any three


@dataclass(frozen=True)
class Context:
    """What is known of an axis apart from its labels."""

    decimal: DecimalMark | None = None  # the caller's
    scale: str | None = None  # the caller's
    hint: str = ""  # the title and notes, which may give the century
    corner: str = ""  # a date that is printed once at the axis's end
    bare_months: bool = False  # whether month names with no day or year are dates


@dataclass(frozen=True)
class Guess:
    """One way to read the labels: a value for each, NaN where it has none. A date's is days since 1970."""

    values: Floats
    formula: Formula = LINEAR
    calendar: Calendar | None = None  # of dates
    decimal: DecimalMark = "."
    units: tuple[str | None, ...] = ()  # of each label
    digits: tuple[float, ...] = ()  # what the last printed digit of each label is worth
    penalty: float = 0.0  # in labels
    mended: tuple[int, ...] = ()  # the labels that are not taken as they were read
    ambiguous: bool = False  # whether thousands were taken for granted
    whole: bool = False  # whether it is too rare to be believed unless every number fits

    @property
    def levels(self) -> Floats:
        return self.formula.level(self.values)


def guesses(labels: Sequence[Label], context: Context, is_settled: Callable[[], bool]) -> Iterator[Guess]:
    """In order of preference, since the first of equals wins.

    Once the caller `is_settled`, only the dates follow, which may be as good, and mendings that are certain.
    """
    strings = [label.string for label in labels]
    dated = read_dates(strings, context.hint, context.corner, context.bare_months)
    for dates in dated:
        yield Guess(np.array(dates.days, float), calendar=dates.calendar)
    if years := read_years(strings, context.hint):
        yield Guess(np.array(years, float))
    strings = [as_digits(string) for string in strings]
    readings = [_numbers(strings, mark) for mark in ((context.decimal,) if context.decimal else decimal_marks(strings))]
    sums = np.array(evaluate(strings), float)
    needed = any(not parse_number(string) for string in compress(strings, np.isfinite(sums)))
    if needed and all(None in dates.days for dates in dated):
        readings.insert(0, Guess(np.where(np.isfinite(sums), sums, readings[0].values)))
    common = (guess for plain in readings for guess in _common_spacings(plain, strings))
    unrounded = _unrounded(readings[0]) if labels[0].lines[0].role == Role.Y_TICK else ()
    rest = chain(common, unrounded, _rare_spacings(readings[0], context.scale))
    while not is_settled() and (guess := next(rest, None)):
        yield guess
    for mending in mendings(labels, context.decimal):
        changed = tuple(index for index, string in enumerate(strings) if string != mending.strings[index])
        if not changed or (mending.penalty >= 0 and is_settled()):
            continue
        plain = _numbers(mending.strings, mending.decimal)
        plain = replace(plain, penalty=mending.penalty, mended=changed, ambiguous=mending.ambiguous)
        yield from _common_spacings(plain, mending.strings)


def _numbers(strings: list[str], decimal: DecimalMark) -> Guess:
    numbers = read_numbers([without_specks(string, decimal) for string in strings], decimal)
    numbers = [number if number and is_usable(number.value) else None for number in numbers]
    worded = [index for index, number in enumerate(numbers) if number and number.unit]
    if len(worded) == 1 and 0 < worded[0] < len(strings) - 1 and re.search(r"\d [^\W\d]", strings[worded[0]]):
        numbers[worded[0]] = None  # the axis's title, taken for a second line of the label above it
    if len({number.unit for number in numbers if number and len(number.unit or "") > 2}) > max(2, len(strings) / 2):
        numbers = [None] * len(numbers)  # numbered names, such as "1 Monday, 2 Tuesday"
    values = np.array([number.value if number else np.nan for number in numbers])
    units = tuple(number.unit if number else None for number in numbers)
    return Guess(values, decimal=decimal, units=units, digits=tuple(number.step if number else 0 for number in numbers))


def _common_spacings(plain: Guess, strings: list[str]) -> Iterator[Guess]:
    """The same numbers on a linear and on a log scale."""
    known = plain.values[np.isfinite(plain.values)]
    if len(known) < 2:
        return
    log = replace(plain, formula=Formula("negative_log" if (known < 0).sum() > len(known) / 2 else "log"))
    decades = (log.levels == np.rint(log.levels))[np.isfinite(plain.values)].all()  # any two labels fit both maps
    yield replace(plain, penalty=plain.penalty + 0.1 * decades)
    yield log
    if (filled := _with_mantissas(strings, plain.values)) is not None:
        yield replace(plain, values=filled, formula=Formula("log"), penalty=plain.penalty + 0.2)


def _unrounded(plain: Guess) -> Iterator[Guess]:
    """Even steps that labels with too few digits round: 0, 3, 5, 8, 10 stand for steps of 2.5."""
    values = plain.values
    if len(values) < FEWEST_CURVED or not plain.digits or not np.isfinite(values).all() or values[0] == values[-1]:
        return
    mean = (values[-1] - values[0]) / (len(values) - 1)
    for step in np.multiply(SPLIT_STEPS, np.sign(mean) * 10 ** np.floor(np.log10(abs(mean)))):
        exact = step * (np.rint(values[0] / step) + np.arange(len(values)))
        if (np.abs(exact - values) <= 0.501 * np.array(plain.digits)).all():
            yield replace(plain, values=exact, penalty=RARE, whole=True)


def _rare_spacings(plain: Guess, given: str | None) -> Iterator[Guess]:
    """The same numbers under each other formula, if they are enough to tell it."""
    known = plain.values[np.isfinite(plain.values)]
    if given == "reciprocal":
        yield replace(plain, formula=Formula("reciprocal"))
    elif len(known) >= FEWEST_CURVED:
        rare = [formula for formula in curved_formulas(known) if formula not in LOGS]
        yield from (replace(plain, formula=formula, penalty=RARE, whole=True) for formula in rare)


def _with_mantissas(strings: list[str], values: Floats) -> Floats | None:
    """Between the decades of a log axis, some programs print only a first digit: 10, 2, 5, 100."""
    logs = Formula("log").level(values)
    digits = np.array([bool(re.fullmatch("[2-9]", string)) for string in strings])
    decades = np.flatnonzero(~digits & (logs == np.rint(logs)))
    if len(decades) < 2 or not digits.any():
        return None
    rough = np.polyval(np.polyfit(decades, logs[decades], 1), np.arange(len(strings)))
    return np.where(digits, 10 ** np.floor(rough).clip(-200, 200) * values, values)
