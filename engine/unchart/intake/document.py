"""Whatever a caller sends, as numbered pages that are decoded on demand."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unchart.intake import pdf, raster
from unchart.intake.colour import image_of_array
from unchart.page import Page
from unchart.schema.errors import InvalidOptions, TooLarge, UnreadableImage
from unchart.schema.limits import MAX_BYTES, MAX_PAGES

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | NDArray[Any]


class Pages(Protocol):
    count: int

    def page(self, number: int, reduce: bool) -> Page: ...


@dataclass(frozen=True)
class Probe:
    format: str  # "PDF", or Pillow's name for the format
    media_type: str
    paged: bool


@dataclass(frozen=True)
class Document:
    sha256: str
    paged: bool  # a PDF, or a TIFF of several pages
    _pages: Pages

    @property
    def count(self) -> int:
        return self._pages.count

    def page(self, number: int, reduce: bool = True) -> Page:
        """Decode a page, counting from 1. A large picture is reduced to a working size unless `reduce` is false."""
        if not 1 <= number <= self.count:
            raise InvalidOptions(f"There is no page {number}: the last page is {self.count}. Correct `pages`.")
        return self._pages.page(number, reduce)


def probe(data: bytes) -> Probe:
    """Check a file's size and headers without decoding it. Raises `UnreadableImage` or `TooLarge`."""
    _check_length(len(data))
    if pdf.is_pdf(data):
        return Probe("PDF", "application/pdf", paged=True)
    file = raster.RasterFile(data)
    _check_count(file.count)
    return Probe(file.format, Image.MIME[file.format], paged=file.count > 1)


def open_document(source: Source) -> Document:
    """Open a path, a file's bytes, a Pillow image, or a grey, RGB or RGBA array. The content tells the format."""
    if isinstance(source, np.ndarray):
        source = image_of_array(source)
    if isinstance(source, Image.Image):
        picture = raster.Picture(source)
        return Document(picture.sha256(), False, picture)
    data = read_bytes(source)
    _check_length(len(data))
    is_pdf = pdf.is_pdf(data)
    pages: Pages = pdf.PdfFile(data) if is_pdf else raster.RasterFile(data)
    _check_count(pages.count)
    return Document(hashlib.sha256(data).hexdigest(), is_pdf or pages.count > 1, pages)


def read_bytes(source: object) -> bytes:
    """A file's bytes, or just enough of them to show that it is over the limit."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if not isinstance(source, str | os.PathLike):
        raise UnreadableImage(f"A {type(source).__name__} is not an image. Pass a path, bytes, an image or an array.")
    try:
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableImage(f"Cannot open {source}: {error.strerror}. Check the path.") from None


def _check_length(length: int) -> None:
    if length == 0:
        raise UnreadableImage("The file is empty. Send the image itself.")
    check_bytes(length)


def check_bytes(length: int) -> None:
    if length > MAX_BYTES:
        raise TooLarge(f"The file is over the limit of {MAX_BYTES >> 20} MB. Compress it, reduce it or split it.")


def _check_count(count: int) -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"The file has more than {MAX_PAGES} pages, which is the limit. Split it.")
