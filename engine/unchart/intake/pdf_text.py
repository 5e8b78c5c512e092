"""The text layer of a PDF page, as runs of letters."""

import math
import re
import unicodedata
from collections.abc import Iterator
from ctypes import addressof, c_float, c_size_t, c_uint, create_string_buffer
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from unchart.arrays import Floats, Ints
from unchart.drawing.text import Role, Text
from unchart.intake.objects import Paint, Run
from unchart.intake.pdf_calls import ADDRESS, NUMBER, address_of, cells, plain
from unchart.intake.pdf_paths import Matrix

MOST_LETTERS = 100_000  # on a page; with more, its text is read from the picture
SPACE = 0.17  # ems between the advances of two letters, from which they are two words
WORD_GAP = 0.45  # ems; past it, words that are drawn letter by letter may be two labels
WIDEST_SPACE = 0.7  # ems; past it they are two runs, even where the file draws them together
OFF_LINE = 0.12  # ems by which a letter may be off the baseline of its run
UNMAPPED = "\ufffd"
DASHES = re.compile(
    "-\xad[‐-]|[\xad‐‑‒–—−\x02\ufffe]"
)  # the last two are how PDFium marks a hyphen at the end of a line
PICTURE_CODES = (ord("•"), *range(0x25A0, 0x2600), 0x2605, 0x2666, 0x2B1B, 0x2B24)
DINGBATS = re.compile(rb"(?i)dingbat|wingding|webding")
NOTE = tuple(float(role == Role.NOTE) for role in Role)
BLANKS = (32, 10, 13, 9, 160)
PRINTABLE = ((33, 127), (161, 0xD800), (0xF900, 0x110000))  # without controls, surrogates and private codes

_code_of = plain(raw.FPDFText_GetUnicode, c_uint, ADDRESS, NUMBER)
_object_of = plain(raw.FPDFText_GetTextObject, c_size_t, ADDRESS, NUMBER)
_is_generated = plain(raw.FPDFText_IsGenerated, NUMBER, ADDRESS, NUMBER)
_get_origin = plain(raw.FPDFText_GetCharOrigin, NUMBER, ADDRESS, NUMBER, *[ADDRESS] * 2)
_get_box = plain(raw.FPDFText_GetCharBox, NUMBER, ADDRESS, NUMBER, *[ADDRESS] * 4)


class _Setting(NamedTuple):
    """What the letters of one text object share."""

    cos: float
    sin: float  # of the direction of the baseline, with rows counted downwards
    em: float
    font: int
    colour: tuple[int, ...]
    visible: bool
    dingbats: bool
    paint: Paint


def read_runs(page: Any, to_sent: Matrix) -> list[Run]:
    """In the file's order. Invisible text, such as the OCR layer of a scan, is left out."""
    layer = raw.FPDFText_LoadPage(page)
    try:
        count = raw.FPDFText_CountChars(layer)
        return list(_runs(layer, count, to_sent)) if 0 < count <= MOST_LETTERS else []
    finally:
        raw.FPDFText_ClosePage(layer)


def _setting(layer: Any, index: int, to_sent: Matrix) -> _Setting:
    handle = raw.FPDFText_GetTextObject(layer, index)
    matrix, size, colour = raw.FS_MATRIX(), c_float(), [c_uint() for _ in range(4)]
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFTextObj_GetFontSize(handle, size)
    raw.FPDFText_GetFillColor(layer, index, *colour)
    a, b, c, d, _, _ = Matrix(matrix.a, matrix.b, matrix.c, matrix.d, 0, 0).then(to_sent)
    length, font = math.copysign(math.hypot(a, b) or 1, size.value), raw.FPDFTextObj_GetFont(handle)
    mode, name = raw.FPDFTextObj_GetTextRenderMode(handle), create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    fill = (colour[0].value, colour[1].value, colour[2].value, colour[3].value)
    paint = Paint(fill, None)
    if mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE):
        raw.FPDFText_GetStrokeColor(layer, index, *colour)
        stroke = (colour[0].value, colour[1].value, colour[2].value, colour[3].value)
        paint = Paint(None if mode == raw.FPDF_TEXTRENDERMODE_STROKE else fill, stroke, 1.0)
    visible = mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    em, shade = abs(size.value) * math.hypot(c, d), tuple(part.value for part in colour[:3])
    return _Setting(
        a / length,
        b / length,
        em,
        addressof(font.contents) if font else 0,
        shade,
        visible,
        bool(DINGBATS.search(name.value)),
        paint,
    )


