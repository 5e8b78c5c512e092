"""Pair series with the entries of the legend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.marks.looks import glyph, glyph_distance, swatch_rhythm, texture
from unchart.scene.arrays import Floats
from unchart.scene.colour import Colour, contrast, ink_distance
from unchart.scene.panel import Key
from unchart.scene.view import View

UNLIKE = 85.0  # ink distance past which a key is not a series' own


@dataclass(frozen=True)
class Look:
    colour: Colour
    filled: bool = False
    extent: float = 1.0  # of the plot's width; a scrap is less likely to be what a key names
    rhythm: Floats | None = None
    glyph: Floats | None = None
    texture: Floats | None = None


def colour_cost(colour: Colour, key: Key, paper: Colour, filled: bool = False) -> float:
    """A swatch may show a series' fill or its outline, with or without its translucency."""
    main, edge = (ink_distance(colour, own, paper) for own in (key.colour, key.edge))
    if filled:
        return min(main + 0.3 * min(float(np.linalg.norm(colour - key.colour)), 60), edge + 20)
    return min(main + 8, edge)


def key_glyph(key: Key) -> Floats | None:
    if key.patch is None or len(key.patch) < 4:
        return None
    return glyph(contrast(key.patch, key.background))[0]


def match_keys(view: View, looks: Sequence[Look]) -> list[Key | None]:
    """Colour decides where it can; dashes, markers and hatching decide among keys of one colour."""
    legend, paper = view.panel.legend, view.panel.background
    matched: list[Key | None] = [None] * len(looks)
    if not legend or not looks:
        return matched
    colours = np.array([[_fill_cost(look, key, paper) for key in legend] for look in looks])
    styles = np.array([[_style_cost(look, key) for key in legend] for look in looks])
    for row, column in zip(*linear_sum_assignment(np.minimum(colours, 1.2 * UNLIKE) + styles), strict=True):
        if colours[row, column] < UNLIKE:
            matched[row] = legend[column]
    return matched


def _fill_cost(look: Look, key: Key, paper: Colour) -> float:
    if look.texture is None or key.patch is None:
        return colour_cost(look.colour, key, paper, look.filled)
    rim = max(1, min(key.patch.shape[:2]) // 5)
    inner = key.patch[rim:-rim, rim:-rim] if min(key.patch.shape[:2]) > 2 * rim else key.patch
    return 0.5 * float(np.linalg.norm(look.texture - texture(inner)))


def _style_cost(look: Look, key: Key) -> float:
    if key.patch is None:
        return 0.0
    cost = 30 * max(0.0, 0.5 - look.extent)
    if look.rhythm is not None:
        cost += float(np.abs(look.rhythm - swatch_rhythm(key.patch, key.background)) @ [4, 2, 10])
    if look.glyph is not None:
        shape = key_glyph(key)
        cost += 20 if shape is None else 60 * float(glyph_distance(look.glyph, shape))
    return cost
