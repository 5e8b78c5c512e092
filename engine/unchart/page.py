"""One picture to read, and the way back to the image as sent."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from unchart.arrays import Floats, Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Text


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

    @property
    def frame(self) -> Box:
        return Box(0, 0, self.rgb.shape[1], self.rgb.shape[0])

    def box_as_sent(self, box: Box) -> Box:
        return _around(self.as_sent(_corners(box)))

    def box_from_sent(self, box: Box) -> Box:
        return _around(self.from_sent(_corners(box)))

    def text_as_sent(self, text: Text) -> Text:
        box = self.box_as_sent(text.box)
        zoom = (box.area / max(text.box.area, 1e-9)) ** 0.5
        return replace(text, centre=box.centre, length=text.length * zoom, height=text.height * zoom)

    def cut(self, box: Box) -> "Page":
        rows, columns = box.window
        shift = np.array([[1, 0, columns.start], [0, 1, rows.start], [0, 0, 1]])
        return replace(self, rgb=np.ascontiguousarray(self.rgb[rows, columns]), to_sent=self.to_sent @ shift)

    def scaled(self, zoom: float) -> "Page":
        if zoom == 1:
            return self
        size = max(round(self.frame.width * zoom), 1), max(round(self.frame.height * zoom), 1)
        back = np.diag([self.frame.width / size[0], self.frame.height / size[1], 1])
        rgb = np.asarray(Image.fromarray(self.rgb).resize(size, Image.Resampling.HAMMING))
        return replace(self, rgb=np.array(rgb), to_sent=self.to_sent @ back)


def _corners(box: Box) -> Floats:
    return np.array([(x, y) for x in box.span(0) for y in box.span(1)], float)


def _around(points: Floats) -> Box:
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def _project(homography: Floats, points: Floats) -> Floats:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[:, :2] / moved[:, 2:]
