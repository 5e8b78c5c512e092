"""Which bare label names each series."""

from collections.abc import Sequence

import numpy as np

from unchart.coordinates.names import as_names
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED, ink_distance
from unchart.drawing.primitives import Key
from unchart.drawing.text import Text, is_level
from unchart.notation.numbers import parse_number
from unchart.series.marks import Candidate, Trace
from unchart.series.pairing import cheapest_pairs

FARTHEST = 9.0  # text heights from a label to the series that it names
AT_END = 2.5  # text heights from the end of a line to the start of a note that names it
SAME_COLOUR = 55.0  # ink distance


def names_for(candidate: Candidate, panel: Panel) -> tuple[Key, ...]:
    """The bare labels that may name series."""
    barred = candidate.horizontal and any(trace.kind == "bar" for trace in candidate.traces)
    return panel.heads if barred and panel.heads else panel.names


def name_by_labels(candidate: Candidate, panel: Panel) -> None:
    """Give each unnamed series the label that stands by it, preferring one in its own colour."""
    _without_borrowed(candidate.traces, panel)
    _name_by_elimination(candidate, panel)
    if candidate.stacked and not candidate.horizontal and not panel.legend:
        _name_all(candidate, as_names([text for text in panel.loose if _is_beside(text, panel)]), panel)
    traces, names = _unnamed(candidate), names_for(candidate, panel)
    if traces and names and not (panel.borrows_legend and not panel.legend and len(traces) < 2):
        names = tuple(name for name in names if all(t.key is None or t.key.box != name.box for t in candidate.traces))
        for row, column in _pairs(candidate, traces, names, panel):
            traces[row].key = names[column]
    if not panel.legend and all(trace.kind == "line" for trace in candidate.traces):
        taken = [trace.key.box for trace in candidate.traces if trace.key]
        free = [text for text in panel.loose if not any(box.holds(text.centre) for box in taken)]
        inside = [text for text in free if panel.box.holds(text.centre) and _is_worded(text)]
        _name_all(candidate, as_names(inside), panel)
        _name_ends(candidate, as_names([text for text in free if text in inside or _is_beside(text, panel)]), panel)


def _name_by_elimination(candidate: Candidate, panel: Panel) -> None:
    """The one entry of a legend that names nothing is that of the one series that has no name."""
    free = [key for key in panel.legend if all(trace.key is not key for trace in candidate.traces)]
    if len(free) == len(traces := _unnamed(candidate)) == 1 < len(panel.legend) and not panel.borrows_legend:
        traces[0].key, candidate.evidence["named_by_elimination"] = free[0], 1.0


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


def _name_ends(candidate: Candidate, texts: list[Key], panel: Panel) -> None:
    """Among other notes, those that follow the ends of most lines are their names."""
    traces = _unnamed(candidate)
    texts = [text for text in texts if all(t.key is None or t.key.box != text.box for t in candidate.traces)]
    if len(candidate.traces) < 2 or not traces or not texts:
        return
    ends = np.array([trace.path[-1] for trace in traces])
    starts = np.array([(text.box.left, text.box.centre[1]) for text in texts])
    pairs = cheapest_pairs(np.linalg.norm(ends[:, None] - starts, axis=2) / panel.text_height, AT_END, unpaired=1)
    for row, column in pairs if 2 * (len(traces) - len(pairs)) < len(candidate.traces) else ():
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
