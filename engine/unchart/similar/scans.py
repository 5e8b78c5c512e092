"""A silhouette or a written word as a few series: the radial scan and the linear scan."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.schema.errors import InvalidInput
from unchart.schema.similar import Outline, Scan
from unchart.similar.pictures import grey_of

POINTS = 128
WORKING_PIXELS = 500_000  # far more than 128 points can tell apart
LEAST_CONTRAST = 16  # grey levels: a picture with less is blank
LEAST_SIDE = 4  # pixels across the ink
BEND_REACHES = (2, 6, 16)  # points to each side: a corner, a limb, the body
RADIUS_WEIGHT = 2.0  # puts the radius, which varies by a few tenths, on a par with the bends
SLANTS = np.linspace(-1.2, 1.2, 25)  # columns a row, so up to 50 degrees each way
SMOOTHING = 1.0  # points: the width of a pen stroke in a word of a few letters
PROFILES = {
    "radial": ("radius", "bend_fine", "bend_middle", "bend_coarse"),
    "linear": ("ink", "upper", "lower", "strokes"),
}


def outline(image: Rgb, scan: Scan = "radial") -> Outline:
    """The scan of a grey or RGB array. Its background is the tone that most of its border has."""
    named = dict(zip(PROFILES[scan], _scanned(image, scan).round(5).tolist(), strict=True))
    return Outline(scan=scan, values=named[PROFILES[scan][0]], profiles=named)


def comparable(image: Rgb, scan: Scan) -> Floats:
    """`(4, POINTS)`: the scan, with its profiles scaled to count alike."""
    profiles = _scanned(image, scan)
    if scan == "radial":
        profiles[0] = (profiles[0] - 1) * RADIUS_WEIGHT
    else:
        profiles -= profiles.mean(axis=1, keepdims=True)
        profiles /= np.maximum(profiles.std(axis=1, keepdims=True), 1e-6)
    return profiles.astype(np.float32)


def turned_to(query: Floats, outlines: Floats) -> Floats:
    """`(n, 4, POINTS)` radial scans, each rotated and mirrored so that it lies closest to the query."""
    places = np.arange(POINTS)
    turns: Ints = np.concatenate([places[:, None] + places, places[:, None] - places]) % POINTS
    poses = query[:, np.argsort(turns, axis=1)].transpose(1, 0, 2).reshape(len(turns), -1)
    best = (outlines.reshape(len(outlines), -1) @ poses.T).argmax(axis=1)
    return np.take_along_axis(outlines, turns[best][:, None], axis=2)


def _scanned(image: Rgb, scan: Scan) -> Floats:
    ink = _ink(grey_of(image, WORKING_PIXELS))
    return _radial(ink) if scan == "radial" else _linear(ink)


def _ink(grey: Rgb) -> Mask:
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1] > 0
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    ink: Mask = ~light if border.mean() > 0.5 else light
    if np.ptp(grey) < LEAST_CONTRAST or max(cv2.boundingRect(ink.view(np.uint8))[2:]) < LEAST_SIDE:
        raise InvalidInput("The picture is blank, so it has no outline. Send a shape on a plain background.")
    return ink


def _radial(ink: Mask) -> Floats:
    """Along the largest shape's contour: the distance from its centre, and how sharply it bends at three scales."""
    contours = cv2.findContours(ink.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    contour = max(contours, key=lambda each: cv2.contourArea(each) + len(each))[:, 0].astype(float)
    if np.ptp(contour, axis=0).max() + 1 < LEAST_SIDE:
        raise InvalidInput("The picture holds only specks, so it has no outline. Send one solid shape.")
    contour = gaussian_filter1d(contour, max(len(contour) / POINTS / 2, 0.5), axis=0, mode="wrap")
    closed = np.append(contour @ [1, 1j], contour[0] @ [1, 1j])
    along = np.append(0, np.cumsum(np.abs(np.diff(closed))))
    points = np.interp(np.linspace(0, along[-1], POINTS, endpoint=False), along, closed)
    radius = np.abs(points - points.mean())
    profiles = np.stack([radius / max(radius.mean(), 1e-9), *(_bend(points, reach) for reach in BEND_REACHES)])
    return np.roll(profiles, -int(radius.argmax()), axis=1)


def _bend(points: Floats, reach: int) -> Floats:
    """The turn between the chords to the points `reach` before and after: about radians, and positive if convex."""
    before, after = points - np.roll(points, reach), np.roll(points, -reach) - points
    turn = np.angle(before * after.conj())
    return np.asarray(np.sin(turn * 0.75))  # levels off at a hairpin, whose sign is a matter of a pixel


def _linear(ink: Mask) -> Floats:
    """By column, once the slant is gone: the ink, its top and bottom as shares of the height, and its strokes."""
    rows, columns = np.nonzero(ink)
    rows -= rows.min()
    upright = max((_sheared(rows, columns, slant) for slant in SLANTS), key=lambda each: (np.bincount(each) ** 2).sum())
    word = np.zeros((rows.max() + 1, upright.max() + 1), bool)
    word[rows, upright] = True
    height, inked, everywhere = len(word), np.flatnonzero(word.any(axis=0)), np.arange(word.shape[1])
    upper = np.interp(everywhere, inked, 1 - word.argmax(axis=0)[inked] / height)
    lower = np.interp(everywhere, inked, word[::-1].argmax(axis=0)[inked] / height)
    strokes = word[0] + (word[1:] & ~word[:-1]).sum(axis=0)
    profiles = np.stack([word.mean(axis=0), upper, lower, strokes])
    resized = cv2.resize(profiles, (POINTS, len(profiles)), interpolation=cv2.INTER_AREA)
    return np.asarray(gaussian_filter1d(resized, SMOOTHING, axis=1))


def _sheared(rows: Ints, columns: Ints, slant: float) -> Ints:
    moved: Ints = columns + np.rint(rows * slant).astype(int)
    return moved - int(moved.min())
