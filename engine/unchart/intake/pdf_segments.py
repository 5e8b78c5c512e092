"""From the segments of many PDF paths to polylines, all at once: a chart's paths are many and short."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from unchart.arrays import Floats, Ints, Mask
from unchart.intake.pdf_calls import ADDRESS, NUMBER, address_of, cells, plain

_T = np.linspace(0, 1, 9)[1:, None]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])

_path_segment = plain(raw.FPDFPath_GetPathSegment, ADDRESS, ADDRESS, NUMBER)
_clip_segment = plain(raw.FPDFClipPath_GetPathSegment, ADDRESS, ADDRESS, NUMBER, NUMBER)
_get_point = plain(raw.FPDFPathSegment_GetPoint, NUMBER, ADDRESS, ADDRESS, ADDRESS)
_kind_of = plain(raw.FPDFPathSegment_GetType, NUMBER, ADDRESS)


class Polyline(NamedTuple):
    """One unbroken part of a path."""

    points: Floats
    knots: Mask  # which points the file itself gives
    closed: bool


def path_segments(path: Any, count: int) -> list[int]:
    return list(map(_path_segment, repeat(address_of(path)), range(count)))


def clip_segments(clip: Any, index: int, count: int) -> list[int]:
    return list(map(_clip_segment, repeat(address_of(clip)), repeat(index), range(count)))


def points_of(segments: list[int]) -> Floats:
    """`(n, 2)`, with the control points of curves."""
    points = np.zeros((len(segments), 2), np.float32)
    list(map(_get_point, segments, *cells(points, 0, 1)))
    return points


def read_parts(paths: Sequence[list[int]], matrices: Sequence[Sequence[float]]) -> list[list[Polyline]]:
    """The parts of each path, moved by its matrix."""
    parts: list[list[Polyline]] = [[] for _ in paths]
    if not (segments := list(chain.from_iterable(paths))):
        return parts
    given, kinds = points_of(segments), np.fromiter(map(_kind_of, segments), int, len(segments))
    owners = np.arange(len(paths)).repeat(list(map(len, paths)))
    matrix = np.array(matrices)[owners]
    points = given[:, :1] * matrix[:, :2] + given[:, 1:] * matrix[:, 2:4] + matrix[:, 4:]

    starting = (kinds == raw.FPDF_SEGMENT_MOVETO) | (np.diff(owners, prepend=-1) != 0)
    firsts = np.flatnonzero(starting)
    lasts = np.r_[firsts[1:], len(segments)] - 1
    closed = (lasts - firsts > 2) & (given[firsts] == given[lasts]).all(axis=1)
    flat, knots, ends = _flattened(points, (kinds == raw.FPDF_SEGMENT_BEZIERTO) & ~starting)
    rows = np.column_stack([owners[firsts], ends[firsts], ends[lasts] + 1, closed])[lasts > firsts]
    for owner, start, stop, is_closed in rows.tolist():
        parts[owner].append(Polyline(flat[start:stop], knots[start:stop], bool(is_closed)))
    return parts


def _flattened(points: Floats, curved: Mask) -> tuple[Floats, Mask, Ints]:
    """The polyline, which of its points are knots, and where each given point's share of it ends.

    `curved` marks the three points of each cubic Bézier, which follow a point that is not marked or another three.
    """
    index = np.arange(len(points))
    place = index - np.maximum.accumulate(np.where(curved, 0, index))
    ends = np.flatnonzero(curved & (place % 3 == 0))
    counts = (~curved).astype(int)
    counts[ends] = len(_T)
    flat, knots, last = points.repeat(counts, axis=0), np.zeros(counts.sum(), bool), counts.cumsum() - 1
    flat[last[ends, None] + np.arange(1 - len(_T), 1)] = _BEZIER @ points[ends[:, None] + np.arange(-3, 1)]
    knots[last[counts > 0]] = True
    return flat, knots, last
