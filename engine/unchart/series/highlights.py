"""Bars of one series that are drawn in several colours."""

from dataclasses import replace

from unchart.drawing.colour import Colour, ink_distance
from unchart.series.categories import Slots
from unchart.series.marks import Trace

SHADE = 70.0  # ink distance between two shades of one hue


def without_highlights(traces: list[Trace], slots: Slots, paper: Colour) -> list[Trace]:
    """An unnamed shade that fills the places where a series of its hue has no bar is that series, highlighted."""
    kept: list[Trace] = []
    for trace in sorted(traces, key=lambda trace: -len(trace.marks)):
        places = {slots.index(mark.along) for mark in trace.marks}
        free = [
            other
            for other in kept
            if other.kind == "bar" and places.isdisjoint(slots.index(m.along) for m in other.marks)
        ]
        host = min(free, key=lambda other: ink_distance(other.colour, trace.colour, paper), default=None)
        if host and trace.kind == "bar" and not trace.key and ink_distance(host.colour, trace.colour, paper) < SHADE:
            host.marks = sorted(host.marks + trace.marks, key=lambda mark: mark.along)
        else:
            kept.append(trace)
    return [trace for trace in traces if trace in kept]


def one_series(traces: list[Trace], slots: Slots) -> list[Trace]:
    """Bars that have a colour each, or one highlighted, are one series."""
    marks = [mark for trace in traces for mark in trace.marks]
    apart = len({slots.index(mark.along) for mark in marks}) == len(marks)
    keyed = [trace for trace in traces if trace.key]
    named_twice = all(
        len(t.marks) == 1 and t.key and slots.names[slots.index(t.marks[0].along)] in (None, t.key.name) for t in keyed
    )
    if len(traces) < 2 or not apart or {trace.kind for trace in traces} not in ({"bar"}, {"box"}) or not named_twice:
        return traces
    for trace in keyed:
        slots.names[slots.index(trace.marks[0].along)] = trace.name
    main = max(traces, key=lambda trace: len(trace.marks))
    marks = [replace(mark, colour=trace.colour) for trace in traces for mark in trace.marks]
    return [Trace(main.kind, main.colour, sorted(marks, key=lambda mark: mark.along), fill=main.fill)]
