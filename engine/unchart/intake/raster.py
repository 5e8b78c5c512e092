"""Decoding with Pillow. Sizes are checked before any pixel is loaded."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pi_heif  # type: ignore[import-untyped]
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from unchart.intake import repair
from unchart.intake.colour import flatten, in_eight_bits
from unchart.intake.size import LIMIT, check_size, working_size
from unchart.page import Page
from unchart.schema.errors import TooLarge, UnchartError, UnreadableImage
from unchart.schema.limits import MAX_PAGES

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "HEIF")
SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".heic", ".heif"}
    | {".pdf", ".svg"}
)
WHITE_IS_ZERO = 0  # a TIFF's photometric interpretation
MAX_PIXEL_ASPECT = 5  # a fax has up to 408 by 98 dpi; resolutions further apart are taken for a mistake
SQUARE_ENOUGH = 1.1  # a fine fax has 204 by 196 dpi, which is not worth resampling

pi_heif.register_heif_opener()
# Pillow opens 16-bit grey with white at zero in one byte order only.
TiffImagePlugin.OPEN_INFO.setdefault((TiffImagePlugin.MM, WHITE_IS_ZERO, (1,), 1, (16,), ()), ("I;16B", "I;16B"))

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
        self._data = repair.bare_png(data) if data.startswith(repair.PNG_SIGNATURE) else data
        with _decoding(), _open(self._data) as image:
            self.format = str(image.format)
            size, self.pixels = image.size, image.width * image.height
            self.count = _count_frames(image) if self.format == "TIFF" else 1
        if self.count == 1:
            check_size(*size)

    def page(self, number: int, reduce: bool) -> Page:
        """The page at the working size and with square pixels or, unless `reduce`, pixel for pixel."""
        with _decoding():
            try:
                return _decode(self._data, number, reduce)
            except OSError:
                if self.format in ("JPEG", "MPO") and (ended := repair.ended_jpeg(self._data)):
                    return _decode(ended, number, reduce)
                raise


class Picture:
    """A caller's own image, which is left as it is."""

    count = 1

    def __init__(self, image: Image.Image) -> None:
        check_size(*image.size)
        self._image, self.pixels = image, image.width * image.height

    def sha256(self) -> str:
        with _decoding():
            return hashlib.sha256(self._image.tobytes()).hexdigest()

    def page(self, number: int, reduce: bool) -> Page:
        size = self._image.size
        with _decoding():
            return _page(self._image, number, size, working_size(*size) if reduce else size, None)


def _open(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=FORMATS)


def _decode(data: bytes, number: int, reduce: bool) -> Page:
    with _open(data) as image:
        if number > 1:
            image.seek(number - 1)
        size = image.size
        check_size(*size)
        target = working_size(*_squared_size(image)) if reduce else size
        drafted = image.draft(None, target)  # a JPEG decodes straight to a half, a quarter or an eighth
        return _page(image, number, size, target, drafted[1] if drafted else None)


def _squared_size(image: Image.Image) -> tuple[int, int]:
    """The size at which a TIFF of unequal resolutions, such as a fax, has its true proportions."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return image.size
    across, down = (float(each) for each in image.info.get("dpi", (1, 1)))
    if _orientation(image) in _SIDEWAYS:  # Pillow has turned the size already
        across, down = down, across
    finer, coarser = max(across, down), min(across, down)
    if not SQUARE_ENOUGH * coarser < finer <= MAX_PIXEL_ASPECT * coarser:
        return image.size
    return round(image.width * finer / across), round(image.height * finer / down)


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation, or 1 where the EXIF is damaged, as viewers take it."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # the parser raises many types
        return 1


def _is_negative(image: Image.Image) -> bool:
    """Whether white is zero in a TIFF of more than 8 bits, which Pillow leaves as it is stored."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile) or image.mode in ("1", "L"):
        return False
    return image.tag_v2.get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO


def _page(
    image: Image.Image,
    number: int,
    size: tuple[int, int],
    target: tuple[int, int],
    extent: tuple[float, float, float, float] | None,
) -> Page:
    """Decode `image`, whose `extent` (by default all of it) was stored at `size`, to `target`."""
    image.load()
    orientation = _orientation(image)
    dpi = float(image.info.get("dpi", (0,))[0])
    plain = ImageOps.invert(in_eight_bits(image)) if _is_negative(image) else in_eight_bits(image)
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
            "Send PNG, JPEG, WebP, AVIF, HEIC, GIF, BMP, TIFF, PDF or SVG."
        ) from None
    except Exception as error:  # Pillow's decoders raise many types on damaged data
        raise UnreadableImage(f"The image is cut short or damaged ({error}). Save or send it again.") from None
