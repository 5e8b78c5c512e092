"""Category labels that stand among the marks, or that look like names, notes or values."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.coordinates.panel import Label, Panel, Side
from unchart.drawing.text import Text, join, wrap
from unchart.notation.numbers import parse_number
from unchart.series.categories import Slots, cluster
from unchart.series.marks import Trace

IN_LINE = 0.5  # text heights by which the edges or middles of an axis's labels differ
AT_PLACE = 0.3  # of the space between categories, from a label to its place


def with_labels_in_line(side: Side, slots: Slots, panel: Panel, axis: int) -> Side:
    """The side with each free text that stands at a place with no label, in line with the labels of the others."""
    bare = slots.pixels[[name is None for name in slots.names]]
    if len(side.labels) < 2 or len(slots.pixels) < 3 or not len(bare):
        return side
    lines = [label.lines[0] for label in side.labels]
    across = np.array([_across(line, axis) for line in lines])
    edge = int(across.std(axis=0).argmin())  # the one that they are set by
    numeric = any(parse_number(line.string) for line in lines)
    reach = AT_PLACE * float(np.diff(slots.pixels).min())
    found = [
        text
        for text in panel.loose
        if abs(_across(text, axis)[edge] - np.median(across[:, edge])) < IN_LINE * panel.text_height
        and abs(text.angle - lines[0].angle) < 12
        and (numeric or not parse_number(text.string))
        and all(text not in label.lines for label in side.labels)
    ]
    blocks = [(block, float(np.mean([line.centre[axis] for line in block]))) for block in wrap(found)]
    more = [Label(join(block), at, tuple(block)) for block, at in blocks if np.abs(bare - at).min() < reach]
    return replace(side, labels=tuple(sorted((*side.labels, *more), key=lambda label: label.pixel))) if more else side


def _across(text: Text, axis: int) -> tuple[float, float, float]:
    return *text.box.span(1 - axis), text.centre[1 - axis]


def labels_among(traces: Sequence[Trace], panel: Panel, horizontal: bool) -> Side:
    """Categories that are printed on or beside the bars themselves: a text in each lane, all in line."""
    marks = [mark for trace in traces if trace.kind == "bar" for mark in trace.marks]
    if len(marks) < 2:
        return Side()
    lanes = cluster(np.array([mark.along for mark in marks]), 0.45 * marks[0].width)[0]
    reach = 0.75 * float(np.diff(lanes).min()) if len(lanes) > 1 else 0.0
    axis, room = int(horizontal), panel.box.grown(2 * panel.text_height)
    near = [t for t in panel.loose if room.holds(t.centre) and np.abs(lanes - t.centre[axis]).min() < reach]
    best: list[Text] = []
    for places in np.array([_across(t, axis) for t in near]).T:
        for place in places[:200]:
            row = [near[index] for index in np.flatnonzero(np.abs(places - place) < 0.2 * panel.text_height)]
            if len(best) < len(row) <= len(lanes) and not _are_values(row):
                best = row
    if len(best) < max(2, 0.8 * len(lanes) / len(traces)):
        return Side()
    return Side(
        tuple(Label(text.string, text.centre[axis], (text,)) for text in sorted(best, key=lambda t: t.centre[axis]))
    )


def _are_values(row: list[Text]) -> bool:
    """Numbers are categories only if they count, as years do."""
    numbers = [
        number.value for text in sorted(row, key=lambda text: sum(text.centre)) if (number := parse_number(text.string))
    ]
    return len(numbers) > len(row) / 2 and not (
        len(numbers) > 2 and np.ptp(np.diff(numbers)) == 0 and numbers[0] != numbers[1]
    )
