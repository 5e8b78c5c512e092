"""From a file, an image or an array to one RGB picture a page. Loads no OpenCV, so the gateway can use it."""

from unchart.intake.document import Document, Probe, Source, check_bytes, open_document, probe, read_bytes
from unchart.intake.raster import SUFFIXES

__all__ = ["SUFFIXES", "Document", "Probe", "Source", "check_bytes", "open_document", "probe", "read_bytes"]
