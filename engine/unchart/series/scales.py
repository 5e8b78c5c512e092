"""Whether a side's labels are a scale or categories, which depends on the marks that stand on them."""

import numpy as np

from unchart.coordinates.orientation import sides
from unchart.coordinates.panel import Side
from unchart.notation.dates import read_dates
from unchart.notation.numbers import parse_number
from unchart.series.marks import Candidate
from unchart.series.table import Coordinates


def settle_sides(candidate: Candidate, system: Coordinates) -> tuple[Side, Side, bool]:
    """The side of the independent variable, that of the values, and whether the first holds categories."""
    along, across = sides(system.panel, candidate.horizontal)
    return along, across, any(trace.kind in ("bar", "box") for trace in candidate.traces) or _is_categorical(along)


def _is_categorical(side: Side) -> bool:
    """Words are categories, and so are numbers or dates that run in order at even spacing but by uneven steps."""
    calibration = side.calibration
    if calibration is None:
        return len(side.labels) > 1
    if not (calibration.broken or calibration.misfit):
        return False
    strings = [label.string for label in side.labels]
    readings = [[number.value if (number := parse_number(text, calibration.decimal)) else None for text in strings]]
    readings = [dates.days for dates in read_dates(strings)] if calibration.scale == "time" else readings
    gaps = np.diff([label.pixel for label in side.labels])
    even = np.ptp(gaps) < 0.15 * gaps.mean()
    levels = [np.array(values, float) for values in readings]
    if calibration.scale == "log" and (levels[0] > 0).all():
        levels = [np.log(levels[0])]
    steps = [np.diff(own) for own in levels]
    return bool(even and any((step > 0).all() and np.ptp(step) > 0.01 * step.min() for step in steps))
