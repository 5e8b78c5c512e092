"""Fonts, and lines of text set from cached glyphs."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import cv2
import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from numpy.typing import NDArray
from PIL import ImageFont

BUNDLED = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
SYSTEM = Path("/usr/share/fonts")
FALLBACKS = (
    BUNDLED / "DejaVuSans.ttf",
    *(SYSTEM / f"truetype/noto/NotoSans{name}-Regular.ttf" for name in ("Thai", "Devanagari")),
)
EAST_ASIAN = (  # a family falls back on one of these first, and on the others after it
    "truetype/wqy/wqy-microhei.ttc", "opentype/noto/NotoSansCJK-Regular.ttc", "opentype/noto/NotoSansCJK-Bold.ttc",
    "truetype/nanum/NanumGothic.ttf", "truetype/nanum/NanumBarunGothic.ttf", "opentype/noto/NotoSerifCJK-Regular.ttc",
)  # fmt: skip
ATLAS_SIZE = 40  # pixels to the em; unhinted text is set at this size and then resampled
SCRIPTS = re.compile(r"([\^_\\])\{([^}]*)\}|(.)", re.DOTALL)

# How often each family is drawn: the look-alikes of Arial, Times, Calibri and Verdana set most charts.
FAMILIES = {
    "Liberation Sans": 8, "Nimbus Sans": 4, "DejaVu Sans": 7, "Open Sans": 7, "Noto Sans": 3, "Carlito": 4, "Lato": 3,
    "Roboto": 4, "Liberation Serif": 5, "Nimbus Roman": 2, "STIXGeneral": 1, "DejaVu Serif": 1, "Noto Serif": 1,
    "Caladea": 1, "CMU Serif": 3, "CMU Sans Serif": 0.5, "Inter": 3, "Cabin": 1, "PT Sans": 2, "PT Serif": 0.7,
    "Clear Sans": 1.5, "Oxygen": 1, "Cantarell": 1, "Tahoma": 1.5, "Vollkorn": 0.7, "Charis SIL": 0.7, "P052": 0.7,
    "C059": 0.7, "URW Gothic": 0.5, "URW Bookman": 0.3, "Nimbus Sans Narrow": 1, "Roboto Condensed": 0.7,
    "Liberation Mono": 1.5, "DejaVu Sans Mono": 2, "Comic Neue": 0.3, "EB Garamond": 0.3, "FreeSans": 1,
    "Libre Franklin": 3, "Gelasio": 1, "Source Sans 3": 2, "IBM Plex Sans": 1, "Nimbus Mono PS": 0.5,
    "Noto Sans Mono": 0.7, "CMU Typewriter Text": 0.4,
}  # fmt: skip
CUTS = {"regular": 0, "book": 0, "roman": 0, "bold": 1, "demi": 1, "italic": 2, "oblique": 2, "bold italic": 3}


class Family(NamedTuple):
    regular: Path
    bold: Path
    italic: Path
    bold_italic: Path


@dataclass(frozen=True)
class Face:
    path: Path
    size: float  # pixels to the em
    hinted: bool = False
    tracking: float = 0.0  # extra space between letters, in ems
    script: tuple[float, float] = (0.7, 0.4)  # the size of a superscript and its rise, in ems
    italic: Path | None = None  # for variables


class Lettering(NamedTuple):
    mask: NDArray[np.uint8]  # coverage, tight to the ink
    baseline: float  # rows from the top of the mask


class Glyph(NamedTuple):
    mask: NDArray[np.uint8]
    left: int
    top: int  # below the baseline, so usually negative
    advance: float


@cache
def families(system: bool) -> dict[Family, float]:
    """The families at hand and their weights. Without `system`, only those that are the same on every machine."""
    found: dict[str, dict[int, Path]] = {}
    for path in sorted(BUNDLED.glob("*.ttf")) + (sorted(SYSTEM.rglob("*.[ot]tf")) if system else []):
        font = FT2Font(str(path))
        if font.family_name in FAMILIES and (cut := CUTS.get(font.style_name.lower())) is not None:
            found.setdefault(font.family_name, {}).setdefault(cut, path)
    return {
        Family(*(cuts.get(cut, cuts[0]) for cut in range(4))): FAMILIES[name]
        for name, cuts in found.items()
        if 0 in cuts
    }


@cache
def family_name(family: Family) -> str:
    return str(FT2Font(str(family.regular)).family_name)


@cache
def _characters(path: Path) -> frozenset[int]:
    return frozenset(FT2Font(str(path)).get_charmap() if path.exists() else ())


@lru_cache(maxsize=512)
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=200_000)
def _glyph(path: Path, size: int, character: str) -> Glyph:
    eastern = (SYSTEM / EAST_ASIAN[(len(path.name) + i) % len(EAST_ASIAN)] for i in range(len(EAST_ASIAN)))
    able = (other for other in chain((path, *FALLBACKS), eastern) if ord(character) in _characters(other))
    font = _font(next(able, path), size)
    core, (left, top) = font.getmask2(character, "L", anchor="ls")
    mask = np.frombuffer(bytes(core), np.uint8).reshape(core.size[::-1])
    return Glyph(mask, left, top, font.getlength(character))


def printed(markup: str) -> str:
    """What a reader should return for a line: `10^{−3}` is `10^-3`, and `CO_{2}` is `CO2`."""
    flat = SCRIPTS.sub(lambda m: m[3] or ("^" if m[1] == "^" else "") + m[2], markup)
    return " ".join(re.sub("[−–—]", "-", flat).replace("…", "...").replace("’", "'").split())


def _set(markup: str, face: Face, size: int) -> Lettering:
    placed, pen = [], 0.0
    for script, group, single in SCRIPTS.findall(markup):
        rise = {"^": face.script[1], "_": -0.15}.get(script, 0.0) * size
        for character in group or single:
            path = (script and character.isalpha() and face.italic) or face.path
            glyph = _glyph(path, round(size * face.script[0]) if rise else size, character)
            if glyph.mask.size:
                placed.append((glyph.mask, round(pen) + glyph.left, glyph.top - round(rise)))
            pen += glyph.advance + face.tracking * size * (3 if character == " " else 1)
    left, top = min(x for _, x, _ in placed), min(y for _, _, y in placed)
    right, bottom = max(x + m.shape[1] for m, x, _ in placed), max(y + m.shape[0] for m, _, y in placed)
    line = np.zeros((bottom - top, right - left), np.uint8)
    for mask, x, y in placed:
        window = line[y - top : y - top + mask.shape[0], x - left : x - left + mask.shape[1]]
        np.maximum(window, mask, out=window)
    x, y, width, height = cv2.boundingRect(line)
    return Lettering(line[y : y + height, x : x + width], -top - y)


@lru_cache(maxsize=1024)
def letter(markup: str, face: Face) -> Lettering:
    """Set one line. `^{...}` and `_{...}` raise and lower, and `\\{...}` is a variable."""
    if face.hinted or face.size > ATLAS_SIZE:
        return _set(markup, face, round(face.size))
    mask, baseline = _set(markup, face, ATLAS_SIZE)
    scale = face.size / ATLAS_SIZE
    size = max(round(mask.shape[1] * scale), 1), max(round(mask.shape[0] * scale), 1)
    return Lettering(np.asarray(cv2.resize(mask, size, interpolation=cv2.INTER_AREA), np.uint8), baseline * scale)


def measure(markup: str, face: Face) -> float:
    """The width of the widest line."""
    return float(max(letter(line, face).mask.shape[1] for line in markup.split("\n")))


def wrap(markup: str, face: Face, width: float, most: int = 3) -> str:
    """Break between words to fit a width, and drop what does not fit in `most` lines."""
    lines, used = [""], 0.0
    for word in markup.split(" "):
        advance = sum(_glyph(face.path, ATLAS_SIZE, c).advance for c in word + " ") * face.size / ATLAS_SIZE
        if lines[-1] and used + advance > width:
            lines.append("")
            used = 0.0
        lines[-1] += " " * bool(lines[-1]) + word
        used += advance
    return "\n".join(lines[:most])
