"""The numbers along a ray of a web, found by their ink where the network took them for part of the grid."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Rgb
from unchart.coordinates.polar import read_dial
from unchart.drawing.box import Box
from unchart.drawing.colour import COLOURED
from unchart.drawing.primitives import Web
from unchart.drawing.text import Role, Text
from unchart.notation.numbers import DecimalMark, parse_number
from unchart.vision.blobs import find_blobs
from unchart.vision.ink import levels_from
from unchart.vision.rereading import in_box, read_again

DARK = 0.36  # of the contrast of the labels around a web; its grid is paler
TALL = (0.55, 1.4)  # of those labels' height, for a digit
SURE = 0.6  # confidence
FITTING = 0.6  # of the numbers in a web fit its scale, if they were read right
MOST = 40


def with_ring_labels(rgb: Rgb, web: Web, decimal: DecimalMark | None) -> Web:
    """If its scale is missing or leaves many numbers out: the web with those that the ink shows, if more fit."""

    def ticks(one: Web) -> int:
        return len(scale.ticks) if (scale := read_dial(one, decimal).scale) else 0

    inner = sum(_is_inside(text.box, web) and bool(parse_number(text.string)) for text in web.texts)
    if not web.texts or (fitting := ticks(web)) >= max(3, FITTING * inner):
        return web
    found = _numbers(rgb, web)
    others = [text for text in web.texts if all(text.box.share_in(new.box.grown(1)) < 0.3 for new in found)]
    mended = replace(web, texts=(*others, *found))
    return mended if ticks(mended) > fitting else web


def _numbers(rgb: Rgb, web: Web) -> list[Text]:
    height, paper = float(np.median([text.height for text in web.texts])), web.style.colour
    contrast = np.median([levels_from(rgb[text.box.grown(1).window], paper).max(initial=0) for text in web.texts])
    rows, columns = web.box.grown(height).window
    patch = np.ascontiguousarray(rgb[rows, columns])
    grey = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    ink = cv2.absdiff(grey, cv2.medianBlur(grey, round(1.5 * height) | 1)) > DARK * contrast
    ink &= np.ptp(patch, axis=2) < 1.5 * COLOURED
    digits = np.zeros(ink.shape, np.uint8)
    for left, top, wide, tall, _ in cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:].tolist():
        minus = tall < 0.3 * height < wide < 1.2 * height
        if minus or (TALL[0] * height < tall < TALL[1] * height and wide < 4 * height):
            digits[top : top + tall, left : left + wide] = 1
    words = cv2.morphologyEx(digits, cv2.MORPH_CLOSE, np.ones((1, round(0.8 * height) | 1), np.uint8))
    boxes = [blob.box.moved(columns.start, rows.start) for blob in find_blobs(words > 0, 2)[:MOST]]
    roles = tuple(float(role == Role.Y_TICK) for role in Role)
    blank = Text("", 0.0, (0, 0), 0, 0, 0, roles)
    read = (
        read_again(rgb, in_box(blank, box))
        for box in boxes
        if box.height > TALL[0] * height and _is_inside(box.grown(height / 2), web)
    )
    return [text for text in read if text.confidence > SURE and parse_number(text.string)]


def _is_inside(box: Box, web: Web) -> bool:
    return bool(np.hypot(*np.subtract(box.centre, web.centre)) < web.radius + 0.5 * box.height + 0.3 * box.width)
