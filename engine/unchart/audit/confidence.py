"""Turn the evidence against a reading into a probability and warnings."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from unchart.schema.result import ChartWarning

WEIGHTS = Path(__file__).with_suffix(".json")
# For each piece of evidence: the level at which it is worth a warning, the warning's code and its message.
WARNINGS = {
    "relative": (0.5, "axis_unreadable", "An axis could not be read, so its values run from 0 to 1. Give `axes`."),
    "broken": (0.5, "broken_axis", "The axis is broken. Values near the break may be wrong."),
    "ambiguous": (0.5, "ambiguous_dates", "The labels fit more than one date format. Give `axes`."),
    "thousands": (0.5, "ambiguous_numbers", "Labels such as 2.000 were read as thousands. Give `decimal`."),
    "stray_multiplier": (
        0.5,
        "multiplier_unread",
        "Text at the end of an axis looks like a multiplier but could not be read. Check the size of the values.",
    ),
    "uneven": (0.5, "uneven_axis", "An axis's labels fit no formula, so values between its ticks are interpolated."),
    "mended": (0.3, "labels_mended", "A point, comma or exponent was put back into some tick labels. Check them."),
    "misfit": (0.15, "ticks_disagree", "Some tick labels do not fit the axis and were left out."),
    "foreign": (0.3, "unsupported_marks", "Much of the plot holds marks of a kind that is not supported."),
    "unexplained": (0.08, "unexplained_ink", "Part of the ink belongs to no series that was read."),
    "invented": (0.1, "weak_trace", "Part of a series has little ink under it."),
    "irregular": (0.15, "irregular_marks", "The marks are not as regular as their kind of chart should be."),
    "unmatched_keys": (0.01, "legend_unmatched", "The legend names a series that was not found."),
    "unkeyed": (0.01, "series_unnamed", "A series or slice was found that has no name, though the others have."),
    "disagreeing": (0.01, "label_disagrees", "A number near a mark disagrees with it. The measured value is given."),
    "guessed_axis": (0.5, "axis_assignment", "The picture does not show which value axis a series belongs to."),
    "miscounted": (0.5, "series_count", "Fewer series were found than `series_count` or `colors` gives."),
}
# Evidence that rules out a trusted answer whatever else holds: its level, and the most confidence that it leaves.
CEILINGS = {
    "relative": (0.5, 0.3),
    "broken": (0.5, 0.7),
    "ambiguous": (0.5, 0.6),
    "thousands": (0.5, 0.6),
    "stray_multiplier": (0.5, 0.4),
    "foreign": (0.3, 0.3),
    "irregular": (0.5, 0.3),
    "upside_down": (0.5, 0.6),
    "invented": (0.4, 0.7),
    "misfit": (0.33, 0.8),
    "unchecked": (0.5, 0.85),
    "lone_mark": (0.5, 0.8),
    "guessed_axis": (0.5, 0.85),
    "patterned_stack": (0.5, 0.85),
    "narrow_bins": (0.5, 0.8),
    "unkeyed": (0.01, 0.85),
    "miscounted": (0.5, 0.3),
}


def feature(value: float) -> float:
    """Evidence is a share or a flag. The first few percent of a share say the most."""
    return math.sqrt(min(max(value, 0.0), 4.0))


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def confidence(evidence: Mapping[str, float], weights: Mapping[str, float] | None = None) -> float:
    """A logistic model whose weights `benchmarks/calibrate.py` fits."""
    weights = weights or _weights()
    odds = weights["bias"] - sum(weights.get(name, 0.0) * feature(value) for name, value in evidence.items())
    ceilings = [most for name, (level, most) in CEILINGS.items() if evidence.get(name, 0) >= level]
    return round(min([1 / (1 + math.exp(-odds)), *ceilings]), 3)


def warnings(evidence: Mapping[str, float]) -> list[ChartWarning]:
    return [
        ChartWarning(code=code, message=message)
        for name, (level, code, message) in WARNINGS.items()
        if evidence.get(name, 0) >= level
    ]
