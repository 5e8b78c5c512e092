"""Legend entries: the swatch beside each name."""

from collections.abc import Sequence

import numpy as np

from unchart.arrays import Mask, Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED, Colour
from unchart.drawing.primitives import Key
from unchart.drawing.text import Role, Text, is_level, join, wrap
from unchart.vision.colours import commonest, contrast, strongest
from unchart.vision.maps import Ink, Maps

REACH = 9.0  # text heights: the longest swatch with the space after it
NEAR = 2.5  # text heights from a name to a swatch that the network is not sure of
LINKED = 0.05  # the probability of having a key from which a text is looked at
BARE = 0.5
KEYED = 0.85  # the least sum of that and the probability of its swatch
FAINTEST = 18.0  # levels from the background

Lines = tuple[Text, ...]


def find_keys(rgb: Rgb, maps: Maps, texts: Sequence[Text]) -> tuple[list[Key], set[Text]]:
    """The legend's entries, and their texts."""
    entries = _entries([text for text in texts if is_level(text) and _linked(text) > LINKED])
    sides = [
        {lines: found for lines in entries if (found := _swatch(rgb, maps, lines, texts, side))} for side in (-1, 1)
    ]
    swatches = max(sides, key=lambda found: sum(merit for _, merit in found.values()))
    legend = [_key(rgb, lines, swatch) for lines, (swatch, _) in swatches.items()]
    return legend, {line for lines in swatches for line in lines}


def _linked(text: Text) -> float:
    """The probability of having a key. A name that the network takes for a bare one may have."""
    return max(text.links.before + text.links.after, BARE * text.roles[Role.LEGEND])


def _entries(texts: Sequence[Text]) -> list[Lines]:
    """The lines of each name."""
    entries: list[list[Text]] = []
    for block in wrap(texts, 1.0):
        for index, line in enumerate(block):
            if index and line.links.above > 0.5:
                entries[-1].append(line)
            else:
                entries.append([line])
    return [tuple(lines) for lines in entries]


def _swatch(rgb: Rgb, maps: Maps, lines: Lines, texts: Sequence[Text], side: int) -> tuple[Box, float] | None:
    """The ink next to a name on one side, if it passes for a swatch, and how well.

    It is level with the name or with its first line. In a row, a swatch lies between two names and is the nearer's.
    """
    linked = max(map(_linked, lines))
    size, name = max(lines[0].height, 7.0), Box.around(line.box for line in lines)
    strips = [_strip(name, row, texts, side, size) for row in {name.centre[1], lines[0].centre[1]}]
    seen = [maps.ink[Ink.SWATCH][strip.scaled(1 / maps.stride).window].sum() for strip in strips]
    if max(seen) < 1 and linked < KEYED:
        return None
    rows, columns = window = strips[int(np.argmax(seen))].window
    inked = contrast(rgb[window], _paper(rgb, name)) > FAINTEST
    if not inked.size:
        return None
    upright = inked.all(axis=0)
    inked[:, upright] = upright.sum() > 3  # fewer are the legend's frame
    cells = np.ix_(*(
        ((np.arange(count) + part.start) / maps.stride).astype(int).clip(0, most - 1)
        for count, part, most in zip(inked.shape, window, maps.plot.shape, strict=True)
    ))  # fmt: skip
    probability = maps.ink[Ink.SWATCH][cells]
    ruled = maps.ink[Ink.AXIS][cells] + maps.ink[Ink.GRID][cells]
    inked &= (probability > 0.2 * probability.max()) if probability.max() > 0.5 else (ruled < 0.5)
    if not (found := _nearest_blob(inked, side, size)):
        return None
    sure, found = float(probability[found.window].max()), found.moved(columns.start, rows.start)
    close = found.gap(name, 0) < NEAR * size or min(sure, linked) > 0.5
    merit = sure + 0.5 * lines[0].links[side > 0] - 0.2 * min(found.gap(name, 0) / size, NEAR)
    return (found, merit) if close and found.width >= 3 and sure + linked >= KEYED else None


def _strip(name: Box, row: float, texts: Sequence[Text], side: int, size: float) -> Box:
    """The space beside a name, up to the next text."""
    near, far = (name.left - 1, name.left - REACH * size) if side < 0 else (name.right + 1, name.right + REACH * size)
    for other in texts:
        facing = other.box.right + 1 if side < 0 else other.box.left - 1
        if abs(other.centre[1] - row) < 0.7 * size and side * near < side * facing < side * far:
            far = facing
    return Box(min(near, far), row - 0.85 * size, max(near, far), row + 0.85 * size)


def _nearest_blob(inked: Mask, side: int, size: float) -> Box | None:
    """Dashes count as one blob."""
    used = np.flatnonzero(inked[len(inked) // 4 : len(inked) - len(inked) // 4].any(axis=0))
    if not len(used):
        return None
    used = np.split(used, np.flatnonzero(np.diff(used) > 1.1 * size) + 1)[0 if side > 0 else -1]
    lit = np.flatnonzero(inked[:, used].any(axis=1))
    lit = min(np.split(lit, np.flatnonzero(np.diff(lit) > 1) + 1), key=lambda run: np.abs(run - len(inked) / 2).min())
    return Box(int(used[0]), int(lit[0]), int(used[-1]) + 1, int(lit[-1]) + 1)


def _paper(rgb: Rgb, box: Box) -> Colour:
    return commonest(rgb[box.grown(2).window])


def _key(rgb: Rgb, block: Lines, swatch: Box) -> Key:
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
