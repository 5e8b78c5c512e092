"""Decoding with Pillow. Sizes are checked before any pixel is loaded."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from unchart.intake.colour import flatten, in_eight_bits
from unchart.intake.size import LIMIT, check_size, working_size
from unchart.page import Page
from unchart.schema.errors import TooLarge, UnchartError, UnreadableImage
from unchart.schema.limits import MAX_PAGES

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF")
SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".pdf"})

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)


class RasterFile:
    """An image file. Only a TIFF has pages: an animation is read at its first frame."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        with _decoding(), self._open() as image:
            self.format = str(image.format)
            size = image.size
            self.count = _count_frames(image) if self.format == "TIFF" else 1
        if self.count == 1:
            check_size(*size)

    def page(self, number: int, reduce: bool) -> Page:
        with _decoding(), self._open() as image:
            if number > 1:
                image.seek(number - 1)
            size = image.size
            check_size(*size)
            target = working_size(*size) if reduce else size
            drafted = image.draft(None, target)  # a JPEG decodes straight to a half, a quarter or an eighth
            return _page(image, number, size, target, drafted[1] if drafted else None)

    def _open(self) -> Image.Image:
        return Image.open(io.BytesIO(self._data), formats=FORMATS)


class Picture:
    """A caller's own image, which is left as it is."""

    count = 1

    def __init__(self, image: Image.Image) -> None:
        check_size(*image.size)
        self._image = image

    def sha256(self) -> str:
        with _decoding():
            return hashlib.sha256(self._image.tobytes()).hexdigest()

    def page(self, number: int, reduce: bool) -> Page:
        size = self._image.size
        with _decoding():
            return _page(self._image, number, size, working_size(*size) if reduce else size, None)


def _page(
    image: Image.Image,
    number: int,
    size: tuple[int, int],
    target: tuple[int, int],
    extent: tuple[float, float, float, float] | None,
) -> Page:
    """Decode `image`, whose `extent` (by default all of it) was stored at `size`, to `target`."""
    image.load()
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    dpi = float(image.info.get("dpi", (0,))[0])
    plain = in_eight_bits(image)
    if target != size:
        plain = plain.resize(target, Image.Resampling.HAMMING, extent, reducing_gap=1.5)
    if orientation in _UPRIGHT:
        plain = plain.transpose(_UPRIGHT[orientation])
    width, height = size[::-1] if orientation in _SIDEWAYS else size
    to_sent = np.diag([width / plain.width, height / plain.height, 1.0])
    return Page(flatten(plain), (width, height), number, round(dpi, 1) if 1 < dpi < np.inf else None, to_sent)


def _count_frames(image: Image.Image) -> int:
    """Stops just past the limit, where `n_frames` would walk them all."""
    for count in range(1, MAX_PAGES + 1):
        try:
            image.seek(count)
        except EOFError:
            return count
    return MAX_PAGES + 1


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (UnchartError, MemoryError):
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise TooLarge(f"The image has too many pixels: {LIMIT}") from None
    except UnidentifiedImageError:
        raise UnreadableImage(
            "The file is not an image in a supported format, or its header is damaged. "
            "Send PNG, JPEG, WebP, AVIF, GIF, BMP, TIFF or PDF."
        ) from None
    except Exception as error:  # Pillow's decoders raise many types on damaged data
        raise UnreadableImage(f"The image is cut short or damaged ({error}). Save or send it again.") from None
