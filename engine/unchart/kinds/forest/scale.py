"""The value axis of a forest plot: that of its labels, unless the printed estimates show another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.coordinates.calibration import Calibration, Scale
from unchart.coordinates.fit import through
from unchart.coordinates.panel import Side
from unchart.drawing.primitives import Study
from unchart.notation.intervals import Printed
from unchart.notation.numbers import parse_number

SLACK = 0.22  # text heights by which a mark may miss its printed value, beyond that value's rounding
FEWEST = 5  # printed numbers that agree, to stand for an axis
AS_GOOD = 0.8  # of the numbers that their own map explains, an axis must explain too
MOST_TRIED = 40  # numbers; a line is tried through each pair


def paired(study: Study, printed: Printed) -> Floats:
    """`(n, 3)`: the column, value and rounding of each part of an estimate that is drawn."""
    pairs = zip((study.centre, *study.ends), printed[:3], strict=True)
    return np.array([(at, value, printed.step) for at, value in pairs if at is not None]).reshape(-1, 3)


def agreeing(scale: Calibration, pairs: Floats, text_height: float) -> Mask:
    columns, values, steps = pairs.T
    slack = max(SLACK * text_height, 2)
    ends = np.sort([scale.value(columns - slack), scale.value(columns + slack)], axis=0)
    return np.asarray((ends[0] - steps / 2 <= values) & (values <= ends[1] + steps / 2))


def settle_scale(side: Side, pairs: Floats, text_height: float) -> tuple[Calibration | None, bool]:
    """The scale, and whether printed estimates bear it out."""
    axis = side.calibration if side.calibration and side.calibration.scale != "time" else None
    fits = [fit for scale in ("linear", "log") if (fit := _fitted(scale, pairs, text_height))]
    counts = [int(agreeing(fit, pairs, text_height).sum()) for fit in fits]
    if max(counts, default=0) < max(FEWEST, 0.4 * len(pairs)):
        return axis, False
    if axis and agreeing(axis, pairs, text_height).sum() >= AS_GOOD * max(counts):
        return axis, True
    return _with_ticks(fits[int(np.argmax(counts))], side, text_height), True


def _fitted(scale: Scale, pairs: Floats, text_height: float) -> Calibration | None:
    """The straight map that most pairs agree with."""
    pairs = pairs[pairs[:, 1] > 0] if scale == "log" else pairs
    columns, levels = pairs[:, 0], np.log10(pairs[:, 1]) if scale == "log" else pairs[:, 1]
    tried = np.arange(len(pairs))[:: len(pairs) // MOST_TRIED + 1]
    first, second = (tried[index] for index in np.triu_indices(len(tried), 1))
    apart = (np.abs(columns[first] - columns[second]) > text_height) & (levels[first] != levels[second])
    if not apart.any():
        return None
    first, second = first[apart], second[apart]
    slopes = (columns[second] - columns[first]) / (levels[second] - levels[first])
    off = np.abs(columns[first, None] + slopes[:, None] * (levels - levels[first, None]) - columns)
    near = off < max(SLACK * text_height, 2)
    best = near[(near.sum(axis=1) * (slopes > 0)).argmax()]
    order = levels[best].argsort()
    return through(scale, columns[best][order], levels[best][order])


def _with_ticks(scale: Calibration, side: Side, text_height: float) -> Calibration:
    """The labels that fit are its ticks or, without two of them, the least and the greatest printed number."""
    numbers = [(label.pixel, number.value) for label in side.labels if (number := parse_number(label.string))]
    values: Sequence[float] = [value for at, value in numbers if abs(float(scale.pixel(value)) - at) < text_height / 2]
    levels = scale.formula.level(values).tolist() if len(set(values)) > 1 else scale.levels
    return replace(scale, ticks=tuple((float(scale.pixel_of_level(level)), level) for level in levels), residual=0.0)
