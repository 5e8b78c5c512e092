"""PP-OCR's recogniser: slow, but it knows many scripts and fonts."""

import math
import re
import unicodedata
from functools import cache

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.text import Text
from unchart.models import GENERAL, session
from unchart.vision.text.crops import upright
from unchart.vision.text.ctc import decode

ROWS = 48  # of its input
INK_ROWS = 32  # of those, the rows that the ink fills
MOST_COLUMNS = 1600  # longer lines are squeezed
SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+")
DASHES = re.compile("[‐‑‒–—−]")


@cache
def _alphabet() -> list[str]:
    return ["", *session(GENERAL).get_modelmeta().custom_metadata_map["character"].split("\n"), " "]


def columns(line: Text) -> int:
    """The width of a line's crop, to which the time is proportional."""
    return min(max(8 * math.ceil((line.length / line.height + 0.6) * INK_ROWS / 8), ROWS), MOST_COLUMNS)


def read_general(rgb: Rgb, line: Text) -> tuple[str, float]:
    alphabet = _alphabet()
    width, scale = columns(line), INK_ROWS / line.height
    crop = upright(rgb, line, (width, ROWS), (min(scale, width / (line.length + 0.5 * line.height)), scale))
    batch = crop[None, :, :, ::-1].transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1
    string, confidence = decode(session(GENERAL).run(None, {"x": batch})[0][0], alphabet, len(alphabet) - 1)
    string = unicodedata.normalize("NFKC", SUPERSCRIPTS.sub(r"^\g<0>", string))
    return DASHES.sub("-", string), confidence
