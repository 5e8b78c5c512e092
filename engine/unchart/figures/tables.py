"""A forest plot's figure includes its whole table, however far the columns stand from the marks."""

from collections.abc import Sequence

from unchart.drawing.box import Box
from unchart.figures.grouping import MARGIN, Group
from unchart.vision.forests.tables import ForestTable

CROWDED = 0.8  # of its height counts for the text of a table, whose close lines need more pixels than labels do


def with_tables(group: Group, tables: Sequence[ForestTable], frame: Box) -> Group:
    own = [table for table in tables if any(plot.holds(table.strip.centre) for plot in group.plots)]
    boxes = (table.box.grown(MARGIN * table.text_height).within(frame) for table in own)
    height = min([group.text_height, *(CROWDED * table.text_height for table in own)])
    return Group(group.plots, Box.around([group.box, *boxes]), height)
