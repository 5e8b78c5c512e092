"""A continuous field over two numeric axes, sampled on a grid."""

from dataclasses import replace

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Cells, Style
from unchart.vision.colours import commonest
from unchart.vision.found import Found
from unchart.vision.ink import levels_from, runs
from unchart.vision.structures.cells import clear_of, colour_bar
from unchart.vision.view import View

MOST_SAMPLES = 50  # along an axis
CLOSEST = 4.0  # pixels between two samples
PAINTED = 0.6  # of the samples at least differ from the paper


def find(view: View) -> Found | None:
    panel, box = view.panel, view.panel.box
    if not (panel.left.calibration and panel.bottom.calibration and panel.left.labels):
        return None
    paper = commonest(view.page[panel.left.labels[0].lines[0].box.grown(2).window])
    probes = view.page[box.window][:: int(box.height) // 12 + 1, :: int(box.width) // 12 + 1].reshape(-1, 3)
    if (np.abs(probes - paper).max(axis=1) > 2).mean() < PAINTED or len(np.unique(probes, axis=0)) < len(probes) / 10:
        return None
    if not (ramp := colour_bar(view, paper, panel.left, panel.bottom)):
        return None
    panel = clear_of(panel, ramp, [text for text in view.texts if text not in ramp.labels])
    panel = replace(panel, box=_painted(view.page, panel.box, paper))
    columns, rows = (
        np.linspace(low, high, int(np.clip((high - low) / CLOSEST, 2, MOST_SAMPLES)) + 1)
        for low, high in (panel.box.span(0), panel.box.span(1))
    )
    across, down = (((borders[1:] + borders[:-1]) / 2).astype(int) for borders in (columns, rows))
    colours = view.page[down[:, None], across].astype(float)
    return Found([Cells(columns, rows, colours, Style(0, paper), (), ramp, sampled=True)], {}, replace(panel, loose=()))


def _painted(rgb: Rgb, box: Box, paper: Colour) -> Box:
    """The box without the paper beside the field, which the network may have counted in."""
    inked = levels_from(rgb[box.window], paper) > 2
    (left, right), (top, bottom) = (
        max(
            runs(inked.mean(axis=axis) > 0.2).tolist(),
            key=lambda run: run[1] - run[0],
            default=(0, inked.shape[1 - axis]),
        )
        for axis in (0, 1)
    )
    return Box(left, top, right, bottom).moved(box.window[1].start, box.window[0].start)
