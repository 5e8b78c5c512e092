"""Labels that were read in pieces for their wide spaces, or as one line for their narrow ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from unchart.coordinates.panel import Label
from unchart.drawing.box import Box
from unchart.drawing.text import Text, is_level

LEAST_DIGITS = 10  # fewer may be one number
DIGIT = 0.7  # text heights: the width of a digit
SPACE = 1.15  # text heights: the widest gap between the words of one label


def rejoined(labels: Sequence[Label], text_height: float) -> list[Label]:
    """Along a horizontal axis, one label for each run of pieces. Empty if there is no such run."""
    pieces = sorted((line for label in labels for line in label.lines), key=lambda line: line.box.left)
    if not all(is_level(piece) and piece.box.gap(pieces[0].box, 1) < 0 for piece in pieces):
        return []
    runs: list[list[Text]] = []
    for piece in pieces:
        close = runs and piece.box.left - max(other.box.right for other in runs[-1]) < SPACE * text_height
        if close and form(piece.string) != form(runs[-1][0].string):  # in a crowded row, a label starts as the last did
            runs[-1].append(piece)
        else:
            runs.append([piece])
    if len(runs) == len(pieces):
        return []
    return [Label(_spliced(run), Box.around(piece.box for piece in run).centre[0], tuple(run)) for run in runs]


def counted_out(line: Text) -> list[Text]:
    """A long row of digits as the evenly stepped numbers that it spells, wherever the spaces were read. Else empty."""
    digits = line.string.replace(" ", "")
    if not (digits.isascii() and digits.isdigit() and len(digits) >= LEAST_DIGITS and not line.angle):
        return []
    for size, more in product(range(1, 5), (0, 1)):
        first, second = int(digits[:size]), int(digits[size : 2 * size + more] or 0)
        numbers: list[str] = []
        while first < second and len("".join(numbers)) < len(digits):
            numbers.append(str(first + len(numbers) * (second - first)))
        if len(numbers) > 3 and "".join(numbers) == digits:
            letter = min(line.length / len(digits), DIGIT * line.height)
            ends = line.box.left + letter * len(numbers[0]) / 2, line.box.right - letter * len(numbers[-1]) / 2
            return [
                replace(line, string=number, centre=(column, line.centre[1]), length=letter * len(number))
                for number, column in zip(numbers, np.linspace(*ends, len(numbers)).tolist(), strict=True)
            ]
    return []


def form(string: str) -> str:
    """What labels that are written alike have in common: `a 0` for both `Jan 5` and `March 12`."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", string))


def _spliced(run: list[Text]) -> str:
    """The words of a run. Where two pieces overlap, both have the letters there."""
    string, right = run[0].string, run[0].box.right
    for piece in run[1:]:
        if piece.box.right <= right:
            continue
        sizes = range(len(piece.string), 0, -1) if piece.box.left < right else ()
        shared = next((size for size in sizes if string.endswith(piece.string[:size])), 0)
        string, right = string + (piece.string[shared:] if shared else f" {piece.string}"), piece.box.right
    return string
