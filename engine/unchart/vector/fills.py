"""Filled shapes as bars, areas and wedges."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.colour import ink_distance, is_grey
from unchart.intake.objects import UNKNOWN, Paint, Shape
from unchart.vector.looks import Look, fill_look
from unchart.vector.scene import Scene
from unchart.vector.shapes import OPAQUE, along, is_rectangle
from unchart.vision.maps import FILLED, Ink
from unchart.vision.vertices import simplify

SEEN = 0.3  # the network's mean probability over some shapes, from which they are what it says
SAME_TEXTURE = 45.0  # between the textures of two bars of one series
SAME_SHADE = 16.0  # levels between the mean colours of two gradients of one series
WIDTHS = 0.25  # of the usual width, by which a bar that the network misses may differ from it
BACKDROP = 0.6  # of the plot area: a rectangle that covers more is its background


@dataclass(eq=False)
class Fill:
    look: Look
    shapes: list[Shape]


def find_bars(scene: Scene, rectangles: Sequence[Shape]) -> list[Fill]:
    """The rectangles that the network takes for bars, and those like them, by their look."""
    plot = scene.panel.box
    boxes = {shape: shape.box.within(shape.clip) for shape in rectangles}
    own = [
        shape for shape, box in boxes.items() if box.area < BACKDROP * plot.area or scene.maps.mean(box, Ink.BAR) > 0.7
    ]
    own = [shape for shape in own if shape.paint.fill != UNKNOWN or not _is_shadow(shape, own[:300])]
    seen = {shape: scene.maps.mean(boxes[shape], Ink.BAR, Ink.AREA, Ink.BOX) for shape in own}
    sure = [boxes[shape] for shape in own if seen[shape] > 0.5 and min(boxes[shape].width, boxes[shape].height) > 1]
    if not sure:
        return []
    sizes = np.array([(box.width, box.height) for box in sure])
    shared = [(np.abs(side[:, None] - side) < 1).sum(axis=1) for side in sizes[:400].T]
    axis = int(shared[1].max() > shared[0].max())
    width, lanes = sizes[shared[axis].argmax(), axis], np.array([box.centre[axis] for box in sure])
    ends = np.array([box.span(1 - axis) for box in sure]).ravel()

    def is_bar(shape: Shape) -> bool:
        box = boxes[shape]
        alike = abs(box[axis + 2] - box[axis] - width) < max(WIDTHS * width, 0.5)
        rests = np.abs(ends[:, None] - box.span(1 - axis)).min() < 1.5
        in_place = plot.grown(scene.panel.text_height).holds(box.centre) or np.abs(lanes - box.centre[axis]).min() < 1
        whole = box[3 - axis] - box[1 - axis] > 0.97 * (plot[3 - axis] - plot[1 - axis])
        return (alike and in_place and (seen[shape] > SEEN or (rests and not whole))) or (
            seen[shape] > 0.7 and rests and shared[axis].max() < 0.6 * len(shared[axis])
        )

    bars = [shape for shape in own if is_bar(shape)]
    fills = _by_look(scene, bars)
    return [fill for fill in fills if not _is_track(scene, fill, seen)]


def _is_shadow(shape: Shape, others: list[Shape]) -> bool:
    return any(
        other.order > shape.order and other.box.share_in(shape.box) > 0.8 and other.box.area > 0.25 * shape.box.area
        for other in others
    )


def _is_track(scene: Scene, fill: Fill, seen: dict[Shape, float]) -> bool:
    """Paper with no outline only spaces other bars, and grey slivers that no key names are bits of an axis."""
    blank = np.abs(fill.look.colour - scene.panel.background).max() < 3 and fill.look.texture is None
    slivers = all(min(shape.box.width, shape.box.height) < 2.5 for shape in fill.shapes) and len(fill.shapes) < len(
        seen
    )
    rule = (
        slivers
        and is_grey(fill.look.colour)
        and not any(
            ink_distance(key.colour, fill.look.colour, scene.panel.background) < 10 for key in scene.panel.legend
        )
    )
    return rule or (bool(blank) and all(not shape.paint.stroke for shape in fill.shapes))


def _by_look(scene: Scene, shapes: list[Shape]) -> list[Fill]:
    fills: list[Fill] = []
    for shape in sorted(shapes, key=lambda shape: -min(shape.box.width, shape.box.height)):
        look = fill_look(scene.rgb, shape, scene.panel.background)
        same = [fill for fill in fills if fill.look.fill and fill.look.fill[:2] == shape.paint[:2]]
        sliver = min(shape.box.width, shape.box.height) < 4 + shape.paint.width
        same = same or [fill for fill in fills if sliver and fill.look.fill and fill.look.fill.fill == shape.paint.fill]
        host: Fill | None
        if sliver and same:
            host = min(same, key=lambda fill: min(abs(other.order - shape.order) for other in fill.shapes[:50]))
        else:
            host = min(same, key=lambda fill: _unlike(fill.look, look), default=None)
            host = host if host and _unlike(host.look, look) < 1 else None
        if host:
            host.shapes.append(shape)
        else:
            fills.append(Fill(look, [shape]))
    return sorted(fills, key=lambda fill: min(shape.order for shape in fill.shapes))


def _unlike(a: Look, b: Look) -> float:
    """1 at the least difference between two series of one paint."""
    if a.texture is None or b.texture is None:
        return float(np.abs(a.colour - b.colour).max()) / (2 * SAME_SHADE)
    shade = float(np.abs(a.colour - b.colour).max()) / (2 * SAME_SHADE)
    return max(shade, float(np.linalg.norm(a.texture[3:] - b.texture[3:])) / SAME_TEXTURE)


def find_regions(scene: Scene, polygons: Sequence[Shape]) -> list[Shape]:
    """Those that the network takes for areas or bands."""
    wide = [shape for shape in polygons if shape.box.width > 0.1 * scene.panel.box.width]
    return [shape for shape in wide if shape.area > shape.box.width and _inside(scene, shape, *FILLED) > SEEN]


def _inside(scene: Scene, shape: Shape, *inks: Ink) -> float:
    """The network's mean probability over a polygon."""
    cells = shape.box.within(shape.clip).scaled(1 / scene.maps.stride).window
    planes = sum(scene.maps.ink[ink][cells] for ink in inks)
    if not isinstance(planes, np.ndarray) or not planes.size:
        return 0.0
    corners = (shape.points / scene.maps.stride - (cells[1].start, cells[0].start)).clip(-1e5, 1e5).astype(np.int32)
    return float(cv2.mean(planes, cv2.fillPoly(np.zeros(planes.shape, np.uint8), [corners], 1))[0])


