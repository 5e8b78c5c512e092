"""Fit a map to tick labels, robustly: by a formula where one fits, else from tick to tick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from unchart.arrays import Floats, Ints, Mask
from unchart.coordinates.calibration import Calibration, Scale
from unchart.coordinates.guesses import Context, Guess, guesses
from unchart.coordinates.panel import Label
from unchart.coordinates.pieces import form
from unchart.drawing.text import Role
from unchart.notation.formulas import straightest
from unchart.notation.numbers import may_be_thousands

TOLERANCE = 0.3  # text heights by which a label may miss its place
MONTH_SLACK = 2.0  # days by which evenly spaced months miss their places on a calendar
LEAST_SHARE = 0.5  # of an axis's labels must fit
MOST_MISREAD = 0.25  # of the labels; if more than this are in order and miss their places, they were read right
SKIPPING = 3.0  # times as many days to a pixel, on a stretch of an axis that skips weekends or nights
STRETCHED = 1.8  # times the usual space between two labels; one that is pushed aside leaves less
ROUND_STEPS = {f"{step:.3f}" for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 7.5, 8, 9)}


class _Trial(NamedTuple):
    guess: Guess
    fitting: Mask
    pixels: Floats  # where the labels point

    @property
    def score(self) -> float:
        return int(np.count_nonzero(self.fitting)) - self.guess.penalty


def fit_axis(labels: Sequence[Label], text_height: float, context: Context) -> tuple[Calibration, Mask] | None:
    """The best map for labels in axis order, and which of them fit it."""
    if len(labels) < 2:
        return None
    pixels = np.array([label.pixel for label in labels])
    tolerance = max(1.5, min(TOLERANCE * text_height, 0.2 * float(np.median(np.diff(pixels)))))
    trials: list[_Trial] = []

    def is_settled() -> bool:
        return context.scale != "uneven" and any(trial.score >= len(labels) > 2 for trial in trials)

    for guess in guesses(labels, context, is_settled):
        if _is_allowed(guess, context.scale):
            trials.append(_tried(labels, pixels, guess, tolerance))
    trials = [t for t in trials if not t.guess.whole or (t.fitting == np.isfinite(t.guess.values)).all()]
    if not trials:
        return None
    best = max(trials, key=lambda trial: trial.score)
    calibration = None if context.scale == "uneven" else _broken(pixels, best.guess, best.fitting, tolerance)
    if calibration:
        return _described(calibration, best.guess, every := np.ones(len(labels), bool)), every
    straight = _is_believed(best)
    missed = int((~best.fitting).sum())
    unexplained = not straight or missed > max(1, MOST_MISREAD * len(labels)) or _is_stretched(best)
    if context.scale == "uneven" or (not context.scale and unexplained and _are_ticks(labels)):
        in_order = [trial for trial in trials if _runs_in_order(labels, trial.guess)]
        if in_order:
            guess = min(in_order, key=lambda trial: trial.guess.penalty).guess
            calibration = tick_to_tick(pixels, guess.values, dates=guess.calendar is not None)
            return _described(calibration, guess, every := np.ones(len(labels), bool)), every
    if not straight:
        return None
    guess, fitting, pixels = best
    calibration = through("time" if guess.calendar else guess.formula.spacing, pixels[fitting], guess.levels[fitting])
    if guess.calendar:
        ambiguous = sum(bool(trial.guess.calendar) and trial.score == best.score for trial in trials) > 1
    else:
        strings = [label.string for label in compress(labels, fitting)]
        ambiguous = guess.ambiguous or (not context.decimal and may_be_thousands(strings))
    return _described(replace(calibration, size=guess.formula.size, ambiguous=ambiguous), guess, fitting), fitting


def _is_allowed(guess: Guess, given: str | None) -> bool:
    scale = "time" if guess.calendar else guess.formula.spacing.removeprefix("negative_")
    return given in (None, "uneven", scale)


def _tried(labels: Sequence[Label], pixels: Floats, guess: Guess, tolerance: float) -> _Trial:
    levels = guess.levels
    days = np.diff(levels[np.isfinite(levels)]) if guess.calendar else np.zeros(0)
    if len(days) and 28 <= days.min() <= 92:
        tolerance += MONTH_SLACK * float(np.median(np.diff(pixels)) / np.median(days))
    fitting = _consensus(pixels, levels, tolerance)
    flush = None if fitting.all() or guess.whole else _with_flush_ends(labels, pixels, levels, tolerance)
    return _Trial(guess, fitting, pixels) if flush is None else _Trial(guess, np.ones(len(labels), bool), flush)


def _is_believed(trial: _Trial) -> bool:
    count, fitting = len(trial.fitting), int(trial.fitting.sum())
    if fitting == 2:
        return count <= 3 and bool(trial.guess.calendar or _are_round(trial.guess.levels[trial.fitting]))
    return fitting >= max(2, LEAST_SHARE * count)


def _is_stretched(trial: _Trial) -> bool:
    """Whether a label far beyond its place goes on with the others' even steps, and so was read right."""
    steps, gaps = np.diff(trial.guess.values), np.diff(trial.pixels)
    even = len(steps) > 2 and not trial.guess.calendar and np.ptp(steps) < 1e-6 * abs(steps[0])
    return bool(even and not trial.fitting.all() and gaps.max() > STRETCHED * np.median(gaps))


