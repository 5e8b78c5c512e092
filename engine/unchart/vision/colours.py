"""The colours of pixels."""

import numpy as np
from numba import njit

from unchart.arrays import Floats, Mask, Rgb
from unchart.drawing.colour import Colour

MOST_SAMPLES = 1000  # pixels that vote for the commonest colour
CORE = 0.85  # of the strongest contrast, from which a pixel is at the core of its stroke


def contrast(rgb: Rgb, background: Colour) -> Floats:
    """Each pixel's distance from the background, in levels."""
    away = rgb.astype(np.float32) - background.astype(np.float32)
    distance: Floats = np.sqrt(np.einsum("...c,...c->...", away, away))
    return distance


def commonest(pixels: Rgb) -> Colour:
    """The mode of some pixels, tolerant of noise."""
    flat = pixels.reshape(-1, 3)
    return _mode(np.array(flat[:: len(flat) // MOST_SAMPLES + 1])) if len(flat) else np.full(3, 255.0)


def strongest(pixels: Rgb, background: Colour) -> Colour:
    """The colour at the cores of thin strokes, such as text."""
    return _core(np.array(pixels.reshape(-1, 3)), background.astype(float)) if pixels.size else background


def median_colour(pixels: Rgb | Floats) -> Colour:
    return np.asarray(np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2], float)


@njit(cache=True)
def _mode(flat: Rgb) -> Colour:
    cells, votes = np.empty(len(flat), np.int64), np.zeros(4096, np.int32)
    for i in range(len(flat)):
        cells[i] = (flat[i, 0] >> 4) * 256 + (flat[i, 1] >> 4) * 16 + (flat[i, 2] >> 4)
        votes[cells[i]] += 1
    return _median(flat, cells == votes.argmax())


@njit(cache=True)
def _core(flat: Rgb, background: Colour) -> Colour:
    squares = np.zeros(len(flat))
    for i in range(len(flat)):
        for channel in range(3):
            squares[i] += (flat[i, channel] - background[channel]) ** 2
    return _median(flat, squares >= CORE**2 * squares.max())


@njit(cache=True)
def _median(flat: Rgb, chosen: Mask) -> Colour:
    counts, total, median = np.zeros((3, 256), np.int32), 0, np.zeros(3)
    for i in range(len(flat)):
        if chosen[i]:
            total += 1
            for channel in range(3):
                counts[channel, flat[i, channel]] += 1
    for channel in range(3):
        level, reached = 0, counts[channel, 0]
        while reached <= total // 2:
            level += 1
            reached += counts[channel, level]
        median[channel] = level
    return median
