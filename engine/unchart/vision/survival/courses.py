"""The rough course of each curve: as it was traced or, where tracing lost its way, the best that only falls."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import median_filter

from unchart.arrays import Floats, Mask
from unchart.drawing.colour import COLOURED, NEAR, Colour, ink_distance
from unchart.drawing.primitives import Key, Path, Style
from unchart.vision.ink import SAME_HUE, directions
from unchart.vision.looks import dash_name, swatch_rhythm
from unchart.vision.survival.frame import AT_START, Frame
from unchart.vision.survival.inks import Inks, find_inks
from unchart.vision.survival.staircase import best_course

WOBBLE = 0.9  # text heights by which censor marks may lead a traced curve back up
BLANK = 0.65  # the cost of a blank pixel, where an inked one gains the rest to 1: dashes are then no solid line
SHARED = -0.02  # the worth of the frame, and of ink that is another curve's
FRAME = 3  # pixels inside the plot area that its frame may take
PALE = 0.4  # of a curve's contrast, which its band has at most
OWN = 0.4  # of a course at least is ink that no other curve has taken

Courses = dict[Style, list[Floats]]  # the stretches of each curve


def find_courses(frame: Frame, lines: list[Path], exact: bool) -> tuple[Courses, set[int]]:
    """The curves, and the series of the lines that they replace."""
    edges = {line.style.series for line in lines if _is_band_edge(frame, line.style, lines)}
    lines = [line for line in lines if line.style.series not in edges]
    courses = {line.style: pieces for line in lines if frame.starts(line) and (pieces := _falls(frame, line))}
    if not frame.worded and not any(_has_treads(pieces[0]) for pieces in courses.values()):
        return {}, set()
    lost = _lost(frame, lines, courses) if frame.worded and not exact else []
    doubted = {line.style for line in lines if any(_alike(frame, line.style.colour, style.colour) for style in lost)}
    kept = {style: pieces for style, pieces in courses.items() if style not in doubted}
    if lost and (found := _retraced(frame, lost, list(kept))):
        return kept | found, edges | {style.series for style in (*kept, *doubted)}
    return courses, edges | {style.series for style in courses}


def _is_band_edge(frame: Frame, style: Style, lines: list[Path]) -> bool:
    """Whether a line has no name and is a pale tint of another."""
    paper = frame.view.panel.background
    colours = np.array([line.style.colour for line in lines])
    stronger = PALE * np.linalg.norm(colours - paper, axis=1) > np.linalg.norm(style.colour - paper)
    tinted = directions(colours, paper) @ directions(style.colour, paper) > SAME_HUE
    return not style.key and bool((stronger & tinted & (np.ptp(colours, axis=1) > COLOURED)).any())


def _falls(frame: Frame, line: Path) -> list[Floats]:
    """The stretches of a line that falls, and starts anew only at a landmark; else none."""
    points, wobble = frame.local(line.points), WOBBLE * frame.height
    if len(points) < 3 or (np.diff(points[:, 0]) < -1).any():
        return []
    columns, cuts = np.arange(points[0, 0], points[-1, 0]), [0]
    rows = median_filter(np.interp(columns, *points.T), 2 * round(wobble) + 1, mode="nearest")
    while len(back := np.flatnonzero(np.maximum.accumulate(rest := rows[cuts[-1] :]) - rest > wobble)):
        foot, top = cuts[-1] + int(rest[: back[0]].argmax()), cuts[-1] + int(back[0] + rest[back[0] :].argmin())
        if abs(rows[top] - frame.start[1]) > 2 * wobble or top - foot > AT_START * frame.plot.width:
            return []
        cuts += [foot, top]
    spans = list(pairwise([points[0, 0], *columns[cuts[1:]], points[-1, 0]]))[::2]
    pieces = [points[(points[:, 0] >= first) & (points[:, 0] <= last)] for first, last in spans]
    return pieces if all(len(piece) > 1 and np.ptp(piece[:, 0]) > wobble for piece in pieces) else []


def _has_treads(points: Floats) -> bool:
    """A quick look at the traced line, which spares the curves of decay a search for steps."""
    across, down = np.abs(np.diff(points, axis=0)).T
    return bool(down[down > 2 * across].sum() > 0.3 * down.sum() and across[down < 1].sum() > 0.3 * across.sum())


def _alike(frame: Frame, first: Colour, second: Colour) -> bool:
    return ink_distance(first, second, frame.view.panel.background) < NEAR


def _lost(frame: Frame, lines: list[Path], courses: Courses) -> list[Style]:
    """The legend's entries that have no curve and those of their colour or, with no legend, the lines that strayed."""
    keys, found = frame.view.panel.legend, [style.key for style in courses]
    if not keys:
        return [line.style for line in lines if frame.starts(line) and line.style not in courses]
    missing = [key for key in keys if key not in found]
    wanted = [key for key in keys if any(_alike(frame, key.edge, other.edge) for other in missing)]
    first = max(line.style.series for line in lines) + 1000
    return [_keyed(frame, key, lines, series) for series, key in enumerate(wanted, first)]


