"""Whether a side's labels are a scale or categories, which depends on the marks that stand on them."""

import re
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import fit_axis
from unchart.coordinates.guesses import Context
from unchart.coordinates.orientation import sides
from unchart.coordinates.panel import Label, Side
from unchart.notation.date_labels import is_date
from unchart.series.marks import Candidate
from unchart.series.table import Coordinates

HUDDLE = 0.3  # of the space between two labels; marks that all keep this near to labels stand on them
EVEN = 0.15  # of the space between two labels, by which it may vary along an axis that gives each the same room
CLEAR = 0.9  # the recogniser's confidence from which letters are no misread digits
LONGEST_YEAR = 366  # days; month names that run on for longer would give two points one date


def settle_sides(candidate: Candidate, system: Coordinates) -> tuple[Side, Side, bool]:
    """The side of the independent variable, that of the values, and whether the first holds categories."""
    along, across = sides(system.panel, candidate.horizontal)
    if any(trace.kind in ("bar", "box", "violin") for trace in candidate.traces):
        return along, across, True
    given = system.options.axes.x
    if len(along.labels) > 1 and not (given and given.model_fields_set):
        along = replace(along, calibration=_by_marks(along, candidate, system))
    return along, across, along.calibration is None and len(along.labels) > 1


def _by_marks(side: Side, candidate: Candidate, system: Coordinates) -> Calibration | None:
    """Marks that stand on evenly spaced labels take their values, however these step; others lie between them."""
    read, height = side.calibration, system.panel.text_height
    marks = np.concatenate([trace.path[:, 0] for trace in candidate.traces])
    at = np.array([label.pixel for label in side.labels])
    gaps = np.diff(at)
    huddled = np.ptp(gaps) < EVEN * gaps.mean() and _farthest(marks, at) < HUDDLE * gaps.mean()
    if huddled and read and read.misfit and any(map(_is_word, side.labels)):
        return None
    if read is None and not huddled and all(trace.kind in ("line", "area") for trace in candidate.traces):
        months = fit_axis(side.labels, height, Context(scale="time", bare_months=True))
        if months and months[1].all() and np.ptp(months[0].level(marks)) < LONGEST_YEAR:
            return replace(months[0], snapped=False)
    if huddled and (read is None or read.misfit or read.broken):
        fit = fit_axis(side.labels, height, Context(system.options.decimal, "uneven"))
        if fit and fit[0].uneven and (read is None or _agree(read, fit[0], HUDDLE * gaps.mean())):
            read = replace(fit[0], snapped=bool(read and read.snapped))
    if huddled and read and read.uneven:
        return replace(read, huddle=_farthest(marks, np.array(read.pixels)) + 0.5)
    return read


def _is_word(label: Label) -> bool:
    """Whether a label is no misread number or date, as "gold" is none among 80, 60 and 40."""
    read = all(line.confidence > CLEAR for line in label.lines)
    return read and bool(re.fullmatch(r"[^\W\d]{3,}", label.string)) and not is_date(label.string)


def _farthest(marks: Floats, ticks: Floats) -> float:
    """The most pixels between a mark and the tick nearest to it."""
    return float(np.abs(marks[:, None] - ticks).min(axis=1).max(initial=0))


def _agree(first: Calibration, second: Calibration, slack: float) -> bool:
    """Whether the second map gives the first one's ticks their values, and so has lost no multiplier or year."""
    pixels = np.array([pixel for pixel, _ in first.ticks])
    return bool((np.abs(second.pixel(first.value(pixels)) - pixels) < slack).all())
