"""A surface that draws a picture and its labels together."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike, NDArray

from training.generator.fonts import Face, letter, printed
from unchart.drawing.box import Box
from unchart.drawing.text import Links, Role, Text
from unchart.vision.maps import Ink

Colour: TypeAlias = tuple[float, float, float]
Point: TypeAlias = tuple[float, float]
BLACK: Colour = (0.0, 0.0, 0.0)
WHITE: Colour = (1.0, 1.0, 1.0)
SHIFT = 4  # fractional bits of OpenCV's drawing coordinates
LEADING = 1.2  # ems from one baseline to the next
CAPITAL = 0.72  # the height of a capital, in ems


@dataclass(frozen=True)
class Stroke:
    colour: Colour
    width: float = 1.0
    dash: tuple[float, ...] = ()  # pixels on and off
    alpha: float = 1.0


@dataclass(frozen=True)
class Pen:
    face: Face
    colour: Colour
    halo: Colour | None = None
    shadow: bool = False  # the halo is soft and falls downwards


class Marker(NamedTuple):
    centre: Point
    symbol: str  # as matplotlib names it
    hollow: bool
    radius: float


@dataclass
class Labels:
    """What a picture holds, pixel for pixel."""

    ink: NDArray[np.uint8]  # an Ink for each pixel
    seam: NDArray[np.uint8]  # 1 on the borders of bars
    plot: NDArray[np.uint8]  # 1 inside plot areas
    series: NDArray[np.uint8]  # from 1, on the lines and markers of each series
    areas: list[Box]
    markers: list[Marker]
    texts: list[Text]

    @property
    def planes(self) -> tuple[NDArray[np.uint8], ...]:
        return self.ink, self.seam, self.plot, self.series

    @property
    def centres(self) -> list[Point]:
        return [marker.centre for marker in self.markers]


def corners(box: Box) -> list[Point]:
    return [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]


def circle(centre: Point, radius: float, start: float = 0.0, end: float = math.tau) -> NDArray[np.float64]:
    """An arc, clockwise from the top."""
    turns = np.linspace(start, end, max(int(abs(end - start) * (2 + math.sqrt(radius))), 3))
    return np.column_stack([centre[0] + radius * np.sin(turns), centre[1] - radius * np.cos(turns)])


def fixed(points: ArrayLike) -> NDArray[np.int32]:
    """Our coordinates as OpenCV's."""
    return np.asarray(np.rint((np.asarray(points, float) - 0.5) * (1 << SHIFT)), np.int32)


def _window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = (max(round(side), 0) for side in box)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


def _touch(a: Text, b: Text) -> bool:
    one, other = a.box, b.box
    if one.left > other.right + 2 or other.left > one.right + 2 or one.top >= other.bottom or other.top >= one.bottom:
        return False
    if a.angle != b.angle or a.angle % 90 == 0:
        return True
    turn = math.radians(a.angle)
    apart = (a.centre[0] - b.centre[0]) * math.sin(turn) + (a.centre[1] - b.centre[1]) * math.cos(turn)
    return abs(apart) < 0.45 * (a.height + b.height)


