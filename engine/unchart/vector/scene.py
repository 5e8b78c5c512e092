"""One panel's picture and maps, in which its shapes are looked up."""

from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.coordinates.panel import Panel
from unchart.drawing.box import Box
from unchart.vision.maps import Ink, Maps


@dataclass(frozen=True)
class Scene:
    rgb: Rgb
    maps: Maps
    panel: Panel

    def mean(self, box: Box, *inks: Ink) -> float:
        """The network's mean probability of some inks over a box."""
        cells = box.scaled(1 / self.maps.stride).grown(0.01).window
        parts = [self.maps.ink[ink][cells] for ink in inks]
        return sum(float(part.sum()) for part in parts) / max(parts[0].size, 1)

    def at(self, points: Floats, *inks: Ink) -> Floats:
        """The same at each of some points."""
        columns, rows = (points / self.maps.stride).astype(int).clip(0, np.subtract(self.maps.plot.shape[::-1], 1)).T
        return np.asarray(self.maps.ink[np.array(inks)[:, None], rows, columns].sum(axis=0))
