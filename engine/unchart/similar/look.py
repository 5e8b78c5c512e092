"""What is kept of a picture's look: its SIFT features as words, and a thumbnail to check a match against."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Rgb
from unchart.schema.errors import InvalidInput
from unchart.similar.pictures import grey_of, scaled
from unchart.similar.vocabulary import root_sift, shipped

Features: TypeAlias = NDArray[Any]  # of FEATURE, sorted by word

# `place` is x, y, size (all in pixels of the thumbnail) and angle (degrees).
FEATURE = np.dtype([("signature", "<u8"), ("word", "<u2"), ("place", "<f2", 4)])
THUMBNAIL_PIXELS = 320 * 240  # a line a hundredth of the height out of place no longer overlaps itself
THUMBNAIL_QUALITY = 70
FAINTEST = 0.02  # SIFT's contrast threshold: half its default, since charts are drawn in pale colours


@dataclass(frozen=True)
class Effort:
    least_pixels: int
    most_pixels: int
    features: int
    words: int  # for each feature: a copy's descriptor often falls just across a border


STORED = Effort(250_000, 250_000, 600, 1)
QUERY = Effort(250_000, 600_000, 2500, 3)  # the chart may be a small part of the picture


@dataclass(frozen=True)
class Look:
    features: Features
    grey: Rgb  # the picture in whose pixels the features are placed


def stored_look(image: Rgb) -> tuple[Features, bytes]:
    """The features of a grey or RGB array, and its thumbnail as JPEG."""
    look = look_of(image, STORED)
    scale = min((THUMBNAIL_PIXELS / look.grey.size) ** 0.5, 1)
    features = look.features.copy()
    features["place"][:, :3] *= scale
    return features, cv2.imencode(".jpg", scaled(look.grey, scale), [cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY])[
        1
    ].tobytes()


def look_of(image: Rgb, effort: Effort = QUERY) -> Look:
    grey = grey_of(image, effort.most_pixels, effort.least_pixels)
    places, descriptors = sift(grey, effort.features)
    if not len(places):
        raise InvalidInput("The picture is blank, so it has no look to compare. Send a picture with some detail.")
    features = np.empty((len(places), effort.words), FEATURE)
    features["word"], features["place"] = shipped().words(descriptors, effort.words), places[:, None]
    for column in features.T:
        column["signature"] = shipped().signatures(descriptors, column["word"])
    return Look(features.ravel()[np.argsort(features["word"].ravel(), kind="stable")], grey)


def sift(grey: Rgb, most: int) -> tuple[Floats, Floats]:
    """`(n, 4)` places and `(n, 128)` RootSIFT descriptors. Large features go first: they survive a poor copy."""
    detector = cv2.SIFT.create(nfeatures=4 * most, contrastThreshold=FAINTEST, enable_precise_upscale=True)
    points, descriptors = detector.detectAndCompute(grey, None)
    if not points:
        return np.empty((0, 4), np.float32), np.empty((0, 128), np.float32)
    places = np.array([(point.pt[0] + 0.5, point.pt[1] + 0.5, point.size, point.angle) for point in points], np.float32)
    kept = np.argsort([-point.response * point.size for point in points], kind="stable")[:most]
    return places[kept], root_sift(np.asarray(descriptors, np.float32)[kept])
