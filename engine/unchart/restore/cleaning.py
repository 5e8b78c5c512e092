"""Removes paper tone, shadows, stains, creases and grain, and keeps colour.

Damage multiplies the page. Its smooth part is fitted, a small network finds stains and creases at a quarter of the
size, and a smaller one settles each pixel from adaptive thresholds, a k-means threshold and the pixel itself.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.models import session
from unchart.page import Page
from unchart.restore.fills import unstain
from unchart.restore.light import paper_under
from unchart.restore.signs import has_grain, has_stains

CELL = 4  # pixels to a cell of the shade network
MOST_CELLS = 50_000  # a larger page gets larger cells, so that its stains are the size that the network knows
MULTIPLE = 8  # of cells, which the shade network halves three times
STROKE_WINDOWS = (5, 13)  # pixels: closings that lift the strokes of small and of large type off the paper
MEAN_WINDOW = 15  # pixels
PAPER = 216  # the level that bare paper is scaled to, so that highlights are not clipped
TILE = 400  # pixels; tiles bound the memory that the pixel network needs, and keep its work in the cache
OVERLAP = 8  # pixels: as far as a neighbour has any weight to speak of
RIM = 4  # pixels added around the page, and one more for an even size: the network is unreliable at its edge
UNSTAINED = 4_000_000  # pixels up to which `unstain` goes first: it is too slow for more
DARKEST = 0.02  # share of the ink that is taken for black
FLARE = 30  # levels that a copy may add to black; lighter ink was printed grey
WHITE = 252  # level from which what is left of the paper is white
SHARPENING = 0.35  # of the difference from a 3x3 blur: about what a scanner's optics take from small type
GRAIN, GRAIN_WINDOW = 30, 7  # levels summed over the channels, and pixels, within which a difference is grain
DARK_PAGE = 70  # median level under which a page is light ink on a dark ground, and has no paper to whiten


@dataclass(frozen=True)
class Sheet:
    """A page under even light, with what the networks need to know of the whole."""

    colours: Rgb  # (3, rows, columns)
    cells: Floats  # (4, rows, columns): the colour between the strokes, and the mean brightness
    threshold: float  # the level that best parts ink from paper


def clean(page: Page, to_measure: bool = False) -> Page:
    """The page as it was printed, at the same size.

    For the eye it is sharpened a little. `to_measure` keeps the blends at its edges and smooths its fills instead.
    """
    if np.median(page.rgb[::16, ::16].max(axis=2)) < DARK_PAGE:
        return page
    if page.rgb[..., 0].size <= UNSTAINED and not has_grain(page.rgb) and has_stains(page.rgb):
        page = unstain(page)
    height, width = page.rgb.shape[:2]
    padded = cv2.copyMakeBorder(page.rgb, RIM, RIM + height % 2, RIM, RIM + width % 2, cv2.BORDER_REPLICATE)
    sheet = evened(np.asarray(padded, np.uint8))
    shade = session("shade").run(None, {"cells": sheet.cells[None]})[0][0]
    cleaned: Rgb = np.empty(padded.shape, np.uint8)
    for rows, inner_rows in _tiles(cleaned.shape[0]):
        for columns, inner_columns in _tiles(cleaned.shape[1]):
            tile = _cleaned_tile(sheet, shade, rows, columns)
            cleaned[rows, columns][inner_rows, inner_columns] = tile[inner_rows, inner_columns]
    rgb = _toned(cleaned[RIM : RIM + height, RIM : RIM + width], 0 if to_measure else SHARPENING)
    if to_measure:
        rgb = np.asarray(cv2.bilateralFilter(rgb, GRAIN_WINDOW, GRAIN, GRAIN_WINDOW), np.uint8)
    return replace(page, rgb=rgb, steps=(*page.steps, "clean"))


def evened(rgb: Rgb) -> Sheet:
    height, width = rgb.shape[:2]
    cell = max(CELL, (height * width / MOST_CELLS) ** 0.5)
    size = tuple(MULTIPLE * max(round(side / cell / MULTIPLE), 1) for side in (width, height))
    lifted = _closing(rgb, round(cell) | 1)
    between, mean = (np.asarray(_reduced(image, size), np.uint8) for image in (lifted, rgb))
    paper = paper_under(between)
    even = cv2.divide(rgb, cv2.resize(np.rint(paper).astype(np.uint8), (width, height)), scale=PAPER)
    paper = np.asarray(cv2.resize(paper, size), np.float32)
    cells = np.dstack([between / paper, cv2.cvtColor(mean / paper, cv2.COLOR_RGB2GRAY)]).transpose(2, 0, 1)
    grey = cv2.cvtColor(np.ascontiguousarray(even[::3, ::3]), cv2.COLOR_RGB2GRAY)
    threshold, _ = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)  # Otsu's is exactly k-means with k = 2
    colours = np.array(cv2.split(even), np.uint8)
    return Sheet(colours, np.ascontiguousarray(cells, np.float32), threshold)


def cues(sheet: Sheet, rows: slice, columns: slice) -> list[cv2.typing.MatLike]:
    """Six planes of levels: brightness, brightness against each of four thresholds, and chroma."""
    red, green, blue = sheet.colours[:, rows, columns]
    grey = cv2.cvtColor(cv2.merge([red, green, blue]), cv2.COLOR_RGB2GRAY)
    levels = [*(_closing(grey, window) for window in STROKE_WINDOWS), cv2.blur(grey, (MEAN_WINDOW, MEAN_WINDOW))]
    against = [cv2.divide(grey, level, scale=PAPER) for level in levels]
    inked = cv2.threshold(grey, sheet.threshold, PAPER, cv2.THRESH_BINARY)[1]
    return [grey, *against, inked, cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))]


def _cleaned_tile(sheet: Sheet, shade: Floats, rows: slice, columns: slice) -> Rgb:
    """The shade network gives a gain for each colour, and the pixel network a scale and an offset for all three."""
    *gains, context = _shade_on(shade, sheet.colours.shape[1:], rows, columns)
    planes = np.empty((8, *context.shape), np.float32)
    for plane, cue in zip(planes, cues(sheet, rows, columns), strict=False):
        np.multiply(cue, np.float32(1 / PAPER), out=plane)
    planes[0] *= gains[1]
    planes[6], planes[7] = gains[1], context
    scale, offset = session("clean").run(None, {"planes": planes[None]})[0][0]
    mixed = []
    for colour, gain in zip(sheet.colours[:, rows, columns], gains, strict=True):
        gain *= scale
        gain *= colour
        mixed.append(cv2.addWeighted(gain, 255 / PAPER, offset, 255, 0, dtype=cv2.CV_8U))
    return np.asarray(cv2.merge(mixed), np.uint8)


def _toned(rgb: Rgb, sharpening: float) -> Rgb:
    """Make nearly black ink black and nearly white paper white, and undo some of the copy's blur."""
    levels = np.ascontiguousarray(rgb[::2, ::2, 1])
    counts = cv2.calcHist([levels], [0], None, [128], [0, 128]).cumsum()
    black = int(np.searchsorted(counts, DARKEST * counts[-1]))
    black = black if black <= FLARE else 0
    gain, soft = 255 / (WHITE - black), cv2.GaussianBlur(rgb, (3, 3), 0)
    return np.asarray(cv2.addWeighted(rgb, gain * (1 + sharpening), soft, -gain * sharpening, -gain * black), np.uint8)


