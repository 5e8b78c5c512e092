"""Circles that may overlap, from the arcs of them that show."""

from typing import NamedTuple

import cv2
import numpy as np

from unchart.arrays import Floats, Mask, Rgb

EDGE = (35, 70)  # Canny's thresholds
LEAST_RADIUS = 3
VOTES = 0.3  # of a circumference, for a circle to be tried
MOST_VOTES = 3_000_000  # edge pixels times radii: more is a texture or a cloud of markers
MOST_TRIED = 600
ALIGNED = 0.93  # the cosine between an edge's normal and the radius through it
SHOWN = 0.45  # of a circle at least is an edge that no other circle has taken
SECTORS = 24


class Circle(NamedTuple):
    column: float
    row: float
    radius: float
    shown: float


def find_circles(rgb: Rgb, where: Mask, largest: float) -> list[Circle]:
    """Those whose edges lie in a mask, the clearest first."""
    points, normals = _edges(rgb, where)
    if len(points) * largest > MOST_VOTES:
        return []
    if not len(points):
        return []
    corner = (points.min(axis=0) - largest).clip(0).astype(int)
    shape = (np.minimum(points.max(axis=0) + largest, where.shape[::-1]) - corner).astype(int)[::-1].tolist()
    tried = _voted(points - corner, normals, tuple(shape), largest) + np.append(corner, 0)
    rows, free, circles = points[:, 1].copy(), np.ones(len(points), bool), []
    for column, row, radius in tried.tolist():
        first, last = np.searchsorted(rows, (row - radius - 5, row + radius + 5))
        near = first + np.flatnonzero(free[first:last] & (np.abs(points[first:last, 0] - column) < radius + 5))
        if circle := _fitted(points[near], normals[near], Circle(column, row, radius, 0)):
            circles.append(circle)
            free[near[_on(points[near], normals[near], circle, 3.0)]] = False
    return circles


def _edges(rgb: Rgb, where: Mask) -> tuple[Floats, Floats]:
    """`(n, 2)` points, row by row, and unit normals."""
    smooth = cv2.GaussianBlur(rgb, (0, 0), 0.8)
    rows, columns = np.nonzero((cv2.Canny(smooth, *EDGE, L2gradient=True) > 0) & where)
    slopes = np.stack([cv2.Sobel(smooth, cv2.CV_32F, *order)[rows, columns] for order in ((1, 0), (0, 1))], axis=2)
    normals = slopes[np.arange(len(rows)), np.linalg.norm(slopes, axis=2).argmax(axis=1)]
    return np.column_stack([columns, rows]) + 0.5, normals / np.maximum(np.linalg.norm(normals, axis=1), 1)[:, None]


def _voted(points: Floats, normals: Floats, shape: tuple[int, ...], largest: float) -> Floats:
    """`(n, 3)`: the centres and radii that most normals point to."""
    best, radii = np.zeros((2, *shape), np.float32)
    for radius in range(LEAST_RADIUS, round(largest) + 1):
        centres = np.vstack([points + radius * normals, points - radius * normals]).astype(int)
        columns, rows = centres[((centres >= 0) & (centres < shape[::-1])).all(axis=1)].T
        votes = np.zeros(shape, np.float32)
        np.add.at(votes, (rows, columns), np.float32(1 / (2 * np.pi * radius + 6)))
        side = 3 if radius < 20 else 5
        summed = cv2.boxFilter(votes, -1, (side, side), normalize=False)[rows, columns]
        better = summed > best[rows, columns]
        best[rows[better], columns[better]], radii[rows[better], columns[better]] = summed[better], radius
    rows, columns = np.nonzero((best > VOTES) & (best >= cv2.dilate(best, np.ones((3, 3), np.uint8))))
    order = (-best[rows, columns]).argsort()[:MOST_TRIED]
    return np.asarray(np.column_stack([columns + 0.5, rows + 0.5, radii[rows, columns]])[order])


def _on(points: Floats, normals: Floats, circle: Circle, slack: float) -> Mask:
    away = points - circle[:2]
    far = np.hypot(*away.T)
    return np.asarray((np.abs(far - circle.radius) < slack) & (np.abs((away * normals).sum(axis=1)) > ALIGNED * far))


def _fitted(points: Floats, normals: Floats, circle: Circle) -> Circle | None:
    for slack in (2.0, 1.5, 1.2):
        own = points[_on(points, normals, circle, slack)]
        if len(own) < 8:
            return None
        column, row, _ = np.linalg.lstsq(np.column_stack([2 * own, np.ones(len(own))]), (own**2).sum(axis=1))[0]
        circle = Circle(float(column), float(row), float(np.hypot(*(own - (column, row)).T).mean()), 0)
    sectors = (np.arctan2(*(own - circle[:2]).T) / (2 * np.pi) % 1 * SECTORS).astype(int)
    shown = min(len(set(sectors.tolist())) / SECTORS, len(own) / (5 * circle.radius))
    return circle._replace(shown=shown) if shown > SHOWN else None
