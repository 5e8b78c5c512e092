"""Curves at the places that the caller asks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.calibration import Calibration
from unchart.notation.dates import parse_iso
from unchart.schema.errors import InvalidOptions
from unchart.schema.options import SampleAt, SampleCount
from unchart.series.marks import Mark, Trace
from unchart.series.values import SNAP

END_SLACK = 0.004  # of a curve's length, by which ends that are drawn at one x may be measured apart


def resampled(
    traces: Sequence[Trace], sampling: SampleCount | SampleAt, calibration: Calibration | None
) -> list[Trace]:
    """All curves are sampled at the same places. A count is spread from the first start to the last end."""
    if not (curves := [trace for trace in traces if is_function(trace)]):
        return list(traces)
    if isinstance(sampling, SampleCount):
        first, last = min(curve.marks[0].along for curve in curves), max(curve.marks[-1].along for curve in curves)
        columns = np.linspace(first, last, sampling.count)
    elif calibration is None or calibration.scale == "relative":
        raise InvalidOptions("sampling.x needs a numeric or time x axis. Give `axes`, or sample by count.")
    else:
        columns = np.array([_pixel(value, calibration) for value in sampling.x])
    return [at_columns(trace, columns) if is_function(trace) else trace for trace in traces]


def is_function(trace: Trace) -> bool:
    return trace.kind in ("line", "area") and len(trace.marks) > 1 and bool((np.diff(trace.path[:, 0]) >= 0).all())


def at_columns(trace: Trace, columns: Floats) -> Trace:
    """Places beyond the curve's ends or within its gaps are left out."""
    x, y = trace.path.T
    reach = SNAP + END_SLACK * (x[-1] - x[0])
    marks, stretch = [], np.cumsum([mark.gap for mark in trace.marks])
    reached = None
    for column in columns[(columns > x[0] - reach) & (columns < x[-1] + reach)].tolist():
        after = int(np.clip(np.searchsorted(x, column), 1, len(x) - 1))
        first, second = trace.marks[after - 1 : after + 1]
        share = float(np.clip((column - first.along) / max(second.along - first.along, 1e-9), 0, 1))
        nearest = after - (share < 0.5)
        if second.gap and abs(x[nearest] - column) > SNAP:
            continue
        bounds = [_between(a, b, share) for a, b in zip(first.bounds, second.bounds, strict=True)]
        mark = Mark(column, y[after - 1] + share * (y[after] - y[after - 1]), _between(first.base, second.base, share))
        mark.bounds, mark.hidden = (bounds[0], bounds[1]), first.hidden or second.hidden
        mark.gap, reached = reached is not None and bool(stretch[nearest] != reached), stretch[nearest]
        marks.append(mark)
    return replace(trace, marks=marks)


def _between(first: float | None, second: float | None, share: float) -> float | None:
    return None if first is None or second is None else first + share * (second - first)


def _pixel(value: float | str, calibration: Calibration) -> float:
    level = parse_iso(value) if isinstance(value, str) else (value,)
    if level is None or isinstance(value, str) != (calibration.scale == "time"):
        wanted = "ISO 8601 dates" if calibration.scale == "time" else "numbers"
        raise InvalidOptions(f"sampling.x: {value!r} is not on this chart's x axis, which takes {wanted}.")
    return float(calibration.pixel(level[0]))  # NaN, and so on no curve, if the scale has no place for it
