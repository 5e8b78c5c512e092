"""The strokes of scale bars, found beside the lengths that are printed at them."""

from collections.abc import Iterator, Sequence

import numpy as np

from unchart.arrays import Rgb, upright
from unchart.drawing.box import Box
from unchart.drawing.scale_bar import ScaleBar
from unchart.drawing.text import Text
from unchart.notation.numbers import parse_length, parse_number
from unchart.vision.colours import contrast

MOST_NUMBERS = 6  # a figure that has more has axes or printed values
REACH = 2.0  # text heights from a bar to its label
CENTRED = 0.25  # of a bar's length, from its middle to that of its label
INKED = 90.0  # levels from the paper


def find_scale_bars(rgb: Rgb, texts: Sequence[Text]) -> Iterator[ScaleBar]:
    numbers = [text for text in texts if parse_number(text.string)]
    for text in (text for text in numbers if len(numbers) <= MOST_NUMBERS and parse_length(text.string)):
        for axis in (0, 1):
            if bar := next((bar for bar in _strokes(rgb, text, axis) if _is_labelled_by(bar, axis, text)), None):
                low, high = bar.span(1 - axis)
                cap = (high - low) / 2  # a stroke's ends, and the corner of two, reach beyond its length
                yield ScaleBar(axis, np.add(bar.span(axis), (cap, -cap)), (low, high), False, text)


def _is_labelled_by(bar: Box, axis: int, text: Text) -> bool:
    off = abs(bar.centre[axis] - text.centre[axis])
    return bool(off < CENTRED * np.ptp(bar.span(axis)) and bar.gap(text.box, 1 - axis) > 0)


def _strokes(rgb: Rgb, text: Text, axis: int) -> Iterator[Box]:
    """Thin straight strokes along an axis that pass a text's middle."""
    rows = text.box.grown(REACH * text.height + 1).upright(bool(axis)).window[0]
    inked = contrast(upright(rgb, bool(axis))[rows], text.background) > INKED
    middle = min(int(text.centre[axis]), inked.shape[1] - 1)
    edges = np.flatnonzero(np.diff(inked[:, middle], prepend=False, append=False))
    for first, last in edges.reshape(-1, 2).tolist():
        clear = np.flatnonzero(~np.r_[False, inked[first:last].mean(axis=0) > 0.5, False]) - 1
        start, end = clear[clear < middle].max() + 1, clear[clear > middle].min()
        if first > 0 and last < len(inked) and last - first < 0.6 * text.height and end - start > 1.2 * text.height:
            yield Box(float(start), rows.start + first, float(end), rows.start + last).upright(bool(axis))