def _are_ticks(labels: Sequence[Label]) -> bool:
    """The values that are printed beside sorted bars run in order too."""
    return len(labels) > 2 and all(label.lines[0].role in (Role.X_TICK, Role.Y_TICK) for label in labels)


def _runs_in_order(labels: Sequence[Label], guess: Guess) -> bool:
    """Whether every label is taken as it was read, and each lies beyond the one before.

    Dates that leave out a year or month can always be put in order, so they must also be written alike or keep pace.
    """
    steps, gaps = np.diff(guess.values), np.diff([label.pixel for label in labels])
    if guess.mended or not ((steps > 0).all() or (steps < 0).all()) or gaps.min() <= 1:
        return False
    forms = {form(label.string) for label in labels}
    pace = np.abs(steps / gaps)
    return not guess.calendar or len(forms) == 1 or bool(pace.max() < SKIPPING * pace.min())


def _described(calibration: Calibration, guess: Guess, fitting: Mask) -> Calibration:
    units = Counter(unit for unit, fits in zip(guess.units, fitting, strict=False) if unit and fits)
    return replace(
        calibration,
        unit=max(units, key=units.__getitem__, default=None),
        decimal=guess.decimal,
        calendar=guess.calendar or "full",
        misfit=1 - float(fitting.mean()),
        mended=float(fitting[list(guess.mended)].sum() / fitting.sum()),
    )


def tick_to_tick(pixels: Floats, values: Floats, dates: bool) -> Calibration:
    """The map of an uneven axis, from rising pixels and their values in order."""
    formula = straightest(pixels, values) if not dates else None
    at, levels = tuple(pixels.tolist()), tuple((formula.level(values) if formula else values).tolist())
    scale: Scale = formula.spacing if formula else "time"
    ticks = tuple(zip(at, levels, strict=True))
    return Calibration(scale, at, levels, ticks, size=formula.size if formula else 1.0, uneven=True)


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


@cache
def _pairs(count: int) -> tuple[Ints, ...]:
    return np.triu_indices(count, 1)


def _consensus(pixels: Floats, levels: Floats, tolerance: float) -> Mask:
    """The most labels that one line through two of them explains."""
    known = np.flatnonzero(np.isfinite(levels))
    known = known[:: len(known) // 24 + 1]
    first, second = (known[index] for index in _pairs(len(known)))
    distinct = (levels[first] != levels[second]) & (np.abs(pixels[first] - pixels[second]) > 2 * tolerance)
    first, second = first[distinct], second[distinct]
    if not len(first):
        return np.zeros(len(pixels), bool)
    slope = (pixels[second] - pixels[first]) / (levels[second] - levels[first])
    off = np.abs(pixels[first, None] + slope[:, None] * (levels - levels[first, None]) - pixels)
    fitting: Mask = off <= tolerance
    best: Mask = fitting[np.where(fitting, 1 - 0.1 * off / tolerance, 0).sum(axis=1).argmax()]
    return best


def _with_flush_ends(labels: Sequence[Label], pixels: Floats, levels: Floats, tolerance: float) -> Floats | None:
    """Where the labels point, if all fit but the first or last, which is pushed inwards and still covers its tick."""
    if len(labels) < 4 or not np.isfinite(levels).all() or not _consensus(pixels[1:-1], levels[1:-1], tolerance).all():
        return None
    slope, start = _line(levels[1:-1], pixels[1:-1])
    placed = pixels.copy()
    for end, inwards in ((0, 1), (-1, -1)):
        text = labels[end].lines[0]
        size = text.box.height if text.role == Role.Y_TICK else text.box.width
        push = inwards * (pixels[end] - slope * levels[end] - start)
        if not -tolerance <= push <= size / 2 + tolerance:
            return None
        placed[end] -= inwards * push * (push > tolerance)
    return placed


def _broken(pixels: Floats, guess: Guess, fitting: Mask, tolerance: float) -> Calibration | None:
    """Two straight stretches, which meet at a tick or have a jump in value between them."""
    if guess.calendar or guess.formula.spacing != "linear" or not np.isfinite(guess.levels).all():
        return None
    if (~fitting).sum() < 2 or len(pixels) < 5:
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
            for shared, other in ((cut - 1, high), (cut, low)):
                if abs(other.pixel_of_level(guess.levels[shared]) - pixels[shared]) <= tolerance:
                    return replace(tick_to_tick(pixels, guess.values, dates=False), kinked=True)
            knots, ticks = low.pixels + high.pixels, tuple(zip(pixels.tolist(), guess.levels.tolist(), strict=True))
            return Calibration("linear", knots, low.levels + high.levels, ticks, snapped=False)
    return None
