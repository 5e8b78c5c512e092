"""One picture to read, and the way back to the image as sent."""

from dataclasses import dataclass, field

import numpy as np

from unchart.arrays import Floats, Rgb


@dataclass(frozen=True)
class Page:
    rgb: Rgb
    size: tuple[int, int]  # width and height as sent
    number: int = 1
    dpi: float | None = None
    to_sent: Floats = field(default_factory=lambda: np.eye(3))  # homography from `rgb` to the image as sent
    steps: tuple[str, ...] = ()  # what was done to it, such as "deskew" or "clean"

    def as_sent(self, points: Floats) -> Floats:
        """Move `(n, 2)` positions in `rgb` to the image as sent."""
        return _project(self.to_sent, points)

    def from_sent(self, points: Floats) -> Floats:
        return _project(np.linalg.inv(self.to_sent), points)


def _project(homography: Floats, points: Floats) -> Floats:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[:, :2] / moved[:, 2:]
