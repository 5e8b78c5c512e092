"""How large a picture may be, and the size at which it is read."""

import math

from unchart.schema.errors import TooLarge, UnreadableImage
from unchart.schema.limits import MAX_PIXELS

WORKING_PIXELS = 2_500_000  # a printed page at about 160 dpi: the smallest type on it is still legible
WORKING_SIDE = 8192  # pixels; bounds a long thin strip, whose area says little about its cost
LIMIT = f"the limit is {MAX_PIXELS // 10**6} megapixels. Reduce it, or crop it to the chart."


def check_size(width: int, height: int) -> None:
    if width * height == 0:
        raise UnreadableImage(f"The image has no pixels ({width} x {height}). Send a picture of the chart.")
    if width * height > MAX_PIXELS:
        raise TooLarge(f"The image is {width} x {height} pixels, and {LIMIT}")


def largest_scale(width: float, height: float) -> float:
    """The factor that brings a picture to the working size."""
    return min(math.sqrt(WORKING_PIXELS / (width * height)), WORKING_SIDE / max(width, height))


def working_size(width: int, height: int) -> tuple[int, int]:
    scale = min(largest_scale(width, height), 1.0)
    return max(int(width * scale), 1), max(int(height * scale), 1)
