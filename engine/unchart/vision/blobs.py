"""The connected parts of a mask."""

from typing import NamedTuple

import cv2
import numpy as np

from unchart.arrays import Mask
from unchart.drawing.box import Box

MOST_BLOBS = 3000


class Blob(NamedTuple):
    left: int
    top: int
    own: Mask  # within its bounding box

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.left + self.own.shape[1], self.top + self.own.shape[0])

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.own))


def find_blobs(mask: Mask, smallest: int = 1) -> list[Blob]:
    """Those whose box is at least `smallest` pixels both ways, largest first. A blob includes any within its holes.

    Following outlines takes a tenth of the time of labelling every pixel.
    """
    outlines, _ = cv2.findContours(
        np.ascontiguousarray(mask).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    boxed = sorted(
        ((cv2.boundingRect(outline), outline) for outline in outlines), key=lambda item: -item[0][2] * item[0][3]
    )
    blobs = []
    for (left, top, width, height), outline in boxed[:MOST_BLOBS]:
        if min(width, height) >= smallest:
            inside = np.zeros((height, width), np.uint8)
            cv2.drawContours(inside, [outline], 0, 1, cv2.FILLED, offset=(-left, -top))
            blobs.append(Blob(left, top, inside.view(bool) & mask[top : top + height, left : left + width]))
    return blobs
