"""Areas whose fill fades downwards. They have no flat colour, so each is known by the step at its upper edge."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from unchart.arrays import Floats, Ints, share
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Key
from unchart.vision.colours import contrast, median_colour
from unchart.vision.maps import Ink
from unchart.vision.view import View

FADING = 0.5  # of an area's pixels are paler than those a little above them
STEP = 12  # levels across an edge
ALIKE = 0.8  # cosine between a step and that which an ink would make
LEAST_SPAN = 0.3  # of the filled columns show a series' edge
MOST_UNKEYED = 4  # series


class Edge(NamedTuple):
    colour: Colour
    key: Key | None
    rows: Floats  # in each column, or NaN


class _Steps(NamedTuple):
    rows: Ints
    columns: Ints
    above: Floats  # the colours on each side
    below: Floats


def fades(view: View) -> bool:
    """Judged on a few columns."""
    across, down = max(view.shape[1] // 24, 1), max(view.shape[0] // 30, 3)
    strength = contrast(view.rgb[:, ::across], view.panel.background)
    inside, loss = view.probability(Ink.AREA)[:, ::across] > 0.5, strength[:-down] - strength[down:]
    return share((loss > 1.2) & (loss < 2 * STEP), inside[:-down] & inside[down:]) > FADING


def upper_edges(view: View) -> list[Edge]:
    steps = _steps(view)
    filled = np.flatnonzero(view.filled.any(axis=0))
    if not len(steps.rows):
        return []
    inks = _inks(steps, [key.colour for key in view.panel.legend], 2 * LEAST_SPAN * len(filled))
    fits = np.array([_fit(steps, ink) for ink in inks])
    sizes, edges = np.linalg.norm(steps.below - steps.above, axis=1), []
    for index, (ink, key) in enumerate(zip_longest(inks, view.panel.legend)):
        own = np.flatnonzero((fits.argmax(axis=0) == index) & (fits[index] > ALIKE))
        own = own[np.argsort(np.linalg.norm(steps.below[own] - ink, axis=1) - sizes[own], kind="stable")]
        columns, strongest = np.unique(steps.columns[own], return_index=True)
        if len(columns) > LEAST_SPAN * len(filled):
            rows, span = np.full(view.shape[1], np.nan), np.arange(columns[0], columns[-1] + 1)
            rows[span] = np.interp(span, columns, median_filter(steps.rows[own[strongest]] + 0.5, 3))
            edges.append(Edge(ink, key, rows))
    return edges


def _steps(view: View) -> _Steps:
    """Where the colour changes for good, going down into or within an area. A grid line changes it only briefly."""
    rgb = median_filter(view.rgb, (5, 1, 1)).astype(np.float32)
    size = np.zeros(view.shape, np.float32)
    size[2:-2] = np.abs(rgb[4:] - rgb[:-4] + rgb[3:-1] - rgb[1:-3]).max(axis=2) / 2
    inside = np.roll(view.filled, -5, axis=0) & ~view.lettering
    inside[:4] = inside[-5:] = False
    rows, columns = np.nonzero((size > STEP) & (size == maximum_filter1d(size, 5, axis=0)) & inside)
    return _Steps(rows, columns, rgb[rows - 4, columns], rgb[rows + 4, columns])


def _fit(steps: _Steps, ink: Colour) -> Floats:
    """A translucent ink moves the colour under it straight towards itself."""
    moved, wanted = steps.below - steps.above, ink - steps.above
    lengths = np.linalg.norm(moved, axis=1) * np.linalg.norm(wanted, axis=1)
    return np.asarray((moved * wanted).sum(axis=1) / np.maximum(lengths, 1))


def _inks(steps: _Steps, keyed: list[Colour], least: float) -> list[Colour]:
    """The legend's, then each time the colour under the topmost steps that no ink so far explains."""
    inks, left = list(keyed), np.arange(len(steps.rows))
    for ink in keyed:
        left = left[_fit(steps, ink)[left] <= ALIKE]
    for _ in range(MOST_UNKEYED):
        topmost = np.unique(steps.columns[left], return_index=True)[1]
        if inks and len(topmost) <= least:
            break
        above, below = (median_colour(side[left[topmost]]) for side in (steps.above, steps.below))
        inks.append(np.clip(below + (below - above) / 2, 0, 255))
        left = left[_fit(steps, inks[-1])[left] <= ALIKE]
    return inks
