"""The markers of a panel, before they are parted into series."""

from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Markers:
    """From left to right."""

    centres: Floats  # (n, 2)
    inks: Ints  # (n,) into the palette's strokes
    sure: Floats  # (n,) that it is a marker
    symbols: Floats  # (n, symbols) probabilities
    sizes: Floats  # (n,) diameters in pixels
    alone: Mask  # (n,) whether it touches no other ink

    def __len__(self) -> int:
        return len(self.centres)

    @property
    def size(self) -> float:
        return float(np.median(self.sizes)) if len(self) else 0.0

    def look(self, chosen: Ints) -> tuple[Floats, float]:
        """The symbol and size that some markers share."""
        return self.symbols[chosen].mean(axis=0), float(np.median(self.sizes[chosen]))
