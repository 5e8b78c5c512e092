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
LINKED = 0.015  # the probability of having a key from which a text is looked at
KEYED = 1.0  # the least sum of that and the probability of its swatch
BARE = 0.5  # of the names that the network sees no key for have one
FAINTEST = 18.0  # levels from the background


def find_keys(rgb: Rgb, maps: Maps, texts: Sequence[Text]) -> tuple[list[Key], set[Text]]:
    """The legend's entries, and their texts."""
    names = [text for text in texts if is_level(text) and _linked(text) > LINKED]
    sides = [{name: found for name in names if (found := _swatch(rgb, maps, name, texts, side))} for side in (-1, 1)]
    best = max(sides, key=lambda side: sum(merit for _, merit in side.values()))
    swatches = {name: swatch for name, (swatch, _) in best.items()}
    swatches |= {name: box for name in names if name not in swatches and (box := _in_line(rgb, name, swatches))}
    entries = _entries(names, swatches)
    return [_key(rgb, lines, swatch) for lines, swatch in entries], {line for lines, _ in entries for line in lines}


def _linked(text: Text) -> float:
    """The probability of having a key. A name that the network takes for a bare one may have."""
    return max(text.links.before + text.links.after, BARE * text.roles[Role.LEGEND])


def _entries(names: Sequence[Text], swatches: dict[Text, Box]) -> list[tuple[list[Text], Box]]:
    """The lines of each name, with its swatch. A line with no swatch of its own continues the one above it."""
    entries: list[tuple[list[Text], Box]] = []
    for block in wrap(names, 0.8):
        lines: list[Text] = []
        swatch: Box | None = None
        for line in block:
            own = swatches.get(line)
            aligned = bool(lines) and abs(line.box.left - lines[-1].box.left) < 0.5 * line.height
            another = own and swatch and own.gap(swatch, 1) > -1
            above = own and not swatch and own.centre[1] > line.box.top + 0.2 * line.height and line.links.above < 0.5
            if another or above or not (aligned or line.links.above > 0.5):
                lines, swatch = [], None
            lines.append(line)
            if own and not swatch:
                entries.append((lines, swatch := own))
    return entries


def _in_line(rgb: Rgb, name: Text, swatches: dict[Text, Box]) -> Box | None:
    """Ink where the other entries of a name's row or column have their swatches."""
    for other, box in swatches.items():
        edge = 0 if box.left < other.box.left else 2
        across, down = name.box[edge] - other.box[edge], name.centre[1] - other.centre[1]
        in_column = abs(across) < 0.4 * other.height and abs(down) < 5 * other.height
        if in_column or (abs(down) < 0.4 * other.height and name.box.gap(other.box, 0) < 2 * REACH * other.height):
            rows, columns = window = box.moved(across, down).grown(1.5).window
            inked = contrast(rgb[window], _paper(rgb, name.box)) > FAINTEST
            if inked.size and (found := _nearest_blob(inked, 1, np.inf)) and abs(found.centre[1] - len(inked) / 2) < 3:
                return found.moved(columns.start, rows.start)
    return None


def _swatch(rgb: Rgb, maps: Maps, name: Text, texts: Sequence[Text], side: int) -> tuple[Box, float] | None:
    """The ink next to a name on one side, if it passes for a swatch, and how well.

    In a row of entries each swatch lies between two names, and is the nearer's.
    """
    size, linked = max(name.height, 7.0), _linked(name)
    strip = _strip(name.box, texts, side, size)
    if maps.ink[Ink.SWATCH][strip.scaled(1 / maps.stride).window].max(initial=0) + linked < KEYED:
        return None
    rows, columns = window = strip.window
    inked = contrast(rgb[window], _paper(rgb, name.box)) > FAINTEST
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
    inked &= (probability > 0.15) if probability.max() > 0.7 else (ruled < 0.5)
    if not (found := _nearest_blob(inked, side, size)):
        return None
    sure, found = float(probability[found.window].max()), found.moved(columns.start, rows.start)
    gap = found.gap(name.box, 0) / size
    if (gap > NEAR and min(sure, linked) < 0.5) or found.width < 3 or sure + linked < KEYED:
        return None
    return found, sure + 0.5 * name.links[side > 0] - 0.2 * min(gap, NEAR)


def _strip(name: Box, texts: Sequence[Text], side: int, size: float) -> Box:
    """The space beside a name, up to the next text."""
    row = name.centre[1]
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
    runs = np.split(used, np.flatnonzero(np.diff(used) > 1.1 * size) + 1)[::side]
    used = next((run for run in runs if len(run) > 2), runs[0])  # a sliver is the edge of a letter
    lit = np.flatnonzero(inked[:, used].any(axis=1))
    lit = min(np.split(lit, np.flatnonzero(np.diff(lit) > 1) + 1), key=lambda run: np.abs(run - len(inked) / 2).min())
    return Box(int(used[0]), int(lit[0]), int(used[-1]) + 1, int(lit[-1]) + 1)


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
