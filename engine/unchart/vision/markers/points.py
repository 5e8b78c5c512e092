"""Scatter plots: markers told apart by colour and symbol."""

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Ints
from unchart.coordinates.orientation import rows_are_named
from unchart.drawing.colour import is_grey
from unchart.drawing.primitives import Key
from unchart.schema.result import MarkKind
from unchart.series.marks import Mark, Trace
from unchart.vision.maps import Ink
from unchart.vision.markers.groups import find_groups
from unchart.vision.reading import Reading
from unchart.vision.symbols import symbol_name
from unchart.vision.view import Scene
from unchart.vision.whiskers import add_error_bars

INKS = (Ink.MARKER,)


def read(scene: Scene) -> list[Reading]:
    lying = lie_down(scene)
    traces = [through(scene, "scatter", group.members, group.key, lying) for group in find_groups(scene)]
    return [Reading(traces, lying, evidence={"one_colour": shared_inks(traces)})] if traces else []


def lie_down(scene: Scene) -> bool:
    """Whether markers stand in rows that have names, as in a forest plot or a dot plot."""
    return rows_are_named(scene.view.panel, scene.markers.centres[:, 1] + scene.view.origin[1])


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
    ink = int(np.bincount(markers.inks[members]).argmax())
    colour = scene.palette.strokes.colours[ink]
    doubt = 0.3 * float(1 - markers.alone[members].mean())
    return Trace(kind, colour, marks, key, marker=symbol_name(symbol), marker_size=size, doubt=doubt, ink=ink)


def shared_inks(traces: list[Trace]) -> float:
    """The evidence that series of one ink may have been confused. Greys that no legend tells apart count as one."""
    inks = {trace.ink if trace.key or not is_grey(trace.colour) else -1 for trace in traces}
    return float(np.log1p(len(traces) - len(inks)))
