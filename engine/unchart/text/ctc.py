"""Decode the output of a recogniser trained with connectionist temporal classification."""

from collections.abc import Sequence

import numpy as np

from unchart.scene.arrays import Floats


def decode(frames: Floats, alphabet: Sequence[str]) -> tuple[str, float]:
    """The best path through `(frames, classes)` probabilities, class 0 being blank, and its weakest step."""
    best = frames.argmax(axis=1)
    sure = frames[np.arange(len(best)), best]
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    classes, peaks = best[starts], np.maximum.reduceat(sure, starts)
    string = "".join(alphabet[index] for index in classes if index)
    printing = [peak for index, peak in zip(classes, peaks, strict=True) if index and alphabet[index] != " "]
    return " ".join(string.split()), float(min(printing, default=0.0))
