"""The paths and bitmaps of a PDF page, from PDFium's object tree."""

from collections.abc import Iterator
from ctypes import addressof, c_float, c_int, c_uint
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.intake.objects import UNKNOWN, Graphic, Paint, Rgba, Shape
from unchart.intake.pdf_segments import Polyline, clip_segments, path_segments, points_of, read_parts
from unchart.schema.errors import TooLarge

MOST_OBJECTS = 200_000  # on a page
MOST_SEGMENTS = 2_000_000  # on a page
MOST_CLIP_SEGMENTS = 200  # a longer clipping path is ignored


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
        shown = {order: entry for order, entry in enumerate(self._entries) if not entry.graphic.box.distance(box)}
        paths = {order: entry for order, entry in shown.items() if entry.graphic.segments}
        matrices = {order: _matrix(entry.handle).then(entry.outer) for order, entry in paths.items()}
        segments = [path_segments(entry.handle, entry.graphic.segments) for entry in paths.values()]
        parts = dict(zip(paths, read_parts(segments, list(matrices.values())), strict=True))
        for order, entry in shown.items():
            if order in paths:
                paint = self._stroked(entry, matrices[order])
                for points, knots, closed in parts[order]:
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

    def _clipped(self, handle: Any, outer: Matrix, box: Box) -> Box:
        for clip, index, count in self._clip_paths(handle):
            shared = addressof(raw.FPDFClipPath_GetPathSegment(clip, index, 0).contents)
            if shared not in self._clips:
                xs, ys = outer.points(points_of(clip_segments(clip, index, count))).T.tolist()
                self._clips[shared] = Box(min(xs), min(ys), max(xs), max(ys))
            box = box.within(self._clips[shared])
        return box

    def _windows(self, entry: _Entry, order: int) -> Iterator[Shape]:
        left, top, right, bottom = box = entry.graphic.box
        clips = (read_parts([clip_segments(*path)], [entry.outer])[0] for path in self._clip_paths(entry.handle))
        parts = next((own for own in clips if own and all(_is_within(part[0], box.grown(1)) for part in own)), None)
        if not parts:
            corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
            parts = [Polyline(corners, np.ones(4, bool), True)]
        for points, knots, _ in parts:
            yield Shape(points, knots, True, entry.graphic.paint, order, entry.clip)


def _is_within(points: Floats, box: Box) -> bool:
    return bool(((points >= box[:2]) & (points <= box[2:])).all())


def _matrix(handle: Any) -> Matrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return Matrix(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f)
