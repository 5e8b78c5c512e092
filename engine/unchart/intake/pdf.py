"""PDF files through PDFium: any part of a page at any scale, and the objects that it is drawn from."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from unchart.drawing.box import Box
from unchart.intake.objects import UNKNOWN, Graphic, Paint, Run, Shape
from unchart.intake.pdf_paths import Matrix, Paths
from unchart.intake.pdf_text import read_runs
from unchart.intake.size import largest_scale
from unchart.page import Page
from unchart.schema.errors import TooLarge, UnreadableImage

BEST_DPI = 200  # 6-point tick labels are 12 pixels high; pages over the working size get less
POINTS_PER_INCH = 72
MOST_HELD_PIXELS = 250_000_000  # of the bitmaps that PDFium holds at once, at up to 4 bytes each
MOST_SHAPE_SEGMENTS = 300_000  # in one figure; with more, it is read from its picture

# PDFium is not thread-safe, even across documents. It is held for each call and not while a page is open, so that
# threads can share a batch. No cached property is read under it: they have locks of their own.
_PDFIUM = threading.RLock()


class VectorPage:
    """An open page. Its rendering at `dpi` counts as the image as sent, and all positions are in those pixels."""

    def __init__(self, page: Any, number: int, dpi: float) -> None:
        self._page, self.number = page, number
        width, height = page.get_size()
        self._scale = min(dpi / POINTS_PER_INCH, largest_scale(width, height))
        self.dpi = round(self._scale * POINTS_PER_INCH, 2)
        self.size = max(int(np.ceil(width * self._scale - 1e-3)), 1), max(int(np.ceil(height * self._scale - 1e-3)), 1)
        self.frame = Box(0, 0, *self.size)

    @cached_property
    def graphics(self) -> list[Graphic]:
        """Everything but text, in painting order. A form's widgets count as bitmaps."""
        paths, to_sent = self._paths, self._to_sent
        with _PDFIUM:
            return paths.graphics + list(self._widgets(to_sent))

    @cached_property
    def runs(self) -> list[Run]:
        to_sent = self._to_sent
        with _PDFIUM:
            return read_runs(self._page.raw, to_sent)

    def shapes(self, box: Box) -> list[Shape]:
        """The paths that touch a box; none if they are too many to read."""
        paths = self._paths
        count = sum(graphic.segments for graphic in paths.graphics if not graphic.box.distance(box))
        with _PDFIUM:
            return list(paths.shapes(box)) if count <= MOST_SHAPE_SEGMENTS else []

    def render(self, box: Box, zoom: float) -> Page:
        """A part of the page, with `zoom` pixels to each pixel as sent."""
        if self._paths.held_pixels(box) > MOST_HELD_PIXELS:
            raise TooLarge(
                f"Page {self.number} has over {MOST_HELD_PIXELS // 10**6} megapixels of pictures to hold at once, "
                "which is the limit. Export it with its pictures reduced."
            )
        whole = [max(round(side * zoom), 1) for side in self.size]
        left, top, right, bottom = (round(side * zoom) for side in box)
        size = max(right - left, 1), max(bottom - top, 1)
        with _PDFIUM, closing(pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR, rev_byteorder=True)) as bitmap:
            bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
            flags = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER | raw.FPDF_RENDER_LIMITEDIMAGECACHE
            where = (bitmap, self._page, -left, -top, *whole, 0, flags)
            raw.FPDF_RenderPageBitmap(*where)
            if self._page.formenv:
                raw.FPDF_FFLDraw(self._page.formenv, *where)
            rgb = np.array(bitmap.to_numpy())
        across, down = self.size[0] / whole[0], self.size[1] / whole[1]
        to_sent = np.array([[across, 0, left * across], [0, down, top * down], [0, 0, 1]])
        return Page(rgb, self.size, self.number, self.dpi, to_sent)

    @cached_property
    def _paths(self) -> Paths:
        to_sent = self._to_sent
        with _PDFIUM:
            return Paths(self._page.raw, to_sent, self.frame)

    @cached_property
    def _to_sent(self) -> Matrix:
        """From the page's own space, which may be cropped and turned."""
        back = pypdfium2.PdfPosConv(self._page, (0, 0, *self.size, 0))
        with _PDFIUM:
            corner, right, below = np.array(
                [back.to_page(*at) for at in ((0, 0), (self.size[0], 0), (0, self.size[1]))]
            )
        linear = np.linalg.inv([(right - corner) / self.size[0], (below - corner) / self.size[1]])
        return Matrix(*linear.ravel().tolist(), *(-corner @ linear).tolist())

    def _widgets(self, to_sent: Matrix) -> Iterator[Graphic]:
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation, rect = raw.FPDFPage_GetAnnot(self._page, index), raw.FS_RECTF()
            shown = raw.FPDFAnnot_GetSubtype(annotation) in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_STAMP)
            raw.FPDFAnnot_GetRect(annotation, rect)
            raw.FPDFPage_CloseAnnot(annotation)
            if shown:
                box = to_sent.box(rect.left, rect.bottom, rect.right, rect.top).within(self.frame)
                yield Graphic(box, 0, round(box.area), Paint(UNKNOWN, None))


class PdfFile:
    pixels = 0

    def __init__(self, data: bytes, dpi: float = BEST_DPI) -> None:
        self._data, self._dpi = data, dpi
        with _refusing("The PDF"), _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            self.count = len(document)

    def page(self, number: int, reduce: bool) -> Page:
        with self.vector_page(number) as page:
            return page.render(page.frame, 1)

    @contextmanager
    def vector_page(self, number: int) -> Iterator[VectorPage]:
        """Opening is cheap, and closing frees the fonts and images that PDFium would keep from every page."""
        opened = ExitStack()
        with _refusing(f"Page {number} of the PDF"):
            try:
                with _PDFIUM:
                    document = opened.enter_context(closing(pypdfium2.PdfDocument(self._data)))
                    document.init_forms()
                    page = opened.enter_context(closing(document[number - 1]))
                    if page.formenv:
                        raw.FPDF_RemoveFormFieldHighlight(page.formenv)
                    vector_page = VectorPage(page, number, self._dpi)
                yield vector_page
            finally:
                with _PDFIUM:
                    opened.close()


@contextmanager
def _refusing(subject: str) -> Iterator[None]:
    try:
        yield
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableImage("The PDF is encrypted. Send a copy saved without a password.") from None
        raise UnreadableImage(f"{subject} is cut short, damaged or empty. Export or download it again.") from None
