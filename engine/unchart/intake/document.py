"""Whatever a caller sends, as numbered pages that are decoded on demand."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from unchart.intake import raster, svg
from unchart.intake.colour import image_of_array
from unchart.intake.size import WORKING_PIXELS
from unchart.page import Page
from unchart.schema.errors import InvalidOptions, TooLarge, UnreadableImage
from unchart.schema.limits import MAX_BYTES, MAX_PAGES

if TYPE_CHECKING:
    from unchart.intake.pdf import VectorPage

# Readers accept stray text before a PDF's header. A NUL there means an image whose metadata mentions a PDF.
_PDF = re.compile(rb"[^\0]{0,1024}%PDF-")
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<)(?!<!doctype html|<html)[^\0]{0,65536}?<(?:\w+:)?svg[\s>]", re.IGNORECASE)

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | Image.Image | NDArray[Any]


class Pages(Protocol):
    count: int
    pixels: int  # of the first page as it is stored; none in a PDF

    def page(self, number: int, reduce: bool) -> Page: ...


@dataclass(frozen=True)
class Probe:
    format: str  # "PDF", "SVG", or Pillow's name for the format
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

    @property
    def is_large(self) -> bool:
        """Whether decoding it takes more memory than reading it does."""
        return self._pages.pixels > WORKING_PIXELS

    def page(self, number: int, reduce: bool = True) -> Page:
        """Decode a page, counting from 1. A large picture is reduced to a working size unless `reduce` is false."""
        self.check_page(number)
        return self._pages.page(number, reduce)

    @contextmanager
    def vector_page(self, number: int) -> Iterator["VectorPage | None"]:
        """A page of a PDF or an SVG, open for as long as the context lasts; None for any other format."""
        self.check_page(number)
        with getattr(self._pages, "vector_page", lambda _: nullcontext())(number) as page:
            yield page

    def check_page(self, number: int) -> None:
        if not 1 <= number <= self.count:
            raise InvalidOptions(f"There is no page {number}: the last page is {self.count}. Correct `pages`.")


def probe(data: bytes) -> Probe:
    """Check a file's size and headers without decoding it. Raises `UnreadableImage` or `TooLarge`."""
    _check_length(len(data))
    if _SVG.match(data):
        return Probe("SVG", "image/svg+xml", paged=False)
    if _PDF.match(data):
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
    is_svg = bool(_SVG.match(data))
    is_pdf = bool(_PDF.match(data)) and not is_svg
    if is_svg or is_pdf:
        from unchart.intake.pdf import PdfFile

        pages: Pages = PdfFile(svg.to_pdf(data), svg.DPI) if is_svg else PdfFile(data)
    else:
        pages = raster.RasterFile(data)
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
