"""Which value axis each series belongs to."""

import re
from collections.abc import Sequence
from typing import get_args

import numpy as np

from unchart.coordinates.panel import Panel, Side
from unchart.drawing.colour import ink_distance, is_grey
from unchart.schema.result import ValueAxis
from unchart.series.marks import Trace

AXIS_COLOUR = 77.0  # ink distance within which an axis's labels are in a series' colour
SHOWN = 0.3  # the lead in affinity from which the picture shows a series' axis


def other_axes(panel: Panel) -> dict[ValueAxis, Side]:
    """The value axes beside the first. One that is printed on both sides counts once."""
    left, ends = panel.left.calibration, panel.box.span(1)
    if not left:
        return {}
    slack = max(2, 0.02 * panel.box.height) * left.resolution
    sides = [
        side
        for side in (panel.right, *panel.further)
        if side.calibration and np.abs(left.level(ends) - side.calibration.level(ends)).max() > slack
    ]
    return dict(zip(get_args(ValueAxis)[1:], sides, strict=False))


def assign_axes(traces: Sequence[Trace], panel: Panel) -> tuple[list[ValueAxis], bool]:
    """The axis of each series, and whether that is only a convention for some."""
    others = other_axes(panel)
    if not others or len(traces) < 2:
        return ["y"] * len(traces), False
    names: list[ValueAxis] = ["y", *others]
    hints = ["left|lhs", *["right|rhs"] * len(others)]
    sides = list(zip([panel.left, *others.values()], hints, strict=True))
    affinity = np.array([[_affinity(trace, side, hint, panel) for side, hint in sides] for trace in traces])
    barred = np.array([trace.kind != "line" for trace in traces])
    if barred.any() and not barred.all():
        affinity[:, 0] += np.where(barred, 0.5, -0.5)
    chosen, shown = affinity.argmax(axis=1), np.diff(np.sort(affinity)[:, -2:])[:, 0] > SHOWN
    unused, rest = [index for index in range(len(names)) if index not in chosen[shown]], int((~shown).sum())
    if unused:  # the other series share out the axes that are left, in order
        chosen[~shown] = np.array(unused)[np.arange(rest) * len(unused) // max(rest, 1)]
    else:
        chosen[~shown] = (np.arange(len(traces)) * len(names) // len(traces))[~shown]
    return [names[index] for index in chosen], rest > (len(unused) == 1)


def _affinity(trace: Trace, side: Side, hint: str, panel: Panel) -> float:
    name = trace.key.name.casefold() if trace.key else ""
    words, titled = (set(re.findall(r"\w{3,}", text)) for text in (name, (side.title or "").casefold()))
    affinity = len(words & titled) / max(len(words), 1) + 3 * bool(re.search(rf"\b({hint})\b", name))
    if side.colour is not None and not is_grey(side.colour):
        affinity += 2 * (ink_distance(side.colour, trace.colour, panel.background) < AXIS_COLOUR)
    return affinity
