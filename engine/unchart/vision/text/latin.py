"""Our small recogniser, for numbers and Latin, Cyrillic or Korean words. It reads all lines in one strip."""

import math
import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from unchart.drawing.text import UNREADABLE, Text
from unchart.models import session
from unchart.vision.text.crops import Bytes, ground, upright
from unchart.vision.text.ctc import decode

UNKNOWN = "\ufffd"  # stands for a run of letters that the alphabet lacks, and PP-OCR may have
JAMO = "".join(map(chr, (*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3))))  # spell Hangul
CYRILLIC = "бвгджзийклмнптфцчшщъыьэюяБГДЖЗИЙЛПУФЦЧШЩЫЭЮЯ"  # PP-OCR has none
TWINS = ("aeopcyxABEKMHOPCTX", "аеорсухАВЕКМНОРСТХ")  # letters of one shape share the Latin one's class
ALPHABET = (
    "",
    *" 0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.,:;'\"!?()[]+-*/=<>%&#@_^|~$€£¥°±×·µ©≤≥",
    *"áàâäãåçéèêëíîïñóôöõøúùûüßÉÄÅÖÜ",
    *"αβγδεηθλπρστχωΔΩ{}",
    UNKNOWN,
    UNREADABLE,
    *JAMO,
    *CYRILLIC,
)
# Many fonts draw I and l alike: I stands in no word of small letters, and l starts none before these consonants.
STROKES = re.compile(r"(?<=[A-Za-z])I(?=[a-z]{2}|l\b)|(?<=[a-z]{2})I(?![A-Z])|\bl[lI]?(?=[cdlmnrst][a-z]{2})")
SPACE = ALPHABET.index(" ")
ROWS = 24  # of the input
INK_ROWS = 17  # of those, the rows that the ink fills
STRETCH = 1.25  # lines are widened, so that narrow letters each get their own frames
FRAME = 4  # columns to a frame of the output
SIDE = 0.35  # text heights of picture kept before and after the ink
GAP = 2  # empty frames between the lines of a strip
MOST_FRAMES = 600  # a longer line is squeezed
STRIP_FRAMES = 4000  # about the most in one run, which bounds the memory
CYRILLIC_SHARE = 0.25  # of a line's letters; fewer are misread digits or Latin letters
SURE_HANGUL = 0.35  # the confidence under which it may as well be Chinese or Japanese
LEAST_CONTRAST = 12.0  # grey levels: fainter crops are not amplified further


def crop(grey: Bytes, line: Text) -> NDArray[np.float32]:
    """A line upright and of standard height, as contrast from -1 to 1 with its ink mostly positive."""
    scale, length = INK_ROWS / max(line.height, 3), line.length + 2 * SIDE * line.height
    width = FRAME * min(max(math.ceil(length * scale * STRETCH / FRAME), 3), MOST_FRAMES)
    pixels = upright(grey, line, (width, ROWS), (min(scale * STRETCH, width / length), scale))
    contrast = pixels - np.float32(ground(pixels))
    middle = contrast[ROWS // 4 : -ROWS // 4]
    peak = math.copysign(max(float(np.abs(middle).max()), LEAST_CONTRAST), float(middle.sum()))
    return np.asarray((contrast / peak).clip(-1.5, 1.5), np.float32)


def strip(crops: list[NDArray[np.float32]]) -> tuple[NDArray[np.float32], list[slice]]:
    """Crops side by side, and the frames of each."""
    gap = np.zeros((ROWS, GAP * FRAME), np.float32)
    counts = [one.shape[1] // FRAME for one in crops]
    ends = np.cumsum([count + GAP for count in counts]).tolist()
    joined = np.hstack([part for one in crops for part in (gap, one)] + [gap])
    return joined, [slice(end - count, end) for end, count in zip(ends, counts, strict=True)]


def read_latin(grey: Bytes, lines: list[Text]) -> list[tuple[str, float]]:
    """The string and confidence of each line."""
    batches: list[list[NDArray[np.float32]]] = []
    used = STRIP_FRAMES
    for line in lines:
        if used >= STRIP_FRAMES:
            batches.append([])
            used = 0
        batches[-1].append(crop(grey, line))
        used += batches[-1][-1].shape[1] // FRAME
    readings = []
    for joined, spans in map(strip, batches):
        frames = session("recogniser").run(None, {"strip": joined[None, None]})[0]
        readings += [_spelled(frames[span]) for span in spans]
    return readings


def _spelled(frames: NDArray[np.float32]) -> tuple[str, float]:
    """Decode a line in one script."""
    string, confidence = decode(frames, ALPHABET, SPACE)
    if any(letter in JAMO for letter in string):
        syllables = unicodedata.normalize("NFC", string)
        if confidence < SURE_HANGUL or any(letter in JAMO for letter in syllables):
            return re.sub(f"[{JAMO}{UNKNOWN}]+", UNKNOWN, string), 0.0
        return syllables, confidence
    count = sum(letter in CYRILLIC for letter in string)
    if count == 0:
        return STROKES.sub(lambda stroke: "l" if stroke[0] == "I" else "I", string), confidence
    if count < max(2, CYRILLIC_SHARE * sum(map(str.isalnum, string))):
        return decode(frames[:, : -len(CYRILLIC)], ALPHABET, SPACE)
    return re.sub(f"\\b[{CYRILLIC}{TWINS[0]}]+\\b", _in_cyrillic, string), confidence


def _in_cyrillic(match: re.Match[str]) -> str:
    """Most small letters are the capitals' shapes, so a word's case is settled by its majority."""
    word = match[0].translate(str.maketrans(*TWINS))
    return word.upper() if 2 * sum(map(str.isupper, word)) > len(word) + 1 else word[0] + word[1:].lower()
