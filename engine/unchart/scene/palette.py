"""The inks of a panel, and the pixels that each one covers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from unchart.scene.arrays import Floats
from unchart.scene.colour import Colour

NO_INK, PAPER = -1, -2


@dataclass(frozen=True)
class Layer:
    colours: list[Colour]
    labels: NDArray[np.int8]  # (rows, columns): an index into `colours`, NO_INK, or for fills PAPER


@dataclass(frozen=True)
class Palette:
    strokes: Layer  # lines and markers
    coverage: Floats  # (rows, columns): how much of each pixel its stroke covers
    fills: Layer  # bars and areas
