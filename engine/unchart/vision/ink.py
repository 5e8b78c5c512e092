"""The ink inside a plot area, without its frame and grid."""

from dataclasses import dataclass

import cv2
import numpy as np

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.drawing.colour import Colour
from unchart.vision.colours import commonest
from unchart.vision.view import View

FRAME = 2  # pixels inside the plot area that its frame may take
DARKEST_GRID = 110  # levels from the paper
SAME_HUE = 0.97  # cosine
RARE = 0.02  # of some ink: a colour with less is not one of its main ones
RULED = (0.45, 0.95)  # of a row or column is inked if a grid line runs along it: a dashed one, or one behind wide marks
NOISE = 4  # levels


@dataclass(frozen=True)
class Inside:
    rgb: Rgb
    strength: Rgb  # (rows, columns): levels from the paper, beyond those of the grid
    origin: tuple[int, int]


def inside(view: View) -> Inside:
    rows, columns = view.panel.box.grown(-FRAME).window
    rgb = view.page[rows, columns]
    strength = levels_from(rgb, view.panel.background)
    grid = np.maximum(_ruled(strength)[:, None], _ruled(strength.T)[None, :])
    strength = strength - np.minimum(strength, grid)
    for key in view.panel.legend:
        strength[key.extent.grown(2).moved(-columns.start, -rows.start).window] = 0
    return Inside(rgb, strength, (columns.start, rows.start))


def _ruled(strength: Rgb) -> Rgb:
    """For each row, the strength of the grid line along it. One that is inked like its neighbours has none."""
    probes = np.sort(strength[:, :: strength.shape[1] // 97 + 1], axis=1)
    levels = np.ascontiguousarray(probes[:, [int((1 - share) * probes.shape[1]) for share in RULED]])
    broad = cv2.morphologyEx(levels, cv2.MORPH_OPEN, np.ones((5, 1), np.uint8))
    return np.asarray(np.where(levels - broad > NOISE, np.minimum(levels, DARKEST_GRID), 0).max(axis=1), np.uint8)


def levels_from(rgb: Rgb, colour: Colour) -> Rgb:
    """`(rows, columns)`: the most by which a channel differs from a colour."""
    red, green, blue = cv2.split(cv2.absdiff(rgb, (*np.rint(colour).tolist(), 0.0)))  # type: ignore[call-overload]
    return np.asarray(cv2.max(cv2.max(red, green), blue), np.uint8)


def opened(mask: Mask, rows: int, columns: int) -> Mask:
    """The parts of a mask that a rectangle of about that size fits in."""
    kernel = np.ones((rows | 1, columns | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(np.ascontiguousarray(mask).view(np.uint8), cv2.MORPH_OPEN, kernel) > 0)


def runs(flags: Mask, gap: int = 0) -> Ints:
    """`(n, 2)`: the start and stop of each run, which goes on over `gap` unset places."""
    at = np.flatnonzero(flags)
    if not len(at):
        return np.empty((0, 2), int)
    breaks = np.flatnonzero(np.diff(at) > gap + 1)
    return np.column_stack([at[np.r_[0, breaks + 1]], at[np.r_[breaks, -1]] + 1])


def directions(colours: Rgb | Floats, paper: Colour) -> Floats:
    """Unit vectors away from the paper, which neither anti-aliasing nor translucency changes."""
    away = colours - paper
    return np.asarray(away / np.maximum(np.linalg.norm(away, axis=-1, keepdims=True), 1))


def main_hues(pixels: Rgb, paper: Colour, most: int) -> list[Colour]:
    """The colours that most of `(n, 3)` pixels have or are a tint of, the commonest first."""
    pixels = pixels[:: len(pixels) // 4000 + 1]
    hues: list[Colour] = []
    least = RARE * len(pixels)
    while len(hues) < most and len(pixels) > least:
        hues.append(commonest(pixels))
        pixels = pixels[directions(pixels, paper) @ directions(hues[-1], paper) < SAME_HUE]
    return hues
