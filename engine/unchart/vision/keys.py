"""Pair series with the entries of the legend."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Key
from unchart.vision.looks import swatch_rhythm, texture
from unchart.vision.symbols import inspect, likeness
from unchart.vision.view import View


@dataclass(frozen=True)
class Look:
    colour: Colour
    filled: bool = False
    extent: float = 1.0  # of the plot's width; a scrap is less likely to be what a key names
    rhythm: Floats | None = None
    symbol: Floats | None = None
    marker_size: float = 0.0
    texture: Floats | None = None


def key_symbol(view: View, key: Key, size: float) -> Floats | None:
    """The marker in a swatch, which may stand in its middle or at both its ends."""
    if key.swatch is None or key.swatch.height < max(4, 0.45 * size):
        return None
    (x, y), side = key.swatch.centre, min(key.swatch.height, key.swatch.width)
    places = np.array([(x, y), (key.swatch.left + side / 2, y), (key.swatch.right - side / 2, y)])
    seen = inspect(view.page, key.background, places, float(np.clip(size, 0.7 * side, 1.3 * side)))
    best = int((seen.real + np.array([0.3, 0, 0])).argmax())
    return seen.symbols[best] if seen.real[best] > 0.2 or key.swatch.width < 1.5 * side else None


def key_texture(view: View, key: Key) -> Floats:
    """Of the inside of a swatch."""
    patch = key.colour[None, None].astype(np.uint8) if key.swatch is None else view.page[key.swatch.window]
    rim = max(1, round(min(patch.shape[:2]) / 5))
    return texture(patch[rim:-rim, rim:-rim] if min(patch.shape[:2]) > 2 * rim else patch)


def match_keys(view: View, looks: Sequence[Look]) -> list[Key | None]:
    """Colour decides where it can; dashes, markers and hatching decide among keys of one colour."""
    legend = view.fill_keys if all(look.filled for look in looks) else view.panel.legend
    matched: list[Key | None] = [None] * len(looks)
    if not legend or not looks:
        return matched
    colours = np.array([[_fill_cost(view, look, key) for key in legend] for look in looks])
    size = max(look.marker_size for look in looks)
    symbols = [key_symbol(view, key, size) if size and len(legend) > 1 else None for key in legend]
    styles = np.array(
        [[_style_cost(view, look, *entry) for entry in zip(legend, symbols, strict=True)] for look in looks]
    )
    for row, column in zip(*linear_sum_assignment(np.minimum(colours, 1.2 * UNLIKE) + styles), strict=True):
        if colours[row, column] < UNLIKE:
            matched[row] = legend[column]
    return matched


def _fill_cost(view: View, look: Look, key: Key) -> float:
    if look.texture is None or key.swatch is None:
        return colour_cost(look.colour, key, view.panel.background, look.filled)
    return 0.5 * float(np.linalg.norm(look.texture - key_texture(view, key)))


def _style_cost(view: View, look: Look, key: Key, symbol: Floats | None) -> float:
    if key.swatch is None:
        return 0.0
    cost = 30 * max(0.0, 0.5 - look.extent)
    if look.rhythm is not None:
        cost += float(np.abs(look.rhythm - swatch_rhythm(view.page[key.swatch.window], key.background)) @ [4, 2, 10])
    if look.symbol is not None:
        cost += 20 if symbol is None else 25 * (1 - float(likeness(look.symbol, symbol)))
    return cost
