"""The date of each candle, on an axis that may leave out the days on which the market is closed."""

from typing import NamedTuple

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.notation.dates import format_iso

WORKING = (1.12, 1.75)  # calendar days to a candle, on an axis of working days
DAILY = 0.85  # days to a candle, under which the candles are of hours or minutes
WEEKLY = (6.5, 7.5)
MONDAY = 4  # days since 1970


class Dated(NamedTuple):
    dates: list[str]
    doubt: float  # the share of stretches between labels in which a holiday falls, on a day that nothing shows


def session_dates(columns: Floats, time: Calibration) -> Dated | None:
    """`None` unless the candles are daily or weekly, and so each has a day of its own."""
    steps = np.diff(columns)
    counts = np.rint(steps / max(float(np.median(steps)), 1))
    slots = np.r_[0, counts.cumsum()]
    if len(time.ticks) < 2 or not slots[-1]:
        return None
    pitch, first = np.polyfit(slots, columns, 1)
    pixels, days = np.array(time.ticks).T
    labelled = (pixels - first) / pitch
    period = float(np.ptp(days) / np.ptp(labelled))
    if WORKING[0] < period < WORKING[1] and time.calendar == "full":
        offsets = np.rint(_working(days) - labelled)
        working = slots + np.rint(np.interp(slots, labelled, offsets))
        dates, doubt = MONDAY + working // 5 * 7 + working % 5, float((np.diff(offsets) != 0).mean())
    elif DAILY < period < WORKING[1] or WEEKLY[0] < period < WEEKLY[1]:
        length = 7 if period > WEEKLY[0] else 1 if period <= WORKING[0] else period
        on_candles = np.abs(labelled - np.rint(labelled)).max() < 0.2
        dates = slots * length + np.median(days - (np.rint(labelled) if on_candles else labelled) * length)
        doubt = float(length == period)
    else:
        return None
    return Dated([format_iso(day, "day", time.calendar) for day in np.rint(dates).tolist()], doubt)


def _working(days: Floats) -> Floats:
    """Working days since a Monday. A weekend lies between its Friday and the next Monday."""
    weeks, weekday = np.divmod(days - MONDAY, 7)
    return np.asarray(5 * weeks + np.minimum(weekday, 4.5))
