"""Lines over candles, such as moving averages, each in a colour of its own."""

import numpy as np

from unchart.arrays import Mask
from unchart.coordinates.panel import Panel
from unchart.drawing.colour import Colour, nearest_colours, to_hex
from unchart.drawing.primitives import Path, Style
from unchart.vision.colours import strongest
from unchart.vision.ink import SAME_HUE, Inside, directions, main_hues, opened

MOST_LINES = 4
LONG = 0.25  # of the plot's columns at least show a line
OTHER_HUE = 0.98  # cosine: black is this near to a dark green
FIRST_SERIES = 2  # those before are the candles' two looks


def lines_beside(plot: Inside, ink: Mask, stems: Mask, taken: list[Colour], panel: Panel) -> tuple[list[Path], Mask]:
    """The lines that are in none of the `taken` colours, and the ink that is left.

    A line shows between the candles too, which the washed-out edges of candles do not.
    """
    paper, (rows, columns) = panel.background, np.nonzero(ink)
    pixels = plot.rgb[rows, columns]
    hues = directions(pixels, paper)
    free = (hues @ directions(np.array(taken), paper).T).max(axis=1) < OTHER_HUE
    lines, rest, wide = [], ink.copy(), np.flatnonzero(opened(stems, 1, 3).any(axis=0))
    for series, hue in enumerate(main_hues(pixels[free], paper, MOST_LINES), FIRST_SERIES):
        own = free & (hues @ directions(hue, paper) > SAME_HUE)
        at, index, counts = np.unique(columns[own], return_inverse=True, return_counts=True)
        middles = np.bincount(index, rows[own]) / counts
        thin = np.bincount(index, np.abs(rows[own] - middles[index])) / counts < 0.3 * panel.text_height
        if thin.sum() < LONG * ink.shape[1] or np.ptp(middles[thin]) < panel.text_height:
            continue
        between = np.setdiff1d(np.arange(at[0], at[-1]), wide)
        if len(between) < 10 or np.isin(between, at).mean() > 0.6:
            colour = strongest(pixels[own], paper)
            keys = nearest_colours([to_hex(colour)], paper, [key.edge for key in panel.legend])
            style = Style(series, colour, panel.legend[keys[0]] if keys else None, "solid")
            lines.append(Path(np.column_stack([at, middles])[thin] + plot.origin + 0.5, style))
            rest[rows[own], columns[own]], free = False, free & ~own
    return lines, rest
