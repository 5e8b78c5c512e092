"""The table of numbers at risk under a plot: a row of falling counts for each curve."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.colour import NEAR, Colour, ink_distance, is_grey
from unchart.drawing.primitives import Counts, Key, Part, Path, Primitive
from unchart.drawing.text import Text, join
from unchart.vision.colours import commonest, strongest
from unchart.vision.forests.tables import rows_of
from unchart.vision.rereading import in_box, inked_words, read_again
from unchart.vision.view import View

FIRST, NEXT = 14.0, 5.0  # text heights from the plot to the first row, and from a row to the next
FEWEST = 3  # counts in a row
SPACE = 0.9  # text heights between two counts, at least
NAME = 12.0  # text heights: the room for a row's name
SURE = 0.9  # the confidence under which a count is read again
DECIDED = 0.1  # by how much the costs of pairing a row with each curve differ, if the row shows whose it is
_COUNT = re.compile(r"(\d{1,3}(?:[, ]\d{3})+|\d+) ?(?:\([\d.%]*\)?)?")
_COUNTS = re.compile(r"[\d ,()%]*\d[\d ,()%]*")
_DIGITS = str.maketrans("OoDlI|i", "0001111")


@dataclass(frozen=True)
class _Row:
    columns: Floats
    counts: list[int]
    box: Box
    name: Text | None
    colour: Colour


def with_counts(marks: list[Primitive], view: View) -> list[Primitive]:
    """With the counts of each curve whose row is known. A curve with no name takes that of its row."""
    curves = [mark for mark in marks if isinstance(mark, Path) and mark.part == Part.STAIRS]
    if not (rows := _rows(view, len(curves))):
        return marks
    costs = np.array([[_cost(row, curve, view) for curve in curves] for row in rows])
    keys = [curve.style.key for curve in curves]
    listed = len(rows) == len(curves) and all(key in view.panel.legend for key in keys)
    if listed:
        places = np.argsort(np.argsort([view.panel.legend.index(key) for key in keys]))
        costs += DECIDED / 2 * np.abs(np.arange(len(rows))[:, None] - places) / len(rows)
    counted = list(marks)
    for first, second in zip(*linear_sum_assignment(costs), strict=True):
        row, style = rows[first], curves[second].style
        if listed or len(curves) == 1 or np.ptp(costs[first]) > DECIDED:
            if row.name and not style.key and len(curves) > 1:
                style = replace(
                    style, key=Key(row.name.string, row.name.box, row.colour, row.colour, view.panel.background)
                )
            counted.append(Counts(row.columns, tuple(row.counts), row.box, style))
    return counted


def _rows(view: View, wanted: int) -> list[_Row]:
    panel, height = view.panel, view.panel.text_height
    room = panel.box.grown(2 * height)._replace(top=panel.box.centre[1], bottom=np.inf)
    numbers = [text for text in view.texts if room.holds(text.centre) and _COUNTS.fullmatch(text.string)]
    rows: list[_Row] = []
    for line in rows_of(numbers):
        if line.middle > (rows[-1].box.bottom + NEXT * height if rows else panel.box.bottom + FIRST * height):
            break
        if sum(len(cell.string.split()) for cell in line.cells) > 1 and (row := _row(view, line.cells, room)):
            rows.append(row)
    if rows and len(rows) < wanted and (named := rows[0].name):  # a row whose numbers were missed still has its name
        sample, known = in_box(numbers[0], rows[0].box._replace(left=rows[0].columns[0])), rows.copy()
        for text in (text for text in view.texts if text.box.gap(named.box, 0) < 0 and room.top < text.centre[1]):
            near = min(abs(text.centre[1] - row.box.centre[1]) for row in known)
            moved = replace(sample, centre=(sample.centre[0], text.centre[1]), confidence=0.0)
            if height < near < NEXT * height and (row := _row(view, [moved], room)):
                rows.append(row)
    return sorted(rows, key=lambda row: row.box.top)


def _row(view: View, cells: list[Text], room: Box) -> _Row | None:
    """Lone digits are easily missed and close counts run together, so the ink says where the counts stand."""
    top, bottom = np.median([cell.box.span(1) for cell in cells], axis=0).tolist()
    height, start = bottom - top, min(view.panel.box.left, cells[0].box.left)
    found = []
    for box in inked_words(view.page, Box(start - 1.5 * height, top, room.right + height, bottom), SPACE * height):
        text = next((cell for cell in cells if np.abs(np.subtract(cell.box, box)[::2]).max() < height / 2), None)
        text = text if text and text.confidence > SURE else read_again(view.page, in_box(cells[0], box))
        if box.right > start and (match := _COUNT.fullmatch(text.string.translate(_DIGITS))):
            found.append((box, int(re.sub(r"\D", "", match[1]))))
    counts = [count for _, count in found]
    if len(counts) < FEWEST or np.sign(np.diff(counts)).sum() >= 0:  # late entries may raise the first few
        return None
    box = Box.around(box for box, _ in found)
    before = box._replace(left=box.left - NAME * height, right=box.left)
    names = sorted((text for text in view.texts if before.holds(text.centre)), key=lambda text: text.centre[0])
    above = before._replace(right=box.left + NAME * height).moved(0, -1.5 * height)
    names = [text for text in names if not text.angle] or [
        text for text in view.texts if above.holds(text.centre) and not _COUNTS.fullmatch(text.string)
    ]
    name = replace(in_box(names[0], Box.around(t.box for t in names)), string=join(names)) if names else None
    paper = commonest(view.page[box.window])
    sample = before._replace(left=max(before.left / 2 + before.right / 2, 0), right=found[0][0].right)
    pixels = view.page[sample.window].reshape(-1, 3)
    colour = strongest(pixels[np.ptp(pixels, axis=1) >= 0.7 * np.ptp(pixels, axis=1).max()], paper)
    whole = Box.around([box, name.box if name else box])
    return _Row(np.array([box.centre[0] for box, _ in found]), counts, whole, name, colour)


def _cost(row: _Row, curve: Path, view: View) -> float:
    """By name, by colour, and by the rule that no more can be at risk than survive."""
    cost, key = 0.0, curve.style.key
    if key and row.name:
        cost += 1 - SequenceMatcher(None, key.name.casefold(), row.name.string.casefold()).ratio()
    if not is_grey(row.colour):
        cost += min(ink_distance(row.colour, curve.style.colour, view.panel.background) / NEAR, 2) / 2
    if scale := view.panel.left.calibration:
        levels = scale.value(np.interp(row.columns - view.panel.text_height / 2, *curve.points.T))
        if levels[0] > levels[-1]:
            cost += 2 * float((np.divide(row.counts, row.counts[0]) - levels / levels[0]).clip(0).max())
    return cost
