"""The cells of a forest plot's table, read as whole phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.notation.intervals import estimates
from unchart.notation.numbers import parse_number
from unchart.vision.rereading import in_box, inked_words, read_again
from unchart.vision.text.general import read_general
from unchart.vision.text.reading import SUREST

SPACE = 1.3  # text heights: the widest space within a cell, which is that of a typewriter face
SURE = 0.85  # the confidence under which printed figures get a second opinion
_UNCLOSED = re.compile(r"[(\[][^)\]]*$")


def is_estimate(cell: Text, even: bool = False) -> bool:
    return any(one.is_plain and (one.is_even or not even) for one in estimates(cell.string))


def phrases(rgb: Rgb, cells: Sequence[Text]) -> list[Text]:
    """Neighbours that are only a space apart, or that a bracket holds together, as one text."""
    groups: list[list[Text]] = []
    for cell in cells:
        if groups and _runs_on(groups[-1], cell):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [_joined(rgb, group) if len(group) > 1 else group[0] for group in groups]


def _runs_on(phrase: list[Text], cell: Text) -> bool:
    gap = phrase[-1].box.gap(cell.box, 0) / cell.height
    if cell.string[0] in "([" or _UNCLOSED.search(" ".join(text.string for text in phrase)):
        return gap < 3 * SPACE
    return gap < (0.6 * SPACE if parse_number(cell.string) else SPACE)


def _joined(rgb: Rgb, cells: list[Text]) -> Text:
    """It is read again as a whole, since letters are lost or doubled where a line breaks up."""
    string, confidence = " ".join(cell.string for cell in cells), min(cell.confidence for cell in cells)
    whole = replace(in_box(cells[0], Box.around(cell.box for cell in cells)), string=string, confidence=confidence)
    again = read_again(rgb, whole) if confidence < 1 else whole
    return again if again.confidence > SURE * confidence else whole


def whole_name(rgb: Rgb, name: Text, left: float) -> Text:
    """Where rows stand close, the network may see only part of a line. `left` is where the table starts."""
    if name.confidence == 1:
        return name
    band = name.box._replace(left=left, right=name.box.right + 4 * name.height)
    own = [box for box in inked_words(rgb, band, 0.6 * name.height) if box.gap(name.box, 0) < 0]
    if not own or (box := Box.around([name.box, *own])).width < name.length + 0.7 * name.height:
        return name
    again = read_again(rgb, in_box(name, box))
    return again if again.confidence > SURE else name


def estimate_column(cells: Sequence[Text]) -> Text | None:
    """A text as wide as the column in which most estimates stand."""
    if len(figures := [cell for cell in cells if is_estimate(cell)]) < 2:
        return None
    middle = sorted(figures, key=lambda cell: cell.centre[0])[len(figures) // 2]
    own = [cell for cell in figures if cell.box.gap(middle.box, 0) < 0]
    left, right = Box.around(cell.box for cell in own).span(0)
    return in_box(middle, Box(left, 0, right, float(np.median([cell.height for cell in own]))))


def second_opinions(rgb: Rgb, printed: Sequence[Text], column: Text | None) -> Iterator[Text]:
    """Further readings of a row's cells in the column of estimates, unless those are beyond doubt."""
    if not (printed and column):
        return
    if any(cell.confidence == 1 or (cell.confidence > SURE and is_estimate(cell, even=True)) for cell in printed):
        return
    if not (whole := next(filter(is_estimate, printed), None)):
        whole = read_again(rgb, replace(column, centre=(column.centre[0], printed[0].centre[1])))
        yield whole
        if whole.confidence > SURE and is_estimate(whole, even=True):
            return
    string, confidence = read_general(rgb, whole)
    yield replace(whole, string=string, confidence=min(confidence, SUREST))
