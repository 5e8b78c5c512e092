"""The value side of a chart: each series' axis, and each mark's measured and printed value."""

from dataclasses import dataclass, replace

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.axes import is_doubtful
from unchart.coordinates.calibration import Calibration
from unchart.coordinates.panel import Side
from unchart.schema.options import Options
from unchart.schema.result import ValueAxis
from unchart.series.axes import relative
from unchart.series.marks import Trace
from unchart.series.placing import Placed
from unchart.series.printed import SLACK, Printed, calibrate_by_values, decimal_mark, find_printed
from unchart.series.value_axes import assign_axes, other_axes
from unchart.series.values import worth


@dataclass(frozen=True)
class Measured:
    """Marks are counted through all the series."""

    axes: dict[ValueAxis, tuple[Side, Calibration]]  # the first, and the others that some series is on
    owners: list[ValueAxis]  # of each series
    maps: list[Calibration]  # of each series
    sized: bool  # whether the map gives the sizes of marks, and not their places
    values: Floats  # of each mark
    worths: Floats  # of a pixel at each mark
    agreed: dict[int, float]  # by mark, the printed value that agrees with it
    overruling: dict[int, float]  # and that which is plainly its own, though it is not drawn to it
    evidence: dict[str, float]


def measure(placed: Placed, options: Options) -> Measured:
    candidate, panel, along, across, _, _ = placed
    traces, axis = candidate.traces, int(not candidate.horizontal)
    printed = find_printed(candidate, panel, along, decimal_mark(panel.loose, across.calibration, options.decimal))
    by_values = calibrate_by_values(printed) if across.calibration is None or is_doubtful(across, panel.box) else None
    if by_values and across.calibration and not _fits_values(across.calibration, printed, by_values):
        across = replace(across, calibration=None)
    y_map, ruled = across.calibration or by_values or relative(panel.box, axis), across.calibration is not None
    first: list[ValueAxis] = ["y"] * len(traces)
    owners, guessed = assign_axes(traces, panel) if ruled and not candidate.horizontal else (first, False)
    others = {n: (side, side.calibration) for n, side in other_axes(panel).items() if side.calibration and n in owners}
    starts = [trace.marks[0].end if trace.marks else 0.0 for trace in traces]
    maps = [others[n][1] if n in others else y_map.from_start(start) for n, start in zip(owners, starts, strict=True)]
    sized = not ruled and y_map.scale != "relative" and any(m.base is not None for m in traces[0].marks[:1])
    measured = [
        _measure(*pair, candidate.stacked, candidate.baseline, sized) for pair in zip(traces, maps, strict=True)
    ]
    values, worths = (np.concatenate(parts) for parts in zip(*measured, strict=True))
    printed = printed if options.decimal else printed.with_thousands(values)
    slack = SLACK * worths * (1.4 if candidate.stacked else 1) + 0.02 * np.abs(values) * (not ruled)
    span = float(np.median(worths) * np.ptp(panel.box.span(axis))) if printed.numbers and len(worths) else 0.0
    agreed, overruling, disagreeing, spare = printed.settle(
        values, slack, sized or candidate.stacked, span * (1 if ruled else 5)
    )
    if y_map.scale == "relative" and len(own := printed.own()) == len(values) > 0:  # bars not drawn to any scale
        agreed, overruling, disagreeing = {index: number.value for index, number in own.items()}, {}, 0.0
        unit = next((number.unit for number in own.values() if number.unit), None)
        pixel = max(map(abs, agreed.values())) / panel.box.height or 1.0
        y_map = Calibration("linear", (0.0, 1.0), (0.0, pixel), unit=unit)
    count, labelled = max(len(values), 1), len(agreed) + len(overruling)
    evidence = {
        "disagreeing": disagreeing,
        "overruled": len(overruling) / count,
        "unconfirmed": 1 - len(agreed) / count,
        "spare_values": min(spare / count, 1.0) if 2 * labelled > count else 0.0,
        "unprinted_values": 1 - labelled / count if 2 * labelled > count else 0.0,
        "guessed_axis": float(guessed),
    }
    axes: dict[ValueAxis, tuple[Side, Calibration]] = {"y": (across, y_map.from_start(starts[0]))}
    return Measured(axes | others, owners, maps, sized, values, worths, agreed, overruling, evidence)


def _fits_values(axis: Calibration, printed: Printed, by_values: Calibration) -> bool:
    """Whether a doubtful axis agrees with as many printed values as their own map does."""
    pairs = printed.nearest()
    ends, values = np.array([(mark.end, number.value) for mark, number in pairs]).T
    agreeing = (np.abs(axis.value(ends) - values) <= 2 * SLACK * worth(axis, ends) + 0.005 * np.abs(values)).mean()
    return bool(len(pairs) < 4 or agreeing >= 1 - by_values.misfit)


def _measure(trace: Trace, y_map: Calibration, stacked: bool, baseline: float, sized: bool) -> tuple[Floats, Floats]:
    """Each mark's value, and what a pixel is worth there. A stacked mark's value is its own size."""
    ends = trace.path[:, 1]
    values = y_map.value(ends)
    if trace.marks and trace.marks[0].base is not None and (stacked or sized):
        bases = np.array([mark.base for mark in trace.marks], float)
        floor = y_map.value(bases)
        lowest = np.abs(bases - baseline) < 1  # these stand on the axis, which need not start at zero
        values = np.abs(values - floor) if sized else values - np.where(lowest, 0, floor)
    return values, worth(y_map, ends)
