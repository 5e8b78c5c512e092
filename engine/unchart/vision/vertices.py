"""The points that stand for a traced curve: its original data points where the picture shows them."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
from numba import njit
from scipy.linalg import solveh_banded

from unchart.arrays import Floats, Mask
from unchart.notation.dates import from_days, month_starts
from unchart.vision.stairs import squared
from unchart.vision.view import View

SIMPLIFIED = 0.25  # pixels
ON_GRID = 0.45  # pixels by which most samples may miss a polyline through regular data points
CLOSEST = 4.5  # pixels between regular data points that can still be told apart
DIVISIONS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 20, 25)  # data points to a labelled interval


def simplify(points: Floats, tolerance: float) -> Mask:
    """Which points Douglas-Peucker keeps."""
    kept = np.zeros(len(points), np.bool_)
    kept[0] = kept[-1] = True
    _keep_corners(np.ascontiguousarray(points, float), float(tolerance), kept)
    return kept


@njit(cache=True)
def _keep_corners(points: Floats, tolerance: float, kept: Mask) -> None:
    first = 0
    while first < len(kept) - 1:
        last = first + 1
        while not kept[last]:
            last += 1
        dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
        worst, farthest = -1, tolerance
        for i in range(first + 1, last):
            x, y = points[i, 0] - points[first, 0], points[i, 1] - points[first, 1]
            along = min(max((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0.0), 1.0)
            off = np.hypot(x - along * dx, y - along * dy)
            if off > farthest:
                worst, farthest = i, off
        if worst >= 0:
            kept[worst] = True
        else:
            first = last


def stepped(path: Floats) -> Floats:
    """A point for each pixel of a path's length."""
    length = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
    return np.column_stack([np.interp(np.arange(0, length[-1] + 1), length, side) for side in path.T])


def vertices(view: View, path: Floats, stroke: float, gap: float = 0) -> Floats:
    """Regular data points if a polyline through them explains the path, else the path simplified.

    A dashed line may stop short of its last point by up to `gap` pixels.
    """
    if view.options.sampling != "auto" or len(path) < 8:
        return path
    categorical = view.panel.bottom.calibration is None
    if not categorical and (stairs := squared(path, stroke)) is not None:
        return stairs[simplify(stairs, SIMPLIFIED)]
    fallback, simplest = None, path[simplify(path, SIMPLIFIED)]
    coarsest, moving = 0, np.mean(np.abs(path[:, 1] - np.median(path[:, 1])) > stroke)
    telling = 85 if moving > 0.5 else 100 - 5 * moving  # any grid fits a level stretch
    for columns in _grids(view, path[0, 0], path[-1, 0], stroke, gap):
        coarsest = coarsest or len(columns)
        if len(columns) > max(coarsest, 1.5 * len(simplest)):  # a fine enough grid fits anything
            break
        rows, off = _fit(path, columns, stroke)
        if ON_GRID < np.percentile(off, 85) < 3 * ON_GRID:  # ticks are often drawn half a pixel off, to be sharp
            fits = _fit(path, columns - 0.5, stroke), (rows, off), _fit(path, columns + 0.5, stroke)
            rows, off = min(fits, key=lambda fit: fit[1].sum())
        if np.percentile(off, telling) < ON_GRID + 0.05 * stroke and off.max() < 1 + 0.7 * stroke:
            return np.column_stack([columns, rows])
        if categorical and fallback is None and np.percentile(off, 95) < 0.015 * view.panel.box.height:
            fallback = np.column_stack([columns, np.interp(columns, *path.T)])  # a spline through the categories
    return simplest if fallback is None else fallback


def through_markers(view: View, path: Floats, centres: Floats, size: float) -> Floats:
    """The markers, with any corners of the path that have none."""
    start, end = min(path[0, 0] + size / 2, centres[0, 0]), max(path[-1, 0] - size / 2, centres[-1, 0])
    for columns in chain(_grids(view, min(start, end), max(start, end), 1), _own_grid(view, path, centres, size)):
        apart = np.abs(centres[:, :1] - columns)
        if len(columns) <= 2 * len(centres) and (apart.min(axis=1) < 1 + 0.15 * size).mean() > 0.85:
            return _on_grid(path, centres, columns, apart, size)
    clear = np.abs(path[:, :1] - centres[:, 0]).min(axis=1) > 0.75 * size + 1
    points = np.vstack([centres, path[clear]])
    order = points[:, 0].argsort(kind="stable")
    points, marked = points[order], order < len(centres)
    stops = np.unique([0, *np.flatnonzero(marked), len(points) - 1])
    kept = marked
    for tolerance in (1.2 + 0.1 * size, 0.015 * view.panel.box.height):  # the second is for splines
        kept, bent = marked.copy(), 0
        for first, last in pairwise(stops):
            corners = simplify(points[first : last + 1], tolerance)
            kept[first : last + 1] |= corners
            bent += corners.sum() > 2
        if bent <= 0.3 * len(stops):
            break
    return points[kept]


