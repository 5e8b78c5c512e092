"""Lifts stains and creases off a chart that has little grain, by what a chart is made of: flat fills with sharp edges.

Whatever can be reached from a flat colour without crossing a sharp edge was printed in that colour, so the ratio
there is the damage itself. Lines, lettering and edges take the damage of their surroundings.
"""

from dataclasses import replace

import cv2
import numpy as np
from cv2.typing import MatLike

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.page import Page

STROKE = 5  # pixels: a median this wide drops lines and lettering, and keeps edges and stains
FLAT = 1  # levels of variation within a fill
SAME = 2  # levels within which two flat colours are one
LEAST_FILL = 0.002  # share of the page that makes a flat colour a fill
LEAST_FLAT = 0.25  # share of the page in fills; with less it has grain, or is no chart
MOST_FILLS = 24
INK = 20  # levels from the median beyond which a pixel is ink, not the crest of a ring
FAINT_EDGE = 6  # levels
SHARP = 0.6  # share of the change over nine pixels that an edge makes within three
WASH = 0.78  # the least ratio between a fill and the flat inside of a stain on it
FADE = 0.94  # the same for the tail of a grey shadow; a grey panel is darker
DEEPEST = (0.55, 0.2)  # the least red and blue that damage leaves; lettering is darker
SLACK = 0.04  # by which damage may brighten a channel, or take more red than green or more green than blue
MARGIN = 0.6  # of the range of the damage nearby: the median rounds off the crest of a ring
VISIBLE = 10  # levels
LEAST_DAMAGE = 0.012  # share of the page, or of its rim; the soft edges of drawn marks account for less
REACH = 7  # pixels around a line or an edge that tell its damage
BAND = 130_000  # pixels


def unstain(page: Page) -> Page:
    """The page with its damage divided out, or the same page if it has too little to be sure of."""
    rgb = _unstained(page.rgb)
    return replace(page, rgb=rgb, steps=(*page.steps, "unstain")) if _was_damage(cv2.subtract(rgb, page.rgb)) else page


def _was_damage(lifted: MatLike) -> bool:
    """A crease runs off the page and a stain is brown. The soft bands and shadows that are drawn are neither."""
    visible = _largest(lifted) > VISIBLE
    rim = np.concatenate([visible[0], visible[-1], visible[:, 0], visible[:, -1]])
    brown = (cv2.subtract(lifted[..., 2], lifted[..., 0]) > VISIBLE) & visible
    return bool(visible.mean() > LEAST_DAMAGE and max(rim.mean(), brown.mean()) > LEAST_DAMAGE)


def _unstained(rgb: Rgb) -> Rgb:
    ground = np.asarray(cv2.medianBlur(rgb, STROKE), np.uint8)
    colours, seeds, reached = _seeded(ground)
    if (seeds > 0).mean() < LEAST_FLAT:
        return rgb
    reached &= _largest(cv2.dilate(cv2.absdiff(rgb, ground), np.ones((3, 3), np.uint8))) <= INK
    return _divided(rgb, ground, colours, _flooded(ground, seeds), reached)


def _seeded(ground: Rgb) -> tuple[Floats, Ints, Mask]:
    """The fills' colours, their flat pixels, and all that those reach without crossing a sharp edge."""
    near, far = _variation(ground, 3), _variation(ground, 9)
    soft = (near < FAINT_EDGE) | (near < np.float32(SHARP) * far)
    count, labels = cv2.connectedComponents(soft.view(np.uint8), connectivity=4)
    regions, seeded = np.asarray(labels, np.int32), np.zeros(count, bool)
    colours, seeds = _fills(ground, far <= FLAT, regions)
    seeded[regions[seeds > 0]] = True
    return colours, seeds, seeded[regions]


