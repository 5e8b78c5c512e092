"""Marks that the network has no class for, found by how they are arranged."""

from collections.abc import Iterator
from dataclasses import replace

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.vision.forests import studies
from unchart.vision.structures import bubbles, candles, cells, crosses, fields, steps, violins
from unchart.vision.survival.curves import with_survival
from unchart.vision.view import View
from unchart.vision.whiskers import with_x_bars, without_joined_bars

DETECTORS = (cells.find, fields.find, candles.find, steps.find, violins.find, studies.find, bubbles.find, crosses.find)


def is_suspect(view: View) -> bool:
    """Whether a plot is worth the search, however sure its ordinary reading is."""
    return candles.shows_wicks(view) or bubbles.are_large(view) or studies.prints_intervals(view)


def with_details(drawing: Drawing, view: View, exact: bool) -> Drawing:
    """The ordinary marks, with what only some charts draw on them. `exact` marks are from a file's paths."""
    drawing = with_survival(drawing, view, exact)
    return without_joined_bars(drawing) if exact else with_x_bars(drawing, view)


def with_structures(drawing: Drawing, view: View) -> Iterator[tuple[Drawing, Panel]]:
    """The drawing with the marks of each detector that finds any. A kind may still turn them down."""
    for find in DETECTORS:
        if found := find(view):
            yield replace(drawing, marks=tuple(found.marks), evidence=found.evidence), found.panel or view.panel
