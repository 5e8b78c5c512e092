"""Lines over candles, such as moving averages, each in a colour of its own."""

import numpy as np

from unchart.arrays import Mask
from unchart.coordinates.panel import Panel
from unchart.drawing.colour import Colour, nearest_colours, to_hex
from unchart.drawing.primitives import Path, Style
from unchart.vision.colours import strongest
from unchart.vision.ink import SAME_HUE, Inside, directions, main_hues

MOST_LINES = 4
LONG = 0.25  # of the plot's columns at least show a line
FIRST_SERIES = 2  # those before are the candles' two looks


def lines_beside(plot: Inside, ink: Mask, taken: list[Colour], panel: Panel) -> tuple[list[Path], Mask]:
    """The lines that are in none of the `taken` colours, and the ink that is left."""
    paper, (rows, columns) = panel.background, np.nonzero(ink)
    pixels = plot.rgb[rows, columns]
    hues = directions(pixels, paper)
    free = (hues @ directions(np.array(taken), paper).T).max(axis=1) < SAME_HUE
    lines, rest = [], ink.copy()
    for series, hue in enumerate(main_hues(pixels[free], paper, MOST_LINES), FIRST_SERIES):
        own = free & (hues @ directions(hue, paper) > SAME_HUE)
        at, index, counts = np.unique(columns[own], return_inverse=True, return_counts=True)
        middles = np.bincount(index, rows[own]) / counts
        thin = np.bincount(index, np.abs(rows[own] - middles[index])) / counts < 0.3 * panel.text_height
        if thin.sum() > LONG * ink.shape[1] and np.ptp(middles[thin]) > panel.text_height:
            colour = strongest(pixels[own], paper)
            keys = nearest_colours([to_hex(colour)], paper, [key.edge for key in panel.legend])
            style = Style(series, colour, panel.legend[keys[0]] if keys else None, "solid")
            lines.append(Path(np.column_stack([at, middles])[thin] + plot.origin + 0.5, style))
            rest[rows[own], columns[own]], free = False, free & ~own
    return lines, rest
