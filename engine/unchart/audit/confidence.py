"""Turn the evidence against a reading into a probability."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_suffix(".json")
TRUSTED = 0.9  # callers accept a reading from here on
SUREST = 0.999
# Evidence that rules out a trusted answer whatever else holds: its level, and the most confidence that it leaves.
CEILINGS = {
    "relative": (0.5, 0.3),
    "broken": (0.5, 0.7),
    "ambiguous": (0.5, 0.6),
    "thousands": (0.5, 0.6),
    "stray_multiplier": (0.5, 0.4),
    "unsure_multiplier": (0.1, 0.6),
    "foreign": (0.6, 0.3),
    "irregular": (0.5, 0.3),
    "upside_down": (0.5, 0.6),
    "invented": (0.4, 0.7),
    "misfit": (0.33, 0.8),
    "lone_mark": (0.5, 0.8),
    "guessed_axis": (0.5, 0.85),
    "maybe_stacked": (0.5, 0.85),
    "narrow_bins": (0.5, 0.8),
    "unlabelled": (0.11, 0.85),
    "unkeyed": (0.01, 0.85),
    "unread_script": (0.001, 0.85),
    "lost_marks": (0.5, 0.7),
    "unused_labels": (0.6, 0.4),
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
    odds = weights["bias"] - sum(weights.get(name, 0.0) * feature(value) for name, value in evidence.items() if value)
    return round(min([1 / (1 + math.exp(-odds)), *_ceilings(evidence).values(), SUREST]), 3)


def costs(evidence: Mapping[str, float]) -> dict[str, float]:
    """How much each piece of evidence takes from the log odds, by its weight or by its ceiling."""
    weights = _weights()
    taken = {name: weights.get(name, 0.0) * feature(value) for name, value in evidence.items()}
    for name, most in _ceilings(evidence).items():
        taken[name] = max(taken[name], weights["bias"] - math.log(most / (1 - most)))
    return taken


def _ceilings(evidence: Mapping[str, float]) -> dict[str, float]:
    return {name: most for name, (level, most) in CEILINGS.items() if evidence.get(name, 0) >= level}
