"""Find forest plots by their rows, whatever the network takes for their plot areas."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Rgb
from unchart.drawing.box import Box
from unchart.drawing.text import Text, is_level
from unchart.vision.forests.intervals import Interval, Line, find_intervals
from unchart.vision.maps import Ink, Maps
from unchart.vision.text.boxes import rough_lines

IN_ROW = 0.45  # text heights between the middles of two cells of a row
TABLE = 9.0  # text heights: the least length of a table row's text
STRIP = 5.0  # and the least width of the strip of marks
LABEL = 4.5  # text heights: the longest tick label
APART = 14.0  # text heights between two marks of one plot, or the last and its axis
COLUMN = 0.6  # of the marked rows have a cell in a column of the table
SEEN = 0.3  # the network's probability of a marker or a whisker, from which a row is worth a look


@dataclass(frozen=True, eq=False)
class Row:
    cells: list[Text]  # from left to right
    middle: float
    height: float
    pitch: float  # to the nearest other row

    def gaps(self, right: float) -> list[Line]:
        """The wide stretches with no text, from the first cell on."""
        starts = np.maximum.accumulate([cell.box.right for cell in self.cells]).tolist()
        stops = [*(cell.box.left for cell in self.cells[1:]), right]
        return [
            Line(self.middle, start + 0.15 * self.height, stop - 0.15 * self.height, self.height, self.pitch)
            for start, stop in zip(starts, stops, strict=True)
            if stop - start > STRIP * self.height
        ]


@dataclass(frozen=True)
class ForestTable:
    strip: Box  # the marks, down to their axis
    box: Box  # with the columns of text
    text_height: float


def rows_of(texts: Sequence[Text]) -> list[Row]:
    """From the top down. The longest lines set the rows, so text beside a table may share some."""
    level = sorted((text for text in texts if is_level(text)), key=lambda text: -text.length)
    if not level:
        return []
    middles, heights = np.array([(text.centre[1], text.height) for text in level]).T
    free, found = np.ones(len(level), bool), []
    for index in range(len(level)):
        if free[index]:
            own = np.flatnonzero(np.abs(middles - middles[index]) < IN_ROW * np.minimum(heights, heights[index]) + 0.5)
            free[own] = False
            cells = sorted((level[cell] for cell in own), key=lambda text: text.centre[0])
            found.append((cells, float(middles[own].mean()), float(heights[own].mean())))
    found.sort(key=lambda row: row[1])
    places = np.array([middle for _, middle, _ in found])
    apart = np.abs(places - places[:, None])
    pitches = np.where(apart > np.array([[height] for *_, height in found]), apart, np.inf).min(axis=1)
    return [Row(*row, pitch) for row, pitch in zip(found, pitches.tolist(), strict=True)]


def find_tables(rgb: Rgb, maps: Maps) -> tuple[ForestTable, ...]:
    """Only rows of several cells are looked at, so a chart with no table costs next to nothing."""
    lines = rough_lines(maps)
    if sum(line.length > 0.5 * TABLE * line.height and is_level(line) for line in lines) < 4:
        return ()
    if max(maps.ink[ink][::2].max() for ink in (Ink.MARKER, Ink.WHISKER)) < SEEN:
        return ()
    rows = rows_of(lines)
    marked = [
        (row, line, own)
        for row in rows
        if sum(cell.length for cell in row.cells) > TABLE * row.height
        for line in row.gaps(rgb.shape[1])
        if _shows_marks(maps, line) and (own := [mark for mark in find_intervals(rgb, line) if mark.is_typical])
    ]
    plots: list[list[tuple[Row, Line, Interval]]] = []
    for row, line, marks in marked:
        if len(marks) > 1:
            continue
        if home := next((plot for plot in plots if _goes_on(*plot[-1][1:], line, marks[0], rows)), None):
            home.append((row, line, marks[0]))
        else:
            plots.append([(row, line, marks[0])])
    frame = Box(0, 0, rgb.shape[1], rgb.shape[0])
    return tuple(_table(plot, rows, frame) for plot in plots if is_forest([mark for *_, mark in plot]))


def is_forest(marks: Sequence[Interval]) -> bool:
    """Whether there are studies, and they differ: the keys of a legend are strokes with markers too."""
    strokes = [mark.span for mark in marks if not mark.pooled]
    return len(marks) > 1 and bool(strokes) and float(np.ptp([mark.span for mark in marks], axis=0).max()) > 3


def _shows_marks(maps: Maps, line: Line) -> bool:
    box = Box(line.left, line.row - line.height / 2, line.right, line.row + line.height / 2)
    cells = box.scaled(1 / maps.stride).window
    return bool((maps.ink[Ink.MARKER][cells] + maps.ink[Ink.WHISKER][cells]).max(initial=0) > SEEN)


def _goes_on(above: Line, first: Interval, below: Line, second: Interval, rows: list[Row]) -> bool:
    """Whether two marks stand in one strip, with no axis between them."""
    left, right = max(above.left, below.left), min(above.right, below.right)
    if right - left < STRIP * below.height or not 0 < below.row - above.row < APART * below.height:
        return False
    between = [row for row in rows if above.row + row.height / 2 < row.middle < below.row]
    overlap = all(left < mark.span[1] and mark.span[0] < right for mark in (first, second))
    return overlap and not any(tick_labels(row, left, right) for row in between)


def tick_labels(row: Row, left: float, right: float) -> list[Text]:
    """The short cells of a row that stand in a strip, if there are several and they stand apart."""
    own = [cell for cell in row.cells if left - row.height < cell.centre[0] < right + row.height]
    labels = [cell for cell in own if cell.length < LABEL * cell.height]
    spread = len(labels) > 1 and labels[-1].centre[0] - labels[0].centre[0] > 0.2 * min(right - left, 20 * row.height)
    return labels if spread and len(labels) > 0.6 * len(own) else []


def _table(plot: list[tuple[Row, Line, Interval]], rows: list[Row], frame: Box) -> ForestTable:
    height = float(np.median([line.height for _, line, _ in plot]))
    left, right = np.median([(line.left, line.right) for _, line, _ in plot], axis=0).tolist()
    strip = Box.around(Box(mark.span[0], mark.row, mark.span[1], mark.row) for *_, mark in plot).grown(height)
    below = (row for row in rows if strip.bottom < row.middle < strip.bottom + APART * height)
    if labels := next(filter(None, (tick_labels(row, left, right) for row in below)), None):
        foot = min(label.box.top for label in labels) - 0.5 * height
        strip = Box.around([strip, Box(labels[0].centre[0], foot, labels[-1].centre[0], foot)])
    cells = [cell.box for cell in in_columns([row for row, *_ in plot])]
    headed = strip._replace(top=strip.top - 3 * height, bottom=strip.bottom + 3 * height)
    return ForestTable(strip.within(frame.grown(-1)), Box.around([headed, *cells]).within(frame), height)


def in_columns(rows: Sequence[Row]) -> list[Text]:
    """The cells that most rows have one above or below, as the lines of a paragraph beside a table do not."""
    cells = [(index, cell) for index, row in enumerate(rows) for cell in row.cells]
    owners = np.array([index for index, _ in cells])
    lefts, rights = np.array([cell.box.span(0) for _, cell in cells]).T
    return [
        cell
        for _, cell in cells
        if len(set(owners[(lefts < cell.box.right) & (rights > cell.box.left)].tolist())) >= COLUMN * len(rows)
    ]


def with_strips(plots: list[Box], tables: Sequence[ForestTable]) -> list[Box]:
    """Each strip is one plot area, in place of the pieces of it that the network found.

    A table that is a small part of a plot is its legend.
    """
    for table in tables:
        strip = table.strip
        if any(
            strip.share_in(plot) > 0.7 and min(plot.width / strip.width, plot.height / strip.height) > 2
            for plot in plots
        ):
            continue
        own = [plot for plot in plots if max(plot.share_in(table.strip), table.strip.share_in(plot)) > 0.3]
        if len(own) != 1 or table.strip.share_in(own[0]) < 0.7 or own[0].height > 1.5 * table.box.height:
            plots = [*(plot for plot in plots if plot not in own), table.strip]
    return plots
