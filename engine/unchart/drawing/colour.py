"""Colours, and how alike two inks are."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from unchart.arrays import Floats

Colour: TypeAlias = Floats  # (3,), 0 to 255

COLOURED = 35.0  # levels between channels; greyer text says nothing by its colour
HUE_RADIUS = 200.0  # one degree of direction is then worth 3.5 units
STRENGTH_WEIGHT = 0.4  # anti-aliasing changes strength but not direction, so strength counts for less
NEAR = 45.0  # ink distance: a colour picked from the picture may be of a blurred edge or a translucent mark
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


def nearest_colours(wanted: Sequence[str], background: Colour, colours: Sequence[Colour]) -> list[int]:
    """The index of the nearest of `colours` to each of the caller's, where one is near."""
    rows = ([ink_distance(from_hex(text), colour, background) for colour in colours] for text in wanted)
    return [row.index(min(row)) for row in rows if min(row, default=NEAR) < NEAR]


def is_grey(colour: Colour) -> bool:
    return bool(colour.max() - colour.min() < COLOURED)


def to_hex(colour: Colour) -> str:
    return "#" + bytes(np.clip(np.rint(colour), 0, 255).astype(np.uint8)).hex()


def from_hex(text: str) -> Colour:
    return np.array(list(bytes.fromhex(text[1:])), float)
