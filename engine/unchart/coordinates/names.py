"""Series names that have no swatch: beside their series, in its colour, or above its column."""

import re
from collections.abc import Sequence

import numpy as np

from unchart.drawing.box import Box
from unchart.drawing.colour import is_grey
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.notation.numbers import parse_number

LONGEST = 130  # characters; a longer text is a note
OTHER_COLOUR = 45.0  # levels between two lines of text that are not one name


def bare_names(texts: Sequence[Text]) -> list[Key]:
    """What the network takes for names, each with any further lines of its paragraph."""
    named = {text for text in texts if text.roles[Role.LEGEND] > 0.4}
    worded = [
        text
        for text in texts
        if text in named or (text.role == Role.NOTE and is_level(text) and text.length < 16 * text.height)
    ]
    blocks = [block for block in wrap(worded, 0.7) if 3 * len(named.intersection(block)) >= len(block) > 0]
    names = as_names([text for text in texts if text in named or any(text in block for block in blocks)])
    return [name for name in names if len(name.name) < LONGEST]


def as_names(texts: list[Text]) -> list[Key]:
    """Wrapped lines are one name only if they share a colour."""
    names = []
    for block in wrap(texts, 0.8):
        cuts = [i for i in range(1, len(block)) if np.linalg.norm(block[i].colour - block[i - 1].colour) > OTHER_COLOUR]
        for first, last in zip([0, *cuts], [*cuts, len(block)], strict=True):
            lines = block[first:last]
            main, box = max(lines, key=lambda line: line.length), Box.around(line.box for line in lines)
            names.append(Key(join(lines), box, main.colour, main.colour, main.background))
    return names


def column_heads(plot: Box, texts: Sequence[Text], text_height: float) -> list[Key]:
    """Short labels side by side just above lying bars, whatever the network takes them for."""
    short = [t for t in texts if is_level(t) and t.length < 0.7 * plot.width and not parse_number(t.string)]
    over = [t for t in short if t.box.gap(plot, 0) < -0.3 * t.length and t.centre[1] < plot.top + text_height]
    heads = [name for name in as_names(over) if name.box.bottom > plot.top - 2.5 * text_height]
    return heads if len(heads) > 1 else []


def coloured_names(plot: Box, texts: Sequence[Text]) -> list[Key]:
    """Words in colour within a plot name the series of that colour."""
    inside = [
        t
        for t in texts
        if is_level(t)
        and t.box.distance(plot) < t.height
        and t.centre[1] > plot.top
        and re.search(r"[^\W\d]{3}", t.string)
    ]
    return [name for name in as_names(inside) if not is_grey(name.colour)]
