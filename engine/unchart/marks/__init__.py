"""The palette, then one module for each kind of mark."""

from unchart.marks import areas, bars, boxes, lines, points, ranges, slices
from unchart.scene.view import MarkReader

READERS: tuple[MarkReader, ...] = (bars, areas, boxes, slices, lines, points, ranges)
