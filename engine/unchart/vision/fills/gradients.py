"""Bars that are filled with a gradient, painted over in their middle colour so that each is one fill."""

import cv2
import numpy as np

from unchart.arrays import Mask, Rgb
from unchart.drawing.box import Box
from unchart.vision.blobs import find_blobs
from unchart.vision.colours import median_colour
from unchart.vision.maps import Ink, Maps

LEAST_RANGE = 20  # levels from one end of a gradient to the other
STEEPEST = 0.4  # of that range within two pixels; more is the border of two fills
JUDGED = 5  # the largest bars, by which a chart is judged
RIM = 3  # pixels by which the network may miss the edge of a bar


def flatten_gradients(rgb: Rgb, origin: tuple[int, int], maps: Maps, lettering: Mask) -> None:
    """In place. `rgb` starts at `origin` in the picture of the maps."""
    frame = Box(0, 0, *rgb.shape[1::-1])
    rows, columns = cells = frame.moved(*origin).scaled(1 / maps.stride).window
    blobs = find_blobs((maps.ink[Ink.BAR][cells] > 0.5) & (maps.seam[cells] < 0.5), 2)
    bars = [
        blob.box.moved(columns.start, rows.start).scaled(maps.stride).moved(-origin[0], -origin[1]) for blob in blobs
    ]
    bars = [bar.within(frame) for bar in bars]
    if not bars or np.mean([_is_graded(rgb[bar.window]) for bar in bars[:JUDGED]]) < 0.6:
        return
    for bar in bars:
        _flatten(rgb, bar, lettering)


def _is_graded(patch: Rgb) -> bool:
    """Along the bar or across it, leaving out its ends."""
    for lines in (patch, patch.swapaxes(0, 1)) if min(patch.shape[:2]) > 2 else ():
        probes = np.sort(lines[len(lines) // 8 : -len(lines) // 8, :: lines.shape[1] // 5 + 1], axis=1)
        profile = probes[:, probes.shape[1] // 2].astype(int)
        change = np.ptp(profile, axis=0).max() if len(profile) > 4 else 0
        if change > LEAST_RANGE and np.abs(profile[2:] - profile[:-2]).max() < STEEPEST * change:
            return True
    return False


def _flatten(rgb: Rgb, bar: Box, lettering: Mask) -> None:
    """All that can be reached by small steps from the inside of a bar takes its middle colour."""
    inside = rgb[bar.window][~lettering[bar.window]]
    if not len(inside):
        return
    window = bar.grown(RIM + 1).window
    patch, colour = rgb[window].copy(), median_colour(inside)
    step = [
        max(3, 2 * int(np.ptp(np.percentile(inside, [5, 95], axis=0), axis=0).max() / min(bar.width, bar.height) + 1))
    ] * 3
    core, reached = bar.moved(-window[1].start, -window[0].start), np.zeros(np.add(patch.shape[:2], 2), np.uint8)
    for across, down in ((0.2, 0.5), (0.8, 0.5), (0.2, 0.15), (0.8, 0.85)):
        seed = int(core.left + across * core.width), int(core.top + down * core.height)
        if not lettering[window][seed[::-1]]:
            cv2.floodFill(patch, reached, seed, 0, step, step, 4 | cv2.FLOODFILL_MASK_ONLY)
    rgb[window][reached[1:-1, 1:-1] > 0] = colour
