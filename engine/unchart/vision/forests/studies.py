"""The rows of a forest plot, each with its name, its cells and its mark."""

import re
from dataclasses import replace

import numpy as np

from unchart.coordinates.axes import read_side
from unchart.coordinates.margin import Margin
from unchart.coordinates.panel import Panel, Side
from unchart.drawing.box import Box
from unchart.drawing.colour import is_grey, nearest_colours, to_hex
from unchart.drawing.primitives import Study, Style
from unchart.drawing.text import Role, Text
from unchart.notation.intervals import BRACKETED, estimates
from unchart.notation.numbers import parse_number
from unchart.vision.forests.cells import estimate_column, is_estimate, phrases, second_opinions, whole_name
from unchart.vision.forests.intervals import Interval, find_intervals
from unchart.vision.forests.tables import APART, Row, in_columns, is_forest, rows_of, tick_labels
from unchart.vision.found import Found
from unchart.vision.maps import Ink
from unchart.vision.rulings import find_rulings
from unchart.vision.view import View

_WORD = re.compile(r"[^\W\d_]")


def prints_intervals(view: View) -> bool:
    """Whether several texts beside a plot are estimates with intervals, which the ordinary reading would not use."""
    top, bottom = view.panel.box.span(1)
    return sum(top < text.centre[1] < bottom and bool(BRACKETED.search(text.string)) for text in view.texts) > 1


def find(view: View) -> Found | None:
    panel = view.panel
    if not prints_intervals(view) and not _may_be_bare(view):
        return None
    texts = [text for text in view.texts if _is_cell(text, panel)]
    rows = rows_of(texts)
    top, bottom = panel.box.grown(panel.text_height).span(1)
    if sum(top < row.middle < bottom and _is_named(row, panel.box) for row in rows) < 2:
        return None
    seen = {row: _marks(view, row, panel.box) for row in rows if top < row.middle < bottom}
    typical = [[mark for mark in marks if mark.is_typical] for marks in seen.values()]
    plain = [marks[0] for marks in typical if len(marks) == 1]
    if not is_forest(plain) or len(plain) < 0.75 * sum(map(bool, typical)):
        return None
    height = float(np.median([row.height for row, marks in seen.items() if marks]))
    strip = Box.around([panel.box, *(Box(mark.span[0], mark.row, mark.span[1], mark.row) for mark in plain)])
    ticks, foot = _axis_row(rows, strip, plain[-1].row, height)
    body = [row for row in rows if _reaches(row, seen, top, foot, rows)]
    marks = _once({row: _best(seen[row] if row in seen else _marks(view, row, strip), strip) for row in body})
    cells = set(in_columns([row for row in body if marks.get(row)]))
    table = Box.around(cell.box for cell in cells) if cells else strip
    studies = _studies(view, {row: marks.get(row) for row in body}, strip, table)
    if len(studies) < 2:
        return None
    box = strip._replace(top=studies[0].row - height, bottom=foot)
    region = Box.around([panel.region, table.grown(height / 2)]).within(Box(0, 0, *view.page.shape[1::-1]))
    own = replace(panel, box=box, region=region, text_height=height, left=Side(), right=Side(), loose=(), names=())
    notes = tuple(text for text in panel.notes if not top < text.centre[1] < foot)
    own = replace(own, bottom=_axis(view, own, ticks), notes=notes)
    return Found(studies, {"unexplained": 0.0 if prints_intervals(view) else _overlooked(view, own, studies)}, own)


def _may_be_bare(view: View) -> bool:
    """Without printed intervals, the rows need names and the marks must not be boxes, which have whiskers too."""
    stroked = view.amount(Ink.MARKER, Ink.WHISKER)
    tabular = len(view.fill_keys) < 2 and len(rows_of(view.texts)) < len(view.texts) / 2.5
    named = not view.panel.left.calibration or tabular
    return named and stroked > 0 and view.amount(Ink.BOX) < 2 * stroked


def _is_cell(text: Text, panel: Panel) -> bool:
    """Marks may be read as a few doubtful letters."""
    inside = text.box.share_in(panel.box) > 0.9
    return any(map(str.isalnum, text.string)) and not (inside and text.confidence < 0.7 and len(text.string) < 5)


def _is_named(row: Row, plot: Box) -> bool:
    left = [cell.string for cell in row.cells if cell.box.left < plot.left]
    return len(left) > 1 or any(not parse_number(string) for string in left)


def _marks(view: View, row: Row, strip: Box) -> list[Interval]:
    lines = [line for line in row.gaps(view.page.shape[1]) if line.left < strip.right and line.right > strip.left]
    marks = [mark for line in lines for mark in find_intervals(view.page, line)]
    keys = [key.extent.grown(2) for key in view.panel.legend if key.swatch and key.box.share_in(strip) > 0.5]
    return [
        mark
        for mark in marks
        if strip.left - row.height < np.mean(mark.span) < strip.right + row.height
        and not any(key.holds((mark.span[0], mark.row)) for key in keys)
    ]


def _best(marks: list[Interval], strip: Box) -> Interval | None:
    """A rule across the table is no mark."""
    own = [mark for mark in marks if mark.centre is not None or mark.span[1] - mark.span[0] < 0.9 * strip.width]
    return max(own, key=lambda m: (m.is_typical, m.centre is not None, m.span[1] - m.span[0]), default=None)


def _once(marks: dict[Row, Interval | None]) -> dict[Row, Interval]:
    """A mark between two rows of text is that of the nearer."""
    kept: dict[Row, Interval] = {}
    for row, mark in sorted(marks.items(), key=lambda pair: abs(pair[0].middle - pair[1].row) if pair[1] else 0):
        if mark and all(abs(mark.row - other.row) > 0.5 * row.height for other in kept.values()):
            kept[row] = mark
    return kept


