"""Decode the output of a recogniser trained with connectionist temporal classification."""

from collections.abc import Sequence

import numpy as np

from unchart.scene.arrays import Floats


def decode(frames: Floats, alphabet: Sequence[str], space: int) -> tuple[str, float]:
    """The best path through `(frames, classes)` probabilities, class 0 being blank, and its confidence.

    That is the probability of its weakest letter, or of there being no letter that it passed over, if that is less.
    """
    best = frames.argmax(axis=1)
    steps = np.arange(len(best))
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    classes, peaks = best[starts], np.maximum.reduceat(frames[steps, best], starts)
    printing = (classes != 0) & (classes != space)
    if not printing.any():
        return "", 0.0
    others, beside = frames.copy(), np.pad(best, 1)
    others[:, [0, space]] = 0
    for shift in range(3):  # a letter also shows in the frames next to its own
        others[steps, beside[shift : shift + len(best)]] = 0
    string = "".join(alphabet[index] for index in classes)
    return " ".join(string.split()), float(min(peaks[printing].min(), 1 - others.max()))
