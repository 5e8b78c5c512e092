"""Colours, and how alike two inks are."""

import math
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from unchart.arrays import Floats, Rgb

Colour: TypeAlias = Floats  # (3,), 0 to 255

COLOURED = 35.0  # levels between channels; greyer text says nothing by its colour
HUE_RADIUS = 200.0  # one degree of direction is then worth 3.5 units
STRENGTH_WEIGHT = 0.4  # anti-aliasing changes strength but not direction, so strength counts for less
NOISE_FLOOR = 12.0  # levels; the direction of a fainter difference is mostly noise


def ink_features(colours: Floats, background: Colour) -> Floats:
    """`(..., 4)`: the direction away from the background, which anti-aliasing keeps, and the strength."""
    away = colours - background
    strength = np.sqrt((away * away).sum(axis=-1, keepdims=True))
    return np.concatenate([away * (HUE_RADIUS / np.hypot(strength, NOISE_FLOOR)), strength * STRENGTH_WEIGHT], axis=-1)


def ink_distance(a: Colour, b: Colour, background: Colour) -> float:
    paper = tuple(background.tolist())
    return math.dist(_features(tuple(a.tolist()), paper), _features(tuple(b.tolist()), paper))


@lru_cache(maxsize=512)
def _features(colour: tuple[float, ...], background: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(ink_features(np.array(colour), np.array(background)).tolist())


def contrast(rgb: Rgb, background: Colour) -> Floats:
    """Each pixel's distance from the background, in levels."""
    away = rgb.astype(np.float32) - background.astype(np.float32)
    distance: Floats = np.sqrt(np.einsum("...c,...c->...", away, away))
    return distance


def commonest(pixels: Rgb) -> Colour:
    """The mode of some pixels, tolerant of noise."""
    flat = pixels.reshape(-1, 3)
    flat = flat[:: len(flat) // 1000 + 1]
    if not len(flat):
        return np.full(3, 255.0)
    cells = (flat >> 4).astype(np.intp) @ np.array([256, 16, 1])
    return median_colour(flat[cells == np.bincount(cells).argmax()])


def median_colour(pixels: Rgb | Floats) -> Colour:
    return np.asarray(np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2], float)


def strongest(pixels: Rgb, background: Colour) -> Colour:
    """The colour at the cores of thin strokes, such as text."""
    flat = pixels.reshape(-1, 3)
    if not len(flat):
        return background
    strength = contrast(flat, background)
    return median_colour(flat[strength >= 0.85 * strength.max()])


def to_hex(colour: Colour) -> str:
    return "#" + bytes(np.clip(np.rint(colour), 0, 255).astype(np.uint8)).hex()


def from_hex(text: str) -> Colour:
    return np.array(list(bytes.fromhex(text[1:])), float)
