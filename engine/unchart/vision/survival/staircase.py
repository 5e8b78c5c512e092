"""The course that only moves right or down and stays best on a curve's ink."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from unchart.arrays import Floats, Ints
from unchart.vision.survival.inks import Inks
from unchart.vision.vertices import simplify

HIDDEN = 0.55  # the worth of another curve's ink, under which this one may run
GUIDE = 0.2  # and that of the traced line, which leads through the gaps between dashes
BLANK = 0.45  # the worth under which a move is a loss
TURN = 0.5  # the cost of a step, in inked pixels
CORRIDOR = (0.6, 2.5)  # text heights from the traced line, with and without another curve of its colour
LEVEL = 0.3  # pixels between two treads that are one
SLIVER = 1.6  # pixels: a shorter tread is the blur of one riser
SQUARE = 0.2  # pixels by which a file's own tread or riser may lean
CLEAR = 0.3  # of a curve's fall is in clear steps, if its points are their corners


@dataclass(frozen=True)
class Staircase:
    columns: Floats  # its start, each riser, and its end
    rows: Floats  # of the treads between those; never falling

    def row(self, column: Floats | float) -> Floats:
        return np.asarray(self.rows[np.searchsorted(self.columns[1:-1], column)])

    @property
    def points(self) -> Floats:
        return np.column_stack([self.columns.repeat(2)[1:-1], self.rows.repeat(2)])

    def stepped(self, stroke: float) -> float:
        """The share of its fall that is in risers between two treads, all longer than the line is wide."""
        treads, risers = np.diff(self.columns) > stroke + 1.5, np.diff(self.rows)
        treads[[0, -1]] = True
        return float(risers[treads[1:] & treads[:-1] & (risers > max(stroke, 1.5))].sum() / max(risers.sum(), 1))

    def corners(self, stroke: float) -> tuple[Floats, Floats]:
        """Its points, and for each the middle of its tread. Steps too fine to see are given as a slope."""
        middles = np.column_stack([(self.columns[1:] + self.columns[:-1]) / 2, self.rows]).repeat(2, axis=0)
        points = self.points
        if self.stepped(stroke) < CLEAR:
            short = np.r_[False, (np.diff(self.columns) <= stroke + 1.5).repeat(2)[1:-1], False]
            points = np.where(short[:, None], middles, points)
        kept = np.r_[True, np.diff(points, axis=0).any(axis=1)]
        kept[kept] = simplify(points[kept], LEVEL / 2)
        return points[kept], middles[kept]


def as_drawn(points: Floats) -> Staircase | None:
    """A file's own path, if it is one."""
    across, down = np.diff(points, axis=0).T
    if (np.minimum(across, down) > SQUARE).any() or min(across.min(), down.min()) < -SQUARE:
        return None
    risers = np.flatnonzero(down > across) + 1
    return _merged(np.r_[points[0, 0], points[risers, 0], points[-1, 0]], points[np.r_[0, risers], 1], 0.01, 0.01)


def fit_staircase(inks: Inks, index: int, traced: Floats, start: Floats) -> Staircase:
    """`start` is the point at which curves start."""
    own, stroke, height = inks.cover[index], inks.styles[index].stroke, inks.text_height
    top = float(start[1])
    course = np.vstack([(traced[0, 0], top), traced])
    guide = np.ones(own.shape, np.uint8)
    cv2.polylines(guide, [np.rint(course - 0.5).astype(np.int32)], False, 0)
    apart = cv2.distanceTransform(guide, cv2.DIST_L1, 3)
    alone = sum(inks.alike(index, other) for other in range(len(inks.styles))) == 1
    worth = np.maximum(own, HIDDEN * inks.cover.max(axis=0)) + GUIDE * (1 - apart / (stroke + 2)).clip(0)
    worth = np.where(apart < CORRIDOR[alone] * height + stroke, worth - BLANK, -1).astype(np.float32)
    first, last = max(int(traced[0, 0] - stroke), 0), min(int(traced[-1, 0] + stroke) + 2, own.shape[1])
    size, spread = 2 * int(stroke) + 1, 0.3 * stroke + 0.2
    treads, risers = (
        np.asarray(cv2.GaussianBlur(worth, shape, spread, sigmaY=spread), np.float32)[:, first:last]
        for shape in ((1, size), (size, 1))
    )
    rows = best_course(treads, risers, int(np.clip(course[0, 1], 0, len(own) - 1)))
    at = np.flatnonzero(np.diff(rows))
    stairs = _centred(own, np.r_[first, first + at, last - 1], rows[np.r_[0, at + 1]], stroke)
    columns, levels = stairs.columns.clip(traced[0, 0], max(traced[-1, 0], stairs.columns[-2])), stairs.rows
    columns[0], levels = traced[0, 0], np.where(np.abs(levels - top) < 0.5 * stroke + 0.75, top, levels.clip(top))
    if len(levels) > 1 and columns[-1] - columns[-2] < stroke + 1.5 and levels[-1] - levels[-2] < 0.8 * height:
        above = own[max(int(levels[-2] - stroke / 2 - 1.5), 0), max(int(columns[-2]) - 1, 0) : int(columns[-2]) + 2]
        if above.sum() > 0.5:  # it ends in a censor mark, whose lower half is no step
            columns, levels = np.delete(columns, -2), levels[:-1]
    if abs(columns[0] - start[0]) < height:
        columns = np.r_[start[0], columns[1:].clip(start[0])]
    return _merged(columns, levels, LEVEL, SLIVER)