def _letters(layer: Any, count: int, to_sent: Matrix) -> tuple[list[str], Ints, list[_Setting], Floats]:
    """Each letter, its text object's index, each object's setting, and `(n, 6)` origins and ink boxes."""
    own = repeat(address_of(layer))
    codes = np.fromiter(map(_code_of, own, range(count)), np.int64, count)
    blank = np.isin(codes, BLANKS)
    at = np.flatnonzero(~blank)
    handles = np.fromiter(map(_object_of, own, at.tolist()), np.uintp, len(at))
    at, handles = at[handles > 0], handles[handles > 0]
    codes, indices = codes[at], at.tolist()
    for place in np.flatnonzero((codes > 160) & (codes < 256)).tolist():
        codes[place] *= raw.FPDFText_HasUnicodeMapError(layer, indices[place]) != 1
    known = (codes == 2) | np.any([(low <= codes) & (codes < high) for low, high in PRINTABLE], axis=0)
    letters = list(map(chr, np.where(known, codes, ord(UNMAPPED)).tolist()))

    blanks = np.flatnonzero(blank)
    typed = blanks[np.fromiter(map(_is_generated, own, blanks.tolist()), int, len(blanks)) == 0]
    for after in np.searchsorted(at, typed).tolist():
        if after:
            letters[after - 1] = letters[after - 1].rstrip() + " "

    first = np.diff(handles, prepend=np.uintp(0)) != 0
    settings = [_setting(layer, index, to_sent) for index in at[first].tolist()]
    places = np.zeros((len(at), 6))
    list(map(_get_origin, own, indices, *cells(places, 0, 1)))
    list(map(_get_box, own, indices, *cells(places, 2, 4, 3, 5)))
    return letters, first.cumsum() - 1, settings, to_sent.points(places.reshape(-1, 2)).reshape(-1, 6)


def _runs(layer: Any, count: int, to_sent: Matrix) -> Iterator[Run]:
    letters, owners, settings, places = _letters(layer, count, to_sent)
    if not letters:
        return
    cos, sin, em = np.array([setting[:3] for setting in settings])[owners].T
    origin, base = places[:, 0] * cos + places[:, 1] * sin, places[:, 1] * cos - places[:, 0] * sin
    (x, y), (wide, high) = (places[:, 2:4] + places[:, 4:]).T / 2, np.abs(places[:, 4:] - places[:, 2:4]).T / 2
    along, across = x * cos + y * sin, y * cos - x * sin
    slanted = np.abs(cos * sin) > 0.05  # the upright box of such a letter says only where its middle is
    long = np.where(slanted, 0.85 * np.abs(along - origin), wide * np.abs(cos) + high * np.abs(sin))
    tall = np.where(slanted, np.abs(base - across).clip(0.2 * em), wide * np.abs(sin) + high * np.abs(cos))
    em = np.where((em < 0.5 * tall) | (em > 40 * np.maximum(tall, long)), 2.8 * np.median(tall), em)  # Type 3 fonts
    end = np.minimum(2 * along - origin, along + long + 0.1 * em)  # a letter stands in the middle of its advance
    gap = (origin[1:] - end[:-1]) / np.maximum(em[:-1], 1e-6)
    pairs = np.array(letters, "U2").view("U1").reshape(-1, 2)  # a letter, and the space after it
    spaced, codes = (pairs[:-1] == " ").any(axis=1), pairs.view(np.uint32)[:, 0]
    lone, digit = np.bincount(owners)[owners] == 1, np.strings.isdigit(pairs[:, 0])
    spelled = lone[1:] & lone[:-1] & ~(digit[1:] & digit[:-1])  # some programs draw every letter apart
    breaks = (gap > np.where((np.diff(owners) == 0) | spaced, WIDEST_SPACE, np.where(spelled, WORD_GAP, SPACE))) | (
        gap < -0.9
    )
    breaks |= (np.abs(np.diff(base)) > OFF_LINE * em[1:]) | (np.abs(np.diff(cos)) + np.abs(np.diff(sin)) > 0.02)
    shades = np.array([setting.colour for setting in settings])[owners]
    sign = np.array([setting.dingbats for setting in settings])[owners] | np.isin(codes, PICTURE_CODES)
    breaks |= sign[1:] | sign[:-1] | (lone[:-1] & np.diff(shades, axis=0).any(axis=1))
    for index in np.flatnonzero((gap > SPACE) & ~spaced).tolist():
        letters[index] += " "
    starts = np.r_[0, np.flatnonzero(breaks) + 1]
    lows = np.minimum.reduceat(np.column_stack([along - long, across - tall]), starts)
    highs = np.maximum.reduceat(np.column_stack([along + long, across + tall]), starts)
    stops, middles, sizes = [*starts[1:].tolist(), len(letters)], ((lows + highs) / 2).tolist(), (highs - lows).tolist()
    for first, last, middle, size in zip(starts.tolist(), stops, middles, sizes, strict=True):
        setting = settings[owners[first]]
        if setting.visible and size[0] > 0:
            ends = ((origin[first], base[first]), (end[last - 1], base[first]))
            yield _run("".join(letters[first:last]), setting, middle, size, ends, float(em[first]), bool(sign[first]))


def _run(
    string: str,
    setting: _Setting,
    middle: list[float],
    size: list[float],
    ends: tuple[Any, Any],
    em: float,
    pictorial: bool,
) -> Run:
    def placed(along: float, across: float) -> tuple[float, float]:
        return along * setting.cos - across * setting.sin, along * setting.sin + across * setting.cos

    string = unicodedata.normalize("NFKC", re.sub("[⁰¹²³⁴-⁹⁻⁺]+", r"^\g<0>", string.strip()))
    angle = round(math.degrees(math.atan2(-setting.sin, setting.cos)), 1) + 0.0
    colour = np.array(setting.colour, float)
    text = Text(DASHES.sub("-", string), 1.0, placed(*middle), size[0], size[1], angle, NOTE, colour)
    return Run(text, placed(*ends[0]), placed(*ends[1]), em, setting.font, setting.paint if pictorial else None)
