"""A figure's shapes as they show: in its pixels, each drawn once, and without the outlines of letters."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from unchart.arrays import Floats
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.text import Text
from unchart.intake.objects import UNKNOWN, Paint, Rgba, Shape
from unchart.page import Page

STRAIGHT = 0.3  # pixels by which a level or upright line may lean
OPAQUE = 250
MOST_COVERS = 200  # of the largest opaque rectangles are tested for what they hide


def visible(page: Page, shapes: Sequence[Shape], outlined: Sequence[Text]) -> list[Shape]:
    """`shapes` are in the pixels of the page as sent. `outlined` is the text that has no layer."""
    if not shapes:
        return []
    zoom = math.dist(*page.from_sent(np.array([(0.0, 0.0), (1.0, 0.0)])))
    points = np.split(
        page.from_sent(np.vstack([shape.points for shape in shapes])), np.cumsum([len(s.points) for s in shapes[:-1]])
    )
    clips = {clip: page.box_from_sent(clip) for clip in {shape.clip for shape in shapes}}
    paints = {
        paint: paint._replace(width=round(paint.width * zoom, 2), dash=tuple(step * zoom for step in paint.dash))
        for paint in {shape.paint for shape in shapes}
    }
    placed = [
        Shape(own, shape.knots, shape.closed, paints[shape.paint], shape.order, clips[shape.clip])
        for shape, own in zip(shapes, points, strict=False)
    ]
    placed = [shape for shape in placed if not shape.box.distance(shape.clip)]
    return _uncovered(_without_letters(_combined(placed), outlined))


def seen_colour(rgba: Rgba, paper: Colour) -> Colour:
    return np.asarray(paper + (np.array(rgba[:3], float) - paper) * rgba[3] / 255)


def is_rectangle(shape: Shape) -> bool:
    """Upright, perhaps with rounded corners or of no height."""
    if not shape.closed:
        return False
    box = shape.box
    return shape.area >= (0.83 if shape.curved else 0.97) * box.area and len(shape.points) > 3


def rule_axis(shape: Shape) -> int | None:
    """0 for a straight upright line, whose place is a column; 1 for a level one; else None."""
    box = shape.box
    return 0 if box.width < STRAIGHT < box.height else 1 if box.height < STRAIGHT < box.width else None


def along(points: Floats, count: int = 40) -> Floats:
    """Points at even steps along a polyline."""
    length = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    at = (np.arange(count) + 0.5) * length[-1] / count
    return np.column_stack([np.interp(at, length, side) for side in points.T])


def _combined(shapes: list[Shape]) -> list[Shape]:
    """Programs draw a fill and its outline apart, and a rectangle as two triangles."""
    combined: list[Shape] = []
    places: dict[tuple[int, ...], int] = {}
    for shape in shapes:
        place = tuple(round(side * 1.5) for side in shape.box)
        index = len(combined) - 1 if combined and _coincide(combined[-1].box, shape.box) else places.get(place)
        if index is not None and (whole := _as_one(combined[index], shape)):
            combined[index] = whole
        else:
            places[place] = len(combined)
            combined.append(shape)
    return combined


def _coincide(a: Box, b: Box) -> bool:
    return abs(a[0] - b[0]) < 0.7 and abs(a[1] - b[1]) < 0.7 and abs(a[2] - b[2]) < 0.7 and abs(a[3] - b[3]) < 0.7


def _as_one(first: Shape, second: Shape) -> Shape | None:
    a, b, box = first.paint, second.paint, first.box
    if not a.fill and not b.fill:
        return None
    if a == b and len(first.points) < 5 and abs(first.area + second.area - box.area) < 0.02 * box.area:
        corners = np.array([box[:2], (box.right, box.top), box[2:], (box.left, box.bottom), box[:2]])
        return replace(first, points=corners, knots=np.ones(5, bool))
    if abs(first.area - second.area) > 0.1 * first.area + 1:
        return None
    if a.fill and b.fill and not (is_rectangle(first) and b.fill[3] >= OPAQUE and abs(box.width - box.height) > 1):
        return None
    stroked = b if b.stroke else a
    return replace(first if a.fill else second, paint=Paint(b.fill or a.fill, *stroked[1:]))


def _without_letters(shapes: list[Shape], texts: Sequence[Text]) -> list[Shape]:
    if not texts or not shapes:
        return shapes
    boxes, lettered = np.array([shape.box for shape in shapes]), np.zeros(len(shapes), bool)
    sizes, centres = (boxes[:, 2:] - boxes[:, :2]).max(axis=1), (boxes[:, 2:] + boxes[:, :2]) / 2
    for text in texts:
        cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
        off = np.abs((centres - text.centre) @ np.array([[cos, sin], [-sin, cos]]))
        lettered |= (off < (text.length / 2 + 1, text.height / 2 + 1)).all(axis=1) & (sizes < 1.8 * text.height + 2)
    return [shape for shape, letter in zip(shapes, lettered, strict=True) if not (letter and shape.paint.fill)]


def _uncovered(shapes: list[Shape]) -> list[Shape]:
    """Without those that a later, larger rectangle hides wholly."""
    if not shapes:
        return shapes
    boxes, orders = np.array([shape.box for shape in shapes]), np.array([shape.order for shape in shapes])
    areas, hidden = (boxes[:, 2:] - boxes[:, :2] + 1).prod(axis=1), np.zeros(len(shapes), bool)
    filled = np.array([bool(shape.paint.fill) and shape.box.area > 10 for shape in shapes])
    for index in np.argsort(-areas)[:MOST_COVERS].tolist():
        cover = shapes[index]
        if cover.paint.fill and cover.paint.fill[3] >= OPAQUE and cover.paint.fill != UNKNOWN and is_rectangle(cover):
            barlike = abs(cover.box.width - cover.box.height) > 1 and cover.box.area < 0.1 * cover.clip.area
            box = cover.box.within(cover.clip).grown(-1)
            if barlike:  # it may hide another bar of its own size
                hidden |= (np.abs(boxes - cover.box).max(axis=1) < 1.2) & (orders < cover.order) & filled
            hidden |= (
                (boxes[:, :2] > box[:2]).all(axis=1) & (boxes[:, 2:] < box[2:]).all(axis=1) & (orders < cover.order)
            )
    return [shape for shape, gone in zip(shapes, hidden, strict=True) if not gone]
