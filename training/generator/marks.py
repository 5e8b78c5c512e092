"""The shapes that several kinds of chart share: markers, filled boxes and error bars."""

from functools import cache

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from training.generator.canvas import Canvas, Marker, Point, Stroke, corners
from training.generator.style import Look
from unchart.drawing.box import Box
from unchart.vision.maps import Ink


@cache
def _outline(marker: str) -> Path:
    """A marker of radius 1, in picture coordinates."""
    shape = MarkerStyle(marker)
    size = {"s": 1.8, "D": 1.6, "d": 1.7, "*": 2.6}.get(marker, 2.0)
    return shape.get_path().transformed(shape.get_transform() + Affine2D().scale(size, -size))


def markers(canvas: Canvas, points: ArrayLike, look: Look, ink: Ink = Ink.MARKER) -> None:
    outline = _outline(look.marker)
    for centre in np.asarray(points, float).reshape(-1, 2):
        path = Path(np.asarray(outline.vertices) * look.radius + centre, outline.codes)
        canvas.paint(path, None if look.marker in "x+" else look.marker_fill, look.marker_edge, look.alpha)
        canvas.label_marker(Marker((centre[0], centre[1]), look.marker, look.hollow, look.radius), ink)


def block(canvas: Canvas, box: Box, look: Look, ink: Ink, rounding: float = 0.0) -> None:
    """A filled, perhaps hatched rectangle, whose corners have a radius of `rounding` pixels."""
    if radius := min(rounding, box.width / 2, box.height / 2):
        centres = enumerate(corners(box.grown(-radius)), 2)
        turns = np.linspace(0, np.pi / 2, 5)
        arcs = [
            centre + radius * np.c_[np.cos(turns + i * np.pi / 2), np.sin(turns + i * np.pi / 2)]
            for i, centre in centres
        ]
        canvas.shape(np.vstack(arcs), look.colour, look.stroke, alpha=look.alpha)
        canvas.label_box(box, ink)
    else:
        canvas.rectangle(box, look.colour, look.stroke, ink, look.alpha)
    if look.hatch and min(box.width, box.height) > 2:
        _hatch(canvas, box, look)
    if ink in (Ink.BAR, Ink.BOX):
        canvas.label_seam(box)


def _hatch(canvas: Canvas, box: Box, look: Look) -> None:
    left, top, right, bottom = box
    gap, pairs = max(look.hatch_gap, 2.2), []
    slants = np.arange(left - box.height, right, gap * 1.4)
    if look.hatch in "/x":
        pairs += [(x, bottom, x + box.height, top) for x in slants]
    if look.hatch in "\\x.":
        pairs += [(x, top, x + box.height, bottom) for x in slants]
    if look.hatch in "-+":
        pairs += [(left, y, right, y) for y in np.arange(top, bottom, gap)]
    if look.hatch in "|+":
        pairs += [(x, top, x, bottom) for x in np.arange(left, right, gap)]
    stroke = look.hatch_stroke
    if look.hatch == ".":
        dot = stroke.width * 1.2
        stroke = Stroke(stroke.colour, dot, (dot, gap * 0.8))
    canvas.segments(pairs, stroke, clip=box)


def whisker(canvas: Canvas, start: Point, end: Point, cap: float, stroke: Stroke) -> None:
    """One arm of an error bar, with a cap `cap` pixels to each side of its end."""
    across = (cap, 0.0) if start[0] == end[0] else (0.0, cap)
    pairs = [(*start, *end)]
    if cap:
        pairs.append((end[0] - across[0], end[1] - across[1], end[0] + across[0], end[1] + across[1]))
    canvas.segments(pairs, stroke, Ink.WHISKER)
