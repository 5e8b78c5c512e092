"""Curves that run down the plot, as depth profiles and borehole logs do. Lines are traced along columns."""

from dataclasses import replace

import numpy as np

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing, Part, Path
from unchart.drawing.text import Text
from unchart.stopwatch import Stopwatch
from unchart.vision.found import Found
from unchart.vision.maps import Ink
from unchart.vision.marks import with_marks
from unchart.vision.view import View

REGULAR, IRREGULAR = 0.85, 0.6  # shares of the rows and of the columns that the same number of strokes cross


def find(view: View) -> Found | None:
    panel = view.panel
    if not (panel.left.calibration and panel.bottom.calibration) or view.amount(Ink.LINE) < 1 or not _run_down(view):
        return None
    planes = {name: getattr(view.maps, name).swapaxes(-1, -2).copy() for name in ("ink", "plot", "centre", "seam")}
    page = np.ascontiguousarray(view.page.swapaxes(0, 1))
    turned = View(page, replace(view.maps, **planes), _mirrored(panel), tuple(map(_turned, view.texts)), view.options)
    drawing, _ = with_marks(Drawing(turned.panel.region), turned, Stopwatch())
    keys = dict(zip(turned.panel.legend, panel.legend, strict=True))
    paths = [
        replace(
            path, points=path.points[:, ::-1], style=replace(path.style, key=path.style.key and keys[path.style.key])
        )
        for path in drawing.paths(Part.LINE)
    ]
    return Found(paths, drawing.evidence) if paths and len(paths) == len(drawing.all_of(Path)) else None


def _run_down(view: View) -> bool:
    """Whether as many strokes cross nearly every row, as holds for the columns of curves that run across."""
    lined = ((view.probability(Ink.LINE) > 0.5) & ~view.keys)[view.local(view.panel.box).window]
    by_column, by_row = (np.count_nonzero(np.diff(lined, axis=axis), axis=axis) for axis in (0, 1))
    rows, columns = (np.bincount(counts, minlength=2)[1:] for counts in (by_row, by_column))
    tall = rows.sum() > 0.5 * len(by_row)
    return bool(tall and rows.max() > REGULAR * rows.sum() and columns.max() < IRREGULAR * columns.sum())


def _mirrored(panel: Panel) -> Panel:
    """With columns and rows swapped."""
    legend = tuple(
        replace(key, box=key.box.upright(True), swatch=key.swatch and key.swatch.upright(True)) for key in panel.legend
    )
    return replace(panel, box=panel.box.upright(True), bottom=panel.left, left=panel.bottom, legend=legend)


def _turned(text: Text) -> Text:
    return replace(text, centre=text.centre[::-1], angle=90 - text.angle)
