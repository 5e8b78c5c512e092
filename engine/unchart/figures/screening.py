"""Turns a part of a document's page away on its own objects, where they show that it is a table or has no numbers.

Whatever leaves a doubt is drawn and looked at: a wasted look costs time, but a wrong refusal costs a chart.
"""

import re
from collections.abc import Sequence

import numpy as np

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.intake.objects import Graphic, Run

RECTANGLE = 5  # segments, at most
LETTER = 2.5  # ems: a filled path or a bitmap that is no higher may be text, whatever its length
LETTER_SEGMENTS = 10  # of most digits' outlines, at least
LETTERS = 3  # different ones
TEXT_SEGMENTS = 100  # from which one path may hold several lines
PICTURE = 6.0  # ems both ways, from which a bitmap may hold a chart
SLICE = 3.0  # ems: the radius of the smallest pie
SHORT = 5  # characters: such a line may be a number in a font whose letters are mapped wrongly
SHARED = 0.25  # ems within which two sides lie on one line of a table
TINTS, CELLS_A_TINT = 6, 4  # a table repeats a few fills, where a heat map has one a cell
ON_A_LINE = 2  # other sides on each line of a table, at least; a segment of a stack has one
STRAYS = 0.05  # graphics for each cell that need not line up, such as underlines
EMPTY = 0.2  # the share of a table's tinted cells that may hold no text
NUMBER = re.compile(r"\W*\w{0,3}\W*\d[\d\W]*(\w+[\d\W]*)?|.*(\d ?%|[$€£¥] ?\d).*|.*[:(] ?\d\S*")  # or a name with one


def may_be_chart(graphics: Sequence[Graphic], lines: Sequence[Run], em: float) -> bool:
    """`graphics` and `lines` are those of one region."""
    if _may_hide_text(graphics, em) or _may_be_pie(graphics, em):
        return True
    return _may_have_numbers(lines) and not _is_table(graphics, lines, em)


def _may_hide_text(graphics: Sequence[Graphic], em: float) -> bool:
    """Whether there may be labels that the text layer lacks, in a bitmap or as outlines."""
    letters = set[tuple[int, int]]()  # arrowheads and bullets are all alike
    for box, segments, pixels, paint in graphics:
        side = min(box.width, box.height)
        if (pixels and side > PICTURE * em) or segments > TEXT_SEGMENTS:
            return True
        if pixels or (paint.fill and segments >= LETTER_SEGMENTS and side < LETTER * em):
            letters.add((segments, pixels))
    return len(letters) >= LETTERS


def _may_be_pie(graphics: Sequence[Graphic], em: float) -> bool:
    """A pie needs no numbers. Its slices have curves, differ in colour, and their boxes overlap or touch."""
    curved = (graphic for graphic in graphics if graphic.paint.fill and graphic.segments > RECTANGLE)
    large = [graphic for graphic in curved if max(graphic.box.width, graphic.box.height) > SLICE * em]
    return any(a.paint.fill != b.paint.fill and a.box.distance(b.box) < em for a in large for b in large)


def _may_have_numbers(lines: Sequence[Run]) -> bool:
    """Labels in a row may have been joined into one line."""
    strings = [line.text.string for line in lines]
    numbers = sum(len(re.findall(r"\d[\d.,]*", string)) for string in strings if NUMBER.fullmatch(string[:200]))
    in_rows = any(len(re.findall(r"\d\S*", string)) > max(len(string.split()) / 3, 2) for string in strings)
    return numbers > 1 or in_rows or sum(len(string) <= SHORT for string in strings) > 2


def _is_table(graphics: Sequence[Graphic], lines: Sequence[Run], em: float) -> bool:
    """Whether all are rules, or cells that hold text, and their sides line up. A mark ends where its value takes it."""
    if any(graphic.segments > RECTANGLE for graphic in graphics):
        return False
    cells = [graphic for graphic in graphics if min(graphic.box.width, graphic.box.height) > 2 * SHARED * em]
    tints = len({cell.paint.fill for cell in cells})
    slanted = any(cell.segments < RECTANGLE - 1 for cell in cells)
    if slanted or not 0 < tints <= min(TINTS, len(cells) / CELLS_A_TINT):
        return False
    places = np.array([line.text.centre for line in lines]).reshape(-1, 2)
    if sum(not _holds_any(cell.box, places) for cell in cells) > EMPTY * len(cells):
        return False
    sides = np.array([graphic.box for graphic in graphics]).reshape(-1, 2, 2)
    free = _has_free_end(sides[..., 0], SHARED * em) | _has_free_end(sides[..., 1], SHARED * em)
    return bool(free.sum() <= STRAYS * len(cells))


def _holds_any(box: Box, places: Floats) -> bool:
    return bool(((places > box[:2]) & (places < box[2:])).all(axis=1).any())


def _has_free_end(spans: Floats, reach: float) -> Mask:
    """For each of `(n, 2)` spans, whether too few others end where it does."""
    ends = np.sort(spans.ravel())
    near = np.searchsorted(ends, spans + reach, "right") - np.searchsorted(ends, spans - reach)
    own = 1 + (np.diff(spans) <= reach)
    return np.asarray((near - own < ON_A_LINE).any(axis=1))
