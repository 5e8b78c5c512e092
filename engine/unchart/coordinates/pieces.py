"""Labels put together again where wide spaces, as in a monospaced font, had them read in pieces."""

import re
from collections.abc import Sequence

from unchart.coordinates.panel import Label
from unchart.drawing.box import Box
from unchart.drawing.text import Text, is_level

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