def _closing(image: cv2.typing.MatLike, window: int) -> cv2.typing.MatLike:
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((window, window), np.uint8))


def _reduced(image: cv2.typing.MatLike, size: tuple[int, ...]) -> cv2.typing.MatLike:
    """A box blur and a plain resize: much faster than area averaging by an uneven factor."""
    window = max(round(min(image.shape[1] / size[0], image.shape[0] / size[1])) - 1, 1) | 1
    return cv2.resize(cv2.blur(image, (window, window)), size)


def _tiles(length: int) -> list[tuple[slice, slice]]:
    """Overlapping stretches that start on even pixels, each with the part of it that is kept."""
    count = -(-length // TILE)
    ends = [length * index // count // 2 * 2 for index in range(count)] + [length]
    tiles = []
    for start, stop in pairwise(ends):
        first = max(start - OVERLAP, 0)
        tiles.append((slice(first, min(stop + OVERLAP, length)), slice(start - first, stop - first)))
    return tiles


def _shade_on(shade: Floats, shape: tuple[int, ...], rows: slice, columns: slice) -> list[Floats]:
    """Each of the shade network's planes at the pixels of one tile."""
    down, across = shade.shape[1] / shape[0], shade.shape[2] / shape[1]
    to_cells = np.array([[across, 0, (columns.start + 0.5) * across - 0.5], [0, down, (rows.start + 0.5) * down - 0.5]])
    size, flags = (columns.stop - columns.start, rows.stop - rows.start), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    tiles = (cv2.warpAffine(plane, to_cells, size, flags=flags, borderMode=cv2.BORDER_REPLICATE) for plane in shade)
    return [np.asarray(tile, np.float32) for tile in tiles]
