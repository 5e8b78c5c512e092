"""Fit a linear, log or time map to tick labels, robustly."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Label
from unchart.drawing.text import Role
from unchart.notation.dates import Calendar, full_year, read_dates
from unchart.notation.numbers import DecimalMark, decimal_marks, may_be_thousands, parse_number

Scale = Literal["linear", "log", "time"]

TOLERANCE = 0.3  # text heights by which a label may miss its place
LEAST_SHARE = 0.5  # of an axis's labels must fit
ROUND_STEPS = {f"{step:.3f}" for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 7.5, 8, 9)}
_LOOKALIKES = str.maketrans("OolI|", "00111")


@dataclass(frozen=True)
class Guess:
    """One way to read the labels: a level for each, NaN where it has none."""

    scale: Scale
    levels: Floats
    decimal: DecimalMark = "."
    calendar: Calendar = "full"
    penalty: float = 0.0  # in labels


def fit_axis(
    labels: Sequence[Label], text_height: float, decimal: DecimalMark | None, scale: str | None
) -> tuple[Calibration, Mask] | None:
    """The best map for labels in axis order, and which of them fit it."""
    if len(labels) < 2:
        return None
    pixels = np.array([label.pixel for label in labels])
    tolerance = max(1.5, min(TOLERANCE * text_height, 0.2 * float(np.median(np.diff(pixels)))))
    fits = []
    for guess in _guesses([label.string for label in labels], decimal, labels[0].lines[0].role == Role.Y_TICK):
        if scale in (None, guess.scale):
            fitting = _consensus(pixels, guess.levels, tolerance)
            if fitting.sum() < len(labels):
                fitting = _with_flush_ends(labels, guess.levels, fitting, tolerance)
            fits.append((fitting.sum() - guess.penalty, guess, fitting))
    if not fits:
        return None
    score, guess, fitting = max(fits, key=lambda fit: fit[0])
    calibration = _broken(pixels, guess, fitting, tolerance)
    if calibration:
        return calibration, np.isin(pixels, [pixel for pixel, _ in calibration.ticks])
    if fitting.sum() < max(2, LEAST_SHARE * len(labels)) or (fitting.sum() == 2 and len(labels) > 3):
        return None
    if fitting.sum() == 2 and guess.scale != "time" and not _are_round(guess.levels[fitting]):
        return None
    numbers = [parse_number(label.string, guess.decimal) for label, fits in zip(labels, fitting, strict=True) if fits]
    units = Counter(number.unit for number in numbers if number and number.unit and guess.scale != "time")
    calibration = replace(
        through(guess.scale, pixels[fitting], guess.levels[fitting]),
        unit=max(units, key=units.__getitem__, default=None),
        decimal=guess.decimal,
        calendar=guess.calendar,
        misfit=1 - float(fitting.mean()),
        ambiguous=(
            sum(g.scale == "time" and s == score for s, g, _ in fits) > 1
            if guess.scale == "time"
            else not decimal and may_be_thousands([labels[index].string for index in np.flatnonzero(fitting).tolist()])
        ),
    )
    return calibration, fitting


def _are_round(levels: Floats) -> bool:
    """Any two numbers fit a line, so only their roundness speaks for their having been read right."""
    step = abs(float(levels[1] - levels[0]))
    years = (levels > 1500).all() and (levels < 2200).all()
    return bool(years or f"{step:.3e}"[:5] in ROUND_STEPS)


def through(scale: Scale, pixels: Floats, levels: Floats) -> Calibration:
    """The least-squares line through ticks, leaving out any that are far off it."""
    line = _line(levels, pixels)
    off = np.abs(line[0] * levels + line[1] - pixels)
    if len(pixels) > 3 and off.max() > 1:
        slopes = np.diff(pixels) / np.where(np.diff(levels) == 0, np.nan, np.diff(levels))
        rest = pixels - np.nanmedian(slopes) * levels
        near = np.abs(rest - np.median(rest)) <= max(1.5, 3 * float(np.median(np.abs(rest - np.median(rest)))))
        if np.ptp(levels[near]) > 0:
            line = _line(levels[near], pixels[near])
            off = np.abs(line[0] * levels + line[1] - pixels)[near]
    placed = line[0] * levels + line[1]
    ends = [int(placed.argmin()), int(placed.argmax())]
    ticks = tuple(zip(placed.tolist(), levels.tolist(), strict=True))
    return Calibration(scale, tuple(placed[ends]), tuple(levels[ends]), ticks, residual=float(off.mean()))


def _line(x: Floats, y: Floats) -> tuple[float, float]:
    centred = (x - x.mean()) / np.ptp(x)
    slope = float(centred @ (y - y.mean()) / (centred @ centred) / np.ptp(x))
    return slope, float(y.mean() - slope * x.mean())


def _guesses(strings: list[str], decimal: DecimalMark | None, upright: bool) -> Iterator[Guess]:
    """In order of preference, since the first of equals wins."""
    for dates in read_dates(strings):
        yield Guess("time", np.array(dates.days, float), calendar=dates.calendar)
    short = [re.fullmatch(r"['’‘`]?(\d\d)", string) for string in strings]
    marked = sum(bool(match and match[0] != match[1]) for match in short) > 2
    if marked or (any(short) and any(re.fullmatch(r"(19|20)\d\d", string) for string in strings)):
        years = np.array(
            [full_year(int(match[1])) if match else _value(s, ".") for match, s in zip(short, strings, strict=True)]
        )
        yield Guess("linear", years)
    strings = [s.translate(_LOOKALIKES) if re.fullmatch(r"[-\d.,%OolI|]+(e[-+ ]*\d+)?", s) else s for s in strings]
    for mark in (decimal,) if decimal else decimal_marks(strings):
        values = np.array([_value(string, mark) for string in strings])
        logs = np.log10(np.where(values > 0, values, np.nan))
        decades = (logs == np.rint(logs))[np.isfinite(values)].all()  # any two labels fit both maps
        yield Guess("linear", values, mark, penalty=0.1 * decades)
        yield Guess("log", logs, mark)
        if (filled := _with_mantissas(strings, logs)) is not None:
            yield Guess("log", filled, mark, penalty=0.2)
        if any(re.search(r"\d([.,])\d{3}\1\d{3}", string) for string in strings):  # blurred commas look like points
            whole = [re.sub(r"(?<=\d)[.,](?=\d{3}\b)", "", string) for string in strings]
            yield Guess("linear", np.array([_value(string, mark) for string in whole]), mark, penalty=0.5)
    if (repaired := _with_points(strings, upright)) != strings:
        lost = any(re.fullmatch(r"0\d+", string) for string in strings)
        yield Guess("linear", np.array([_value(string, ".") for string in repaired]), penalty=-0.1 if lost else 0.5)
    powers = [re.fullmatch(r"10\^?(-?\d{1,2})", string) for string in strings]
    if all(powers) and any(match and match[1].startswith("-") for match in powers):  # a superscript read as plain
        yield Guess("log", np.array([float(match[1]) for match in powers if match]), penalty=0.5)


def _with_mantissas(strings: list[str], logs: Floats) -> Floats | None:
    """Between the decades of a log axis, some programs print only a first digit: 10, 2, 5, 100."""
    digits = np.array([bool(re.fullmatch("[2-9]", string)) for string in strings])
    decades = np.flatnonzero(~digits & (logs == np.rint(logs)))
    if len(decades) < 2 or not digits.any():
        return None
    places = np.arange(len(strings))
    rough = np.polyval(np.polyfit(decades, logs[decades], 1), places)
    return np.where(digits, np.floor(rough) + logs, logs)


def _with_points(strings: list[str], upright: bool) -> list[str]:
    """The labels of an axis have equally many decimals, which shows where a faint point was lost or misread."""
    point = "[.·-]" if any(re.fullmatch(r"0-0+", string) for string in strings) else "[.·]"  # a raised point
    places = [len(match[1]) for string in strings if (match := re.fullmatch(rf"-?\d*{point}(\d{{1,3}})", string))]
    if upright and not places:  # along the foot of a chart, 05 may be an hour or a year
        places = [len(string) - 1 for string in strings if re.fullmatch(r"0\d+", string)]
    if len(set(places)) != 1 or (places[0] == 3 and 2 * len(places) < len(strings)):  # or it parts thousands
        return strings
    return [re.sub(rf"^(-?\d*)[- :,]?(\d{{{places[0]}}})$", r"\1.\2", string) for string in strings]


def _value(string: str, decimal: DecimalMark) -> float:
    """A tick mark may have been read as part of its label, and wide letter spacing as spaces."""
    unticked = re.sub(r"^(?:[_,:]|\d (?!0\d|0\D|0$))|[-_.,:^| ]+$", "", string)
    numbers = (parse_number(text, decimal) for text in (string, unticked, string.replace(" ", "")))
    return next((number.value for number in numbers if number), math.nan)


def _consensus(pixels: Floats, levels: Floats, tolerance: float) -> Mask:
    """The most labels that one line through two of them explains."""
    known = np.flatnonzero(np.isfinite(levels))
    known = known[:: len(known) // 24 + 1]
    first, second = (known[index] for index in np.triu_indices(len(known), 1))
    distinct = (levels[first] != levels[second]) & (np.abs(pixels[first] - pixels[second]) > 2 * tolerance)
    first, second = first[distinct], second[distinct]
    if not len(first):
        return np.zeros(len(pixels), bool)
    slope = (pixels[second] - pixels[first]) / (levels[second] - levels[first])
    off = np.abs(pixels[first, None] + slope[:, None] * (levels - levels[first, None]) - pixels)
    fitting: Mask = off <= tolerance
    best: Mask = fitting[np.where(fitting, 1 - 0.1 * off / tolerance, 0).sum(axis=1).argmax()]
    return best


def _with_flush_ends(labels: Sequence[Label], levels: Floats, fitting: Mask, tolerance: float) -> Mask:
    """The first and last labels are often pushed inwards, to start or end at their ticks."""
    pixels = np.array([label.pixel for label in labels])
    pixels[0] -= labels[0].lines[0].length / 2
    pixels[-1] += labels[-1].lines[0].length / 2
    flush = _consensus(pixels, levels, tolerance)
    return flush if flush.all() and len(labels) > 3 else fitting


def _broken(pixels: Floats, guess: Guess, fitting: Mask, tolerance: float) -> Calibration | None:
    """Two straight stretches with a jump in value between them."""
    if guess.scale != "linear" or (~fitting).sum() < 2 or len(pixels) < 5 or not np.isfinite(guess.levels).all():
        return None
    steps = np.diff(guess.levels)
    if not ((steps > 0).all() or (steps < 0).all()):
        return None
    for cut in range(2, len(pixels) - 1):
        parts = [(pixels[part], guess.levels[part]) for part in (slice(cut), slice(cut, None))]
        even = all(np.ptp(np.diff(levels)) < 1e-6 * np.abs(steps).max() for _, levels in parts)
        if even and all(_consensus(at, levels, tolerance).all() for at, levels in parts):
            low, high = (through("linear", at, levels) for at, levels in parts)
            if abs(low.pixel_of_level(guess.levels[cut:]) - pixels[cut:]).max() < 0.5 * np.median(np.diff(pixels)):
                continue
            knots, ticks = low.pixels + high.pixels, tuple(zip(pixels.tolist(), guess.levels.tolist(), strict=True))
            return Calibration("linear", knots, low.levels + high.levels, ticks, decimal=guess.decimal, snapped=False)
    return None
