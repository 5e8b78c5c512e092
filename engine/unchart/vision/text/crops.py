"""Cut lines of text out of a picture, turned upright."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.drawing.text import Text

Bytes = NDArray[np.uint8]
EDGE = 2.5  # pixels from the edge of the picture, within which a line may touch it


def upright(image: Bytes, text: Text, size: tuple[int, int], scale: tuple[float, float] = (1.0, 1.0)) -> Bytes:
    """A crop of `size` (width, height) centred on a line, with `scale` crop pixels to a picture pixel."""
    fold = max(round(1 / min(scale)), 1)  # sample large type finely and average it, or thin strokes would be lost
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    along, across, fine = scale[0] * fold, scale[1] * fold, (size[0] * fold, size[1] * fold)
    rows = (cos / along, sin / across, text.centre[0]), (-sin / along, cos / across, text.centre[1])
    to_image = np.array([(a, b, at - 0.5 - (a * (fine[0] - 1) + b * (fine[1] - 1)) / 2) for a, b, at in rows])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, to_image, fine, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    left, top, right, bottom = text.box
    if min(left, top, image.shape[1] - right, len(image) - bottom) < EDGE:  # or its letters would run on for ever
        paper = np.median(crop[[0, -1]], axis=(0, 1)).reshape(-1).tolist()
        crop = cv2.warpAffine(image, to_image, fine, flags=flags, borderValue=paper)
    return np.asarray(cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if fold > 1 else crop, np.uint8)


def ground(crop: Bytes) -> float:
    """The grey level behind a line: the median of the crop's top and bottom rows."""
    rim = sorted(crop[0].tobytes() + crop[-1].tobytes())
    return float(rim[len(rim) // 2])
