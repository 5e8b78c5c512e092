"""The part of a vector figure's drawing that is not data, made exact by its paths."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.primitives import Drawing, Key, Plot, Ruling
from unchart.drawing.text import Text
from unchart.intake.objects import UNKNOWN, Shape
from unchart.vector.legend import find_keys
from unchart.vector.looks import Look
from unchart.vector.shapes import is_rectangle, rule_axis
from unchart.vision.layout import lay_out, worded
from unchart.vision.maps import Maps

MOST_RULINGS = 40
HAIRLINE = 1.6  # pixels: a filled rectangle that is thinner is a rule


@dataclass(frozen=True)
class Paths:
    """A figure's shapes without those of its legend, and the looks of its keys."""

    shapes: list[Shape]
    keyed: dict[Key, Look]


def lay_out_paths(
    rgb: Rgb, maps: Maps, plots: Sequence[Box], texts: Sequence[Text], shapes: list[Shape]
) -> tuple[Drawing, Paths]:
    texts = worded(rgb, texts)
    keyed, named, swatches = find_keys(rgb, maps, texts, shapes)
    pictured = any(shape.paint.fill == UNKNOWN and plot.share_in(shape.box) > 0.8 for shape in shapes for plot in plots)
    texts = [text for text in texts if text not in named]
    drawing = lay_out(rgb, maps, plots, texts, seek_legend=pictured or not keyed)
    if drawing.legend and not pictured and all(_is_part_of_a_mark(key, shapes) for key in drawing.legend):
        drawing = lay_out(rgb, maps, plots, texts, seek_legend=False)
    shapes = [shape for shape in shapes if shape not in swatches]
    if not keyed:
        entries = [key.swatch.grown(2) for key in drawing.legend if key.swatch]
        shapes = [shape for shape in shapes if not any(shape.box.grown(0.1).share_in(box) > 0.9 for box in entries)]
    ruled = tuple(replace(plot, rulings=(*_rulings(plot, shapes), *plot.rulings)) for plot in drawing.plots)
    return replace(drawing, plots=ruled, legend=(*keyed, *drawing.legend)), Paths(shapes, keyed)


def _is_part_of_a_mark(key: Key, shapes: list[Shape]) -> bool:
    """Whether what looks like a swatch in the picture is neither a shape of its own nor in a bitmap."""
    box = (key.swatch or key.box).grown(2)
    return not any(
        box.share_in(shape.box) > 0.3 if shape.paint.fill == UNKNOWN else shape.box.grown(0.1).share_in(box) > 0.6
        for shape in shapes
    )


def _rulings(plot: Plot, shapes: list[Shape]) -> list[Ruling]:
    """Straight strokes of one extent and paint, the longest first."""
    room, rows = plot.box.grown(0.08 * max(plot.box.width, plot.box.height)), dict[tuple[int, int, int], list[float]]()
    for shape in shapes:
        box, axis = shape.box, rule_axis(shape)
        if axis is None and min(box.width, box.height) < HAIRLINE < max(box.width, box.height) and is_rectangle(shape):
            axis = int(box.height < box.width)
        if axis is not None and room.holds(box.centre):
            first, last = box.span(1 - axis)
            rows.setdefault((axis, round(first), round(last)), []).append(box.centre[axis])
    return [
        Ruling(axis, np.unique(places), (first, last), last - first > 0.5 * (plot.box[3 - axis] - plot.box[1 - axis]))
        for (axis, first, last), places in sorted(rows.items(), key=lambda row: row[0][1] - row[0][2])
        if len(places) > 1
    ][:MOST_RULINGS]
