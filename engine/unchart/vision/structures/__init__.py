"""Marks that the network has no class for, found by how they are arranged."""

from collections.abc import Iterator
from dataclasses import replace

from unchart.coordinates.panel import Panel
from unchart.drawing.primitives import Drawing
from unchart.vision.structures import bubbles, candles, cells, steps, violins
from unchart.vision.view import View

DETECTORS = (cells.find, candles.find, steps.find, violins.find, bubbles.find)


def with_structures(drawing: Drawing, view: View) -> Iterator[tuple[Drawing, Panel]]:
    """The drawing with the marks of each detector that finds any. A kind may still turn them down."""
    for find in DETECTORS:
        if found := find(view):
            yield replace(drawing, marks=tuple(found.marks), evidence=found.evidence), found.panel or view.panel
