"""Grid lines and tick marks, as ridges in the brightness across a plot area and along its edges."""

from collections.abc import Iterator, Sequence

import numpy as np
from numba import njit

from unchart.arrays import Floats, Rgb, upright
from unchart.drawing.box import Box
from unchart.drawing.primitives import Ruling

SPARSE_DOTS = 70  # levels: the dots of a grid line are fainter than this, and most marks stronger
FAINTEST = 1.5  # levels: a dotted pale grid line, averaged along its length
PROBES = np.random.default_rng(0).random(96)  # places across a plot; regular steps would alias with dots


def find_rulings(rgb: Rgb, plot: Box, labels: Sequence[Box], text_height: float) -> Iterator[Ruling]:
    """Two readings of each grid, then narrow strips about the left and lower edge, and any other that has labels."""
    for axis in (0, 1):
        green, (low, high) = upright(rgb[..., 1], not axis), plot.span(1 - axis)
        first, last = int(low) + 3, int(high) - 3
        if last > first:
            probes = green[:, np.unique(first + (PROBES * (last - first)).astype(int))].astype(np.float32)
            steps = np.diff(probes, axis=0, prepend=probes[:1])
            trim = probes.shape[1] // 6  # marks cross a row in few places; a grid line changes most of it
            for kept in (np.sort(steps)[:, trim : probes.shape[1] - trim], steps * (np.abs(steps) < SPARSE_DOTS)):
                yield Ruling(axis, _ridges(kept.mean(axis=1).cumsum(), text_height, FAINTEST), (low, high), True)
        places = [label.centre[1 - axis] for label in labels]
        edges = (low, high) if axis else (high, low)
        far = any((place > high) if axis else (place < low) for place in places)
        wide = max(2, round(text_height / 6))
        for edge in edges[: 1 + far]:
            for start in range(round(edge) - 4 * wide, round(edge) + 3 * wide, wide):
                if 0 <= start <= green.shape[1] - wide:
                    strip = green[:, start : start + wide].astype(np.float32) @ np.full(wide, 1 / wide, np.float32)
                    yield Ruling(axis, _ridges(strip, text_height, 10 * FAINTEST), (start, start + wide), False)


def _ridges(profile: Floats, text_height: float, faintest: float) -> Floats:
    """The centres of thin lines, light or dark, to a fraction of a pixel."""
    centres = np.empty(len(profile))
    return centres[: _list_ridges(profile, max(2, round(text_height / 5)), faintest, centres)]


@njit(cache=True)
def _list_ridges(profile: Floats, half: int, faintest: float, centres: Floats) -> int:
    last, count, weight, moment = len(profile) - 1, 0, 0.0, 0.0
    for row in range(len(profile) + 1):
        here = profile[min(row, last)]
        before, after = here - profile[max(row - half, 0)], here - profile[min(row + half, last)]
        height = min(abs(before) + 0.0, abs(after) + 0.0) if before * after > 0 else 0.0
        if height > faintest:
            weight, moment = weight + height, moment + height * (row + 0.5)
        elif weight:
            centres[count], count, weight, moment = moment / weight, count + 1, 0.0, 0.0
    return count