def as_stroke(scene: Scene, shape: Shape) -> Shape:
    """Drawing programs turn lines into thin filled outlines. Such a shape as its centre line; any other as it is."""
    if (
        not shape.paint.fill
        or shape.paint.stroke
        or shape.box.width < 0.08 * scene.panel.box.width
        or is_rectangle(shape)
    ):
        return shape
    if shape.paint.fill[3] < OPAQUE:
        return shape
    thickness = 2 * shape.area / max(float(np.hypot(*np.diff(shape.points, axis=0).T).sum()), 1e-6)
    if (
        not 0.3 < thickness < 0.8 * scene.panel.text_height
        or scene.maps.at(along(shape.points), Ink.LINE, Ink.MARKER).mean() < SEEN
    ):
        return shape
    columns = np.arange(shape.box.left + thickness / 2, shape.box.right, 0.5)
    centres = np.column_stack([columns, np.mean(extent_at(shape.points, columns), axis=0)])
    centres = centres[simplify(centres, 0.3 * thickness)]
    return Shape(
        centres,
        np.ones(len(centres), bool),
        False,
        Paint(None, shape.paint.fill, round(thickness)),
        shape.order,
        shape.clip,
    )


def extent_at(outline: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """The top and the bottom of a polygon at some columns; NaN where it is not."""
    (x, y), (dx, dy) = outline.T, (np.roll(outline, -1, axis=0) - outline).T
    top, bottom = np.full((2, len(columns)), np.nan)
    for start in range(0, len(columns), 256):
        at = columns[start : start + 256, None]
        share = (at - x) / np.where(np.abs(dx) < 1e-9, np.nan, dx)
        rows = np.where((share > -1e-3) & (share < 1 + 1e-3), y + share * dy, np.nan)
        top[start : start + 256], bottom[start : start + 256] = np.fmin.reduce(rows, 1), np.fmax.reduce(rows, 1)
    return top, bottom


def find_slices(scene: Scene, shapes: Sequence[Shape]) -> list[Shape]:
    """The wedges of one pie: filled shapes that the network takes for slices, but for any disc over their middle."""
    plot = scene.panel.box
    if scene.maps.mean(plot, Ink.SLICE) < 0.1:
        return []
    around = plot.grown(0.15 * plot.width)
    own = [s for s in shapes if s.paint.fill and s.box.share_in(around) > 0.95 and len(s.points) > 3]
    own = [s for s in own if max(s.box.width, s.box.height) > 0.06 * plot.width and not _is_disc(s)]
    return [
        s
        for s in own
        if (s.curved or len(s.points) > 5 or s.area < 0.6 * s.box.area)
        and max(
            _inside(scene, s, Ink.SLICE),
            scene.maps.mean(Box(*s.box.centre, *s.box.centre), Ink.SLICE) * (s.area < 0.02 * plot.area),
        )
        > SEEN
    ]


def _is_disc(shape: Shape) -> bool:
    radii = np.hypot(*(shape.points - shape.box.centre).T)
    return bool(radii.min() > 0.9 * radii.max())
