"""The parts of a vector page that may hold figures: clusters of graphics, with the labels around them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.figures.screening import may_be_chart
from unchart.intake.objects import Graphic, Run
from unchart.intake.size import largest_scale

RULE = 0.003  # of the page's longer side: a thinner graphic is a rule
THIN_MARKS = 12  # lengths of rules on one base, from which they may be data
SMALLEST = 0.045  # of the page's longer side, for the graphics of a figure
GAP = 1.5  # ems of clear space between the parts of one figure
APART = 4.5  # ems from a figure to text that goes with it
LABELS = 24.0  # ems from a figure's graphics to the far end of its labels
WORD = re.compile(r"[\u3000-\ud7ff]{3}|[^\W\d]{2,}")  # or three characters of a script with no spaces
PROSE = 4  # words in a line of running text, at least
PARAGRAPH = 3  # such lines, one under another
DOCUMENT = 80  # words on a page; with fewer it may be a figure sent alone, which is read even as a sketch
LETTER = 19.0  # pixels to the em at which a figure is drawn
UNLETTERED = 1_000_000  # pixels of a figure that has no text layer to show its scale


class Region(NamedTuple):
    box: Box
    neighbours: list[Box]  # around the graphics of the other regions
    zoom: float  # the pixels to draw for each pixel of the page
    text_height: float | None  # in the page's pixels


def may_hold_figures(graphics: Sequence[Graphic], frame: Box) -> bool:
    """False for a page of nothing but text, rules and backgrounds."""
    side = max(frame.width, frame.height)
    solid = [graphic for graphic in graphics if min(graphic.box.width, graphic.box.height) > RULE * side]
    large = any(
        max(graphic.box.width, graphic.box.height) > SMALLEST * side
        for graphic in solid
        if graphic.pixels or graphic.segments > 5
    )
    return large or len(solid) > 1 or _are_thin_marks(graphics, RULE * side)


def _are_thin_marks(graphics: Sequence[Graphic], step: float) -> bool:
    """Whether many rules that stand side by side differ in length, as narrow bars and stems do."""
    for axis in (0, 1):
        lengths: dict[tuple[int, int], set[int]] = {}
        for box in (graphic.box for graphic in graphics):
            first, last = (round(end / step) for end in box.span(axis))
            for foot in ((0, first), (1, last)):
                lengths.setdefault(foot, set()).add(last - first)
        if any(len(own) >= THIN_MARKS for own in lengths.values()):
            return True
    return False


def find_regions(graphics: Sequence[Graphic], lines: Sequence[Run], frame: Box) -> list[Region]:
    prose = _paragraphs(lines)
    labels = [line for line in lines if line not in prose]
    centres = np.array([line.text.centre for line in prose]).reshape(-1, 2)
    drawn = [graphic for graphic in graphics if not _is_backdrop(graphic, centres, frame)]
    if not drawn:
        return []
    em = float(np.median([line.em for line in labels or lines] or [frame.height / 60]))
    everything = [*(graphic.box for graphic in drawn), *(line.text.box for line in labels)]
    boxes = (
        _clusters(everything + _side_by_side([graphic.box for graphic in drawn], em), GAP * em, frame)
        if prose
        else [Box.around(everything)]
    )
    held = {box: [graphic for graphic in drawn if box.grown(1).holds(graphic.box.centre)] for box in boxes}
    inked = {box: Box.around(g.box for g in own) for box, own in held.items() if may_hold_figures(own, frame)}
    inked = {box: ink for box, ink in inked.items() if min(ink.width, ink.height) > SMALLEST * min(frame[2:])}
    strays = [part for part in everything if not any(box.holds(part.centre) for box in inked)]
    cuts = [
        _with_strays(box, strays, em).within(ink.grown(LABELS * em)) if prose else box for box, ink in inked.items()
    ]
    regions = [
        _region(cut.grown(em).within(frame), [ink for other, ink in inked.items() if other != box], held[box], labels)
        for cut, box in zip(cuts, inked, strict=True)
    ]
    if not prose and sum(len(WORD.findall(line.text.string)) for line in lines) < DOCUMENT:
        return regions
    return [
        region
        for region, box in zip(regions, inked, strict=True)
        if may_be_chart(held[box], [line for line in lines if region.box.holds(line.text.centre)], em)
    ]


def _side_by_side(boxes: list[Box], em: float) -> list[Box]:
    """Bridges between neighbours that stand on one level, as bars with no axis do."""
    feet: dict[int, list[Box]] = {}
    for box in boxes:
        feet.setdefault(round(box.bottom), []).append(box)
    pairs = (pair for row in feet.values() for pair in pairwise(sorted(row)))
    return [
        Box(a.right, a.bottom - 1, b.left, a.bottom)
        for a, b in pairs
        if abs(a.width - b.width) < 1 and a.height != b.height and GAP * em < b.left - a.right < 3 * a.width < 30 * em
    ]


def _with_strays(box: Box, strays: list[Box], em: float) -> Box:
    """With what stands a little apart above, below or beside it, such as a legend."""
    for reach in (APART * em, GAP * em, GAP * em):
        box = Box.around(
            [box, *(part for part in strays if part.distance(box) < reach and part.width < box.width + 4 * em)]
        )
    return box


def _paragraphs(lines: Sequence[Run]) -> set[Run]:
    """Running text: several long lines one under another, in about the page's main type."""
    blocks: list[list[Run]] = []
    ems = np.repeat([line.em for line in lines], [len(line.text.string) for line in lines])
    least = 0.8 * float(np.median(ems)) if len(ems) else 0
    lines = [line for line in lines if line.em > least or len(line.text.string) > 60]
    for line in (line for line in lines if len(WORD.findall(line.text.string)) >= PROSE):
        last = blocks[-1][-1] if blocks else None
        if (
            last
            and 0 < line.start[1] - last.start[1] < 1.9 * line.em
            and abs(line.start[0] - last.start[0]) < 3 * line.em
        ):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    prose = {line for block in blocks if len(block) >= PARAGRAPH for line in block}
    return prose if len(prose) > 2 * PARAGRAPH else set()


