"""Rendering PDF pages with PDFium."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from unchart.intake.size import largest_scale
from unchart.page import Page
from unchart.schema.errors import UnreadableImage

BEST_DPI = 200  # 6-point tick labels are 12 pixels high; pages over the working size get less
POINTS_PER_INCH = 72

# Readers accept stray text before the header. A NUL there means an image whose metadata mentions a PDF.
_HEADER = re.compile(rb"[^\0]{0,1024}%PDF-")
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents


def is_pdf(data: bytes) -> bool:
    return _HEADER.match(data) is not None


class PdfFile:
    """A page's rendering counts as the image as sent, and its `dpi` leads back to the page."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        with self._open("The PDF") as document:
            self.count = len(document)

    def page(self, number: int, reduce: bool) -> Page:
        with self._open(f"Page {number} of the PDF") as document, closing(document[number - 1]) as page:
            scale = min(BEST_DPI / POINTS_PER_INCH, largest_scale(*page.get_size()))
            with closing(page.render(scale, rev_byteorder=True)) as bitmap:
                rgb = np.array(bitmap.to_numpy()[..., :3])
        return Page(rgb, (rgb.shape[1], rgb.shape[0]), number, round(scale * POINTS_PER_INCH, 2))

    @contextmanager
    def _open(self, subject: str) -> Iterator[Any]:
        """Opening is cheap, and closing frees the fonts and images that PDFium would keep from every page."""
        import pypdfium2

        try:
            with _PDFIUM, closing(pypdfium2.PdfDocument(self._data)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise UnreadableImage("The PDF is encrypted. Send a copy saved without a password.") from None
            raise UnreadableImage(f"{subject} is cut short, damaged or empty. Export or download it again.") from None
