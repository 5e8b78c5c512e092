"""The cells of a heat map: a lattice of plain rectangles, with a label at some or all of its rows and columns."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np

from unchart.arrays import Floats, Rgb, upright
from unchart.coordinates.axes import read_side
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour
from unchart.drawing.primitives import Cells, Ramp, Style
from unchart.drawing.text import Role, Text
from unchart.vision.colours import commonest
from unchart.vision.found import Found
from unchart.vision.ink import opened, runs
from unchart.vision.maps import Ink
from unchart.vision.structures.ramps import find_ramp
from unchart.vision.view import View

COVERED = 0.15  # of the plot area at least is filled; the palest cells are not seen as such
NUMBERED = 0.25  # of the labelled cells at least hold a number, where there is no colour bar
BORDER = 2  # levels between two cells that differ
STRONG = 30  # levels from which a border counts in full; those between the blocks of a JPEG are far fainter
ON_LATTICE = 0.85  # of the borders lie on the lattice
NARROWEST = 5.0  # pixels, of a cell
PLAIN = 10  # levels within which a pixel has the colour of its cell
PROBES = 7  # along each side of a cell
MOST_MOTTLED = 0.1  # of the cells


def find(view: View) -> Found | None:
    panel = view.panel
    filled = view.amount(Ink.BAR, Ink.AREA, Ink.BOX, Ink.FOREIGN) * panel.text_height**2
    if filled < COVERED * panel.box.area or len(panel.left.labels) < 2:
        return None
    paper = commonest(view.page[panel.left.labels[0].lines[0].box.grown(2).window])
    ramp = colour_bar(view, paper, panel.left)
    labelled = len(panel.left.labels) * len(panel.bottom.labels)
    if not ramp and sum(panel.box.holds(text.centre) for text in view.texts) < max(4, NUMBERED * labelled):
        return None
    texts = [text for text in view.texts if not (ramp and text in ramp.labels)]
    panel = clear_of(panel, ramp, texts) if ramp else panel
    box = panel.box
    if len(panel.bottom.labels) < 2 or min(box.width, box.height) < 2 * NARROWEST:
        return None
    columns, rows = (_lattice(view, box, side, axis) for axis, side in enumerate((panel.bottom, panel.left)))
    if columns is None or rows is None:
        return None
    colours, plain = _colours(view.page, columns, rows)
    if (mottled := float(np.mean(plain < 0.5))) > MOST_MOTTLED:
        return None
    area = Box(columns[0], rows[0], columns[-1], rows[-1])
    printed = tuple(text for text in texts if area.holds(text.centre))
    return Found(
        [Cells(columns, rows, colours, Style(0, paper), printed, ramp)],
        {"irregular": mottled},
        replace(panel, loose=()),
    )


def colour_bar(view: View, paper: Colour, *sides: Side) -> Ramp | None:
    """One whose numbers are not the labels of those sides."""
    names = {line.box for side in sides for label in side.labels for line in label.lines}
    return find_ramp(view.page, [text for text in view.texts if text.box not in names], paper)


def clear_of(panel: Panel, ramp: Ramp, texts: list[Text]) -> Panel:
    """The panel without the colour bar, which the network may have taken for part of the plot area."""
    box, height = panel.box, panel.text_height
    if ramp.axis:
        beside = ramp.box.left > box.centre[0]
        return replace(panel, box=box._replace(right=min(box.right, ramp.box.left - 2))) if beside else panel
    tops = [t.box.top for t in texts if t.role == Role.X_TICK and box.centre[1] < t.centre[1] < ramp.box.top]
    if not tops or box.bottom < np.median(tops):
        return panel
    box = box._replace(bottom=float(np.median(tops)) - 0.5 * height)
    return replace(panel, box=box, bottom=read_side((), Margin(box, "bottom", height), texts, None, None)[0])


def _lattice(view: View, box: Box, side: Side, axis: int) -> Floats | None:
    """The borders along one axis. Their pitch is that of the labels, or a whole fraction of it."""
    labels = np.array([label.pixel for label in side.labels])
    spacing = float(np.median(np.diff(labels)))
    places, weights = _borders(view, box.grown(3), axis)
    within = (places > labels[0] - 0.3 * spacing) & (places < labels[-1] + 0.3 * spacing)
    if not within.any() or spacing < NARROWEST:
        return None
    places, weights = places[within], weights[within]
    spacing = float(np.ptp(labels) / max(round(np.ptp(labels) / spacing), 1))
    for parts in range(1, int(spacing / NARROWEST) + 1):
        pitches = spacing / parts * np.linspace(0.96, 1.04, 81)
        sums = np.exp(2j * np.pi * places / pitches[:, None]) @ weights
        best = int(np.abs(sums).argmax()) if len(places) > 1 else len(pitches) // 2
        pitch = float(pitches[best])
        first = float(np.angle(sums[best])) / (2 * np.pi) * pitch
        off = np.abs((places - first + pitch / 2) % pitch - pitch / 2)
        if weights[off < max(1.6, 0.07 * pitch)].sum() >= ON_LATTICE * weights.sum():
            low, high = box.span(axis)
            low, high = min(low, labels[0] - pitch / 2), max(high, labels[-1] + pitch / 2)
            borders = np.arange(first % pitch - pitch, high + 0.3 * pitch, pitch)
            borders = borders[borders > low - 0.3 * pitch]
            return borders if len(borders) > 2 else None
    return None


def _borders(view: View, box: Box, axis: int) -> tuple[Floats, Floats]:
    """The places along an axis at which the colour changes for longer than a letter is high, and for how long."""
    image = np.ascontiguousarray(upright(view.page[box.window], bool(axis)))
    red, green, blue = cv2.split(cv2.absdiff(image[:, 1:], image[:, :-1]))
    change = cv2.max(cv2.max(red, green), blue)
    for text in view.texts:
        own = text.box.grown(1).moved(-box.window[1].start, -box.window[0].start).upright(bool(axis))
        change[own.window] = 0
    profile = (np.minimum(change, STRONG) * opened(change >= BORDER, round(view.panel.text_height), 1)).mean(axis=0)
    found = runs(profile > 0.3 * profile.max(), 3)
    places = found.mean(axis=1) + 0.5 + box.window[1 - axis].start
    return places, np.array([profile[start:stop].max() for start, stop in found.tolist()]) ** 2


def _colours(rgb: Rgb, columns: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """`(rows, columns, 3)` colours, and the share of each cell that has its colour."""
    across, down = (
        np.array([np.linspace(0.85 * a + 0.15 * b, 0.15 * a + 0.85 * b, PROBES) for a, b in pairwise(borders)])
        .astype(int)
        .clip(0, size - 1)
        for borders, size in ((columns, rgb.shape[1]), (rows, rgb.shape[0]))
    )
    probes = rgb[down[:, None, :, None], across[None, :, None, :]].reshape(len(down), len(across), -1, 3)
    colours = np.median(probes, axis=2)
    return colours, (np.abs(probes - colours[:, :, None]).max(axis=3) <= PLAIN).mean(axis=2)
