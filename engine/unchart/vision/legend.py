"""Legend entries: the swatch beside each name."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from unchart.arrays import Mask, Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED, Colour, is_grey
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.notation.numbers import parse_number
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import commonest, contrast, strongest
from unchart.vision.maps import Ink, Maps

REACH = 7.0  # text heights: the longest swatch with the space after it
SPOT_REACH = 4.5  # text heights from a name in a list to the far side of its spot
MOST_NOTES = 80
LONGEST = 30  # characters; a longer line beside an icon is more likely a note
CLEAR = 0.7  # the sureness from which a swatch needs no neighbour
FAINTEST = 18.0  # levels from the background


def find_keys(rgb: Rgb, maps: Maps, texts: Sequence[Text]) -> tuple[list[Key], set[Text]]:
    """The legend's entries, and their texts."""
    level = [text for text in texts if is_level(text) and text.string.strip()]
    sides = [{text: found for text in level if (found := _swatch(rgb, maps, text, texts, side))} for side in (-1, 1)]
    swatches = max(map(_confirmed, sides), key=_support)
    if len(swatches) == 1 and all(parse_number(t.string) and t.role != Role.LEGEND for t in swatches):
        swatches = {}  # a printed value beside its mark
    swatches = swatches or _listed(rgb, level)
    bare = [text for text in texts if text not in swatches and text.roles[Role.LEGEND] > 0.4]
    wide, high = 1.5 * np.median([(box.width, box.height) for box, _ in swatches.values()] or [(0, 0)], axis=0)
    clear = {
        t: (box, sure)
        for t, (box, sure) in swatches.items()
        if sure > CLEAR and (box.width < wide or box.height < high)
    }
    swatches |= {t: (box, 0.0) for t in swatches if t not in clear and (box := _like_its_neighbours(rgb, t, clear))}
    swatches |= {text: (box, 0.0) for text in bare if (box := _like_its_neighbours(rgb, text, swatches))}
    bare = [text for text in bare if text not in swatches]
    blocks = {text: [text] for text in swatches}
    for block in wrap([*swatches, *bare]):
        head = next((line for line in block if line in swatches), None)
        for line in block:
            if line in swatches:
                head = line if not blocks[line][1:] else head
            elif head and _continues(line, head, swatches[head][0]):
                blocks[head].append(line)
    legend = [_key(rgb, sorted(block, key=lambda t: t.centre[1]), swatches[head][0]) for head, block in blocks.items()]
    return legend, {line for block in blocks.values() for line in block}


def _confirmed(swatches: dict[Text, tuple[Box, float]]) -> dict[Text, tuple[Box, float]]:
    """A doubtful swatch counts only in line with another, since a curve may pass beside a label."""

    def in_line(a: Box, b: Box) -> bool:
        return (
            a is not b
            and min(abs(a.centre[0] - b.centre[0]), abs(a.centre[1] - b.centre[1])) < 3
            and a.distance(b) < 40 * a.width
        )

    boxes = [box for box, _ in swatches.values()]
    return {
        text: (box, sure)
        for text, (box, sure) in swatches.items()
        if sure > CLEAR or any(in_line(box, other) for other in boxes)
    }


def _listed(rgb: Rgb, texts: Sequence[Text]) -> dict[Text, tuple[Box, float]]:
    """Notes in a column, each after a spot of its own colour, are a legend, though they look like a menu or a table."""
    notes = [text for text in texts if text.role in (Role.NOTE, Role.LEGEND) and not parse_number(text.string)]
    for block in sorted(wrap(notes[:MOST_NOTES], 1.8), key=len, reverse=True):
        spots = {text: box for text in block if len(block) > 1 and (box := _spot(rgb, text, texts))}
        column = np.median([box.centre[0] for box in spots.values()] or [0])
        spots = {text: box for text, box in spots.items() if abs(box.centre[0] - column) < 0.3 * text.height}
        colours = [commonest(rgb[box.window]) for box in spots.values()]
        distinct = all(np.linalg.norm(a - b) > 2 * FAINTEST for a, b in combinations(colours, 2))
        if len(spots) > max(1, 0.6 * len(block)) and distinct and not all(map(is_grey, colours)):
            return {text: (box, 1.0) for text, box in spots.items()}
    return {}


