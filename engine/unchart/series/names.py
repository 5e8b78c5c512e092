"""Which bare label names each series, and which value axis each series belongs to."""

import re
from collections.abc import Sequence

import numpy as np

from unchart.coordinates.names import as_names
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED, ink_distance
from unchart.drawing.primitives import Key
from unchart.drawing.text import Text, is_level
from unchart.notation.numbers import parse_number
from unchart.series.marks import Candidate, Trace
from unchart.series.pairing import cheapest_pairs

FARTHEST = 9.0  # text heights from a label to the series that it names
SAME_COLOUR = 55.0  # ink distance


def names_for(candidate: Candidate, panel: Panel) -> tuple[Key, ...]:
    """The bare labels that may name series."""
    barred = candidate.horizontal and any(trace.kind == "bar" for trace in candidate.traces)
    return panel.heads if barred and panel.heads else panel.names


def name_by_labels(candidate: Candidate, panel: Panel) -> None:
    """Give each unnamed series the label that stands by it, preferring one in its own colour."""
    _without_borrowed(candidate.traces, panel)
    if candidate.stacked and not candidate.horizontal and not panel.legend:
        _name_all(candidate, as_names([text for text in panel.loose if _is_beside(text, panel)]), panel)
    traces, names = _unnamed(candidate), names_for(candidate, panel)
    if traces and names and not (panel.borrows_legend and not panel.legend and len(traces) < 2):
        names = tuple(name for name in names if all(t.key is None or t.key.box != name.box for t in candidate.traces))
        for row, column in _pairs(candidate, traces, names, panel):
            traces[row].key = names[column]
    if not panel.legend and all(trace.kind == "line" for trace in candidate.traces):
        taken = [trace.key.box for trace in candidate.traces if trace.key]
        inside = [t for t in panel.loose if panel.box.holds(t.centre) and not any(b.holds(t.centre) for b in taken)]
        _name_all(candidate, as_names([text for text in inside if _is_worded(text)]), panel)


def _unnamed(candidate: Candidate) -> list[Trace]:
    return [trace for trace in candidate.traces if trace.key is None and trace.role == "data"]


def _is_worded(text: Text) -> bool:
    return is_level(text) and (not parse_number(text.string) or text.string.endswith("+"))


def _is_beside(text: Text, panel: Panel) -> bool:
    plot = panel.box
    return _is_worded(text) and text.box.left > plot.right - text.height and plot.top < text.centre[1] < plot.bottom


def _pairs(candidate: Candidate, traces: list[Trace], names: Sequence[Key], panel: Panel) -> list[tuple[int, int]]:
    costs = np.array([[_cost(candidate, trace, name, panel) for name in names] for trace in traces])
    return list(cheapest_pairs(costs, FARTHEST, unpaired=1)) if costs.size else []


def _name_all(candidate: Candidate, texts: list[Key], panel: Panel) -> None:
    """Texts that do not look like names are names if each unnamed series has one close by, with at most one spare."""
    traces = _unnamed(candidate)
    if len(candidate.traces) > 1 and 0 <= len(texts) - len(traces) <= 1:
        pairs = _pairs(candidate, traces, texts, panel)
        for row, column in pairs if len(pairs) == len(traces) else ():
            traces[row].key = texts[column]


def _without_borrowed(traces: Sequence[Trace], panel: Panel) -> None:
    """A neighbour's legend names nothing here unless it fits: it names every series, or they use most of it."""
    named = sum(trace.key in panel.legend for trace in traces)
    if panel.borrows_legend and named < min(len(traces), 0.6 * len(panel.legend)) and len(traces) > 1:
        for trace in traces:
            trace.key = None


def _cost(candidate: Candidate, trace: Trace, name: Key, panel: Panel) -> float:
    if trace.kind == "line":
        points = trace.course()
    else:
        middles = np.array([(m.along, m.end if m.base is None else (m.end + m.base) / 2) for m in trace.marks])
        points = middles[:, ::-1] if candidate.horizontal else middles
    box = name.box if trace.kind == "line" else Box(*name.box.centre, *name.box.centre)
    nearest = np.clip(points, (box.left, box.centre[1]), (box.right, box.centre[1]))
    distance = float(np.linalg.norm(points - nearest, axis=1).min()) / panel.text_height
    if panel.borrows_legend and not panel.legend:  # the name stands by another panel, so only its colour tells
        return ink_distance(name.colour, trace.colour, panel.background) / 4
    if np.ptp(name.colour) < COLOURED and np.ptp(trace.colour) >= COLOURED:
        return distance + 1
    unlike = ink_distance(name.colour, trace.colour, panel.background)
    return 0.4 * distance + min(unlike, 2 * SAME_COLOUR) / 25


def has_second_axis(panel: Panel) -> bool:
    """False also where one axis is printed on both sides."""
    left, right, ends = panel.left.calibration, panel.right.calibration, panel.box.span(1)
    if not left or not right:
        return False
    return bool(np.abs(left.level(ends) - right.level(ends)).max() > max(2, 0.02 * panel.box.height) * left.resolution)


def on_second_axis(traces: Sequence[Trace], panel: Panel) -> tuple[list[bool], bool]:
    """Whether each series belongs to the right-hand axis, and whether that is only a convention."""
    if not has_second_axis(panel) or len(traces) < 2:
        return [False] * len(traces), False
    lean = np.array(
        [_affinity(t, panel.right, "right|rhs", panel) - _affinity(t, panel.left, "left|lhs", panel) for t in traces]
    )
    barred = np.array([trace.kind != "line" for trace in traces])
    if barred.any() and not barred.all():
        lean += np.where(barred, -0.5, 0.5)
    shown = np.abs(lean) > 0.3
    if shown.any() and (lean[shown] > 0).all() != (lean[shown] < 0).all():  # the rest take the axis that is left
        lean[~shown] = -lean[shown][0]
        return (lean > 0).tolist(), bool((~shown).sum() > 1)
    by_order = np.arange(len(traces)) >= (len(traces) + 1) // 2
    return np.where(shown, lean > 0, by_order).tolist(), not shown.all()


def _affinity(trace: Trace, side: Side, hint: str, panel: Panel) -> float:
    name = trace.key.name.casefold() if trace.key else ""
    words, titled = (set(re.findall(r"\w{3,}", text)) for text in (name, (side.title or "").casefold()))
    affinity = len(words & titled) / max(len(words), 1) + 3 * bool(re.search(rf"\b({hint})\b", name))
    if side.colour is not None and np.ptp(side.colour) >= COLOURED:
        affinity += 2 * (ink_distance(side.colour, trace.colour, panel.background) < 1.4 * SAME_COLOUR)
    return affinity