def best_course(treads: Floats, risers: Floats, start: int, open_ended: bool = False) -> Ints:
    """The row at which it enters each column, and that at which it leaves the last, by the worth of each move."""
    rows, ends = np.arange(len(treads)), []
    best, falls, origins = np.where(rows == start, 0, -np.inf), risers.T.cumsum(axis=1), []
    for tread, fall in zip(np.ascontiguousarray(treads.T), falls, strict=True):
        offers = best - fall
        leading = np.maximum.accumulate(offers)
        stepping = leading + fall - TURN
        origins.append(np.where(stepping > best, np.maximum.accumulate(rows * (offers == leading)), rows))
        best = np.maximum(best, stepping) + tread
        ends.append(best)
    last = int(np.max(ends, axis=1).argmax()) if open_ended else len(ends) - 1
    course = [int(ends[last].argmax())]
    for origin in origins[last::-1]:
        course.append(int(origin[course[-1]]))
    return np.array(course[::-1])


def _centred(cover: Floats, columns: Ints, rows: Ints, stroke: float) -> Staircase:
    """Each tread and riser on the middle of its ink, to a fraction of a pixel."""
    levels = [_middle(cover, row, span, stroke) for row, span in zip(rows.tolist(), pairwise(columns), strict=True)]
    risers = [
        _middle(cover.T, at, span, stroke) for at, span in zip(columns[1:].tolist(), pairwise(rows), strict=False)
    ]
    return Staircase(np.maximum.accumulate([columns[0], *risers, columns[-1] + 1]), np.maximum.accumulate(levels))


def _middle(cover: Floats, row: int, span: tuple[int, int], stroke: float) -> float:
    reach = int(stroke / 2 + 1.5)
    top = max(row - reach, 0)
    patch = cover[top : row + reach + 1, span[0] + reach : max(span[1] - reach + 1, 0)]
    patch = patch[:, patch.sum(axis=0) > 0.6 * stroke]
    if not patch.size:
        return row + 0.5
    thinnest = patch[:, patch.sum(axis=0) <= np.median(patch.sum(axis=0))].sum(axis=1)
    return top + 0.5 + float(np.average(np.arange(len(patch)), weights=thinnest))


def _merged(columns: Floats, rows: Floats, lowest: float, shortest: float) -> Staircase:
    """Without risers and treads under those lengths, in pixels. Risers that are joined stand at their mean column."""
    rows, columns = np.maximum.accumulate(rows), np.maximum.accumulate(columns)
    groups: list[list[tuple[float, float]]] = []
    for column, drop in zip(columns[1:-1].tolist(), np.diff(rows).tolist(), strict=True):
        if drop > 0 and groups and column - groups[-1][0][0] < shortest:
            groups[-1].append((column, drop))
        elif drop > 0:
            groups.append([(column, drop)])
    places = np.array([np.average(at, weights=drops) for at, drops in (zip(*group, strict=True) for group in groups)])
    drops = np.array([sum(drop for _, drop in group) for group in groups])
    levels, kept = rows[0] + drops.cumsum(), drops > lowest
    return Staircase(np.r_[columns[0], places[kept], columns[-1]], np.r_[rows[0], levels[kept]])
