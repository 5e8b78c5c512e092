"""Find and read the text of a picture."""

from unchart.text.reading import read_text

__all__ = ["read_text"]
