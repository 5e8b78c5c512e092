"""What the layout network should answer for a window of a generated figure."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.generator import Chart
from training.generator.canvas import SHIFT, Point, fixed
from unchart.drawing.text import Role, Text
from unchart.vision.maps import FILLED, Ink, text_core
from unchart.vision.network import CELL, from_paper

PEAK = 0.9  # the standard deviation of a marker's peak, in cells
SMALL = np.isin(np.arange(256), (Ink.LINE, Ink.MARKER, Ink.WHISKER, Ink.SWATCH)).astype(np.uint8)
EMPHASIS = {Role.OFFSET: 4.0, Role.VALUE: 1.8, Role.LEGEND: 1.3}  # rarer roles that end up in the data

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]


@dataclass
class Targets:
    contrast: Floats  # (height, width, 3): the input
    ink: Bytes  # (rows, columns, 4): the class of each pixel of a cell
    flags: Floats  # (rows, columns, 4): plot, centre, seam, text
    text: Floats  # (rows, columns, 6): weight, role, log height, cos 2a, sin 2a, sin a
    interest: Floats  # (rows, columns): how often to draw each cell, relative to blank paper


def _oblong(text: Text, length: float, height: float, origin: Point) -> NDArray[np.float64]:
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (length / 2, height / 2)
    return np.asarray(square @ np.array([[cos, -sin], [sin, cos]]) + np.subtract(text.centre, origin))


def _cells(plane: Bytes) -> Floats:
    return np.asarray(
        cv2.resize(plane.astype(np.float32), None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
    )


def _near(mask: NDArray[np.generic], reach: int = 1) -> Bytes:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)), np.uint8)


def _text(texts: list[Text], origin: Point, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """The cores of the lines, and the attributes of the line that covers each cell."""
    core, owner = np.zeros(shape, np.uint8), np.zeros((shape[0] // CELL, shape[1] // CELL), np.int32)
    table = np.zeros((len(texts) + 1, 6), np.float32)
    for index, text in enumerate(texts, 1):
        length, height = text_core(text.length, text.height)
        cv2.fillConvexPoly(core, fixed(_oblong(text, length - 1, height - 1, origin)), 1, shift=SHIFT)  # it adds a rim
        cv2.fillConvexPoly(owner, fixed(_oblong(text, text.length, text.height, origin) / CELL), index, shift=SHIFT)
        turn = math.radians(text.angle)
        weight = (150 / max(text.length * text.height, 60)) ** 0.6 * EMPHASIS.get(text.role, 1)
        table[index] = (
            weight,
            text.role,
            math.log(text.height / CELL),
            math.cos(2 * turn),
            math.sin(2 * turn),
            math.sin(turn),
        )
    return _cells(core), table[owner]


def _peaks(centres: list[Point], origin: Point, shape: tuple[int, int]) -> Floats:
    peaks = np.zeros(shape, np.float32)
    for x, y in (np.array(centres).reshape(-1, 2) - origin) / CELL - 0.5:
        if -1 < x < shape[1] and -1 < y < shape[0]:
            rows, columns = (
                slice(max(int(at) - 2, 0), min(int(at) + 4, end)) for at, end in ((y, shape[0]), (x, shape[1]))
            )
            r, c = np.ogrid[rows, columns]
            peaks[rows, columns] = np.maximum(
                peaks[rows, columns], np.exp(-((r - y) ** 2 + (c - x) ** 2) / (2 * PEAK**2))
            )
    return peaks


def targets(chart: Chart, left: int, top: int, width: int, height: int) -> Targets:
    """The window starts inside the figure and may run past its right and bottom edges."""

    def cut(plane: NDArray[Any]) -> NDArray[Any]:
        part = plane[top : top + height, left : left + width]
        return cv2.copyMakeBorder(part, 0, height - part.shape[0], 0, width - part.shape[1], cv2.BORDER_CONSTANT)

    labels, rows, columns = chart.labels, height // CELL, width // CELL
    contrast, pixels = cut(from_paper(chart.image)), cut(labels.ink)
    ink = np.dstack([pixels[r::CELL, c::CELL] for r, c in np.ndindex(CELL, CELL)])
    core, text = _text(labels.texts, (left, top), (height, width))
    plot, seam, peaks = (
        _cells(cut(labels.plot)),
        _cells(cut(labels.seam)),
        _peaks(labels.centres, (left, top), (rows, columns)),
    )
    square = np.ones((3, 3), np.uint8)
    busy = cv2.morphologyEx(_cells(contrast[..., 1]), cv2.MORPH_GRADIENT, square) > 0.15
    borders = cv2.morphologyEx(ink[..., 0] + 16 * (plot > 0.5).astype(np.uint8), cv2.MORPH_GRADIENT, square) > 0
    interest = 1 + 0.5 * (ink[..., 0] > 0) + 4 * (busy | borders) + 7 * _near(SMALL[ink[..., 0]]) + 4 * _near(seam > 0)
    interest += 10 * _near(peaks > 0.3) + 10 * _near(ink[..., 0] == Ink.SWATCH) + 14 * cv2.dilate(text[..., 0], square)
    interest += 2 * (np.isin(ink[..., 0], FILLED) & (np.abs(_cells(contrast[..., 1])) < 0.1))  # known only by outline
    return Targets(contrast, ink, np.dstack([plot, peaks, seam, core]), text, interest.astype(np.float32))