def _axis_row(rows: list[Row], strip: Box, last: float, height: float) -> tuple[list[Text], float]:
    """The tick labels under the last mark, and the row at which the plot ends."""
    for row in (
        row for row in rows if last + height / 2 < row.middle < max(last + APART * height, strip.bottom + 3 * height)
    ):
        labels = tick_labels(row, strip.left - 2 * height, strip.right + 2 * height)
        numbers = [label for label in labels if any(map(str.isdigit, label.string))]
        if len(numbers) > 1:
            return numbers, min(label.box.top for label in numbers) - 0.5 * height
    return [], max(strip.bottom, last + height)


def _reaches(row: Row, seen: dict[Row, list[Interval]], top: float, foot: float, rows: list[Row]) -> bool:
    """Whether a row is of the plot. The first rows may lie above what was taken for its area."""
    if row.middle > top or row in seen:
        return row.middle < foot - 0.3 * row.height
    between = [other for other in rows if row.middle <= other.middle <= top]
    return all(BRACKETED.search(" ".join(cell.string for cell in other.cells)) for other in between)


def _axis(view: View, panel: Panel, ticks: list[Text]) -> Side:
    if not ticks or view.options.axes.y:
        return panel.bottom
    labels = [replace(text, roles=tuple(float(role == Role.X_TICK) for role in Role)) for text in ticks]
    titles = [text for text in view.texts if text.role == Role.AXIS_TITLE and text.box.top > ticks[0].box.bottom]
    rulings = list(find_rulings(view.page, panel.box, [], panel.text_height))
    margin = Margin(
        Box.around([panel.box, *(text.box._replace(top=panel.box.bottom, bottom=panel.box.bottom) for text in ticks)]),
        "bottom",
        panel.text_height,
    )
    side = read_side(rulings, margin, [*labels, *titles], view.options.decimal, None)[0]
    return side if side.calibration or not panel.bottom.calibration else panel.bottom


def _studies(view: View, marks: dict[Row, Interval | None], strip: Box, table: Box) -> list[Study]:
    """A row with no mark is kept if it prints an estimate where the others do: its mark lies off the scale."""
    cells = {row: phrases(view.page, [cell for cell in row.cells if cell.box.gap(table, 0) < 0]) for row in marks}
    column = estimate_column([cell for row, own in cells.items() if marks[row] for cell in own])
    styles, diamonds = _styles(view.panel, [mark for mark in marks.values() if mark])
    studies = []
    for row, mark in marks.items():
        printed = [cell for cell in cells[row] if column and cell.box.gap(column.box, 0) < -row.height]
        alone = any(is_estimate(cell) and len(_WORD.findall(cell.string)) < 4 for cell in printed)
        if not cells[row] or not (mark or alone):
            continue
        name, own = (
            _name(view, row, cells[row], strip, table),
            (*cells[row], *second_opinions(view.page, printed, column)),
        )
        if mark:
            summary = mark.pooled and (mark.is_typical or not diamonds)
            studies.append(Study(mark.row, name, own, styles[mark.row], mark.centre, mark.ends, summary))
        else:
            studies.append(Study(row.middle, name, own, next(iter(styles.values()))))
    return studies


def _name(view: View, row: Row, cells: list[Text], strip: Box, table: Box) -> Text | None:
    """The first cell, or beside another plot, the first after its marks that has words."""
    left = [cell for cell in cells if cell.box.left < strip.centre[0]]
    gaps = [line for line in row.gaps(0) if line.right < strip.left]
    start = max(
        (line.right for line in gaps if any(mark.is_typical for mark in find_intervals(view.page, line))), default=0
    )
    worded = [
        cell for cell in left if cell.box.right > start > 0 and _WORD.search(cell.string) and not is_estimate(cell)
    ]
    if not (name := next(iter(worded + left), None)):
        return None
    name = whole_name(view.page, name, max(start, table.left - name.height))
    cut = next((one.start for one in estimates(name.string) if one.is_plain), None)
    string = name.string[:cut].rstrip(" -−") if cut is not None else name.string
    return replace(name, string=string) if string else None


def _styles(panel: Panel, marks: list[Interval]) -> tuple[dict[float, Style], bool]:
    """The style at each mark's row, and whether the studies too are drawn as diamonds."""
    shapes = [mark.marker for mark in marks if mark.marker and not mark.pooled]
    marker = max(sorted(set(shapes)), key=shapes.count, default=None)
    keys = [key for key in panel.legend if key.swatch]
    inks = [key.colour for key in keys] if not all(is_grey(key.colour) for key in keys) else []
    nearest = [nearest_colours([to_hex(mark.colour)], panel.background, inks) for mark in marks]
    if len({index for found in nearest for index in found}) < 2:
        nearest = [[] for _ in marks]
    plain = Style(len(keys), np.median([mark.colour for mark in marks], axis=0), marker=marker)
    keyed = [Style(index, key.colour, key, marker=marker) for index, key in enumerate(keys)]
    styles = {mark.row: keyed[found[0]] if found else plain for mark, found in zip(marks, nearest, strict=True)}
    return styles, marker == "diamond"


def _overlooked(view: View, panel: Panel, studies: list[Study]) -> float:
    """The share of the markers that the network sees in rows where there is no study."""
    cells = panel.box.scaled(1 / view.maps.stride).window
    rows = (np.nonzero(view.maps.centre[cells] > 0.5)[0] + cells[0].start + 0.5) * view.maps.stride
    apart = np.abs(rows[:, None] - [study.row for study in studies]).min(axis=1)
    return float((apart > 0.6 * panel.text_height).sum() / max(len(rows), len(studies)))