def _spot(rgb: Rgb, text: Text, texts: Sequence[Text]) -> Box | None:
    """The nearest small solid patch before a text, or within its box, if it was taken for a letter."""
    size = text.height
    strip = _strip(text, texts, -1, size).within(text.box.grown(SPOT_REACH * size))
    rows, columns = strip._replace(right=text.box.left + 1.2 * size).window
    inked = contrast(rgb[rows, columns], _paper(rgb, text.box)) > 2 * FAINTEST
    solid = [
        blob.box.moved(columns.start, rows.start)
        for blob in (find_blobs(inked) if inked.size else ())
        if 0.45 * size < min(blob.own.shape) and max(blob.own.shape) < 1.6 * size and blob.own.mean() > 0.72
    ]
    level = [box for box in solid if abs(box.centre[1] - text.centre[1]) < 0.4 * size]
    return max(level, key=lambda box: box.left, default=None)


def _support(swatches: dict[Text, tuple[Box, float]]) -> float:
    """In a row of entries each swatch lies between two names, and belongs to the nearer: most often the next."""
    return sum(
        sure + text.roles[Role.LEGEND] - 0.8 * box.gap(text.box, 0) / text.height + 0.15 * (box.left < text.box.left)
        for text, (box, sure) in swatches.items()
    )


def _like_its_neighbours(rgb: Rgb, text: Text, swatches: dict[Text, tuple[Box, float]]) -> Box | None:
    """Ink where the other entries of a name's row or column have their swatches."""
    for other, (box, _) in swatches.items():
        edge = 0 if box.left < other.box.left else 2
        across, down = text.box[edge] - other.box[edge], text.centre[1] - other.centre[1]
        swallowed = edge == 0 and abs(text.box.left - box.left) < 0.5 * other.height  # its key was taken for a letter
        in_column = (swallowed or abs(across) < 0.4 * other.height) and abs(down) < 5 * other.height
        across *= not in_column or not swallowed
        if in_column or (abs(down) < 0.4 * other.height and text.box.gap(other.box, 0) < 3 * REACH * other.height):
            moved = Box(box.left + across, box.top + down, box.right + across, box.bottom + down).grown(1.5)
            inked = contrast(rgb[moved.window], _paper(rgb, text.box)) > FAINTEST
            if inked.size and (found := _nearest_blob(inked, 1, np.inf)) and abs(found.centre[1] - len(inked) / 2) < 3:
                return Box(*np.add(found, (moved.window[1].start, moved.window[0].start) * 2).tolist())
    return None


def _continues(line: Text, head: Text, swatch: Box) -> bool:
    """A legend's own title stands over the swatches; a wrapped name keeps to the column of the names."""
    return abs(line.box.left - head.box.left) < 0.5 * head.height and (
        line.centre[1] > head.centre[1] or swatch.centre[1] < head.box.top + 0.2 * head.height
    )


