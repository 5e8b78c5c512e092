"""Series names: legend entries with their swatches, and bare labels."""

from collections.abc import Sequence

import numpy as np

from unchart.layout.blocks import is_level, wrap
from unchart.scene.arrays import Rgb
from unchart.scene.box import Box
from unchart.scene.colour import Colour, commonest, contrast, strongest
from unchart.scene.maps import Ink, Maps
from unchart.scene.panel import Key
from unchart.scene.text import Role, Text, join

REACH = 7.0  # text heights: the longest swatch with the space after it
FAINTEST = 18.0  # levels from the background


def find_keys(rgb: Rgb, maps: Maps, texts: Sequence[Text]) -> tuple[list[Key], list[Key], set[Text]]:
    """The legend's entries in reading order, the names that have no swatch, and the texts of the entries."""
    level = [text for text in texts if is_level(text) and text.string.strip()]
    sides = [{text: found for text in level if (found := _swatch(rgb, maps, text, texts, side))} for side in (-1, 1)]
    swatches = max(
        sides, key=lambda found: sum(chance + text.roles[Role.LEGEND] for text, (_, chance) in found.items())
    )
    bare = [text for text in texts if text not in swatches and text.roles[Role.LEGEND] > 0.4]
    blocks = {text: [text] for text in swatches}
    for block in wrap([*swatches, *bare]):
        head = next((line for line in block if line in swatches), None)
        for line in block:
            if line in swatches:
                head = line if not blocks[line][1:] else head
            elif head and _continues(line, head, swatches[head][0]):
                blocks[head].append(line)
                bare.remove(line)
    legend = [_key(rgb, sorted(block, key=lambda t: t.centre[1]), swatches[head][0]) for head, block in blocks.items()]
    return _in_reading_order(legend), _names(rgb, bare), {line for block in blocks.values() for line in block}


def _continues(line: Text, head: Text, swatch: Box) -> bool:
    """A legend's own title stands over the swatches; a wrapped name keeps to the column of the names."""
    return abs(line.box.left - head.box.left) < 0.5 * head.height and (
        line.centre[1] > head.centre[1] or swatch.centre[1] < head.box.top + 0.2 * head.height
    )


def _swatch(rgb: Rgb, maps: Maps, text: Text, texts: Sequence[Text], side: int) -> tuple[Box, float] | None:
    """The ink next to a text on one side, if the network takes it for a swatch, and how sure it is."""
    box, size = text.box, max(text.height, 7.0)
    near, far = (box.left - 1, box.left - REACH * size) if side < 0 else (box.right + 1, box.right + REACH * size)
    strip = Box(min(near, far), box.centre[1] - 0.75 * size, max(near, far), box.centre[1] + 0.75 * size)
    seen = maps.ink[Ink.SWATCH][strip.scaled(1 / maps.stride).window]
    if not seen.size or seen.max() + 0.35 * text.roles[Role.LEGEND] < 0.5:
        return None
    for other in texts:
        if other is not text and other.box.gap(box, 1) < -0.3 * size and strip.gap(other.box, 0) < 0:
            if side < 0 and other.box.right < near:
                strip = strip._replace(left=other.box.right + 1)
            elif side > 0 and other.box.left > near:
                strip = strip._replace(right=other.box.left - 1)
    rows, columns = strip.window
    inked = contrast(rgb[rows, columns], _paper(rgb, box)) > FAINTEST
    if not inked.size:
        return None
    cell_rows = ((np.arange(inked.shape[0]) + rows.start) / maps.stride).astype(int).clip(0, maps.plot.shape[0] - 1)
    cell_columns = (
        ((np.arange(inked.shape[1]) + columns.start) / maps.stride).astype(int).clip(0, maps.plot.shape[1] - 1)
    )
    chance = maps.ink[Ink.SWATCH][np.ix_(cell_rows, cell_columns)]
    inked &= chance > min(0.15, 0.3 * chance.max())
    used = np.flatnonzero(inked.any(axis=0))
    if not len(used):
        return None
    used = np.split(used, np.flatnonzero(np.diff(used) > 1.1 * size) + 1)[0 if side > 0 else -1]
    lit = np.flatnonzero(inked[:, used].any(axis=1))
    lit = min(np.split(lit, np.flatnonzero(np.diff(lit) > 1) + 1), key=lambda run: np.abs(run - len(inked) / 2).min())
    found = Box(columns.start + used[0], rows.start + lit[0], columns.start + used[-1] + 1, rows.start + lit[-1] + 1)
    sure = float(chance[lit[0] : lit[-1] + 1, used].max())
    close = found.gap(box, 0) < 2.5 * size and found.width >= 3 and found.gap(box, 1) < 0
    return (found, sure) if close and sure + 0.35 * text.roles[Role.LEGEND] >= 0.5 else None


def _paper(rgb: Rgb, box: Box) -> Colour:
    return commonest(rgb[box.grown(2).window])


def _key(rgb: Rgb, block: list[Text], swatch: Box | None) -> Key:
    box = Box.around(line.box for line in block)
    paper = _paper(rgb, box)
    patch = rgb[(swatch or box).window]
    colour = edge = strongest(patch, paper)
    if swatch is None:
        return Key(join(block), box, colour, edge, paper)
    if swatch.height >= 5:
        middle = Box(*swatch.centre, *swatch.centre).grown(0.3 * min(swatch.width, swatch.height))
        colour = commonest(rgb[middle.window])
    return Key(join(block), box, colour, edge, paper, swatch, patch)


def _names(rgb: Rgb, texts: list[Text]) -> list[Key]:
    """Wrapped lines are one name only if they share a colour."""
    names = []
    for block in wrap(texts):
        colours = [_key(rgb, [line], None).colour for line in block]
        cuts = [i for i in range(1, len(block)) if np.linalg.norm(colours[i] - colours[i - 1]) > 45]
        names += [_key(rgb, block[a:b], None) for a, b in zip([0, *cuts], [*cuts, len(block)], strict=True)]
    return names


def _in_reading_order(keys: list[Key]) -> list[Key]:
    rows: list[list[Key]] = []
    for key in sorted(keys, key=lambda key: key.box.top):
        if rows and key.box.gap(rows[-1][0].box, 1) < -0.4 * key.box.height:
            rows[-1].append(key)
        else:
            rows.append([key])
    return [key for row in rows for key in sorted(row, key=lambda key: key.box.left)]
