"""Pictures as grey arrays of a bounded size."""

import math

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.schema.errors import UnreadableImage

LONGEST_SIDE = 2048  # pixels; bounds a thin strip, whose area says little about its cost


def grey_of(image: Rgb, most_pixels: int, least_pixels: int = 1) -> Rgb:
    """A grey or RGB array of bytes as grey, resized if its area is outside the limits."""
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or not image.size or not _is_grey_or_rgb(image):
        raise UnreadableImage("Pass a grey or RGB array of bytes, such as `unchart.intake.open_document` decodes.")
    grey = np.ascontiguousarray(image)
    if grey.ndim == 3:
        grey = np.asarray(cv2.cvtColor(grey, cv2.COLOR_RGB2GRAY), np.uint8)
    scale = math.sqrt(min(max(grey.size, least_pixels), most_pixels) / grey.size)
    return scaled(grey, min(scale, LONGEST_SIDE / max(grey.shape)))


def scaled(grey: Rgb, scale: float) -> Rgb:
    size = max(round(grey.shape[1] * scale), 1), max(round(grey.shape[0] * scale), 1)
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC), np.uint8)


def _is_grey_or_rgb(image: Rgb) -> bool:
    return image.ndim == 2 or image.shape[2:] == (3,)