def _swatch(rgb: Rgb, maps: Maps, text: Text, texts: Sequence[Text], side: int) -> tuple[Box, float] | None:
    """The ink next to a text on one side, if it passes for a swatch, and how sure that is."""
    size, named = max(text.height, 7.0), text.roles[Role.LEGEND]
    strip = _strip(text, texts, side, size)
    seen = maps.ink[Ink.SWATCH][strip.scaled(1 / maps.stride).window]
    if not seen.size or seen.max() + named < 0.5 or named < max(0.03, 0.3 * text.roles[Role.VALUE]):
        return None
    rows, columns = strip.window
    inked = contrast(rgb[rows, columns], _paper(rgb, text.box)) > FAINTEST
    if not inked.size:
        return None
    upright = inked.all(axis=0)
    inked[:, upright] = upright.sum() > 3  # fewer are the legend's frame
    cells = [
        ((np.arange(count) + part.start) / maps.stride).astype(int).clip(0, most - 1)
        for count, part, most in zip(inked.shape, strip.window, maps.plot.shape, strict=True)
    ]
    probability = maps.ink[Ink.SWATCH][np.ix_(*cells)]
    ruled = maps.ink[Ink.AXIS][np.ix_(*cells)] + maps.ink[Ink.GRID][np.ix_(*cells)]
    inked &= (probability > 0.15) if probability.max() > 0.7 else (ruled < 0.5)
    if not (found := _nearest_blob(inked, side, size)):
        return None
    apart = found.left > 0 and found.right < inked.shape[1] + (side < 0) and found.top > 0 and found.bottom < len(inked)
    sure = float(probability[found.window].max()) + 0.25 * apart * (found.width > 0.4 * size)
    found = Box(*np.add(found, (columns.start, rows.start) * 2).tolist())
    sure *= len(text.string) < LONGEST or named > 0.5
    close = found.gap(text.box, 0) < 2.5 * size and found.width >= 3 and found.gap(text.box, 1) < 0
    return (found, sure) if close and sure + 0.35 * named >= 0.5 else None


def _strip(text: Text, texts: Sequence[Text], side: int, size: float) -> Box:
    """The space beside a text, up to the next text."""
    box = text.box
    near, far = (box.left - 1, box.left - REACH * size) if side < 0 else (box.right + 1, box.right + REACH * size)
    for other in texts:
        facing = other.box.right + 1 if side < 0 else other.box.left - 1
        if other.box.gap(box, 1) < -0.3 * size and side * near < side * facing < side * far:
            far = facing
    return Box(min(near, far), box.centre[1] - 0.85 * size, max(near, far), box.centre[1] + 0.85 * size)


def _nearest_blob(inked: Mask, side: int, size: float) -> Box | None:
    """Dashes count as one blob."""
    used = np.flatnonzero(inked[len(inked) // 4 : len(inked) - len(inked) // 4].any(axis=0))
    if not len(used):
        return None
    used = np.split(used, np.flatnonzero(np.diff(used) > 1.1 * size) + 1)[0 if side > 0 else -1]
    lit = np.flatnonzero(inked[:, used].any(axis=1))
    lit = min(np.split(lit, np.flatnonzero(np.diff(lit) > 1) + 1), key=lambda run: np.abs(run - len(inked) / 2).min())
    return Box(used[0], lit[0], used[-1] + 1, lit[-1] + 1)


def _paper(rgb: Rgb, box: Box) -> Colour:
    return commonest(rgb[box.grown(2).window])


def _key(rgb: Rgb, block: list[Text], swatch: Box) -> Key:
    box = Box.around(line.box for line in block)
    paper = _paper(rgb, box)
    patch = rgb[swatch.window]
    inked, vivid = contrast(patch, paper) > 2 * FAINTEST, np.ptp(patch - paper, axis=2) > 2 * COLOURED
    coloured = vivid.sum() > 0.2 * inked.sum()  # black rims say nothing of a series
    colour = edge = strongest(patch[vivid] if coloured else patch, paper)
    if swatch.height >= 5:
        middle = Box(*swatch.centre, *swatch.centre).grown(0.3 * min(swatch.width, swatch.height))
        colour = commonest(rgb[middle.window])
    return Key(join(block), box, colour, edge, paper, swatch, _is_stroke(patch, paper, box.height))


def _is_stroke(patch: Rgb, paper: Colour, text_height: float) -> bool:
    if patch.shape[1] < 1.5 * len(patch):
        return False
    inked = contrast(patch, paper) > 25
    ends = inked[:, :3].any(axis=1).sum() + inked[:, -3:].any(axis=1).sum()
    return bool(ends / 2 < max(0.5 * len(inked), 0.35 * text_height))
