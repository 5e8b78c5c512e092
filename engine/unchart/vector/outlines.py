"""Lines of text whose letters are drawn as paths. Their order in the file shows where each line starts and ends."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text
from unchart.intake.objects import UNKNOWN, Shape
from unchart.page import Page
from unchart.vision.maps import Maps

TALLEST = 0.08  # of the figure's longer side, for a letter
SPACE = 0.95  # letter sizes between two letters of one line, at most
OFF_LINE = 0.75  # letter sizes by which a letter may be off the line through those before it
ANGLES = np.array([0, 30, 45, 60, 90, -30, -45, -60, -90])  # degrees; a short line takes the nearest
SEEN = 0.15  # the network's mean probability of text over a line's letters


def outlined_lines(page: Page, maps: Maps, shapes: Sequence[Shape]) -> list[Text]:
    """One Text, as yet with no string or role, for each run of two or more letters. `shapes` are as sent."""
    most = TALLEST * max(page.box_as_sent(page.frame)[2:])
    filled = (s for s in shapes if s.paint.fill and s.paint.fill != UNKNOWN and not s.paint.stroke)
    parts = [shape for shape in filled if 0 < max(shape.box.width, shape.box.height) < most]
    lines = []
    for run in _runs(parts):
        if len(run) > 1 and max(len(shape.points) for shape in run) > 10 and _differ(run):
            centres = page.from_sent(np.array([shape.box.centre for shape in run]))
            columns, rows = (centres / maps.stride).astype(int).clip(0, np.subtract(maps.text.shape[::-1], 1)).T
            line = _line(page.from_sent(np.vstack([shape.points for shape in run])), centres)
            if line.length > 1.15 * line.height and maps.text[rows, columns].mean() > SEEN:
                lines.append(line)
    return lines


def _differ(run: list[Shape]) -> bool:
    """Markers in a row are all alike."""
    return len({len(shape.points) for shape in run}) > 1 or len({round(shape.area, 1) for shape in run}) > 1


def _runs(parts: list[Shape]) -> Iterator[list[Shape]]:
    for _, same in groupby(parts, key=lambda shape: shape.paint):
        run: list[Shape] = []
        for shape in same:
            if run and not _follows(run, shape):
                yield run
                run = []
            run.append(shape)
        yield run


def _follows(run: list[Shape], shape: Shape) -> bool:
    size = max(max(part.box.width, part.box.height) for part in (*run[-6:], shape))
    if shape.order - run[-1].order > 1 or min(shape.box.distance(part.box) for part in run[-4:]) > SPACE * size:
        return False
    (x, y), (end_x, end_y) = (Box.around(part.box for part in end).centre for end in (run[:2], run[-3:]))
    dx, dy, step_x, step_y = end_x - x, end_y - y, shape.box.centre[0] - x, shape.box.centre[1] - y
    length = math.hypot(dx, dy)
    if length < 1.5 * size:
        return True
    off, ahead = abs(dx * step_y - dy * step_x) / length, (dx * step_x + dy * step_y) / length - length
    return off < OFF_LINE * size and ahead > -size


def _line(points: Floats, centres: Floats) -> Text:
    """Of the usual angles near the way that its letters run, the one that makes the line thinnest."""
    x, y = centres[-1] - centres[0]
    rough = math.degrees(math.atan2(-y, x))
    angles = [*ANGLES[np.abs(ANGLES - rough) < 35].tolist(), *([rough] if len(centres) > 7 else [])] or [0.0]
    lines = []
    for angle in angles:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        turn = np.array([[cos, sin], [-sin, cos]])
        low, high = (points @ turn).min(axis=0), (points @ turn).max(axis=0)
        (column, row), (length, height) = (turn @ (low + high) / 2).tolist(), (high - low).tolist()
        lines.append(Text("", 0.0, (column, row), length, height, float(angle), (1 / len(Role),) * len(Role)))
    return min(
        lines, key=lambda line: line.height * (1 + 0.1 * (line.angle not in ANGLES) + 0.05 * bool(line.angle % 90))
    )
