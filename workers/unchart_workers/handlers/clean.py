"""A scan or photo, cleaned."""

import io

from PIL import Image

from unchart import restore
from unchart.intake import Document, open_document
from unchart.schema.clean import CleanOptions, CleanResult
from unchart.schema.options import parse
from unchart_workers.handling import Outcome, Task


def handle(task: Task) -> Outcome:
    return Outcome(*clean_page(open_document(task.data), parse(CleanOptions, task.job.spec.options)))


def clean_page(document: Document, options: CleanOptions) -> tuple[CleanResult, bytes]:
    """What was done to the page, and the page as PNG."""
    page = document.page(options.page, reduce=False)
    page = restore.clean(restore.straighten(page) if options.straighten else page)
    picture, png = Image.fromarray(page.rgb), io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return CleanResult(width=picture.width, height=picture.height, steps=list(page.steps)), png.getvalue()
