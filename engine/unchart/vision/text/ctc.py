"""Decode the output of a recogniser trained with connectionist temporal classification."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from unchart.arrays import Floats

SETTLED = 0.95  # a frame this sure of its class hides no other letter


def decode(frames: Floats, alphabet: Sequence[str], space: int) -> tuple[str, float]:
    """The best path through `(frames, classes)` probabilities, class 0 being blank, and its confidence.

    That is the probability of its weakest letter, or of there being no letter that it passed over, if that is less.
    """
    best: list[int] = frames.argmax(axis=1).tolist()
    sure: list[float] = frames.max(axis=1).tolist()
    for step in (step for step, p in enumerate(sure) if p < SETTLED and not best[step]):
        around = slice(max(step - 1, 0), step + 2)
        letter = 1 + int(frames[step, 1:].argmax())
        spread = frames[around, letter]
        if letter not in best[around] and spread.sum() > 0.5 and frames[step, letter] == spread.max():
            best[step], sure[step] = letter, min(float(spread.sum()), SETTLED)  # no one frame holds most of it
    runs = [(index, max(p for _, p in run)) for index, run in groupby(zip(best, sure, strict=True), itemgetter(0))]
    peaks = [peak for index, peak in runs if index not in (0, space)]
    if not peaks:
        return "", 0.0
    for step in (step for step, p in enumerate(sure) if p < SETTLED):
        others = frames[step].copy()
        others[[0, space, *best[max(step - 1, 0) : step + 2]]] = 0  # a letter also shows in the frames beside its own
        peaks.append(1 - float(others.max()))
    return " ".join("".join(alphabet[index] for index, _ in runs).split()), min(peaks)
