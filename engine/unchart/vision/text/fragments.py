"""Join the pieces of a line whose core broke between words."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations

import numpy as np

from unchart.arrays import components
from unchart.drawing.text import Links, Role, Text
from unchart.vision.text.crops import Bytes

SPACE = 0.55  # text heights: the widest gap between words of one line
NAME_SPACE = 0.95  # the same in a name, which may be a formula; a swatch between two names takes more
SIGN = 1.3  # the same with a sign in it
OVERLAP = 0.35  # text heights by which boxes must overlap to be one, where labels may stand close in a row
IN_LINE = 0.35  # text heights by which two pieces may lie off each other's middle
PARALLEL = 5.0  # degrees
UNEQUAL = 1.7  # the largest ratio of the pieces' heights


def mended(lines: list[Text], parted: Callable[[Text, Text], bool] = lambda *_: False) -> list[Text]:
    """`parted` tells whether something stands between a piece and the next on its right."""
    if len(lines) < 2:
        return lines
    centres = np.array([line.centre for line in lines])
    length, height, angle = np.array([(line.length, line.height, line.angle) for line in lines]).T
    cos, sin = np.cos(np.radians(angle))[:, None], np.sin(np.radians(angle))[:, None]
    dx, dy = (centres[None] - centres[:, None]).transpose(2, 0, 1)
    gap = np.abs(dx * cos - dy * sin) - (length[:, None] + length) / 2
    tall, short = np.maximum(height[:, None], height), np.minimum(height[:, None], height)
    crowded = np.array([_in_a_row(line) for line in lines])
    named = np.array([line.role == Role.LEGEND for line in lines])
    joined = (
        gap < np.where(crowded[:, None] | crowded, -OVERLAP, np.where(named[:, None] & named, NAME_SPACE, SPACE)) * tall
    )
    joined &= (np.abs(dx * sin + dy * cos) < IN_LINE * tall) & (tall < UNEQUAL * short)
    joined &= np.abs((angle[:, None] - angle + 90) % 180 - 90) < PARALLEL
    ticks = np.array([line.roles[Role.X_TICK] + line.roles[Role.Y_TICK] > 0.5 for line in lines]) & (angle == 0)
    raised = (
        (-dy > 0.2 * tall) & (np.abs(dy) < 0.5 * (height[:, None] + height) + 0.1 * tall) & (dx > 0.2 * length[:, None])
    )
    joined |= ticks[:, None] & ticks & raised & (gap < 0.2 * tall) & (length < 0.8 * length[:, None])  # an exponent
    for first, second in np.argwhere(joined & (dx > 0)).tolist():
        if parted(lines[first], lines[second]):
            joined[first, second] = joined[second, first] = False
    return [_whole([lines[index] for index in group]) for group in components(joined)]


def over_signs(grey: Bytes, lines: list[Text]) -> list[Text]:
    """Join names across a thin sign, such as `=`, which looks like a line's key but has no room around it."""
    names = [line for line in lines if line.role == Role.LEGEND and not line.angle]
    joined = np.eye(len(names), dtype=bool)
    for (first, left), (second, right) in permutations(enumerate(names), 2):
        gap = left.box._replace(left=left.box.right, right=right.box.left)
        if 0.5 < gap.width / left.height < SIGN and abs(left.centre[1] - right.centre[1]) < IN_LINE * left.height:
            levels = grey[gap.window].astype(float)
            inked = (np.abs(levels - np.median(levels)) > 0.3 * np.ptp(grey[left.box.window])).mean(axis=0)
            joined[first, second] = joined[second, first] = ((inked > 0) & (inked < 0.4)).mean() > 0.5
    whole = [_whole([names[index] for index in group]) for group in components(joined)] if names else []
    return lines if len(whole) == len(names) else [line for line in lines if line not in names] + whole


def _in_a_row(line: Text) -> bool:
    """Whether the next thing along the line is likely to be another label."""
    return line.roles[Role.X_TICK] * (abs(line.angle) < PARALLEL) + line.roles[Role.VALUE] > 0.4


def _whole(pieces: list[Text]) -> Text:
    longest = max(pieces, key=lambda piece: piece.length)
    if len(pieces) == 1:
        return longest
    cos, sin = np.cos(np.radians(longest.angle)), np.sin(np.radians(longest.angle))
    turn, sizes = np.array([[cos, sin], [-sin, cos]]), np.array([(piece.length, piece.height) for piece in pieces])
    centres = np.array([piece.centre for piece in pieces]) @ turn
    start, end = (centres - sizes / 2).min(axis=0), (centres + sizes / 2).max(axis=0)
    (x, y), (length, height) = (turn @ (start + end) / 2).tolist(), (end - start).tolist()
    roles = np.average([piece.roles for piece in pieces], axis=0, weights=sizes[:, 0])
    links = Links(*np.average([piece.links for piece in pieces], axis=0, weights=sizes[:, 0]).tolist())
    return replace(longest, centre=(x, y), length=length, height=height, roles=tuple(roles.tolist()), links=links)
