"""Run the layout network on a picture."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Rgb
from unchart.models import session
from unchart.vision.maps import Maps

CELL = 2  # working pixels to a cell of the maps
BLOCK = 32  # the network takes sides that are multiples of this
MOST_PIXELS = 420_000  # bounds the time; at 300,000 small text begins to be lost
LEAST_PIXELS = 300_000  # smaller pictures are enlarged towards this, since their text and markers are tiny
MOST_ENLARGEMENT = 2.0  # beyond it there is only blur to gain
LARGE = 1_200_000  # pixels from which the later stages need the memory that the network used
LETTER = 12.0  # working pixels: larger letters are reduced to this, as the network knows such type best
FEWEST_PIXELS = 130_000  # but no further than this, lest markers were taken for letters
VISIBLE = 4.5  # working pixels: the least height of letters at which a page's plots are found
LEGIBLE = 8.5  # and that of tick labels at which a figure is read well
MOST_PAGE_PIXELS, MOST_CLOSE_PIXELS = 900_000, 1_500_000  # to reach those
LETTER_CONTRAST = 70  # grey levels from the paper
LEAST_LETTERS, MOST_LETTERS = 8, 1000
SLACK = 1.12  # a scale this near to 1 is not worth the blur of resampling
BLANK, FULL = 128, 127  # of the input: the level of paper, and the levels from there to full contrast
VIVID = 40  # levels between a colour's channels, from which it is unlikely to be the paper
KNEE = 0.35  # contrast, as a share of full range, below which differences are amplified so that pale ink counts


def segment(rgb: Rgb, text_height: float | None = None) -> Maps:
    """Label every part of a picture, at a working scale that suits its size and, if known, the height of its labels."""
    scale = working_scale(rgb, text_height)
    working = _resampled(rgb, scale)
    height, width = working.shape[:2]
    batch = np.full((1, -(-height // BLOCK) * BLOCK, -(-width // BLOCK) * BLOCK, 3), BLANK, np.uint8)
    cv2.LUT(working, contrast_table(working)[None], batch[0, :height, :width])
    outputs = session("layout").run(None, {"contrast": batch}, frugal=rgb[..., 0].size > LARGE)
    ink, flags, role, shape, links, sides = (
        planes[0, :, : -(-height // step), : -(-width // step)]
        for planes, step in zip(outputs, (CELL,) * 4 + (2 * CELL,) * 2, strict=True)
    )
    plot, centre, seam, text = flags
    return Maps(CELL / scale, ink, plot, centre, seam, text, role, np.exp(shape[0]), shape[1:], links, sides)


def working_scale(rgb: Rgb, text_height: float | None = None) -> float:
    """Working pixels to a pixel of the picture: by its size, and smaller where its letters are large."""
    pixels = rgb.shape[0] * rgb.shape[1]
    scale = min(math.sqrt(min(max(pixels, LEAST_PIXELS), MOST_PIXELS) / pixels), MOST_ENLARGEMENT)
    letters = _letter_height(rgb, scale)
    scale = min(scale, max(LETTER / (letters or 1), math.sqrt(FEWEST_PIXELS / pixels)))
    if text_height:
        scale = max(scale, min(LEGIBLE / text_height, math.sqrt(MOST_CLOSE_PIXELS / pixels), MOST_ENLARGEMENT))
    elif letters or pixels > LARGE:
        scale = max(scale, min(VISIBLE / (letters or VISIBLE), math.sqrt(MOST_PAGE_PIXELS / pixels), 1))
    return 1.0 if 1 / SLACK < scale < SLACK else scale


def _letter_height(rgb: Rgb, scale: float) -> float:
    """The median height of the blobs that are shaped like letters, in picture pixels; 0 where there are too few."""
    step = max(round(1 / scale), 1)
    green = np.ascontiguousarray(rgb[::step, ::step, 1])
    inked = np.abs(np.arange(256) - np.median(green[::8, ::8])) > LETTER_CONTRAST
    mask = cv2.LUT(green, inked.astype(np.uint8))
    outlines, tree = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(tree[0, :, 3] < 0) if outlines else np.empty(0, int)
    boxes = (cv2.boundingRect(outlines[index]) for index in outer[:: len(outer) // MOST_LETTERS + 1])
    heights = [
        height
        for x, y, width, height in boxes
        if height >= 4
        and 0.3 < width / height < 1.5
        and 0.2 < cv2.countNonZero(mask[y : y + height, x : x + width]) / (width * height) < 0.75
    ]
    return step * float(np.median(heights)) if len(heights) >= LEAST_LETTERS else 0.0


def contrast_table(rgb: Rgb) -> NDArray[np.uint8]:
    """`(256, 3)`: the network's input for each level. It is the difference from the paper, positive on any theme."""
    sample = np.ascontiguousarray(rgb[::8, ::8])
    paper = _median(sample)
    if np.ptp(paper) > VIVID:  # an area may cover most of the picture, but not of its rim
        paper = min(
            paper, _median(np.concatenate([sample[0], sample[-1], sample[:, 0], sample[:, -1]])[None]), key=np.ptp
        )
    difference = (paper - np.arange(256)[:, None]) / 255 * (1 if paper.mean() > 110 else -1)
    return np.asarray(np.rint(BLANK + FULL * difference * (1 + KNEE) / (np.abs(difference) + KNEE)), np.uint8)


def _median(rgb: Rgb) -> NDArray[np.intp]:
    counts = (cv2.calcHist([rgb], [channel], None, [256], [0, 256]).cumsum() for channel in range(3))
    return np.array([np.searchsorted(below, below[-1] / 2) for below in counts])


def _resampled(rgb: Rgb, scale: float) -> Rgb:
    if scale == 1:
        return rgb
    if min(rgb.shape[:2]) * scale < 1:  # a sliver would round to nothing
        rgb = np.asarray(
            cv2.copyMakeBorder(rgb, 0, math.ceil(1 / scale), 0, math.ceil(1 / scale), cv2.BORDER_REPLICATE)
        )
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=method), np.uint8)
