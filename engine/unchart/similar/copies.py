"""The geometric check: lay the query over a stored picture by their features, and see how much ink agrees.

Features alone cannot tell a copy from another chart in the same template, whose axes and text match as well.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from unchart.arrays import Floats, Ints, Mask, Rgb
from unchart.similar.index import MOST_BITS
from unchart.similar.look import Features, Look

PAIRS_A_FEATURE = 2  # the same digit is printed many times, so the likest feature is often the wrong one
LEAST_PAIRS = 6
POSE_TURN = 20  # degrees, and
POSE_ZOOM = 0.35  # natural log of the scale: how far the pairs of one copy lie from each other
ROUGH, BENT, EXACT = 4.0, 12.0, 1.5  # thumbnail pixels: a similarity's error, what perspective adds, a homography's
FINE, COARSE, PATCH = 1.0, 3.0, 4.0  # thumbnail pixels: the band of detail that is compared, and the patch it is in
FAINT = 12.0  # grey levels of detail, about a grid line's: much more counts no more, so pale lines weigh as text does
FADING = 1.3  # how many times stronger a mark may be in one picture than in the other
CONFLICT_COST = 0.5  # the distance that one clearly moved mark makes, however much else agrees
ZOOMS = 0.05, 8.0  # thumbnail pixels to a query pixel: a fit outside this range is chance
CROP_COST = 0.25  # added to the distance for all of the stored picture left out, and in proportion for less
LEAST_SEEN = 0.2  # of the stored picture's detail: a smaller part, such as one axis, could be from any chart


def distance(query: Look, features: Features, jpeg: Ints) -> float:
    """From 0 for the same picture to 1 for one that shares nothing with it."""
    ours, theirs = _pairs(query.features, features)
    if len(ours) < LEAST_PAIRS:
        return 1.0
    stored = np.asarray(cv2.imdecode(np.asarray(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8)
    return 1 - max((_agreement(query.grey, stored, fit) for fit in _fits(ours, theirs)), default=0.0)


def _pairs(query: Features, stored: Features) -> tuple[Floats, Floats]:
    """The places of features that look alike and that agree on the copy's turn and scale."""
    first, end = (np.searchsorted(query["word"], stored["word"], side) for side in ("left", "right"))
    theirs = np.repeat(np.arange(len(stored)), end - first)
    ours = np.arange(len(theirs)) + np.repeat(end - np.cumsum(end - first), end - first)
    bits = np.bitwise_count(query["signature"][ours] ^ stored["signature"][theirs])
    close = np.flatnonzero(bits <= MOST_BITS)
    close = close[np.lexsort((bits[close], theirs[close]))]
    close = close[np.arange(len(close)) - np.searchsorted(theirs[close], theirs[close]) < PAIRS_A_FEATURE]
    here, there = query["place"][ours[close]].astype(np.float32), stored["place"][theirs[close]].astype(np.float32)
    kept = _commonest_pose(here, there) if len(close) else close
    return here[kept, :2], there[kept, :2]


def _commonest_pose(here: Floats, there: Floats) -> Mask:
    turn, zoom = here[:, 3] - there[:, 3], np.log(here[:, 2] / there[:, 2])
    tried = slice(None, None, len(turn) // 100 + 1)
    alike = np.cos(np.radians(turn[tried, None] - turn)) > np.cos(np.radians(POSE_TURN))
    alike &= np.abs(zoom[tried, None] - zoom) < POSE_ZOOM
    commonest: Mask = alike[alike.sum(axis=1).argmax()]
    return commonest


def _fits(ours: Floats, theirs: Floats) -> Iterator[Floats]:
    """Homographies from the query to the thumbnail: a plain resizing, then a view from the side."""
    rough = cv2.estimateAffinePartial2D(ours, theirs, ransacReprojThreshold=ROUGH, maxIters=1000)[0]
    if rough is None:
        return
    fit = np.vstack([rough, [0, 0, 1]])
    for reach, fitter in ((ROUGH, _affine), (BENT, _homography), (ROUGH, _homography)):
        near = np.linalg.norm(cv2.perspectiveTransform(ours[None], fit)[0] - theirs, axis=1) < reach
        better = fitter(ours[near], theirs[near]) if near.sum() >= LEAST_PAIRS else None
        if better is None:
            return
        fit = better
        if reach == ROUGH:
            yield fit


def _affine(ours: Floats, theirs: Floats) -> Floats | None:
    fit = cv2.estimateAffine2D(ours, theirs, ransacReprojThreshold=EXACT, maxIters=200)[0]
    return None if fit is None else np.vstack([fit, [0, 0, 1]])


def _homography(ours: Floats, theirs: Floats) -> Floats | None:
    fit = cv2.findHomography(ours, theirs, cv2.RANSAC, EXACT, maxIters=200)[0]
    return None if fit is None else np.asarray(fit, float)


def _agreement(query: Rgb, stored: Rgb, fit: Floats) -> float:
    """The correlation of the two pictures' detail where they overlap, less costs for cropping and moved marks."""
    zoom = float(np.sqrt(abs(np.linalg.det(fit[:2, :2]))))
    if not ZOOMS[0] < zoom < ZOOMS[1]:
        return 0.0
    laid, covered = _laid_over(query, stored, fit, zoom)
    ours, theirs = _detail(laid) * covered, _detail(stored)
    whole, theirs = float((theirs**2).sum()), theirs * covered
    seen, energy = float((theirs**2).sum()) / max(whole, 1), float((ours**2 + theirs**2).sum())
    correlation = max(2 * float((ours * theirs).sum()) / max(energy, 1), 0)
    moved = min(_unanswered(ours, theirs), _unanswered(theirs, ours), 1)  # damage adds ink or loses it, seldom both
    return correlation * (1 - CONFLICT_COST * moved) * (1 - CROP_COST * (1 - seen)) * min(seen / LEAST_SEEN, 1)


def _unanswered(detail: Floats, other: Floats) -> float:
    """The strength of the worst patch of detail that has nothing within a pixel of it in the other picture."""
    excess = np.maximum(np.abs(detail) - FADING * cv2.dilate(np.abs(other), np.ones((3, 3))), 0)
    return float(np.sqrt(cv2.GaussianBlur(excess**2, (0, 0), PATCH).max()))


def _laid_over(query: Rgb, stored: Rgb, fit: Floats, zoom: float) -> tuple[Rgb, Floats]:
    """The query in the thumbnail's pixels, and 1 where it has any."""
    centred = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV puts a pixel's centre at whole numbers
    fit, size = np.linalg.inv(centred) @ fit @ centred, stored.shape[::-1]
    smooth = cv2.blur(query, (int(0.5 / zoom) * 2 + 1,) * 2)
    laid = cv2.warpPerspective(smooth, fit, size, borderMode=cv2.BORDER_REPLICATE)
    covered = cv2.erode(cv2.warpPerspective(np.ones_like(query), fit, size, flags=cv2.INTER_NEAREST), np.ones((5, 5)))
    return np.asarray(laid, np.uint8), covered.astype(np.float32)


def _detail(grey: Rgb) -> Floats:
    levels = grey.astype(np.float32)
    detail = cv2.GaussianBlur(levels, (0, 0), FINE) - cv2.GaussianBlur(levels, (0, 0), COARSE)
    return np.asarray(detail / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), PATCH) + FAINT**2))
