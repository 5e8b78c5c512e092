"""Pies and doughnuts."""

import numpy as np

from unchart import trend
from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.kinds.pie.disc import Disc
from unchart.kinds.pie.labels import find_labels
from unchart.kinds.pie.matching import costs_of, find_names, find_overruling, find_values, has_numbered_names
from unchart.schema.result import Axes, Axis, Point
from unchart.series.marks import Candidate, Mark, Trace
from unchart.series.table import Coordinates, Table, Valued
from unchart.series.values import rounded

RESOLUTION = 0.004  # of the whole pie: about a pixel on its rim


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


def to_series(candidate: Candidate, system: Coordinates) -> Table:
    disc = Disc.of(candidate)
    labels = find_labels(system.panel, disc, system.options.decimal)
    costs = costs_of(labels, disc, system.panel.background)
    values = find_values(labels, costs, disc.shares)
    names = find_names(labels, costs, disc.shares, values)
    overruling = find_overruling(labels, disc, values, names)
    printed = {index: figure.number for index, (_, figure) in values.agreed.items()}
    printed |= {index: figure.number for index, figure in overruling.items()}
    total = values.total if values.agreed or values.percent or not printed else sum(n.value for n in printed.values())
    points = []
    for index, mark in enumerate(disc.marks):
        measured = rounded(mark.share * total, RESOLUTION * total)
        point = Point(
            x=values.name(names[index]) or None if index in names else None, y=measured, pixel=(mark.along, mark.end)
        )
        if index in printed:
            point.y, point.source = printed[index].value, "label"
        if index in overruling:
            point.measured = measured
        points.append(point)
    count = len(points)
    named = max(
        sum(bool(label.key) for label in labels), sum(bool(values.name(label) and not label.key) for label in labels)
    )
    figured = sum(bool(values.figure(label)) and not label.central for label in labels)
    evidence = {
        "unlabelled": 1 - len(names) / count,
        "unkeyed": 1 - len(names) / count if names else 0.0,
        "unmatched_keys": max(named, len(names)) / max(len(names), 1) - 1 if named else 0.0,
        "disagreeing": max(min(figured, count) - len(printed), 0) / count,
        "overruled": len(overruling) / count,
        "numbered_names": float(has_numbered_names(labels) and not printed),
    }
    unit = next((number.unit for number in printed.values() if number.unit), None) if printed else "%"
    axes = Axes(x=Axis(scale="category"), y=Axis(scale="linear", unit=unit))
    return Table([Valued(candidate.traces[0], points, "y", trend.unordered())], axes, evidence)
