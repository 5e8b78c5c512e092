"""Error bars and the whiskers of boxes: thin straight strokes along the value axis, or along x."""

from dataclasses import replace

import numpy as np

from unchart.arrays import Floats, Ints, Rgb, upright
from unchart.drawing.primitives import Drawing, Marker, Part, Path
from unchart.series.marks import Mark
from unchart.vision.colours import median_colour
from unchart.vision.maps import Ink
from unchart.vision.view import View

FAINTEST = 28.0  # levels between a whisker and what lies beside it
LEAST_AMOUNT = 0.15  # square text heights
CLEAR = 0.3  # text heights from a marker to where a level bar is looked for
BARRED = 0.3  # of the markers at least have one, if any is to be read: a short bar's caps look the same


def add_error_bars(view: View, marks: list[Mark], horizontal: bool, skip: float) -> None:
    """Set the bounds of each mark that has an error bar. `skip` is the radius of the mark itself."""
    if view.amount(Ink.WHISKER) < LEAST_AMOUNT:
        return
    for mark in marks:
        first, second = (whisker_end(view, mark, mark.end, step, horizontal, skip) for step in (-1, 1))
        mark.bounds = _unless_hatching(view, mark, first, second), _unless_hatching(view, mark, second, first)


def with_x_bars(drawing: Drawing, view: View) -> Drawing:
    """The drawing with the error bars that run along a numeric x axis."""
    if not (view.panel.bottom.calibration and view.panel.left.calibration) or view.amount(Ink.WHISKER) < LEAST_AMOUNT:
        return drawing
    anchors = [(marker.centre, marker.style) for marker in drawing.markers]
    anchors += [(at, line.style) for line in drawing.paths(Part.LINE) if line.style.marker for at in line.points]
    if not anchors:
        return drawing
    centres, radii = np.array([at for at, _ in anchors]), np.array([style.marker_size / 2 for _, style in anchors])
    steps = np.multiply.outer([-1, 1], radii + CLEAR * view.panel.text_height)[..., None] * (1, 0)
    seen = np.min([view.maps.at(centres + step, Ink.WHISKER) for step in steps], axis=0) > 0.3
    if seen.mean() < BARRED:
        return drawing
    bars = []
    for ((column, row), style), radius in zip(anchors, radii.tolist(), strict=True):
        mark = Mark(row - view.origin[1], column - view.origin[0])
        ends = [whisker_end(view, mark, mark.end, step, True, radius) for step in (-1, 1)]
        left, right = (column if end is None else end + view.origin[0] for end in ends)
        bars += [Path(np.array([(left, row), (column, row), (right, row)]), style, Part.WHISKER)] * (left < right)
    return replace(drawing, marks=(*drawing.marks, *bars))


def without_joined_bars(drawing: Drawing) -> Drawing:
    """A file's level error bars have one paint, so some may have been taken for the pieces of a broken line."""
    marks = list(drawing.marks)
    for line in drawing.paths(Part.LINE):
        if line.gaps and line.gaps == set(range(2, len(line.points), 2)) and len(line.points) % 2 == 0:
            bars = [_bar_of(piece, drawing.markers) for piece in line.points.reshape(-1, 2, 2)]
            if all(bars):
                marks = [*(mark for mark in marks if mark.style.series != line.style.series), *filter(None, bars)]
    return replace(drawing, marks=tuple(marks))


def _bar_of(ends: Floats, markers: list[Marker]) -> Path | None:
    """A level stroke as the error bar of the marker that it runs through."""
    left, right = np.sort(ends[:, 0]).tolist()
    for marker in markers:
        column, row = marker.centre
        if left < column < right and np.abs(ends[:, 1] - row).max() < 0.5:
            return Path(np.array([(left, row), (column, row), (right, row)]), marker.style, Part.WHISKER)
    return None


def _unless_hatching(view: View, mark: Mark, end: float | None, other: float | None) -> float | None:
    """Just inside a bar, a stroke of its pattern looks like the start of a whisker."""
    if end is None or mark.base is None or (end - mark.end) * (mark.base - mark.end) <= 0:
        return end
    height, outward = view.panel.text_height, abs((other or mark.end) - mark.end)
    return None if abs(end - mark.end) < np.clip(0.4 * outward, 0.5 * height, height) else end


def whisker_end(view: View, mark: Mark, start: float, step: int, horizontal: bool, skip: float = 0) -> float | None:
    """Where the whisker that leaves a mark at `start` ends, or None if there is none."""
    rgb, probability = upright(view.rgb, horizontal), upright(view.probability(Ink.WHISKER), horizontal)
    side = max(3, round(0.25 * view.panel.text_height))
    play = max(1, round(0.08 * mark.width))
    rows = np.arange(int(start + step * (skip + 1)), len(rgb) if step > 0 else -1, step)
    columns = np.arange(int(mark.along) - play, int(mark.along) + play + 1)
    columns = columns[(columns >= side) & (columns < rgb.shape[1] - side)]
    rows = rows[(rows >= 0) & (rows < len(rgb))]
    if len(rows) < 2 or not len(columns):
        return None
    near = rows[: 2 * side]
    column = int(
        columns[(_stem(rgb, near, columns, side) * (0.5 + probability[np.ix_(near, columns)])).sum(axis=0).argmax()]
    )
    if not mark.width and probability[near, column].max() < 0.3:  # beside a marker, a steep line looks the same
        return None
    stem = _stem(rgb, rows, np.array([column]), side)[:, 0]
    end = _length(rgb[rows, column].astype(np.float32), stem, probability[rows, column], side)
    return None if end is None else float(rows[0] + 0.5 + step * end)


def _stem(rgb: Rgb, rows: Ints, columns: Ints, side: int) -> Floats:
    """How much each pixel stands out from both of its sides."""
    middle, left, right = (rgb[rows[:, None], columns + shift, 1].astype(np.float32) for shift in (0, -side, side))
    return np.asarray(np.minimum(np.abs(middle - left), np.abs(middle - right)))


def _length(colours: Floats, stem: Floats, probability: Floats, side: int) -> float | None:
    """In pixels from the first, to the middle of the cap if there is one."""
    clear = stem > FAINTEST
    start = slice(2 * side)
    if not clear[start].any():  # too short to show a stem
        seen = np.flatnonzero(probability[start] > 0.5)
        return float(seen[-1]) - 1 if len(seen) > 2 else None
    ink, weight = median_colour(colours[start][clear[start]]), float(np.median(stem[start][clear[start]]))
    inked = (np.abs(colours - ink).max(axis=1) < 0.55 * weight) | (stem > 0.6 * weight)
    seen_at_start = probability[start].max() > 0.3
    if not seen_at_start and not clear[1 : start.stop].mean() > 0.6:
        return None
    inked[: clear.argmax()] = True
    last = int(np.argmin(np.r_[inked | (probability > 0.6), False])) - 1  # the network sees through dashes
    while last > 0 and not inked[last]:
        last -= 1
    cap = last - int(np.flatnonzero(np.r_[True, clear[: last + 1]])[-1]) + 1
    supported = np.flatnonzero(probability[: last + 1] > 0.15)
    if not 0 < cap <= side or last > len(stem) - 3 * side:  # with no cap it may be a grid line, so the network decides
        last, cap = min(last, int(supported[-1]) + 1) if seen_at_start and len(supported) else 0, 0
    return last + 0.5 - cap / 2 if last > 0 else None
