"""Histogram bins too narrow to have a flat inside, read from the height of each column. All is upright."""

import numpy as np

from unchart.arrays import Ints, upright
from unchart.series.stacks import Block
from unchart.vision.colours import contrast
from unchart.vision.palette.layers import NO_INK
from unchart.vision.view import Scene

NARROW_BINS = 6.0  # pixels
EXACT = 12.0  # levels
PITCHES = np.geomspace(1.7, 2 * NARROW_BINS, 2500)


def narrow_bins(scene: Scene, series: dict[int, list[int]], baseline: float, horizontal: bool) -> list[Block]:
    step = 1 if horizontal else -1
    first = max(int(baseline + 1.5 * step), 0)
    exact = scene.palette.fills.labels.copy()
    for index, colour in enumerate(scene.palette.fills.colours):
        exact[(exact == index) & (contrast(scene.view.rgb, colour) > EXACT)] = NO_INK
    labels, exact = (upright(image, horizontal)[first::step] for image in (scene.palette.fills.labels, exact))
    blocks = []
    for index, fills in series.items() if len(labels) else ():  # the baseline may be the last row
        heights, covered = _heights(labels, fills), ~(labels == index).any(axis=0)
        heights[covered & (np.maximum(np.roll(heights, 1), np.roll(heights, -1)) == 0)] = 0
        if np.count_nonzero(heights) < 8:
            continue
        pitch, start = _grid(heights)
        certain = _heights(exact, fills)  # a seam of the series in front resembles an overlap of the two
        certain = np.where(certain, certain, np.maximum(np.roll(certain, 1), np.roll(certain, -1)))
        heights = np.where(covered, np.minimum(heights, certain), heights)
        for left in np.arange(start, len(heights) - pitch, pitch).tolist():
            if height := int(heights[int(left + pitch / 2)]):
                ends = sorted((baseline, first + 0.5 + step * (height - 0.5)))
                blocks.append(Block(index, left, left + pitch, ends[0], ends[1]))
    return blocks


def _heights(labels: Ints, fills: list[int]) -> Ints:
    """How far some fills reach in each column, from the first row."""
    own = np.isin(labels, fills)
    reached = np.logical_and.accumulate(own | (labels == NO_INK), axis=0) & own
    counts = reached.sum(axis=0)
    heights: Ints = np.where(counts > 0, len(own) - reached[::-1].argmax(axis=0), 0)
    seams = (counts < 0.5 * heights) | ((counts == 0) & (labels[0] == NO_INK))  # neighbours overlap, and darken
    heights[seams] = np.minimum(np.roll(heights, 1), np.roll(heights, -1))[seams]
    return heights


def _grid(heights: Ints) -> tuple[float, float]:
    """The pitch and first edge of the bins, from the middles of level stretches, since outlines widen tall bins."""
    edges = np.flatnonzero(np.diff(heights, prepend=0, append=0))
    widths = np.diff(edges)
    single = (heights[edges[:-1]] > 0) & (widths <= np.median(widths) + 1)
    middles = (edges[:-1] + widths / 2)[single]
    waves = np.exp(2j * np.pi * middles / PITCHES[:, None]).sum(axis=1)
    plausible = np.abs(PITCHES - widths[single].mean()) < 0.35 * widths[single].mean() + 0.3
    best = int((np.abs(waves) * plausible).argmax())
    return float(PITCHES[best]), float((np.angle(waves[best]) / (2 * np.pi) - 0.5) % 1 * PITCHES[best])
