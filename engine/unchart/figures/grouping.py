"""Plot areas that belong to one figure, and the box around each figure with its labels and legend."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from unchart.arrays import components
from unchart.drawing.box import Box
from unchart.drawing.text import Role, Text, tick_height

GUTTER = 9.0  # text heights between the panels of one figure, at most
NEAR, NAME_NEAR = 3.0, 20.0  # text heights from a figure to a further line of its text, and to one of its names
FARTHEST = 16.0  # text heights from a plot area to any text of its figure but labels and names
MARGIN = 2.5  # text heights kept around a figure, since a first look misses some text


class Group(NamedTuple):
    plots: list[Box]
    box: Box
    text_height: float


def group_plots(plots: Sequence[Box], lines: Sequence[Text], frame: Box) -> list[Group]:
    """Panels of one figure line up and stand close. `lines` need no strings."""
    if not plots:
        return []
    owners = [plots.index(min(plots, key=line.box.distance)) for line in lines]
    own = [[line for line, owner in zip(lines, owners, strict=True) if owner == index] for index in range(len(plots))]
    heights = [_height(texts, plot) for texts, plot in zip(own, plots, strict=True)]
    linked = [[_line_up(a, b, height) for b in plots] for a, height in zip(plots, heights, strict=True)]
    groups = []
    for members in components(np.array(linked)):
        boxes, height = [plots[index] for index in members], float(np.median([heights[index] for index in members]))
        box = _with_text(Box.around(boxes), [line for index in members for line in own[index]], height)
        groups.append(Group(boxes, box.grown(MARGIN * height).within(frame), height))
    return groups


def _height(lines: list[Text], plot: Box) -> float:
    return tick_height([line for line in lines if line.box.distance(plot) < 6 * line.height], plot, least=3)


def _line_up(a: Box, b: Box, text_height: float) -> bool:
    def aligned(axis: int) -> bool:
        return max(abs(a[axis] - b[axis]), abs(a[axis + 2] - b[axis + 2])) < 3 * text_height

    return any(aligned(axis) and a.gap(b, 1 - axis) < GUTTER * text_height for axis in (0, 1))


def _with_text(plots: Box, lines: list[Text], height: float) -> Box:
    def reach(line: Text) -> float:
        if line.roles[Role.LEGEND] + line.roles[Role.Y_TICK] + line.roles[Role.X_TICK] > 0.4:
            return NAME_NEAR * height
        near = line.box.distance(plots) < FARTHEST * height and line.length < 1.5 * plots.width + 10 * height
        return NEAR * height if near else -1.0

    box, waiting = plots, {line: reach(line) for line in lines}
    while taken := [line for line, most in waiting.items() if line.box.distance(box) <= most]:
        for line in taken:
            del waiting[line]
            box = Box.around([box, line.box.grown(3 * height * (line.role == Role.LEGEND))])
    return box
