"""Pies and doughnuts."""

from functools import partial

import numpy as np

from unchart import trend
from unchart.arrays import Floats
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Wedge
from unchart.drawing.text import Role, join, wrap
from unchart.notation.numbers import DecimalMark, Number, split_name_and_number
from unchart.schema.result import Axes, Axis, Point
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.pairing import cheapest_pairs
from unchart.series.printed import decimal_mark
from unchart.series.table import Coordinates, Table, Valued

FARTHEST = 0.12  # turns by which a label may lie outside its slice
LEADERS = " -·•"  # what a leader line or a bullet is read as
SLACK = 0.008  # turns by which a slice may differ from its printed value

_pairs = partial(cheapest_pairs, unpaired=1.2)


def propose(drawing: Drawing, panel: Panel) -> list[Candidate]:
    if not (wedges := sorted(drawing.wedges, key=lambda wedge: (wedge.start + 0.004) % 1)):
        return []
    marks = []
    for wedge in wedges:
        angle, radius = 2 * np.pi * (wedge.start + wedge.share / 2), 0.35 * wedge.radii[0] + 0.65 * wedge.radii[1]
        x, y = wedge.centre[0] + radius * np.sin(angle), wedge.centre[1] - radius * np.cos(angle)
        marks.append(Mark(float(x), float(y), share=wedge.share, colour=wedge.style.colour))
    uncovered = abs(1 - sum(wedge.share for wedge in wedges))
    trace = Trace("pie", wedges[0].style.colour, marks, fill="solid")
    return [Candidate([trace], set(wedges), cost=uncovered, evidence={"irregular": uncovered})]


def _disc(candidate: Candidate) -> tuple[float, float, float]:
    """The column and row of the centre, and the radius."""
    wedges = [(*part.centre, part.radii[1]) for part in candidate.explains if isinstance(part, Wedge)]
    x, y, radius = np.median(wedges, axis=0).tolist()
    return x, y, radius


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    panel = system.panel
    decimal = decimal_mark(panel.loose, None, system.options.decimal)
    marks = candidate.traces[0].marks
    shares = np.array([mark.share for mark in marks])
    labels = _labels(panel, candidate, decimal)
    if len(panel.legend) <= sum(bool(name) for _, name, _ in labels):  # only some labels have a bullet
        labels += [(key.box, *split_name_and_number(key.name, decimal)) for key in panel.legend]
    worded, figured = [label for label in labels if label[1]], [label for label in labels if label[2]]
    names: dict[int, str] = {}
    if len(panel.legend) > len(worded):
        costs = [
            [colour_cost(m.colour, k, panel.background, True) for k in panel.legend]
            for m in marks
            if m.colour is not None
        ]
        names = {
            i: split_name_and_number(panel.legend[j].name, decimal)[0]
            if "%" in panel.legend[j].name
            else panel.legend[j].name
            for i, j in _pairs(np.array(costs), UNLIKE)
        }
    figures, total = _figures(candidate, figured, shares)
    if len(names) < len(marks) / 2 and worded:
        costs_of = _turns(candidate, [box for box, _, _ in worded])
        for j, (_, _, number) in enumerate(worded):
            if number and total:
                costs_of[:, j] += np.minimum(np.abs(shares - number.value / total), 0.05)
        names = {i: worded[j][1] for i, j in _pairs(costs_of, FARTHEST + 0.05)}
    points = [
        Point(
            x=names.get(index),
            y=figures[index].value if index in figures else round(mark.share * (total or 100), 1),
            pixel=(mark.along, mark.end),
            source="label" if index in figures else "measured",
        )
        for index, mark in enumerate(marks)
    ]
    evidence = {
        "unlabelled": 1 - len(names) / len(marks),
        "unkeyed": 1 - len(names) / len(marks) if names else 0.0,
        "unmatched_keys": max(len(panel.legend), len(worded), len(names)) / max(len(names), 1) - 1,
        "disagreeing": max(min(len(figured), len(marks)) - len(figures), 0) / len(marks),
    }
    unit = next((number.unit for number in figures.values()), "%")
    axes = Axes(x=Axis(scale="category"), y=Axis(scale="linear", unit=unit))
    return Table([Valued(candidate.traces[0], points, False, trend.unordered())], axes, evidence)


def _labels(panel: Panel, candidate: Candidate, decimal: DecimalMark) -> list[tuple[Box, str, Number | None]]:
    """Each label around the pie as its box, its name and its number. A number ends a wrapped label."""
    x, y, radius = _disc(candidate)
    texts = [t for t in panel.loose if t.box.distance(Box(x, y, x, y)) < 1.5 * radius + 3 * panel.text_height]
    texts = [
        t for t in texts if t.roles[Role.NOTE] + t.roles[Role.TITLE] < 0.75 or t.box.distance(Box(x, y, x, y)) < radius
    ]
    labels = []
    for block in wrap(texts, 0.85):
        ends = [i + 1 for i, line in enumerate(block[:-1]) if split_name_and_number(line.string, decimal)[1]]
        for first, last in zip([0, *ends], [*ends, len(block)], strict=True):
            lines = block[first:last]
            name, number = split_name_and_number(join(lines).rstrip(LEADERS), decimal)
            if number and name and not number.unit and len(lines) == 1 and ":" not in lines[0].string:
                name, number = join(lines), None  # "Windows 10"
            labels.append((Box.around(line.box for line in lines), name.strip(LEADERS), number))
    return labels


def _turns(candidate: Candidate, boxes: list[Box]) -> Floats:
    """`(slices, boxes)`: how far round from each slice each label lies."""
    x, y, radius = _disc(candidate)
    centre, marks = np.array([x, y]), candidate.traces[0].marks
    nearest = np.array(
        [
            (np.clip(centre, box[:2], box[2:]) + box.centre) / 2
            if box.distance(Box(*centre, *centre)) < radius
            else (np.clip(centre[0], box.left, box.right), box.centre[1])
            for box in boxes
        ]
    )
    slices, labels = (np.arctan2(*(points - centre).T) / (2 * np.pi) for points in (candidate.traces[0].path, nearest))
    apart = np.abs((slices[:, None] - labels + 0.5) % 1 - 0.5)
    costs: Floats = np.maximum(apart - np.array([mark.share for mark in marks])[:, None] / 2, 0) + 0.1 * apart
    return costs


def _figures(
    candidate: Candidate, labels: list[tuple[Box, str, Number | None]], shares: Floats
) -> tuple[dict[int, Number], float]:
    """The printed numbers that agree with their slices, and the total that they are parts of."""
    numbers = [number for _, _, number in labels if number]
    if not numbers:
        return {}, 0.0
    costs = _turns(candidate, [box for box, _, _ in labels])
    values, steps = np.array([(number.value, number.step) for number in numbers]).T
    ratios = [values[j] / shares[i] for i, j in _pairs(costs, FARTHEST) if values[j] > 0]
    best: tuple[list[tuple[int, int]], float] = ([], 0.0)
    for total in (100.0, float(values.sum()), *ratios):
        agree = np.abs(values - shares[:, None] * total) <= SLACK * total + steps / 2
        pairs = _pairs(np.where(agree, costs, np.inf), FARTHEST + 0.05)
        if total > 0 and len(pairs) > len(best[0]) and (len(pairs) > 1 or total == 100):
            best = pairs, total
    return {i: numbers[j] for i, j in best[0]}, best[1]
