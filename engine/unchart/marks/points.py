"""Scatter plots: markers told apart by colour and symbol."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Ints
from unchart.marks.groups import find_groups
from unchart.marks.symbols import symbol_name
from unchart.marks.whiskers import add_error_bars
from unchart.notation.numbers import parse_number
from unchart.scene.colour import COLOURED
from unchart.scene.maps import Ink
from unchart.scene.panel import Key
from unchart.scene.reading import Mark, Reading, Trace
from unchart.scene.view import Scene
from unchart.schema.result import MarkKind

INKS = (Ink.MARKER,)


def read(scene: Scene) -> list[Reading]:
    lying = lie_down(scene)
    traces = [through(scene, "scatter", group.members, group.key, lying) for group in find_groups(scene)]
    return [Reading(traces, lying, evidence={"one_colour": twins(traces), "scatter": 1.0})] if traces else []


def lie_down(scene: Scene) -> bool:
    """Whether markers stand in rows that have names, as in a forest plot or a dot plot."""
    panel, rows = scene.view.panel, scene.markers.centres[:, 1:] + scene.view.origin[1]
    named = np.array([label.pixel for label in panel.left.labels if not parse_number(label.string)])
    if panel.left.calibration or not panel.bottom.calibration or len(rows) < 2:
        return False
    if len(named) < max(2, 0.7 * len(panel.left.labels)):
        return False
    return bool((np.abs(rows - named).min(axis=1) < 0.4 * np.median(np.diff(named))).mean() > 0.85)


def draw(reading: Reading, canvas: NDArray[np.uint8]) -> None:
    for trace in reading.traces:
        for x, y in np.array([reading.pixel(mark) for mark in trace.marks], int).tolist():
            cv2.circle(canvas, (x, y), round(0.65 * trace.marker_size) + 1, 1, -1)


def through(scene: Scene, kind: MarkKind, members: Ints, key: Key | None, lying: bool = False) -> Trace:
    """The series that has a point at each of some markers."""
    markers = scene.markers
    symbol, size = markers.look(members)
    centres = markers.centres[members].tolist()
    marks = [Mark(*centre) for centre in (sorted(centre[::-1] for centre in centres) if lying else centres)]
    add_error_bars(scene.view, marks, lying, size / 2)
    colour = scene.palette.strokes.colours[np.bincount(markers.inks[members]).argmax()]
    doubt = 0.3 * float(1 - markers.alone[members].mean())
    return Trace(kind, colour, marks, key, marker=symbol_name(symbol), marker_size=size, doubt=doubt)


def twins(traces: list[Trace]) -> float:
    """The evidence that series of one ink may have been confused. Greys that no legend tells apart count as one."""
    inks = {id(trace.colour) if trace.key or np.ptp(trace.colour) >= COLOURED else 0 for trace in traces}
    return float(np.log1p(len(traces) - len(inks)))
