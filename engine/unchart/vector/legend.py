"""Legend entries: the small shapes beside each name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.drawing.box import Box
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text, is_level, join
from unchart.intake.objects import Shape
from unchart.vector.looks import Look, fill_look, main_colour, symbol_of
from unchart.vector.shapes import is_rectangle, rule_axis
from unchart.vision.maps import Ink, Maps

WIDEST, TALLEST = 10.0, 3.2  # text heights: the largest swatch
FARTHEST = 4.5  # text heights from a swatch to its name
IN_LINE = 0.75  # pixels within which the swatches of one legend line up
LIKELY = 0.75  # the support from which a name and the shapes beside it are an entry


@dataclass(frozen=True, eq=False)
class _Entry:
    text: Text
    parts: list[Shape]
    box: Box
    support: float  # from the network: that the text is a name, and the shapes a swatch


def find_keys(
    rgb: Rgb, maps: Maps, texts: Sequence[Text], shapes: Sequence[Shape]
) -> tuple[dict[Key, Look], set[Text], set[Shape]]:
    """Each entry with its look, and the texts and shapes that the entries use."""
    names = [text for text in texts if is_level(text)]
    if not names or not shapes:
        return {}, set(), set()
    boxes = np.array([shape.box for shape in shapes])
    least = 0.8 * float(np.median([text.height for text in names]))
    sides = [[e for text in names if (e := _entry(maps, text, names, shapes, boxes, side, least))] for side in (-1, 1)]
    entries = max(map(_confirmed, sides), key=_support)
    blocks = _wrapped(entries, names)
    keys = dict(_key(rgb, entry, blocks[entry]) for entry in entries)
    return keys, {line for block in blocks.values() for line in block}, {part for e in entries for part in e.parts}


def _entry(
    maps: Maps, text: Text, texts: list[Text], shapes: Sequence[Shape], boxes: Floats, side: int, least: float
) -> _Entry | None:
    size, box = max(text.height, least), text.box
    gaps = box.left - boxes[:, 2] if side < 0 else boxes[:, 0] - box.right
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    rows = (boxes[:, 1] + boxes[:, 3]) / 2
    beside = (np.abs(rows - box.centre[1]) < 0.9 * size) & (widths < WIDEST * size) & (heights < TALLEST * size)
    beside &= (gaps > -0.3 * size) & (np.maximum(widths, heights) > 0.15 * size)
    near = np.flatnonzero(beside & (gaps < FARTHEST * size) & (widths > 0.1 * size))
    if not len(near):
        return None
    first = near[(gaps[near] + 2 * np.abs(rows[near] - box.centre[1])).argmin()]
    level = np.flatnonzero(beside & (np.abs(rows - rows[first]) < 0.3 * size) & (gaps >= gaps[first] - 0.6 * size))
    own, reach = [], gaps[first] + widths[first]
    for index in sorted(level.tolist(), key=lambda index: gaps[index])[:24]:
        if gaps[index] > reach + 0.7 * size:
            break
        span = Box.around([Box(*boxes[index].tolist()), box])
        if not any(other is not text and other.box.share_in(span) > 0.5 for other in texts):
            own.append(index)
            reach = max(reach, gaps[index] + widths[index])
    if not own:
        return None
    parts = [shapes[index] for index in sorted(own)]
    swatch = Box.around(part.box for part in parts)
    seen = maps.ink[Ink.SWATCH][swatch.grown(1).scaled(1 / maps.stride).window]
    measure = text.roles[Role.X_TICK] + text.roles[Role.Y_TICK] + text.roles[Role.VALUE]
    measure += 2 * maps.mean(swatch.grown(1), Ink.AXIS, Ink.BAR, Ink.SLICE)
    if all(np.abs(main_colour(part.paint, text.background) - text.background).max() < 4 for part in parts):
        return None
    return _Entry(text, parts, swatch, float(seen.max(initial=0)) + 0.6 * text.roles[Role.LEGEND] - 0.6 * measure)


def _confirmed(entries: list[_Entry]) -> list[_Entry]:
    """Swatches of one size that stand in line and differ in paint bear one another out."""
    nearest: dict[Shape, _Entry] = {}
    for entry in sorted(
        entries, key=lambda entry: -abs(entry.box.centre[1] - entry.text.box.top - entry.text.height / 2)
    ):
        if (other := nearest.get(entry.parts[0])) is None or other.text.centre[1] > entry.text.centre[1] - 1:
            nearest[entry.parts[0]] = entry
    entries = list(nearest.values())
    entries = [
        a
        for a in entries
        if not any(b.text.centre[1] < a.text.centre[1] - 1 and not set(a.parts).isdisjoint(b.parts) for b in entries)
    ]

    def in_line(a: _Entry, b: _Entry) -> bool:
        column = abs(a.box.centre[0] - b.box.centre[0]) < IN_LINE and a.box.gap(b.box, 1) < 5 * a.text.height
        row = abs(a.box.centre[1] - b.box.centre[1]) < IN_LINE and a.text.box.gap(b.box, 0) < 15 * a.text.height
        looks = ([(part.paint, len(part.points)) for part in entry.parts] for entry in (a, b))
        spaced = abs(a.box.gap(a.text.box, 0) - b.box.gap(b.text.box, 0)) < 1.5 * a.text.height
        return (column or row) and spaced and next(looks) != next(looks)

    def support(entry: _Entry) -> float:
        others = [other.support for other in entries if other is not entry and in_line(entry, other)]
        return entry.support + (0.6 + 0.5 * max(others) if others else -0.15)

    return [entry for entry in entries if support(entry) >= LIKELY]


def _support(entries: list[_Entry]) -> float:
    """In a row of entries each swatch lies between two names, and belongs to the nearer."""
    return sum(
        1 + e.support - 0.5 * e.box.gap(e.text.box, 0) / e.text.height + 0.15 * (e.box.left < e.text.box.left)
        for e in entries
    )


def _wrapped(entries: list[_Entry], texts: list[Text]) -> dict[_Entry, list[Text]]:
    """The lines of each name. Further lines keep to the column of the first, and follow it closely."""
    blocks, heads = {entry: [entry.text] for entry in entries}, {entry.text for entry in entries}
    for text in sorted((text for text in texts if text not in heads), key=lambda text: text.centre[1]):
        for entry, block in blocks.items():
            last, height = block[-1].box, max(block[-1].height, text.height)
            below = last.centre[1] < text.centre[1] and text.box.top - last.bottom < 0.9 * height
            above = 0 < last.centre[1] - text.centre[1] < 1.7 * height and entry.box.centre[1] < last.top + 0.2 * height
            named = text.roles[Role.LEGEND] + text.roles[Role.NOTE] > 0.3 or text.box.gap(last, 1) < 0.5 * height
            indented = below and text.role == Role.LEGEND and 0 < text.box.left - block[0].box.left < 2 * height
            if (below or above) and named and (indented or abs(text.box.left - last.left) < 0.35 * height):
                block.insert(len(block) if below else 0, text)
                break
    return blocks


def _key(rgb: Rgb, entry: _Entry, block: list[Text]) -> tuple[Key, Look]:
    paper, size = entry.text.background, entry.text.height
    parts = [part for part in entry.parts if not _is_backing(part, entry.parts)]
    strokes = [part for part in parts if not part.closed and rule_axis(part) == 1]
    line = max(strokes, key=lambda part: part.box.width, default=None)
    if line and line.box.width < 0.6 * entry.box.width and len(strokes) < 2:
        line = None
    if line and len(parts) == 2 and abs(entry.box.width - entry.box.height) < 1:  # a plus
        line = None
    rest = [
        part
        for part in parts
        if part is not line and (not line or part.box.width < 0.9 * entry.box.width or part.closed)
    ]
    middle = min(rest, key=lambda part: (not part.closed, abs(part.box.centre[0] - entry.box.centre[0])), default=None)
    together = [
        p
        for p in rest
        if middle and p.closed == middle.closed and abs(p.box.centre[0] - middle.box.centre[0]) < 0.1 * size
    ]
    symbol = (
        symbol_of(together) if together and abs(together[0].box.width - together[0].box.height) < 1.5 * size else None
    )
    if line:
        look = Look(main_colour(line.paint, paper), line.paint, symbol)
    elif middle and middle.closed:
        filled = fill_look(rgb, together[-1], paper)
        colour = filled.colour if is_rectangle(middle) and middle.paint.fill else main_colour(middle.paint, paper)
        outline = middle.paint if not middle.paint.fill and middle.box.width > 1.5 * middle.box.height else None
        look = Look(colour, outline, None if outline else symbol, filled.fill, filled.texture)
    else:
        look = Look(main_colour(parts[-1].paint, paper), None if symbol else parts[-1].paint, symbol)
    swatch = entry.box.grown(max(part.paint.width for part in parts) / 2 + 0.5)
    box = Box.around(text.box for text in block)
    return Key(join(block), box, look.colour, look.colour, paper, swatch, bool(look.line)), look


def _is_backing(part: Shape, parts: list[Shape]) -> bool:
    """The patch of the plot's background that some programs put behind each swatch."""
    fill = part.paint.fill
    plain = bool(fill) and max(fill[:3]) - min(fill[:3]) < 12 and min(fill[:3]) > 225 if fill else not part.paint.fill
    larger = all(other.box.share_in(part.box.grown(1)) > 0.9 or not other.box.area for other in parts)
    return part is parts[0] and len(parts) > 1 and bool(fill) and plain and larger and is_rectangle(part)
