"""A close look at each would-be marker: whether it is one, its symbol, and its exact centre and size."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Rgb
from unchart.drawing.colour import Colour
from unchart.models import session

OUTLINES = (
    "circle", "square", "diamond", "triangle", "triangle-down", "triangle-left", "triangle-right", "star", "pentagon",
    "hexagon",
)  # fmt: skip
SYMBOLS = (*OUTLINES, *(f"open-{name}" for name in OUTLINES), "plus", "cross")
SIDE = 24  # cells a side of a patch
FIELD = 2.3  # marker diameters across a patch
FAINTEST = 24.0  # levels: a fainter patch is not amplified further
ROUND = 11.0  # pixels; a smaller hexagon cannot be told from a circle
BATCH = 256  # patches; bounds the memory


class Sightings(NamedTuple):
    real: Floats  # (n,) the probability that a marker is centred here
    symbols: Floats  # (n, len(SYMBOLS)) probabilities, if there is one
    centres: Floats  # (n, 2)
    sizes: Floats  # (n,) diameters


def inspect(rgb: Rgb, paper: Colour, centres: Floats, size: float) -> Sightings:
    """Look at some places, at least one, for markers that are roughly `size` pixels across."""
    batches = (patches(rgb, paper, centres[start : start + BATCH], size) for start in range(0, len(centres), BATCH))
    answers = [session("symbols").run(None, {"patches": batch}) for batch in batches]
    real, symbols, place = (np.concatenate(parts) for parts in zip(*answers, strict=True))
    for prefix in ("", "open-") if size < ROUND else ():
        circle, hexagon = (SYMBOLS.index(prefix + name) for name in ("circle", "hexagon"))
        symbols[:, circle], symbols[:, hexagon] = symbols[:, circle] + symbols[:, hexagon], 0
    return Sightings(real, symbols, centres + size * place[:, :2], size * np.exp(place[:, 2]))


def patches(rgb: Rgb, paper: Colour, centres: Floats, size: float) -> NDArray[np.float32]:
    """`(n, 3, SIDE, SIDE)`: the difference from the paper, scaled by the strongest ink near each centre."""
    cell = FIELD * size / SIDE
    fine = min(max(round(cell), 1), 4)  # samples to a cell, so that thin outlines do not fall between them
    steps = (np.arange(SIDE * fine) - (SIDE * fine - 1) / 2) * cell / fine - 0.5
    columns, rows = np.broadcast_arrays(centres[:, None, None, 0] + steps, centres[:, None, None, 1] + steps[:, None])
    maps = (np.ascontiguousarray(side.reshape(-1, len(steps) ** 2), np.float32) for side in (columns, rows))
    cut = cv2.remap(rgb, next(maps), next(maps), cv2.INTER_LINEAR, borderValue=paper.tolist())
    cut = cv2.resize(cut.reshape(-1, len(steps), 3), (SIDE, SIDE * len(centres)), interpolation=cv2.INTER_AREA)
    away = paper.astype(np.float32)[:, None, None] - cut.reshape(-1, SIDE, SIDE, 3).transpose(0, 3, 1, 2)
    middle = slice(SIDE // 4, -SIDE // 4)
    strongest = np.abs(away[..., middle, middle]).max(axis=(1, 2, 3), keepdims=True).clip(FAINTEST)
    return np.ascontiguousarray((away / (strongest if paper.mean() > 110 else -strongest)).clip(-2, 2), np.float32)


def likeness(a: Floats, b: Floats) -> Floats:
    """From 0 to 1, between each of one set of symbol probabilities and each of another."""
    alike: Floats = np.sqrt(a) @ np.sqrt(b).T
    return alike


def symbol_name(symbol: Floats) -> str:
    return SYMBOLS[int(symbol.argmax())]
