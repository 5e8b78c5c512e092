"""The picture that an overlay or a WebPlotDigitizer project is drawn on."""

from PIL import Image

from unchart.intake import Source, open_document


def picture_as_sent(source: Source, page: int) -> Image.Image:
    return Image.fromarray(open_document(source).page(page, reduce=False).rgb)