def _is_backdrop(graphic: Graphic, prose: Floats, frame: Box) -> bool:
    """A tint, a picture or a frame behind running text, or white that only clears the page."""
    box, paint = graphic.box, graphic.paint
    if box.area < 0.02 * frame.area or graphic.segments > 20:
        return False
    if not paint.stroke and paint.fill and min(paint.fill[:3]) > 252:
        return True
    return int(((prose > box[:2]) & (prose < box[2:])).all(axis=1).sum()) >= PARAGRAPH


def _clusters(boxes: list[Box], gap: float, frame: Box) -> list[Box]:
    """The boxes around groups of boxes that are within `gap` of one another. None overlaps another."""
    cell = max(gap / 4, max(frame.width, frame.height) / 600)
    mask = np.zeros((int(frame.height / cell) + 1, int(frame.width / cell) + 1), np.uint8)
    for box in boxes:
        mask[box.grown(gap / 2).scaled(1 / cell).window] = 1
    while True:
        count, _, stats, _ = cv2.connectedComponentsWithStats(mask)
        found = [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats[1:count].tolist()]
        if all(area == box.area for box, area in zip(found, stats[1:count, 4].tolist(), strict=True)):
            return [box.scaled(cell) for box in found]
        for box in found:
            mask[box.window] = 1


def _region(box: Box, neighbours: list[Box], graphics: list[Graphic], lines: Sequence[Run]) -> Region:
    """A bitmap is read at its own resolution, and paths at the one that their smallest common type needs."""
    own = [line for line in lines if box.holds(line.text.centre) and line.text.length > 0]
    bitmap = max((g for g in graphics if g.pixels), key=lambda graphic: graphic.box.area, default=None)
    most = largest_scale(box.width, box.height)
    if bitmap and bitmap.box.area > 0.2 * box.area and sum(bitmap.box.holds(line.text.centre) for line in own) < 4:
        least = (0.2 * UNLETTERED / box.area) ** 0.5
        return Region(box, neighbours, min(max((bitmap.pixels / bitmap.box.area) ** 0.5, least), most), None)
    if len(own) < 5:
        return Region(box, neighbours, min((UNLETTERED / box.area) ** 0.5, most), None)
    em = float(np.percentile([line.em for line in own], 30))
    return Region(box, neighbours, min(max(LETTER / em, (0.3 * UNLETTERED / box.area) ** 0.5), most), 0.72 * em)
