"""The value of each cell, from its colour and the number that is printed in it."""

from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.coordinates.calibration import Calibration
from unchart.drawing.primitives import Cells, Ramp
from unchart.kinds.heatmap.scale import FOREIGN, by_neighbours, calibrate, shades
from unchart.notation.numbers import DecimalMark, decimal_marks, parse_number
from unchart.series.printed import CERTAIN
from unchart.series.values import numbers

BLANK = 2.5  # levels from the paper, within which a cell may be masked
MASKED = 0.25  # of the cells: if so many are blank, they are masked even though the bar has the paper's colour
MOST_MASKED = 0.67  # a triangle of three rows leaves no more blank, and bars on paper do
AGREES = 0.03  # of the bar, by which a number may differ from its colour
NUMBERED = 0.6  # of the cells at least hold a number, where there is no bar
ORDERLY = 0.3  # of the numbers' mean deviation, by which a number typically differs at most from those of its colour
STRAY = 0.25  # of the numbers' range: one that is farther from those of its colour may be misread
MOST_NUMBERS = 2500


@dataclass(frozen=True)
class Values:
    """Row by row. NaN stands for no value."""

    values: Floats
    printed: Mask
    measured: Floats  # what the colour shows, where a number overrules it
    scale: Calibration | None
    unit: str | None
    evidence: dict[str, float]


@dataclass(frozen=True)
class _Numbers:
    values: Floats
    steps: Floats  # the worth of the last digit
    certain: Mask
    unit: str | None


def read_values(cells: Cells, decimal: DecimalMark | None) -> Values | None:
    """`None` unless a colour bar accounts for the colours, or they follow the printed numbers."""
    colours, printed = cells.colours.reshape(-1, 3), _numbers(cells, decimal)
    blank = (np.abs(colours - cells.style.colour).max(axis=1) < BLANK) & np.isnan(printed.values)
    if blank.all():
        return None
    if cells.ramp and (scale := calibrate(cells.ramp, decimal)):
        return _by_bar(cells.ramp, scale, colours, printed, blank)
    return _by_numbers(colours, printed, blank)


def _numbers(cells: Cells, decimal: DecimalMark | None) -> _Numbers:
    mark = decimal or decimal_marks([text.string for text in cells.texts])[0]
    values, steps, sure = np.full((3, *cells.colours.shape[:2]), np.nan)
    unit = None
    for text in sorted(cells.texts, key=lambda text: -text.centre[1]):  # of two lines in a cell, the first counts
        at = tuple(int(np.searchsorted(b[1:-1], text.centre[i])) for i, b in ((1, cells.rows), (0, cells.columns)))
        if number := parse_number(text.string, mark):
            values[at], steps[at], sure[at], unit = number.value, number.step, text.confidence, number.unit or unit
    return _Numbers(values.ravel(), steps.ravel(), sure.ravel() > CERTAIN, unit)


def _by_bar(ramp: Ramp, scale: Calibration, colours: Floats, printed: _Numbers, blank: Mask) -> Values | None:
    found, read = shades(ramp, colours), np.isfinite(printed.values)
    foreign = (found.off > FOREIGN) & ~blank
    if foreign.sum() > 0.5 * (~blank).sum():
        return None
    masked = (blank & ((found.off > BLANK) | (blank.mean() > MASKED) | (read.mean() > 0.5))) | (foreign & ~read)
    if masked.mean() > MOST_MASKED:
        return None
    measured = np.array(numbers(scale, found.pixels))
    reach = AGREES * len(ramp.colours)
    low, high = np.sort([scale.value(found.pixels - reach), scale.value(found.pixels + reach)], axis=0)
    least, most = np.sort(scale.value([ramp.start + reach + 2, ramp.start + len(ramp.colours) - reach - 2]))
    beyond = printed.certain & (((low < least) & (printed.values < low)) | ((high > most) & (printed.values > high)))
    agreed = (printed.values > low - printed.steps / 2) & (printed.values < high + printed.steps / 2) | beyond
    unsigned = ~agreed & (-printed.values > low - printed.steps / 2) & (-printed.values < high + printed.steps / 2)
    agreed |= unsigned
    others = read & ~agreed
    overruling = others & (others.sum() > agreed.sum())  # counts, in cells that are coloured by their share
    values = np.where(agreed | overruling, np.where(unsigned, -printed.values, printed.values), measured)
    count = max(int((~masked).sum()), 1)
    evidence = {
        "disagreeing": float((others & ~(overruling & printed.certain)).sum() / count),
        "overruled": float(overruling.sum() / count),
        "unconfirmed": 1 - float(agreed.sum() / count),
        "invented": float((found.twofold & ~masked & ~agreed).sum() / count),
        "unexplained": float((foreign & ~read).mean()),
    }
    return Values(
        np.where(masked, np.nan, values),
        agreed | overruling,
        np.where(overruling, measured, np.nan),
        scale,
        scale.unit or printed.unit,
        evidence,
    )


def _by_numbers(colours: Floats, printed: _Numbers, blank: Mask) -> Values | None:
    read = np.isfinite(printed.values)
    known = printed.values[read]
    if not max(4, NUMBERED * (~blank).sum()) <= len(known) <= MOST_NUMBERS or len(np.unique(colours[read], axis=0)) < 3:
        return None
    expected = by_neighbours(colours, printed.values)
    off = np.abs(expected - printed.values)[read]
    if np.median(off) >= ORDERLY * np.abs(known - known.mean()).mean():
        return None
    count = int((~blank).sum())
    evidence = {
        "disagreeing": float(((off > STRAY * np.ptp(known)) & ~printed.certain[read]).sum() / count),
        "invented": 1 - len(known) / count,
    }
    values = np.where(read, printed.values, np.where(blank, np.nan, expected))
    return Values(values, read, np.full(len(values), np.nan), None, printed.unit, evidence)
