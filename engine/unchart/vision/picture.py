"""The trend that a small network sees in a picture, for when no series can be trusted."""

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb
from unchart.models import session
from unchart.schema.trend import Trend
from unchart.trend.chart import LABELS

SIDE = 96  # cells across the network's square input
FAINT = 40.0  # levels: a plane with nothing stronger is not stretched, or noise would look like ink
NO_CHART = len(LABELS)  # the network's last class
PRIOR = (1, 1, 3)  # for `LABELS`: real charts with no trend are more varied than the generated ones
LIKELY_CHART = 0.6  # probability of a chart below which a picture gets no trend

_SUMMARIES = ("The picture shows a rise.", "The picture shows a fall.", "The picture shows no clear trend.")
MIRRORED = [1, 0, 2, 3]  # the classes as they are in a mirror


def of_picture(rgb: Rgb) -> Trend | None:
    """The trend as drawn, left to right. `None` for a picture that is not a chart."""
    probabilities = class_chances(rgb)
    if 1 - probabilities[NO_CHART] < LIKELY_CHART:
        return None
    best = int(np.argmax(probabilities[:NO_CHART]))
    confidence = round(min(float(probabilities[best]), 0.99), 3)
    return Trend(label=LABELS[best], confidence=confidence, source="picture", summary=_SUMMARIES[best])


def class_chances(rgb: Rgb) -> Floats:
    """The probability of each of `LABELS`, then of no chart, averaged over the picture and its mirror images."""
    planes = sketch(rgb).astype(np.float32)
    views = np.stack([planes, planes[:, ::-1, ::-1], planes[:, ::-1], planes[:, :, ::-1]])
    probabilities = session("trend").run(None, {"sketch": views})[0]
    mean: Floats = (probabilities[:2].sum(axis=0) + probabilities[2:, MIRRORED].sum(axis=0)) / len(views)
    odds = mean[:NO_CHART] * PRIOR + 1e-9
    mean[:NO_CHART] = odds / odds.sum() * (1 - mean[NO_CHART])
    return mean


def sketch(rgb: Rgb) -> Rgb:
    """The network's `(3, SIDE, SIDE)` input: distance from the background, colourfulness, and slanted edges.

    None of them depends on hue or on whether the page is light or dark. They are found at twice the size, where a
    hairline still shows.
    """
    while min(rgb.shape[:2]) >= 4 * SIDE:  # halving is much faster than an uneven reduction
        rgb = np.asarray(cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), dtype=np.uint8)
    colours = cv2.resize(rgb, (2 * SIDE, 2 * SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
    red, green, blue = cv2.split(colours - np.median(colours[::6, ::6].reshape(-1, 3), axis=0))
    most, least = np.maximum(np.maximum(red, green), blue), np.minimum(np.minimum(red, green), blue)
    ink = np.maximum(most, -least)
    across, down = (np.abs(cv2.Sobel(ink, cv2.CV_32F, *order)) for order in ((1, 0), (0, 1)))
    planes = cv2.resize(cv2.merge([ink, most - least, np.minimum(across, down)]), (SIDE, SIDE)).transpose(2, 0, 1)
    strongest = np.maximum(planes.max(axis=(1, 2), keepdims=True), FAINT)
    levels: Rgb = (255 * np.sqrt(planes / strongest)).astype(np.uint8)
    return levels
