"""What the layout network should answer for a window of a generated figure."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from training.generator import Chart
from training.generator.canvas import SHIFT, Point, fixed
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.vision.maps import FILLED, SIDE_UNIT, STROKED, Ink, text_core
from unchart.vision.network import BLANK, CELL, FULL, contrast_table

PEAK = 0.9  # the standard deviation of a marker's peak, in cells
SMALL = np.isin(np.arange(256), (Ink.LINE, Ink.MARKER, Ink.WHISKER, Ink.SWATCH)).astype(np.uint8)
STROKES, FILLS = (np.isin(np.arange(256), inks) for inks in (STROKED, FILLED))
EMPHASIS = {Role.OFFSET: 4.0, Role.VALUE: 1.8, Role.LEGEND: 1.6}  # rarer roles that end up in the data

Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]


@dataclass
class Targets:
    contrast: Floats  # (height, width, 3): the input
    ink: Bytes  # (rows, columns, 4): the class of each pixel of a cell
    flags: Floats  # (rows, columns, 4): plot, centre, seam, text
    series: Bytes  # (rows, columns): from 1, where all of a cell is on the line or the markers of one
    owner: NDArray[np.int32]  # (rows, columns): the line of text that covers each cell, from 1
    lines: Floats  # (n + 1, 9): weight, role, log height, cos 2a, sin 2a, sin a, and the links
    areas: Floats  # (n, 4): the plot areas, in the window's pixels
    interest: Floats  # (rows, columns): how often to draw each cell, relative to blank paper

    def at(self, row: NDArray[np.intp], column: NDArray[np.intp]) -> dict[str, NDArray[Any]]:
        """The answers for some cells."""
        planes = {"ink": self.ink, "flags": self.flags, "series": self.series}
        answers = {name: plane[row, column] for name, plane in planes.items()}
        return answers | {"text": self.lines[self.owner[row, column]], "sides": self._sides(row, column)}

    def _sides(self, row: NDArray[np.intp], column: NDArray[np.intp]) -> Floats:
        """How far each side of its plot area is from a cell; -1 outside plots, and for a side beyond the window."""
        places = (np.column_stack([column, row, column, row]) // 2 + 0.5) * 2 * CELL
        sides, (height, width) = np.full(places.shape, -1, np.float32), self.contrast.shape[:2]
        for area in self.areas:
            distances = (places - area) * (1, 1, -1, -1)
            inside, seen = distances.min(axis=1) >= 0, (area >= -2) & (area <= np.add((width, height) * 2, 2))
            sides[inside] = np.where(seen, np.log1p(distances[inside] / SIDE_UNIT), -1)
        return sides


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


def _text(texts: list[Text], origin: Point, shape: tuple[int, int]) -> tuple[Floats, NDArray[np.int32], Floats]:
    """The cores of the lines, the line that covers each cell, and the attributes of each."""
    core, owner = np.zeros(shape, np.uint8), np.zeros((shape[0] // CELL, shape[1] // CELL), np.int32)
    table = np.zeros((len(texts) + 1, 9), np.float32)
    window = Box(*origin, origin[0] + shape[1], origin[1] + shape[0])
    for index, text in enumerate(texts, 1):
        if text.box.distance(window):
            continue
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
            *text.links,
        )
    return _cells(core), owner, table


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
    levels = ((contrast_table(chart.image) - np.float32(BLANK)) / FULL)[None]
    contrast, pixels = cut(cv2.LUT(chart.image[: top + height], levels)), cut(labels.ink)
    ink = np.dstack([pixels[r::CELL, c::CELL] for r, c in np.ndindex(CELL, CELL)])
    core, owner, lines = _text(labels.texts, (left, top), (height, width))
    plot, seam, peaks = (
        _cells(cut(labels.plot)),
        _cells(cut(labels.seam)),
        _peaks(labels.centres, (left, top), (rows, columns)),
    )
    square = np.ones((3, 3), np.uint8)
    busy = cv2.morphologyEx(_cells(contrast[..., 1]), cv2.MORPH_GRADIENT, square) > 0.15
    borders = cv2.morphologyEx(ink[..., 0] + 16 * (plot > 0.5).astype(np.uint8), cv2.MORPH_GRADIENT, square) > 0
    interest = 1 + 0.5 * (ink[..., 0] > 0) + 4 * (busy | borders) + 7 * _near(SMALL[ink[..., 0]]) + 4 * _near(seam > 0)
    interest += (
        10 * _near(peaks > 0.3) + 10 * _near(ink[..., 0] == Ink.SWATCH) + 14 * cv2.dilate(lines[owner, 0], square)
    )
    interest += 2 * (FILLS[ink[..., 0]] & (np.abs(_cells(contrast[..., 1])) < 0.1))  # known only by outline
    series = cut(labels.series)[::CELL, ::CELL] * (ink[..., 0] == ink[..., 3]) * STROKES[ink[..., 0]]
    areas = np.array([area.moved(-left, -top) for area in labels.areas], np.float32)
    flags = np.dstack([plot, peaks, seam, core])
    return Targets(contrast, ink, flags, series, owner, lines, areas, interest.astype(np.float32))