class Canvas:
    def __init__(self, width: int, height: int, paper: Colour, crisp: bool) -> None:
        self.box, self.crisp = Box(0, 0, width, height), crisp
        self._renderer: Any = RendererAgg(width, height, 72)  # type: ignore[no-untyped-call]
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self.pixels = np.asarray(self._renderer.buffer_rgba())  # type: ignore[no-untyped-call]
        cv2.rectangle(self.pixels, (0, 0), (width, height), [*(255 * c for c in paper), 255], -1)
        self.labels = Labels(*(np.zeros((height, width), np.uint8) for _ in range(4)), [], [], [])
        self.series = 0  # that is being drawn

    def paint(
        self, path: Path, fill: Colour | None, edge: Stroke | None, alpha: float = 1.0, clip: Box | None = None
    ) -> None:
        """Draw on the picture alone."""
        state = self._renderer.new_gc()
        state.set_snap(None if self.crisp else False)
        state.set_linewidth(edge.width if edge else 0)
        state.set_joinstyle("miter" if len(path) <= 5 else "round")
        if edge:
            state.set_foreground((*edge.colour, edge.alpha), isRGBA=True)
            state.set_dashes(0, edge.dash or None)
        if clip:
            bottom = self.box.bottom
            state.set_clip_rectangle(Bbox([[clip.left, bottom - clip.bottom], [clip.right, bottom - clip.top]]))
        self._renderer.draw_path(state, path, self._flip, fill and (*fill, alpha))

    def line(self, points: ArrayLike, stroke: Stroke, ink: Ink | None = None) -> None:
        self.paint(Path(np.asarray(points, float)), None, stroke)
        if ink is not None:
            self.label_lines([points], stroke.width, ink)

    def segments(self, pairs: ArrayLike, stroke: Stroke, ink: Ink | None = None, clip: Box | None = None) -> None:
        ends = np.asarray(pairs, float).reshape(-1, 2, 2)
        if len(ends):
            codes = np.tile([Path.MOVETO, Path.LINETO], len(ends))
            self.paint(Path(ends.reshape(-1, 2), codes), None, stroke, clip=clip)
            if ink is not None:
                self.label_lines(list(ends), stroke.width, ink)

    def arrow(self, tail: Point, tip: Point, stroke: Stroke, head: float) -> None:
        """A pointer, which is no data. Its head is `head` pixels long."""
        back = np.subtract(tail, tip) / max(math.dist(tail, tip), 1) * head
        side = 0.35 * back[::-1] * (1, -1)
        self.line([tail, tip + back / 2], stroke)
        self.shape([tip, tip + back + side, tip + back - side], stroke.colour, None)

    def label_lines(self, lines: list[Any], width: float, ink: Ink) -> None:
        """OpenCV draws a line one pixel wider than asked, so these are at least 3 pixels wide."""
        thickness, paths = max(round(width), 2), [fixed(line) for line in lines]
        cv2.polylines(self.labels.ink, paths, False, int(ink), thickness, shift=SHIFT)
        if ink == Ink.LINE:
            cv2.polylines(self.labels.series, paths, False, self.series % 256, thickness, shift=SHIFT)

    def label_marker(self, marker: Marker, ink: Ink = Ink.MARKER) -> None:
        centre, radius = fixed(marker.centre).tolist(), round(max(marker.radius + 0.3, 2) * (1 << SHIFT))
        cv2.circle(self.labels.ink, centre, radius, int(ink), -1, shift=SHIFT)
        if marker.symbol == "s":
            self.label_box(Box(*marker.centre, *marker.centre).grown(0.9 * marker.radius + 0.5), ink)
        if ink == Ink.MARKER:
            cv2.circle(self.labels.series, centre, radius, self.series % 256, -1, shift=SHIFT)
            self.labels.markers.append(marker)

    def shape(
        self, points: ArrayLike, fill: Colour | None, edge: Stroke | None, ink: Ink | None = None, alpha: float = 1.0
    ) -> None:
        ring = np.asarray(points, float)
        self.paint(Path(np.vstack([ring, ring[:1]]), closed=True), fill, edge, alpha)
        if ink is not None:
            cv2.fillPoly(self.labels.ink, [fixed(ring)], int(ink), shift=SHIFT)

    def rectangle(
        self, box: Box, fill: Colour | None, edge: Stroke | None = None, ink: Ink | None = None, alpha: float = 1.0
    ) -> None:
        self.shape(corners(box), fill, edge, alpha=alpha)
        if ink is not None:
            self.label_box(box.grown(edge.width / 2 if edge else 0), ink)

    def fade(self, points: ArrayLike, colour: Colour, alphas: tuple[float, float], across: bool = False) -> None:
        """Tint a polygon, from one opacity at its top (or left, if `across`) to another at its far side."""
        ring = np.asarray(points, float)
        rows, columns = Box(*ring.min(axis=0), *ring.max(axis=0)).window
        target = self.pixels[rows, columns]
        if target.size:
            cover = np.zeros(target.shape[:2], np.uint8)
            cv2.fillPoly(cover, [fixed(ring - (columns.start, rows.start))], 255, cv2.LINE_AA, SHIFT)
            ramp = np.linspace(*alphas, target.shape[across], dtype=np.float32)
            share = cover * (ramp if across else ramp[:, None]) / 255
            target[:] = cv2.blendLinear(
                np.full_like(target, [*(255 * c for c in colour), 255]), target, share, 1 - share
            )

    def label_box(self, box: Box, ink: Ink) -> None:
        self.labels.ink[_window(box)] = ink
        self.labels.seam[_window(box.grown(-1.5))] = 0

    def label_seam(self, box: Box) -> None:
        cv2.polylines(self.labels.seam, [fixed(corners(box))], True, 1, 2, shift=SHIFT)

    def label_plot(self, box: Box) -> None:
        self.labels.plot[_window(box)] = 1
        self.labels.areas.append(box)

    def label_disc(self, box: Box) -> None:
        cv2.fillConvexPoly(self.labels.plot, fixed(circle(box.centre, box.width / 2)), 1, shift=SHIFT)
        self.labels.areas.append(box)

    def cover(self, box: Box, fill: Colour | None, edge: Stroke | None, alpha: float = 1.0) -> None:
        """A card that hides the marks under it, or leaves only a ghost of them."""
        self.rectangle(box, fill, edge, Ink.BACKGROUND, alpha)
        self.labels.markers = [marker for marker in self.labels.markers if not box.holds(marker.centre)]
        self.labels.texts = [text for text in self.labels.texts if not box.holds(text.centre)]

    def write(
        self,
        markup: str,
        at: Point,
        pen: Pen,
        role: Role,
        align: Point = (0.5, 0.5),
        angle: float = 0.0,
        key: int = 0,
    ) -> list[Text]:
        """Write lines of text, unless they would touch other text or leave the picture.

        `align` is the place of `at` in the block, as shares of its length and height; the lines align likewise.
        `key` is -1 for a name that has a legend key on its left, and 1 for one on its right.
        """
        lines, size = markup.split("\n"), pen.face.size
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        top = -align[1] * size * (CAPITAL + LEADING * (len(lines) - 1))
        texts, roles = [], tuple(float(role == other) for other in Role)
        for index, line in enumerate(lines):
            mask, baseline = letter(line, pen.face)
            height, length = mask.shape
            along = (0.5 - align[0]) * length
            down = top + size * (CAPITAL + LEADING * index) - baseline + height / 2
            x, y = at[0] + along * cos + down * sin, at[1] - along * sin + down * cos
            if angle == 0:
                x, y = round(x - length / 2) + length / 2, round(y - height / 2) + height / 2
            links = Links(key < 0, key > 0, index > 0)
            texts.append(Text(printed(line), 1.0, (x, y), length, height, angle, roles, links=links))
        if not all(self._free(text) for text in texts):
            return []
        for line, text in zip(lines, texts, strict=True):
            self._stamp(letter(line, pen.face).mask, text, pen)
        self.labels.texts += texts
        return texts

    def _free(self, text: Text) -> bool:
        left, top, right, bottom = text.box
        if left < -1 or top < -1 or right > self.box.right + 1 or bottom > self.box.bottom + 1:
            return False
        return not any(_touch(text, other) for other in self.labels.texts)

    def _stamp(self, mask: NDArray[np.uint8], text: Text, pen: Pen) -> None:
        rows, columns = text.box.grown(3).window
        target = self.pixels[rows, columns]
        turn = cv2.getRotationMatrix2D(((mask.shape[1] - 1) / 2, (mask.shape[0] - 1) / 2), text.angle, 1)
        turn[:, 2] += np.subtract(text.centre, (columns.start + mask.shape[1] / 2, rows.start + mask.shape[0] / 2))
        cover = cv2.warpAffine(mask, turn, target.shape[1::-1]).astype(np.float32) / 255
        layers = [(np.minimum(1.5 * cv2.dilate(cover, np.ones((3, 3))), 1), pen.halo)] if pen.halo else []
        if pen.halo and pen.shadow:
            layers.append((np.roll(cv2.blur(layers[0][0], (3, 3)), 1, axis=0), pen.halo))
        for share, colour in [*layers, (cover, pen.colour)]:
            paint = np.array([*colour, 1], np.float32) * 255
            target[:] = target + share[..., None] * (paint - target)
