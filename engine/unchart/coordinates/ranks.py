"""Rows and columns of text that may be an axis's labels, and the labels that their lines make."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Label
from unchart.coordinates.pieces import LEAST_DIGITS, counted_out
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.notation.date_labels import is_clock
from unchart.notation.numbers import parse_number

FARTHEST = 7.0  # text heights from the plot area to the nearest of its labels
LEADING = (1.25, 0.85)  # text heights between the lines of a wrapped label, below the plot and beside it
FEWEST_STAGGERED = 4  # labels in the first row; two texts between three may be the names of groups
MIDWAY = 0.1  # of the space between two labels, by which one in a second row may miss their middle


def find_ranks(margin: Margin, texts: Sequence[Text]) -> list[list[Text]]:
    """Rows or columns of possible labels."""
    role = Role.Y_TICK if margin.along else Role.X_TICK
    thickness = margin.plot.width if margin.along else margin.plot.height
    near = []
    for text in texts:
        start, end = margin.depth(text.box)
        timed = not margin.along and is_clock(text.string)
        ticklike = text.roles[Role.X_TICK] + text.roles[Role.Y_TICK] > 0.25 or timed or parse_number(text.string)
        depth = 0.5 if timed or text.roles[role] > 0.6 else 0.2 * bool(margin.along and text.role != Role.VALUE)
        inside = -depth * thickness if margin.edge in ("left", "bottom") else 0
        counted = text.roles[role] > 0.8 and bool(parse_number(text.string))  # the plot may be seen short of its ends
        outside = end > min(inside, -0.5 * margin.text_height) and margin.beside(margin.anchor(text), 0.35 * counted)
        if ticklike and outside and (start < FARTHEST * margin.text_height or text.role == role):
            near.append(text)
    ranks = []
    while near:
        spans = np.array([margin.depth(text.box) for text in near])
        probes = np.concatenate([spans.mean(axis=1), spans[:, 0] + 2, spans[:, 1] - 2])
        crossed = (spans[:, 0] <= probes[:, None]) & (probes[:, None] <= spans[:, 1])
        fullest = crossed[(crossed @ [0.3 + text.roles[role] for text in near]).argmax()]
        rank = [text for text, taken in zip(near, fullest, strict=True) if taken]
        near = [text for text, taken in zip(near, fullest, strict=True) if not taken]
        if min(margin.depth(text.box)[0] for text in rank) < FARTHEST * margin.text_height * (1 + margin.along):
            ranks.append(rank)
    return ranks[:4]


def most_labels(rank: list[Text]) -> int:
    """If each word is one, and each figure of a long row of them."""
    return sum(len(t.string) if len(t.string) >= LEAST_DIGITS else len(t.string.split()) for t in rank)


def labels_of(rank: list[Text], margin: Margin, texts: Sequence[Text]) -> tuple[list[Label], list[Label]]:
    """The labels of a rank: with the further lines that each may wrap to, and each line alone."""
    role, other = (Role.Y_TICK, Role.X_TICK) if margin.along else (Role.X_TICK, Role.Y_TICK)
    first, last = margin.plot.grown(0.4 * margin.text_height).span(margin.along)
    rank = [t for t in rank if t.roles[other] < 0.7 or (parse_number(t.string) and first < margin.anchor(t) < last)]
    rank = [part for text in rank for part in _run_together(text)]
    rest = [t for t in texts if t not in rank and margin.depth(t.box)[1] > 0 and margin.beside(margin.anchor(t))]
    if staggered := _staggered(rank, rest, margin):
        labels = _labels([[text] for text in (*rank, *staggered)], margin)
        return labels, labels
    rest = [text for text in rest if _may_run_on(text, rest, rank, role) and not _is_counting(text)]
    blocks = [block for block in wrap(rank + rest, LEADING[margin.along]) if set(block) & set(rank)]
    if len(blocks) == 1 and parse_number(blocks[0][0].string):  # under a lone number stands the axis's title
        blocks = [blocks[0][:1]]
    return _labels(blocks, margin), _labels([[text] for text in rank], margin)


def with_lines_above(labels: list[Label], margin: Margin, texts: Sequence[Text]) -> list[Label]:
    """Labels that fit a scale by their last lines, such as years under names, with their first lines too."""
    used = {line for label in labels for line in label.lines}
    free = [text for text in texts if text.role == Role.X_TICK and text not in used and margin.depth(text.box)[0] > 0]
    whole = []
    for label in labels:
        line = label.lines[0]
        above = [t for t in free if t.centre[1] < line.box.top and abs(t.centre[0] - label.pixel) < 0.5 * line.height]
        if len(above) != 1 or len(wrap([*above, line], LEADING[0])) > 1:
            return labels
        whole.append(replace(label, string=join([*above, *label.lines]), lines=(*above, *label.lines)))
    return whole


def _staggered(rank: list[Text], others: list[Text], margin: Margin) -> list[Text]:
    """Every second label, where labels that are too wide for one row take turns in two."""
    if margin.along or len(rank) < FEWEST_STAGGERED or not all(map(is_level, rank)):
        return []
    depth = float(np.median([margin.depth(text.box)[1] for text in rank]))
    row = [text for text in others if abs(margin.depth(text.box)[0] - depth) < margin.text_height]
    places = sorted(text.centre[0] for text in rank)
    places.append(2 * places[-1] - places[-2])
    between = [
        [text for text in row if abs(text.centre[0] - (left + right) / 2) < MIDWAY * (right - left)]
        for left, right in pairwise(places)
    ]
    found = [text for texts in between for text in texts]
    if any(len(texts) != 1 for texts in between[:-1]) or len(found) < len(row):
        return []
    every = sorted((*rank, *found), key=lambda text: text.centre)
    crowded = any(one.box.gap(other.box, 0) < margin.text_height for one, other in pairwise(every))
    alike = len({text.string[:1].isdigit() for text in every}) == 1 or not any(parse_number(t.string) for t in every)
    return found if crowded and alike else []


def _may_run_on(text: Text, others: list[Text], rank: list[Text], role: Role) -> bool:
    """Whether a text may be a further line of a label. An axis title is alone in its row."""
    in_row = sum(other.box.gap(text.box, 1) < 0 and other.role in (text.role, role) for other in others)
    spanned = sum(text.box.left < label.centre[0] < text.box.right for label in rank) * (role == Role.X_TICK)
    if in_row < 2 and (text.role == Role.AXIS_TITLE or (text.role != role and spanned > 1)):
        return False
    rival = text.roles[Role.VALUE] + text.roles[Role.AXIS_TITLE] * (role == Role.Y_TICK or in_row < 2)
    return text.roles[role] + text.roles[Role.AXIS_TITLE] * (role == Role.X_TICK and in_row > 1) > 0.2 * rival


def _is_counting(text: Text) -> bool:
    words = text.string.split()
    values = [number.value for word in words if (number := parse_number(word))]
    steps = np.diff(values)
    return len(values) == len(words) > 2 and steps[0] != 0 and bool(np.allclose(steps, steps[0]))


def _run_together(text: Text) -> list[Text]:
    """Crowded labels may be read as one line, such as "2010 2011 2012"."""
    return text.split([1] * len(text.string.split())) if _is_counting(text) else counted_out(text) or [text]


def _labels(blocks: list[list[Text]], margin: Margin) -> list[Label]:
    """Slanted labels end at their ticks or are centred on them, whichever spaces them more evenly."""
    ends = [float(np.mean([margin.anchor(text) for text in block])) for block in blocks]
    middles = [float(np.mean([text.centre[margin.along] for text in block])) for block in blocks]
    centred = len(blocks) > 3 and np.diff(np.sort(middles)).std() < 0.4 * np.diff(np.sort(ends)).std() - 0.5
    labels = [
        Label(join(block), at, tuple(block)) for block, at in zip(blocks, middles if centred else ends, strict=True)
    ]
    return sorted(labels, key=lambda label: label.pixel)
