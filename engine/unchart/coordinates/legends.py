"""Legend entries: their order, and how alike one is to a series."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from unchart.arrays import components
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour, ink_distance, is_grey, to_hex
from unchart.drawing.primitives import Key

UNLIKE = 85.0  # ink distance past which a key is not a series' own
ROW_GAP = 7.0  # text heights between the entries in a row of one legend, at most
FARTHER = 6.0  # text heights by which a second legend may stand farther from its plot than the first
APART = 21.0  # text heights between entries in one row, from which they are of two legends


def colour_cost(colour: Colour, key: Key, paper: Colour, filled: bool = False) -> float:
    """A swatch may show a series' fill or its outline, with or without its translucency."""
    main, edge = (ink_distance(colour, own, paper) for own in (key.colour, key.edge))
    if filled:
        return min(main + 0.3 * min(float(np.linalg.norm(colour - key.colour)), 60), edge + 20)
    return min(main + 8, edge)


def find_legends(keys: Sequence[Key], plots: Sequence[Box]) -> list[list[Key]]:
    """The entries of each legend, in reading order. What looks like one far beyond a nearer one is a menu."""
    groups = [in_reading_order(group) for group in _grouped(keys, plots)] if plots else []
    boxes = [Box.around(key.extent for key in group) for group in groups]
    owners = [min(plots, key=box.distance) for box in boxes]
    gaps = [box.distance(plot) for box, plot in zip(boxes, owners, strict=True)]

    def is_legend(group: list[Key], owner: Box, gap: float) -> bool:
        least = min(other for other, plot in zip(gaps, owners, strict=True) if plot == owner)
        colours = {to_hex(key.edge) for key in group if not is_grey(key.edge)}
        return len(colours) > 1 or gap - least < FARTHER * min(key.box.height for key in group)

    return [found[0] for found in zip(groups, owners, gaps, strict=True) if is_legend(*found)]


def _grouped(keys: Sequence[Key], plots: Sequence[Box]) -> list[list[Key]]:
    """Entries in one row, or close together, unless they stand in different plots."""
    holders = {key: {plot for plot in plots if plot.holds(key.box.centre)} for key in keys}

    def together(a: Key, b: Key) -> bool:
        if holders[a] and holders[b] and holders[a] != holders[b]:
            return False
        across, down = (a.extent.gap(b.extent, axis) / a.box.height for axis in (0, 1))
        return (down < 0 and across < ROW_GAP) or (across < 2 and down < 2.5)

    linked = np.array([[together(a, b) for b in keys] for a in keys], bool).reshape(len(keys), len(keys))
    return [[keys[index] for index in group] for group in components(linked)]


def in_reading_order(keys: list[Key]) -> list[Key]:
    rows: list[list[Key]] = []
    for key in sorted(keys, key=lambda key: key.box.top):
        if rows and key.box.gap(rows[-1][0].box, 1) < -0.4 * key.box.height:
            rows[-1].append(key)
        else:
            rows.append([key])
    rows = [sorted(row, key=lambda key: key.box.left) for row in rows]
    if any(a.box.gap(b.box, 0) > APART * a.box.height for row in rows for a, b in pairwise(row)):  # two legends
        middle = Box.around(key.box for key in keys).centre[0]
        return sorted((key for row in rows for key in row), key=lambda key: key.box.centre[0] > middle)
    return [key for row in rows for key in row]
