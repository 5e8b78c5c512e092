"""Which way a chart lies. It is `horizontal` if its values run along the columns."""

import numpy as np

from unchart.arrays import Floats
from unchart.coordinates.panel import Panel, Side
from unchart.notation.numbers import parse_number

SETTLED = 100.0  # a lean that no marks outweigh
AT_LABELS = 0.85  # of the markers stand in a named row, if the rows are categories


def sides(panel: Panel, horizontal: bool) -> tuple[Side, Side]:
    """The side of the categories or the independent variable, then that of the values."""
    return (panel.left, panel.bottom) if horizontal else (panel.bottom, panel.left)


def lean(panel: Panel) -> float:
    """What the axes alone say, from -0.6 for upright to 0.9 for horizontal."""
    if panel.horizontal is not None:
        return SETTLED if panel.horizontal else -SETTLED
    scales = bool(panel.bottom.calibration) - bool(panel.left.calibration)
    return 0.6 * scales + 0.3 * (bool(panel.left.labels) and not panel.left.calibration)


def rows_are_named(panel: Panel, rows: Floats) -> bool:
    """Whether markers at these rows lie down, as in a forest plot or a dot plot."""
    if panel.horizontal is not None:
        return panel.horizontal
    named = np.array([label.pixel for label in panel.left.labels if not parse_number(label.string)])
    if panel.left.calibration or not panel.bottom.calibration or len(rows) < 2:
        return False
    if len(named) < max(2, 0.7 * len(panel.left.labels)):
        return False
    return bool((np.abs(rows[:, None] - named).min(axis=1) < 0.4 * np.median(np.diff(named))).mean() > AT_LABELS)


def zero(panel: Panel, horizontal: bool) -> float | None:
    """The pixel of zero on a linear value axis."""
    calibration = sides(panel, horizontal)[1].calibration
    return float(calibration.pixel(0)) if calibration and calibration.scale == "linear" else None
