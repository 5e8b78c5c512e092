"""Turning and straightening a page. Each keeps the way back to the image as sent."""

from dataclasses import replace

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.page import Page
from unchart.restore.rules import to_upright
from unchart.restore.sheet import find_sheet
from unchart.restore.signs import SMALLEST

UNSEEN = 0.003  # of the longer side: a correction that moves no corner further is not worth the blur of resampling
TRIM = 0.008  # of a sheet's longer side, cut from each edge with the blur of what it lay on
MOST_GROWTH = 2.0  # in area, beyond which a correction is a mistake

_HALF = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])  # OpenCV puts the centres of pixels on whole numbers


def turn(page: Page, quarters: int) -> Page:
    """Turn anticlockwise by quarter turns."""
    if quarters % 4 == 0:
        return page
    rgb, to_sent = page.rgb, page.to_sent
    for _ in range(quarters % 4):
        rgb, to_sent = np.rot90(rgb), to_sent @ np.array([[0, -1, rgb.shape[1]], [1, 0, 0], [0, 0, 1]])
    return replace(page, rgb=np.ascontiguousarray(rgb), to_sent=to_sent, steps=(*page.steps, "turn"))


def straighten(page: Page, captured: bool = True) -> Page:
    """Cut out a photographed sheet, and undo skew and perspective. The picture is resampled once.

    A picture that may be born-digital, and so is not known to be `captured`, is tested for perspective only
    if it shows a sheet.
    """
    if min(page.rgb.shape[:2]) < SMALLEST:
        return page
    result = page
    move: Floats = np.eye(3)
    if (corners := find_sheet(page.rgb, captured)) is not None:
        move, size = _onto_rectangle(corners)
        result = _warped(page, move, size, "sheet")
    correction = to_upright(result.rgb, captured or corners is not None)
    if correction is None:
        return result
    before = _rectangle(*result.rgb.shape[1::-1])
    after = np.asarray(cv2.perspectiveTransform(before[None], correction))[0]
    extent = np.ceil(np.ptp(after, axis=0))
    if np.abs(after - before).max() < UNSEEN * before.max() / 2 or extent.prod() > MOST_GROWTH * before[2].prod():
        return result
    correction = np.array([[1, 0, -after[:, 0].min()], [0, 1, -after[:, 1].min()], [0, 0, 1]]) @ correction
    upright = _warped(replace(page, steps=result.steps), correction @ move, (int(extent[0]), int(extent[1])), "deskew")
    _blank_outside(upright, after - after.min(axis=0), result)
    return upright


def _rectangle(width: float, height: float) -> Floats:
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=float)


def _onto_rectangle(corners: Floats) -> tuple[Floats, tuple[int, int]]:
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    width, height = (top + bottom) / 2, (left + right) / 2
    trim = TRIM * max(width, height)
    target = _rectangle(width, height) - trim
    move = cv2.getPerspectiveTransform(corners.astype(np.float32), target.astype(np.float32))
    return np.asarray(move, float), (max(round(width - 2 * trim), 1), max(round(height - 2 * trim), 1))


def _warped(page: Page, move: Floats, size: tuple[int, int], step: str) -> Page:
    between_centres = np.linalg.inv(_HALF) @ move @ _HALF
    rgb = cv2.warpPerspective(page.rgb, between_centres, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    to_sent = page.to_sent @ np.linalg.inv(move)
    return replace(page, rgb=np.asarray(rgb, np.uint8), to_sent=to_sent, steps=(*page.steps, step))


def _blank_outside(page: Page, outline: Floats, source: Page) -> None:
    """Fill the corners that turning uncovered with the margin's colour, in place of streaks or a desk."""
    rim = np.concatenate([source.rgb[0], source.rgb[-1], source.rgb[:, 0], source.rgb[:, -1]])
    polygons = [_rectangle(*page.rgb.shape[1::-1]).astype(np.int32), np.rint(outline - 0.5).astype(np.int32)]
    cv2.fillPoly(page.rgb, polygons, np.median(rim, axis=0).tolist())