def _own_grid(view: View, path: Floats, centres: Floats, size: float) -> Iterator[Floats]:
    """The markers' even steps, if they reach both ends of a path that does little between them."""
    first, last = centres[[0, -1], 0]
    pitch = float(np.median(np.diff(centres[:, 0]))) if len(centres) > 3 else 0
    if pitch > size and max(first - path[0, 0], path[-1, 0] - last) < 1.5 * size:
        count = round((last - first) / pitch) + 1
        if simplify(path, 0.015 * view.panel.box.height).sum() < 3.5 * count:
            yield np.linspace(first, last, count)


def _on_grid(path: Floats, centres: Floats, columns: Floats, apart: Floats, size: float) -> Floats:
    """A marker for each regular column that has one; where none shows, the path, if it bends there."""
    marked = apart.min(axis=0) < 1 + 0.25 * size
    sides = np.array([np.interp(columns + shift, *path.T) for shift in (-0.3 * size, 0, 0.3 * size)])
    rows = np.where(marked, centres[apart.argmin(axis=0), 1], np.median(sides, axis=0))
    bent = np.abs(rows - np.interp(columns, columns[marked], rows[marked])) > 1.2
    bent[[0, -1]] = True
    return np.column_stack([columns[marked | bent], rows[marked | bent]])


def _grids(view: View, first: float, last: float, stroke: float, gap: float = 0) -> Iterator[Floats]:
    """Evenly spaced columns that the axis suggests and that start and end with the path, coarsest first."""
    for columns in _axis_grids(view, first, last):
        pitch = float(np.diff(columns).min())
        slack = stroke + 2 + min(gap, 0.4 * pitch)
        columns = columns[(columns > first - max(slack, 0.2 * pitch)) & (columns < last + max(slack, 0.2 * pitch))]
        if len(columns) < 2 or pitch < max(CLOSEST, 2 * stroke):
            continue
        missed = max(abs(columns[0] - first), abs(columns[-1] - last))
        if missed < slack:
            yield columns
        calibration = view.panel.bottom.calibration
        if missed < max(slack, 0.2 * pitch) and not (calibration and calibration.snapped):
            yield np.linspace(first + 0.3 * stroke, last - 0.3 * stroke, len(columns))


def _axis_grids(view: View, first: float, last: float) -> Iterator[Floats]:
    side, origin = view.panel.bottom, view.origin[0]
    calibration = side.calibration
    if calibration and calibration.scale == "time":
        start, end = sorted(calibration.level([first + origin, last + origin]).tolist())
        if 20 < end - start < 8 * (last - first):
            months = month_starts(start - 62, end + 62)
            quarters = [day for day in months if from_days(day).month % 3 == 1]
            for days in (quarters, months) if len(quarters) > 4 else (months,):
                yield np.sort(calibration.pixel_of_level(days)) - origin
        if 2 < end - start < last - first:
            yield np.sort(calibration.pixel_of_level(np.arange(int(start) - 1, end + 2))) - origin
        return
    at = np.sort([pixel for pixel, _ in calibration.ticks] if calibration else [label.pixel for label in side.labels])
    if len(at) < 2 or np.median(np.diff(at)) < CLOSEST:
        return
    pitch, start = np.polyfit(np.rint((at - at[0]) / np.median(np.diff(at))), at - origin, 1)
    divisions: tuple[int, ...] = DIVISIONS
    if calibration and calibration.scale == "linear" and 1000 < min(calibration.levels) < 2200:
        years = round(pitch * calibration.resolution)  # yearly data, even where a straight stretch hides it
        divisions = (years, 4 * years, 12 * years, *DIVISIONS) if years else DIVISIONS
    for division in divisions:
        if (step := pitch / division) >= CLOSEST:
            yield start + step * np.arange(np.floor((first - start) / step) - 1, (last - start) / step + 2)


def _fit(path: Floats, columns: Floats, stroke: float) -> tuple[Floats, Floats]:
    """The least-squares polyline with corners at `columns`, and each sample's distance from it."""
    x, y = path.T
    left = np.clip(np.searchsorted(columns, x) - 1, 0, len(columns) - 2)
    width = np.diff(columns)[left]
    t = (x - columns[left]) / width
    weight = np.where(np.minimum(t, 1 - t) * width > 0.6 * stroke + 0.3, 1.0, 0.02)  # corners are rounded off

    def total(values: Floats, shift: int = 0) -> Floats:
        return np.asarray(np.bincount(left + shift, weight * values, len(columns)), float)

    prior = 1e-3
    bands = np.array([total(t * (1 - t), 1), total((1 - t) ** 2) + total(t**2, 1) + prior])
    rows = solveh_banded(bands, total((1 - t) * y) + total(t * y, 1) + prior * np.interp(columns, x, y))
    rise = np.diff(rows)[left]
    off = np.abs(rows[left] + t * rise - y) / np.hypot(1, rise / width)
    return rows, off * np.maximum(weight, 0.3)
