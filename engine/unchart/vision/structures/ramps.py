"""A colour bar: a smooth strip of changing colour beside a rank of numbers."""

from collections.abc import Iterator, Sequence

import numpy as np

from unchart.arrays import Rgb, upright
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Ramp
from unchart.drawing.text import Text, is_level
from unchart.notation.numbers import parse_number
from unchart.vision.ink import runs

REACH = 3.5  # text heights from the numbers to the far side of the strip
CHANGING = 0.75  # of the short stretches of a strip at least change in colour
STRETCHES = 24
STEP = 24  # levels between neighbouring pixels, from which the strip has ended
SPREAD = 60  # levels that a strip runs through at least


def find_ramp(rgb: Rgb, texts: Sequence[Text], paper: Colour) -> Ramp | None:
    """The one with the most labels."""
    numbers = [text for text in texts if is_level(text) and parse_number(text.string.strip("- "))]
    ranks = sorted(((rank, axis) for axis in (0, 1) for rank in _ranks(numbers, axis)), key=lambda pair: -len(pair[0]))
    return next(filter(None, (_beside(rgb, rank, axis, paper) for rank, axis in ranks)), None)


def _ranks(numbers: list[Text], axis: int) -> Iterator[list[Text]]:
    """Texts that follow one another along an axis."""
    while numbers:
        rank = [text for text in numbers if text.box.gap(numbers[0].box, 1 - axis) < 0]
        numbers = [text for text in numbers[1:] if text not in rank]
        if len(rank) > 1:
            yield sorted(rank, key=lambda text: text.centre[axis])


def _beside(rgb: Rgb, rank: list[Text], axis: int, paper: Colour) -> Ramp | None:
    image, height = upright(rgb, not axis), float(np.median([text.height for text in rank]))
    first, last = round(rank[0].centre[axis] + height / 2), round(rank[-1].centre[axis] - height / 2)
    if last - first < 1.5 * STRETCHES:
        return None
    near, far = np.median([text.box.span(1 - axis) for text in rank], axis=0)
    start = max(round(near - REACH * height), 0)
    probes = image[np.linspace(first, last, STRETCHES + 1).astype(int), start : round(far + REACH * height)].astype(int)
    changes = np.abs(np.diff(probes, axis=0)).max(axis=2)
    graded = (((changes > 0) & (changes < SPREAD * 1.5)).mean(axis=0) > CHANGING) & (
        np.ptp(probes, axis=0).max(axis=1) > SPREAD
    )
    left, right = max(runs(graded).tolist(), key=lambda run: run[1] - run[0], default=(0, 0))
    if right - left < 4:
        return None
    colours = np.median(image[:, start + left + 1 : start + right - 1], axis=1)
    smooth = np.abs(np.diff(colours, axis=0)).max(axis=1) < STEP
    if smooth[first:last].mean() < 0.97:
        return None
    blank = np.abs(colours - paper).max(axis=1) < 1.5
    while first > 0 and smooth[first - 1] and not blank[max(first - 3, 0) : first].all():
        first -= 1
    while last < len(smooth) and smooth[last] and not blank[last + 1 : last + 4].all():
        last += 1
    return Ramp(
        axis,
        Box(start + left, first, start + right, last + 1).upright(not axis),
        colours[first : last + 1],
        tuple(rank),
    )
