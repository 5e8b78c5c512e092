"""Finds a sheet of paper that was photographed on something darker."""

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb

SIDE = 500  # pixels along the longer side of the picture that is searched
LEAST_AREA, MOST_AREA = 0.15, 0.97  # shares of the picture
DARKER = 0.8  # the surroundings' brightness against the paper's, at most
BLANK = 0.25  # of a sheet is bright, at least; light lines on a dark ground have a hull too
FILLED = 0.97  # agreement in area between the bright region's hull and its four sides
SQUARE_ON = 0.004  # slope under which all four sides are a drawn panel's, not a sheet's
CORNER = 0.1  # share of each side next to its corners, which may be bent or rounded


def find_sheet(rgb: Rgb, captured: bool = True) -> Floats | None:
    """The `(4, 2)` corners, clockwise from the top left.

    In a picture that is not known to be `captured`, a shape with two level or upright sides is a drawn one.
    """
    scale = min(SIDE / max(rgb.shape[:2]), 1)
    size = max(round(rgb.shape[1] * scale), 1), max(round(rgb.shape[0] * scale), 1)
    red, green, blue = cv2.split(cv2.resize(rgb, size))
    whiteness = cv2.GaussianBlur(cv2.min(cv2.min(red, green), blue), (5, 5), 0)
    bright = cv2.threshold(whiteness, 0, 255, cv2.THRESH_OTSU)[1]
    outlines, _ = cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    area = cv2.contourArea(hull)
    if len(hull) < 4 or not LEAST_AREA < area / bright.size < MOST_AREA:
        return None
    rough = np.asarray(cv2.approxPolyN(hull.astype(np.float32), 4), float).reshape(-1, 2)
    inside = cv2.fillConvexPoly(np.zeros_like(bright), hull, (1,)) > 0
    if len(rough) != 4 or area < FILLED * cv2.contourArea(rough.astype(np.float32)):
        return None
    if np.count_nonzero(bright[inside]) < BLANK * area:
        return None
    if np.median(whiteness[~inside]) > DARKER * np.median(whiteness[inside & (bright > 0)]):
        return None
    corners = _refined(_clockwise(rough), outline.reshape(-1, 2).astype(float))
    sides = np.abs(np.roll(corners, -1, axis=0) - corners)
    if (sides.min(axis=1) < SQUARE_ON * sides.max(axis=1)).sum() >= (4 if captured else 2):
        return None
    found: Floats = (corners + 0.5) * np.divide(rgb.shape[1::-1], size)
    return found


def _clockwise(corners: Floats) -> Floats:
    offsets = corners - corners.mean(axis=0)
    ordered = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    sides = np.roll(ordered, -1, axis=0) - ordered
    return np.roll(ordered, -int(np.argmax(sides[:, 0] / np.linalg.norm(sides, axis=1))), axis=0)


def _refined(corners: Floats, outline: Floats) -> Floats:
    """Where lines fitted to the outline along each side meet."""
    lines = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = np.linalg.norm(end - start)
        dx, dy = (end - start) / length
        along, away = ((outline - start) @ np.array([[dx, -dy], [dy, dx]])).T
        near = outline[(np.abs(along / length - 0.5) < 0.5 - CORNER) & (np.abs(away) < 4)]
        points = near if len(near) > length / 4 else np.array([start, end])
        dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_HUBER, 0, 0.01, 0.001).ravel()
        lines.append(np.cross([x, y, 1.0], [dx, dy, 0.0]))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    refined: Floats = meetings[:, :2] / meetings[:, 2:]
    return refined