def _divided(rgb: Rgb, ground: Rgb, colours: Floats, fills: Ints, known: Mask) -> Rgb:
    """Each pixel over its damage, which is plain to see where it is `known`. Bands of rows bound the memory."""
    step = BAND // rgb.shape[1] + 1
    bands = [slice(start, start + step) for start in range(0, len(rgb), step)]
    for rows in bands:
        known[rows] &= _is_damage((ground[rows] + np.float32(1)) / colours[fills[rows]])
    if not known.any():
        return rgb
    seen, seen_fills, lifted = ground.reshape(-1, 3).compress(known.ravel(), axis=0), fills[known], np.empty_like(rgb)
    unknown = (~known).view(np.uint8)
    nearest = cv2.distanceTransformWithLabels(unknown, cv2.DIST_L1, 3, labelType=cv2.DIST_LABEL_PIXEL)[1]
    for rows in bands:
        around = slice(max(rows.start - REACH, 0), rows.stop + REACH)
        sources = np.asarray(nearest, np.int32)[around] - 1
        spread = (seen.take(sources, axis=0) + np.float32(1)) / colours[seen_fills[sources]]
        damage = _bounded((rgb[around] + np.float32(1)) / colours[fills[around]], spread)
        lifted[rows] = cv2.divide(rgb[rows], damage[rows.start - around.start :][:step], dtype=cv2.CV_8U)
    return lifted


def _variation(image: MatLike, window: int) -> Ints:
    """The largest range of any channel around each pixel."""
    return _largest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((window, window), np.uint8)))


def _largest(image: MatLike) -> Ints:
    largest: Ints = np.maximum(np.maximum(image[..., 0], image[..., 1]), image[..., 2])
    return largest


def _fills(ground: MatLike, flat: Mask, regions: Ints) -> tuple[Floats, Ints]:
    """The fills' colours plus one, after a placeholder, and each pixel's index among them or 0.

    A stain's wash or a shadow's tail over a lighter colour, with no sharp edge between them, is no fill.
    """
    sampled, places = ground[::3, ::3][flat[::3, ::3]], regions[::3, ::3][flat[::3, ::3]]
    codes, first, counts = np.unique(sampled @ np.array([65536, 256, 1]), return_index=True, return_counts=True)
    common = np.argsort(-counts)[:MOST_FILLS]
    common = common[counts[common] > LEAST_FILL * flat[::3, ::3].size]
    colours, seeds = [np.full(3, 256, np.float32)], np.zeros(flat.shape, np.uint8)
    reached: list[set[int]] = []
    for index in common[np.argsort(-sampled[first[common]].sum(axis=1), kind="stable")]:
        colour = sampled[first[index]].astype(np.float32)
        own = set(places[sampled @ np.array([65536, 256, 1]) == codes[index]].tolist())
        ratios = (colour + 1) / np.array(colours[1:]).reshape(-1, 3)
        brown = ratios[:, 2] < ratios[:, 0] - SLACK / 2
        washes = _is_damage(ratios) & (ratios.min(axis=1) > np.where(brown, WASH, FADE))
        if not any(wash and own & theirs for wash, theirs in zip(washes, reached, strict=True)):
            seeds[flat & (seeds == 0) & (cv2.inRange(ground, colour - SAME, colour + SAME) > 0)] = len(colours)
            colours.append(colour + 1)
            reached.append(own)
    return np.array(colours), seeds


def _flooded(ground: MatLike, seeds: Ints) -> Ints:
    """Each pixel's fill: the one that reaches it over the gentlest slopes."""
    framed = cv2.copyMakeBorder(ground, 1, 1, 1, 1, cv2.BORDER_REPLICATE)  # OpenCV spends the outermost pixels
    labels = np.asarray(cv2.watershed(framed, np.pad(seeds, 1).astype(np.int32))[1:-1, 1:-1].clip(0), np.uint8)
    return np.where(labels > 0, labels, np.asarray(cv2.dilate(labels, np.ones((3, 3), np.uint8)), np.uint8))


def _is_damage(ratio: Floats) -> Mask:
    """Shadows are grey and stains are brown."""
    red, green, blue = np.moveaxis(ratio, -1, 0)
    ordered = (red < 1 + SLACK) & (green < red + SLACK) & (blue < green + SLACK)
    plausible: Mask = ordered & (red > DEEPEST[0]) & (blue > DEEPEST[1])
    return plausible


def _bounded(own: Floats, spread: Floats) -> Floats:
    """Each pixel's `own` ratio, held within the known ratios around it, so that ink is not taken for damage."""
    window = np.ones((REACH, REACH), np.uint8)
    least, most = (np.asarray(bound(spread, window), np.float32) for bound in (cv2.erode, cv2.dilate))
    bare = (own >= least - MARGIN * (most - least)) & (own <= most)
    return np.where((bare[..., 0] & bare[..., 1] & bare[..., 2])[..., None], own, spread)
