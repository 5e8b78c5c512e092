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

MOST_RULINGS, MOST_CLIPS = 40, 200  # the longest and the largest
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
    drawing = lay_out(rgb, maps, plots, [text for text in texts if text not in named], seek_legend=not keyed)
    shapes = [shape for shape in shapes if shape not in swatches]
    if not keyed:
        entries = [key.swatch.grown(2) for key in drawing.legend if key.swatch]
        shapes = [shape for shape in shapes if not any(shape.box.grown(0.1).share_in(box) > 0.9 for box in entries)]
    ruled = tuple(replace(plot, rulings=(*_rulings(plot, shapes), *plot.rulings)) for plot in drawing.plots)
    return replace(drawing, plots=ruled, legend=tuple(keyed) or drawing.legend), Paths(shapes, keyed)


def parted_by_frames(plots: Sequence[Box], shapes: Sequence[Shape]) -> list[Box]:
    """Panels that touch look like one plot area, but each clips its own marks."""
    clips = sorted({shape.clip for shape in shapes}, key=lambda clip: -clip.area)[:MOST_CLIPS]
    parted = []
    for plot in plots:
        parts: list[Box] = []
        for clip in clips:
            fits = 0.1 * plot.area < clip.area < 0.8 * plot.area and clip.share_in(plot) > 0.85
            spans = max(clip.width / plot.width, clip.height / plot.height) > 0.9
            if fits and spans and all(clip.share_in(other) < 0.1 for other in parts):
                if sum(shape.clip == clip and shape.paint.fill != UNKNOWN for shape in shapes) > 1:
                    parts.append(clip)
        parted += parts if len(parts) > 1 and sum(part.area for part in parts) > 0.75 * plot.area else [plot]
    return parted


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
