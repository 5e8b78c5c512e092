"""Read one line of text where a table says that it stands, whatever the network saw there."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Text
from unchart.vision.colours import commonest
from unchart.vision.ink import levels_from, runs
from unchart.vision.text.latin import UNKNOWN, read_latin
from unchart.vision.text.reading import SUREST

FAINTEST = 30  # levels from the paper


def in_box(text: Text, box: Box) -> Text:
    return replace(text, centre=box.centre, length=box.width, height=box.height, angle=0.0)


def read_again(rgb: Rgb, text: Text) -> Text:
    """By the small recogniser. Its confidence is 0 if it holds letters of another script."""
    rows, columns = text.box.grown(2 * text.height).window
    grey = np.asarray(cv2.cvtColor(rgb[rows, columns], cv2.COLOR_RGB2GRAY), np.uint8)
    [(string, confidence)] = read_latin(grey, [in_box(text, text.box.moved(-columns.start, -rows.start))])
    return replace(text, string=string, confidence=min(confidence, SUREST) * (UNKNOWN not in string))


def inked_words(rgb: Rgb, band: Box, space: float) -> list[Box]:
    """The stretches of a row of text that have ink, parted by more than `space` pixels. Upright rules are left out."""
    rows, columns = band._replace(top=band.top - band.height / 2, bottom=band.bottom + band.height / 2).window
    patch = rgb[rows, columns]
    if min(patch.shape[:2]) < 4:
        return []
    strength = levels_from(patch, commonest(patch))
    middle = strength[round(0.35 * len(patch)) : round(0.65 * len(patch)) + 1].max(axis=0)
    least = max(FAINTEST, 0.4 * float(middle.max()))
    inked = (middle > least) & (strength.min(axis=0) < least / 2)
    return [band._replace(left=left, right=right) for left, right in (runs(inked, int(space)) + columns.start).tolist()]
