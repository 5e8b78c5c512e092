"""Categories that have no label, where the numbers or dates around them leave no choice."""

from datetime import datetime

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.notation.dates import Precision, format_iso, from_days, read_dates, to_days
from unchart.notation.patterns import written_like

ON_STEP = 0.3  # of a step, by which a place may miss a whole number of steps
DAY = 86_400  # seconds


def with_unprinted(names: list[str | None], pixels: Floats, calibration: Calibration | None) -> list[str | None]:
    """`names` has the printed label of each place, or None."""
    if None not in names or len(names) - names.count(None) < 2:
        return names
    if calibration is None or calibration.scale == "time":
        return _with_dates(names, pixels, calibration)
    if calibration.scale != "linear" or calibration.misfit or calibration.broken or calibration.unit:
        return names
    values = calibration.value(pixels)
    pairs = zip(names, values.tolist(), strict=True)
    off = [int(name) - value for name, value in pairs if name and name.isdecimal() and abs(int(name) - value) < 1]
    values += np.median(off or [0])  # the axis may have been moved onto tick marks that stand between the places
    if np.abs(values - np.rint(values)).max() > ON_STEP or len(set(np.rint(values))) < len(values):
        return names
    return [name or str(round(value)) for name, value in zip(names, values.tolist(), strict=True)]


def _with_dates(names: list[str | None], pixels: Floats, calibration: Calibration | None) -> list[str | None]:
    """Evenly spaced places go on by the months or seconds that lie between their labels."""
    printed, missing = ([index for index, name in enumerate(names) if bool(name) == known] for known in (True, False))
    labels, gaps = [str(names[index]) for index in printed], np.diff(pixels)
    steps = gaps / np.median(gaps)
    if np.abs(steps - np.rint(steps)).max() > ON_STEP or steps.min() < 1 - ON_STEP:
        return names
    places = np.r_[0, np.rint(steps).cumsum()].astype(int)
    for reading in read_dates(labels, bare_months=calibration is None):
        days = [day for day in reading.days if day is not None]
        if len(days) < len(labels) or (calibration and reading.calendar != calibration.calendar):
            continue
        moments = [from_days(day) for day in days]
        if found := _stepped(moments, places[printed].tolist(), places[missing].tolist()):
            others, precision = found
            written = written_like(labels, moments, others)
            if not written and calibration:
                written = [format_iso(to_days(moment), precision, reading.calendar) for moment in others]
            filled = dict(zip(missing, written or (), strict=False))
            return [filled.get(index, name) for index, name in enumerate(names)]
    return names


def _stepped(moments: list[datetime], places: list[int], others: list[int]) -> tuple[list[datetime], Precision] | None:
    """The moments at other places, if each place is the same round step after the one before."""
    monthly = all(moment.day == 1 and not (moment.hour or moment.minute) for moment in moments)
    counts = [12 * m.year + m.month - 1 if monthly else round(to_days(m) * DAY) for m in moments]
    step, *unlike = set((np.diff(counts) / np.diff(places)).tolist())
    if unlike or not step.is_integer() or not step or not (monthly or step % DAY == 0 or DAY % step == 0):
        return None
    found = [counts[0] + int(step) * (place - places[0]) for place in others]
    if not monthly:
        return [from_days(count / DAY) for count in found], "second" if step % DAY else "day"
    if not all(1 <= count // 12 <= datetime.max.year for count in found):
        return None
    return [datetime(count // 12, count % 12 + 1, 1) for count in found], "month"
