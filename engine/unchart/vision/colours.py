"""The colours of pixels."""

import numpy as np
from numba import njit

from unchart.arrays import Floats, Ints, Mask, Rgb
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
    if not len(flat):
        return np.full(3, 255.0)
    flat = np.array(flat[:: len(flat) // MOST_SAMPLES + 1], order="C")
    chosen = np.empty(len(flat), np.bool_)
    _choose_commonest(flat, np.zeros(4096, np.int32), chosen)
    return _median(flat, chosen)


def strongest(pixels: Rgb, background: Colour) -> Colour:
    """The colour at the cores of thin strokes, such as text."""
    if not pixels.size:
        return background
    flat = np.array(pixels.reshape(-1, 3), order="C")
    squares = np.zeros(len(flat))
    most = _add_squares(flat, background.astype(float), squares)
    return _median(flat, squares >= CORE**2 * most)


def median_colour(pixels: Rgb | Floats) -> Colour:
    return np.asarray(np.sort(pixels, axis=0, kind="stable")[len(pixels) // 2], float)


def _median(flat: Rgb, chosen: Mask) -> Colour:
    median = np.empty(3)
    _count_to_middle(flat, chosen, np.zeros((3, 256), np.int32), median)
    return median


@njit(cache=True)
def _choose_commonest(flat: Rgb, votes: Ints, chosen: Mask) -> None:
    """Marks the pixels in the fullest cell of a 16 x 16 x 16 grid of colours."""
    best = 0
    for i in range(len(chosen)):
        cell = (flat[i, 0] >> 4) * 256 + (flat[i, 1] >> 4) * 16 + (flat[i, 2] >> 4)
        votes[cell] += 1
        if votes[cell] > votes[best] or (votes[cell] == votes[best] and cell < best):
            best = cell
    for i in range(len(chosen)):
        chosen[i] = (flat[i, 0] >> 4) * 256 + (flat[i, 1] >> 4) * 16 + (flat[i, 2] >> 4) == best


@njit(cache=True)
def _add_squares(flat: Rgb, background: Colour, squares: Floats) -> float:
    """Each pixel's squared distance from the background. Returns the largest."""
    most = 0.0
    for i in range(len(squares)):
        for channel in range(3):
            away = flat[i, channel] - background[channel]
            squares[i] += away * away
        most = max(most, squares[i])
    return most


@njit(cache=True)
def _count_to_middle(flat: Rgb, chosen: Mask, counts: Ints, median: Colour) -> None:
    total = 0
    for i in range(len(chosen)):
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