def _keyed(frame: Frame, key: Key, lines: list[Path], series: int) -> Style:
    stroke = float(np.median([line.style.stroke for line in lines]))
    traced = next((line.style for line in lines if line.style.key is key), Style(series, key.edge, key, stroke=stroke))
    swatch = frame.view.page[(key.swatch or key.box).window]
    dash = dash_name(swatch_rhythm(swatch, key.background), stroke) if key.is_line and swatch.size else "solid"
    return replace(traced, series=series, dash=dash, doubt=0.0)


def _retraced(frame: Frame, lost: list[Style], kept: list[Style]) -> Courses:
    """All of them or none. Solid lines go first, since a dashed one could follow their ink too."""
    lost = sorted(lost, key=lambda style: style.dash != "solid")
    inks = find_inks(frame.view, lost + kept, frame.rising)
    taken, found = np.zeros(inks.cover.shape[1:], np.uint8), {}
    for index, style in enumerate(lost):
        if (course := _free_course(frame, inks, index, taken.view(bool))) is None:
            return {}
        twins = sum(inks.alike(index, other) for other in range(len(lost)) if lost[other].dash != "solid")
        found[replace(style, doubt=0.3 * (twins > 1))] = [course]
        cv2.polylines(taken, [course.astype(np.int32)], False, 1, round(style.stroke) + 2)
    return found


def _free_course(frame: Frame, inks: Inks, index: int, taken: Mask) -> Floats | None:
    """From the start to wherever its ink ends."""
    own, style = inks.cover[index] * ~taken, inks.styles[index]
    shared = taken | (inks.cover.max(axis=0) > own + 0.5)
    inside = np.zeros(own.shape, bool)
    inside[frame.plot.grown(-FRAME).window] = True
    across, along = 2 * int(style.stroke) + 1, 1 if style.dash == "solid" else round(0.8 * frame.height) | 1
    first, top = (max(int(place), 0) for place in frame.start)
    worths = []
    for blur, bridge in (((1, across), (1, along)), ((across, 1), (along, 1))):
        ink = cv2.morphologyEx(cv2.GaussianBlur(own, blur, 0), cv2.MORPH_CLOSE, np.ones(bridge, np.uint8))
        worth = np.minimum(2 * ink, 0.9 + 0.1 * ink) - BLANK
        worths.append(np.where(inside, np.where(shared, np.maximum(worth, SHARED), worth), SHARED)[:, first:])
    rows = best_course(worths[0], worths[1], min(top, len(own) - 1), open_ended=True)
    course = np.column_stack([first + np.arange(len(rows)).repeat(2)[:-2], rows.repeat(2)[1:-1]]) + 0.5
    gain = worths[0][rows[1:], np.arange(len(rows) - 1)]
    return course if len(rows) > AT_START * frame.plot.width and (gain > 0).mean() > OWN else None
