"""Find and read the text of a picture."""

from unchart.vision.text.reading import read_text

__all__ = ["read_text"]
