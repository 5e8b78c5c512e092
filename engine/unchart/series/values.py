"""Positions along an axis as the numbers and dates that the picture supports."""

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.fit import MONTH_SLACK
from unchart.notation.dates import Precision, format_all, month_starts
from unchart.schema.result import Coordinate

SNAP = 1.3  # pixels within which every point must lie of a whole number or date, to be taken for it


def rounded(value: float, resolution: float) -> float:
    """To about a tenth of a pixel, which is worth `resolution`."""
    return rounded_all(np.array([value]), np.array([resolution]))[0]


def rounded_all(values: Floats, resolutions: Floats) -> list[float]:
    places = np.ceil(-np.log10(np.fmax(resolutions, 1e-300) / 3)).astype(int)
    return [round(value, digits) + 0.0 for value, digits in zip(values.tolist(), places.tolist(), strict=True)]


def worth(calibration: Calibration, pixels: Floats) -> Floats:
    """What one pixel is worth at each position."""
    return np.abs(calibration.value(pixels + 0.5) - calibration.value(pixels - 0.5))


def numbers(calibration: Calibration, pixels: Floats) -> list[float]:
    return rounded_all(calibration.value(pixels), worth(calibration, pixels))


def as_printed(values: Floats) -> list[float]:
    """The values of ticks, without the last digits that arithmetic has left on them."""
    return [float(f"{value:.12g}") for value in values.tolist()]


def coordinates(calibration: Calibration, pixels: Floats) -> list[Coordinate]:
    """The number or ISO 8601 date at each position, no finer than all of them together show it to be."""
    if calibration.huddle:
        ticks = np.array(calibration.pixels)
        nearest = ticks[np.abs(pixels[:, None] - ticks).argmin(axis=1)]
        on_tick = np.abs(nearest - pixels) <= calibration.huddle
        pixels = np.where(on_tick, nearest, pixels)
        if on_tick.all() and calibration.scale != "time":
            return [int(value) if value.is_integer() else value for value in as_printed(calibration.value(pixels))]
    levels, step = calibration.level(pixels), calibration.resolution
    whole = step < 1 / (3 * SNAP) and np.abs(levels - np.rint(levels)).max(initial=0) < SNAP * step
    if calibration.scale != "time":
        return (
            np.rint(levels).astype(int).tolist()
            if whole and calibration.scale == "linear"
            else [*numbers(calibration, pixels)]
        )
    precision: Precision = "day" if whole or step > 1 / 8 else "second"
    if len(levels) and 31 / step > 3 * SNAP and calibration.calendar != "clock":
        months = np.array(month_starts(levels.min(), levels.max()))
        starts = months[np.abs(levels[:, None] - months).argmin(axis=1)]
        monthly = len(set(starts.tolist())) == len(starts) > 2  # such points may be evenly spaced, as months are not
        if np.abs(levels - starts).max() < SNAP * step + MONTH_SLACK * monthly:
            levels, precision = starts, "month" if calibration.calendar == "full" else "day"
    if precision == "second":
        unit = max(size for size in (1, 60, 3600) if size <= max(step * 86400, 1)) / 86400
        levels = np.rint(levels / unit) * unit
    return [*format_all(levels, precision, calibration.calendar)]
