"""Cut lines of text out of a picture, turned upright."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.drawing.text import Text

Bytes = NDArray[np.uint8]


def upright(image: Bytes, text: Text, size: tuple[int, int], scale: tuple[float, float] = (1.0, 1.0)) -> Bytes:
    """A crop of `size` (width, height) centred on a line, with `scale` crop pixels to a picture pixel."""
    fold = max(round(1 / min(scale)), 1)  # sample large type finely and average it, or thin strokes would be lost
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    steps = np.array([[cos, sin], [-sin, cos]]) / (scale[0] * fold, scale[1] * fold)
    fine = size[0] * fold, size[1] * fold
    origin = np.subtract(text.centre, 0.5) - steps @ ((fine[0] - 1) / 2, (fine[1] - 1) / 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, np.column_stack([steps, origin]), fine, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if fold > 1 else crop, np.uint8)


def ground(crop: Bytes) -> float:
    """The grey level behind a line: the median of the crop's top and bottom rows."""
    rim = np.sort(crop[[0, -1]], axis=None)
    return float(rim[len(rim) // 2])
