"""The paths and bitmaps of a PDF page, from PDFium's object tree."""

from collections.abc import Iterator
from ctypes import addressof, c_float, c_int, c_uint
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from unchart.arrays import Floats, Mask
from unchart.drawing.box import Box
from unchart.intake.objects import UNKNOWN, Graphic, Paint, Rgba, Shape
from unchart.schema.errors import TooLarge

MOST_OBJECTS = 200_000  # on a page
MOST_SEGMENTS = 2_000_000  # on a page
MOST_CLIP_SEGMENTS = 200  # a longer clipping path is ignored
_T = np.linspace(0, 1, 9)[1:, None]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


class Matrix(NamedTuple):
    """An affine map, in PDF's order."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float

    def then(self, other: "Matrix") -> "Matrix":
        (a, b, c, d, e, f), (g, h, i, j, k, m) = self, other
        return Matrix(a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m)

    def points(self, points: Floats) -> Floats:
        return np.asarray(points @ np.array([self[:2], self[2:4]]) + self[4:], float)

    def box(self, left: float, low: float, right: float, high: float) -> Box:
        a, b, c, d, e, f = self
        x, y = a * (left + right) / 2 + c * (low + high) / 2 + e, b * (left + right) / 2 + d * (low + high) / 2 + f
        wide = (abs(a * (right - left)) + abs(c * (high - low))) / 2
        tall = (abs(b * (right - left)) + abs(d * (high - low))) / 2
        return Box(x - wide, y - tall, x + wide, y + tall)


@dataclass(frozen=True)
class _Entry:
    graphic: Graphic
    handle: Any
    outer: Matrix  # from the space of its form to the page
    clip: Box
    nested: bool


class Paths:
    """Lists the objects once, and reads the segments of those that are asked for."""

    def __init__(self, page: Any, to_sent: Matrix, frame: Box) -> None:
        self._entries: list[_Entry] = []
        self._clips: dict[int, Box] = {}
        self._objects = self._segments = 0
        self._floats, self._ints = [c_float() for _ in range(4)], [c_uint() for _ in range(4)]
        objects = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
        self._visit(objects, to_sent, frame, None)
        self._check_size()

    @property
    def graphics(self) -> list[Graphic]:
        return [entry.graphic for entry in self._entries]

    def held_pixels(self, box: Box) -> int:
        """The most bitmap pixels that drawing a box holds at once. Those within forms are not given back one by one."""
        shown = [entry for entry in self._entries if entry.graphic.pixels and not entry.graphic.box.distance(box)]
        largest = max((entry.graphic.pixels for entry in shown if not entry.nested), default=0)
        return largest + sum(entry.graphic.pixels for entry in shown if entry.nested)

    def shapes(self, box: Box) -> Iterator[Shape]:
        """Those that touch a box, in painting order. A shading or a bitmap gives the outline that it fills."""
        for order, entry in enumerate(self._entries):
            if entry.graphic.box.distance(box):
                continue
            if count := entry.graphic.segments:
                segments = (raw.FPDFPath_GetPathSegment(entry.handle, index) for index in range(count))
                matrix = _matrix(entry.handle).then(entry.outer)
                paint = self._stroked(entry, matrix)
                for points, knots, closed in self._parts(segments, matrix):
                    yield Shape(points, knots, closed or bool(paint.fill), paint, order, entry.clip)
            else:
                yield from self._windows(entry, order)

    def _visit(self, objects: Iterator[Any], outer: Matrix, clip: Box, opacity: float | None) -> None:
        """`opacity` is that of the forms around the objects, or None on the page itself."""
        for handle in objects:
            self._objects += 1
            self._check_size()
            kind = raw.FPDFPageObj_GetType(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                continue
            own, alpha = self._clipped(handle, outer, clip), 1.0 if opacity is None else opacity
            if kind == raw.FPDF_PAGEOBJ_FORM:
                inner = (raw.FPDFFormObj_GetObject(handle, i) for i in range(raw.FPDFFormObj_CountObjects(handle)))
                fill = self._colour(raw.FPDFPageObj_GetFillColor, handle, alpha)
                self._visit(inner, _matrix(handle).then(outer), own, fill[3] / 255 if fill else 0.0)
            elif graphic := self._graphic(handle, kind, outer, own, alpha):
                self._segments += graphic.segments
                self._entries.append(_Entry(graphic, handle, outer, own, opacity is not None))

    def _check_size(self) -> None:
        if self._objects > MOST_OBJECTS or self._segments > MOST_SEGMENTS:
            raise TooLarge(
                f"The page has over {MOST_OBJECTS:,} objects or {MOST_SEGMENTS:,} line segments, which is the "
                "limit. Send a picture of it."
            )

    def _graphic(self, handle: Any, kind: int, outer: Matrix, clip: Box, alpha: float) -> Graphic | None:
        raw.FPDFPageObj_GetBounds(handle, *self._floats)
        box = outer.box(*(side.value for side in self._floats)).within(clip)
        if box.width < 0 or box.height < 0:
            return None
        if kind != raw.FPDF_PAGEOBJ_PATH:
            sized = raw.FPDFImageObj_GetImagePixelSize(handle, *self._ints[:2])
            return Graphic(box, 0, self._ints[0].value * self._ints[1].value * sized, Paint(UNKNOWN, None))
        filled, stroked = c_int(), c_int()
        raw.FPDFPath_GetDrawMode(handle, filled, stroked)
        fill = self._colour(raw.FPDFPageObj_GetFillColor, handle, alpha) if filled.value else None
        stroke = self._colour(raw.FPDFPageObj_GetStrokeColor, handle, alpha) if stroked.value else None
        count = raw.FPDFPath_CountSegments(handle)
        return Graphic(box, count, 0, Paint(fill, stroke)) if (fill or stroke) and count > 1 else None

    def _colour(self, getter: Any, handle: Any, opacity: float) -> Rgba | None:
        red, green, blue, alpha = (part.value for part in self._ints) if getter(handle, *self._ints) else UNKNOWN
        return (red, green, blue, round(alpha * opacity)) if alpha * opacity > 2 else None

    def _stroked(self, entry: _Entry, matrix: Matrix) -> Paint:
        paint = entry.graphic.paint
        if not paint.stroke:
            return paint
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
        raw.FPDFPageObj_GetStrokeWidth(entry.handle, self._floats[0])
        dash = (c_float * max(raw.FPDFPageObj_GetDashCount(entry.handle), 0))()
        raw.FPDFPageObj_GetDashArray(entry.handle, dash, len(dash))
        lengths = tuple(round(length * scale, 1) for length in dash) if len(dash) == 1 or any(dash[1::2]) else ()
        return paint._replace(width=round(self._floats[0].value * scale, 2), dash=lengths)

    def _clip_paths(self, handle: Any) -> Iterator[tuple[Any, int, int]]:
        if clip := raw.FPDFPageObj_GetClipPath(handle):
            for index in range(raw.FPDFClipPath_CountPaths(clip)):
                if 2 < (count := raw.FPDFClipPath_CountPathSegments(clip, index)) <= MOST_CLIP_SEGMENTS:
                    yield clip, index, count

    def _clip_parts(self, clip: Any, index: int, count: int, outer: Matrix) -> list[tuple[Floats, Mask, bool]]:
        return list(self._parts((raw.FPDFClipPath_GetPathSegment(clip, index, i) for i in range(count)), outer))

    def _clipped(self, handle: Any, outer: Matrix, box: Box) -> Box:
        for clip, index, count in self._clip_paths(handle):
            shared = addressof(raw.FPDFClipPath_GetPathSegment(clip, index, 0).contents)
            if shared not in self._clips:
                points = np.vstack(
                    [part[0] for part in self._clip_parts(clip, index, count, outer)] or [np.zeros((1, 2))]
                )
                self._clips[shared] = Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
            box = box.within(self._clips[shared])
        return box

    def _windows(self, entry: _Entry, order: int) -> Iterator[Shape]:
        left, top, right, bottom = box = entry.graphic.box
        clips = (self._clip_parts(*path, entry.outer) for path in self._clip_paths(entry.handle))
        parts = next((own for own in clips if own and all(_is_within(part[0], box.grown(1)) for part in own)), None)
        if not parts:
            parts = [(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), np.ones(4, bool), True)]
        for points, knots, _ in parts:
            yield Shape(points, knots, True, entry.graphic.paint, order, entry.clip)

    def _parts(self, segments: Iterator[Any], matrix: Matrix) -> Iterator[tuple[Floats, Mask, bool]]:
        """The points, the knots and the closedness of each unbroken part."""
        (x, y, *_), rows = self._floats, []
        for segment in segments:
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            rows.append((x.value, y.value, raw.FPDFPathSegment_GetType(segment)))
        table = np.array(rows)
        points, kinds = matrix.points(table[:, :2]), table[:, 2]
        starts = [0, *(np.flatnonzero(kinds[1:] == raw.FPDF_SEGMENT_MOVETO) + 1).tolist(), len(rows)]
        for first, last in zip(starts, starts[1:], strict=False):  # noqa: RUF007
            if last - first > 1:
                closed = last - first > 3 and rows[first][:2] == rows[last - 1][:2]
                yield *_flattened(points[first:last], kinds[first:last] == raw.FPDF_SEGMENT_BEZIERTO), closed


def _is_within(points: Floats, box: Box) -> bool:
    return bool(((points >= box[:2]) & (points <= box[2:])).all())


def _matrix(handle: Any) -> Matrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return Matrix(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)


def _flattened(points: Floats, curved: Mask) -> tuple[Floats, Mask]:
    """`curved` marks the three points of each cubic Bézier. Returns the polyline, and which points are knots."""
    ends = np.flatnonzero(curved)[2::3]
    if not len(ends) or ends[0] < 3:
        return points, np.ones(len(points), bool)
    counts = (~curved).astype(int)
    counts[ends] = len(_T)
    flat, knots, last = points.repeat(counts, axis=0), np.zeros(counts.sum(), bool), counts.cumsum() - 1
    flat[last[ends, None] + np.arange(1 - len(_T), 1)] = _BEZIER @ points[ends[:, None] + np.arange(-3, 1)]
    knots[last[counts > 0]] = True
    return flat, knots
