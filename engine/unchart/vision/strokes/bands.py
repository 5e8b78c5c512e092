"""Confidence bands: a fill on both sides of a line."""

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour, ink_distance
from unchart.series.marks import Mark, Trace
from unchart.vision.colours import contrast
from unchart.vision.maps import Ink
from unchart.vision.palette.layers import NO_INK, Palette
from unchart.vision.view import Scene, View

BANDED = 0.3  # of a line's points have one fill on both sides
SAME_INK = 20.0  # ink distance
TINTED = 65.0  # ink distance by which a band may change what lies under it
CORNERS = 4
DARKER = 1.2  # times a band's contrast, where another band lies over it


def add_band(scene: Scene, marks: list[Mark], stroke: float) -> None:
    fills = scene.palette.fills
    if not fills.colours or scene.view.amount(Ink.AREA) < scene.view.amount(Ink.BAR):
        return
    labels, reach = fills.solid, int(stroke + 2)
    x, y = np.array([(mark.along, mark.end) for mark in marks]).astype(int).T
    x, y = x.clip(0, labels.shape[1] - 1), y.clip(0, len(labels) - 1)
    above, below = (labels[(y + side * reach).clip(0, len(labels) - 1), x] for side in (-1, 1))
    between = (above == below) & (above >= 0)
    if between.mean() < BANDED:
        return
    own = int(np.bincount(above[between]).argmax())
    strengths = contrast(np.array(fills.colours), scene.view.panel.background)
    passable = np.isin(labels, [own, NO_INK, *np.flatnonzero(strengths > DARKER * strengths[own])])
    for mark, column, row in zip(marks, x, y, strict=True):
        columns = slice(max(column - 1, 0), column + 2)
        run = _run(np.flatnonzero((passable[:, columns] & (labels[:, columns] >= 0)).any(axis=1)), row, 2 * reach + 2)
        if (labels[run, columns] == own).any():
            mark.bounds = float(run[0]), float(run[-1]) + 1


def _run(rows: Ints, row: int, gap: int) -> Ints:
    """The rows that hang together around one, across lines and grid lines."""
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > gap) + 1)
    return next((run for run in runs if len(run) and run[0] - gap / 2 <= row <= run[-1] + gap / 2), rows[:0])


def part_bands(traces: list[Trace]) -> None:
    """Where bands overlap, an end that two lines claim belongs to the nearer. The other's end is not known."""
    banded = [trace for trace in traces if not trace.marker and any(mark.bounds[0] is not None for mark in trace.marks)]
    paths = [trace.path for trace in banded]
    for trace, own in zip(banded, paths, strict=True):
        rows = np.array(
            [np.interp(own[:, 0], x, y, np.nan, np.nan) for x, y in (path.T for path in paths if path is not own)]
        )
        for mark, others in zip(trace.marks, rows.T, strict=False):
            top, bottom = (
                None if end is None or ((others - mark.end) * (end - others) > 0).any() else end for end in mark.bounds
            )
            mark.bounds = top, bottom


def inks_under_bands(view: View, palette: Palette, centres: Floats, inks: Ints, size: float) -> Ints:
    """A translucent band tints the markers under it. Its own corners may pass for a few more, which get `NO_INK`."""
    colours, paper, area = palette.strokes.colours, view.panel.background, view.probability(Ink.AREA)
    under = np.array([area[Box(x, y, x, y).grown(size).window].max(initial=0) > 0.5 for x, y in centres.tolist()])
    banded = [
        ink for ink in set(inks.tolist()) if _is_fill(colours[ink], palette, paper) and under[inks == ink].mean() > 0.5
    ]
    clear, inks = np.setdiff1d(inks[~under], banded).tolist(), inks.copy()
    for ink in set(inks.tolist()) - set(clear):
        own = inks == ink
        apart = {other: ink_distance(colours[ink], colours[other], paper) for other in clear}
        if _is_fill(colours[ink], palette, paper) and (own.mean() < 0.5 or own.sum() <= CORNERS):
            inks[own] = NO_INK
        elif apart and min(apart.values()) < TINTED:
            inks[own] = min(apart, key=apart.__getitem__)
    return inks


def _is_fill(colour: Colour, palette: Palette, paper: Colour) -> bool:
    return any(ink_distance(colour, fill, paper) < SAME_INK for fill in palette.fills.colours)
