"""The inks of a panel, and the pixels that each one covers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats
from unchart.drawing.colour import Colour

NO_INK, PAPER = -1, -2


@dataclass(frozen=True)
class Layer:
    colours: list[Colour]
    labels: NDArray[np.int8]  # (rows, columns): an index into `colours`, NO_INK, or for fills PAPER

    @cached_property
    def solid(self) -> NDArray[np.int8]:
        """The labels without specks and hairlines: anti-aliased pixels often happen to have another fill's colour."""
        labels = self.labels
        squares = (labels[1:, 1:] == labels[:-1, :-1]) & (labels[1:, :-1] == labels[:-1, 1:])
        squares &= labels[1:, 1:] == labels[1:, :-1]
        kept = np.zeros(labels.shape, bool)
        for part in (kept[1:, 1:], kept[1:, :-1], kept[:-1, 1:], kept[:-1, :-1]):
            part |= squares
        solid: NDArray[np.int8] = (labels - np.int8(NO_INK)) * kept + np.int8(NO_INK)
        return solid


@dataclass(frozen=True)
class Palette:
    strokes: Layer  # lines and markers
    coverage: Floats  # (rows, columns): how much of each pixel its stroke covers
    lined: Floats  # (rows, columns): the probability that a pixel is on a line
    fills: Layer  # bars and areas
