"""Small shapes that recur, as the markers of series."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from unchart.intake.objects import Shape
from unchart.vector.looks import Look, Symbol, main_colour, symbol_of
from unchart.vector.scene import Scene
from unchart.vector.shapes import is_rectangle, rule_axis
from unchart.vision.maps import Ink

LARGEST = 3.5  # text heights
SEEN = 0.25  # the network's mean probability at some shapes, from which they are markers
MOST_SERIES = 24  # with a marker or two each; more are one series on a scale of colour
MANY = 8  # equal shapes that are markers even where the network sees only a line


def find_markers(scene: Scene, shapes: Sequence[Shape], keyed: Sequence[Look]) -> list[list[Symbol]]:
    """Each series' markers, in the order of their drawing."""
    plot, groups = scene.panel.box.grown(0.6 * scene.panel.text_height), dict[tuple[object, ...], list[Symbol]]()
    for symbol in _symbols(shapes, LARGEST * scene.panel.text_height):
        if plot.holds(symbol.centre) and symbol.parts[0].clip.grown(1).holds(symbol.centre):
            groups.setdefault((symbol.form, symbol.paint[:2]), []).append(symbol)
    named = {
        look.symbol.paint[:2]
        for look in keyed
        if look.symbol and not (look.fill and is_rectangle(look.symbol.parts[0]))
    }
    found = [own for own in _merged(list(groups.values())) if _are_markers(scene, own, own[0].paint[:2] in named)]
    return [group for group in found if not any(_is_part_of(scene, group, other) for other in found)]


def _is_part_of(scene: Scene, group: list[Symbol], other: list[Symbol]) -> bool:
    """A dot in the middle of other markers, or a disc of paper under them, is no series."""
    paper = scene.panel.background
    blank = np.abs(main_colour(group[0].paint, paper) - paper).max() < 4
    if group is other or not (blank or group[0].size < 0.4 * other[0].size):
        return False
    apart = KDTree([symbol.centre for symbol in other]).query([symbol.centre for symbol in group])[0]
    return bool(blank or (apart < 0.3 * other[0].size).mean() > 0.7)


def _symbols(shapes: Sequence[Shape], largest: float) -> list[Symbol]:
    """A closed shape, or straight strokes of like length that are drawn in turn across one centre."""
    clusters: list[list[Shape]] = []
    for shape in shapes:
        if not 0.5 < max(shape.box.width, shape.box.height) < largest:
            continue
        last = clusters[-1][0] if clusters else None
        if last and math.dist(last.box.centre, shape.box.centre) < 0.4 and _are_one(last, shape):
            clusters[-1].append(shape)
        else:
            clusters.append([shape])
    whole = [parts for parts in clusters if parts[0].closed or len(parts) > 1 or len(parts[0].points) > 3]
    symbols = [symbol_of(parts) for parts in whole]
    return [s for s in symbols if len(s.parts) > 1 or min(s.parts[0].box.width, s.parts[0].box.height) > 0.55 * s.size]


def _are_one(a: Shape, b: Shape) -> bool:
    if a.closed or b.closed:
        return (
            a.closed
            and b.closed
            and (
                a.order == b.order
                or (len(a.points) == len(b.points) and a.paint != b.paint and not (a.paint.fill and b.paint.fill))
            )
        )
    lengths = [math.hypot(shape.box.width, shape.box.height) for shape in (a, b)]
    return (
        a.paint == b.paint
        and min(lengths) > 0.65 * max(lengths)
        and (rule_axis(a) is None or rule_axis(a) != rule_axis(b))
    )


def _merged(groups: list[list[Symbol]]) -> list[list[Symbol]]:
    """Rounding in the file parts some markers from their series, and a scale of colour gives each its own."""
    merged: list[list[Symbol]] = []
    for group in sorted(groups, key=len, reverse=True):
        first = group[0]
        alike = (
            other
            for other in merged
            if other[0].paint[:2] == first.paint[:2]
            and other[0].form[:2] == first.form[:2]
            and np.abs(np.subtract(other[0].form, first.form)).sum() <= 1
        )
        if host := next(alike, None):
            host += group
        else:
            merged.append(group)
    forms = [group[0].form for group in merged if len(group) < 4]
    if len(forms) > MOST_SERIES:
        shaded = max(set(forms), key=forms.count)
        scale = [symbol for group in merged if group[0].form == shaded for symbol in group]
        merged = [scale, *(group for group in merged if group[0].form != shaded)]
    for group in merged:
        group.sort(key=lambda symbol: symbol.parts[0].order)
    return sorted(merged, key=lambda group: group[0].parts[0].order)


def _are_markers(scene: Scene, group: list[Symbol], named: bool) -> bool:
    centres, sizes = np.array([symbol.centre for symbol in group]), np.array([symbol.size for symbol in group])
    marker, line, bar = (float(scene.maps.at(centres, ink).mean()) for ink in (Ink.MARKER, Ink.LINE, Ink.BAR))
    equal = bool(np.ptp(sizes) < 0.15 * sizes.mean() + 0.3)
    if not named and len(group[0].parts[0].knots.nonzero()[0]) > 12 and group[0].parts[0].curved and marker < 0.6:
        return False  # the outlines of letters
    if is_rectangle(group[0].parts[0]) and (bar > marker + line or not equal):
        return False
    if not group[0].parts[0].closed and len(group[0].parts) == 1 and not (equal and marker > SEEN):
        return False
    return (
        (named and equal)
        or marker > (SEEN if len(group) > 2 else 0.6)
        or (equal and len(group) >= MANY)
        or (equal and len(group) > 2 and marker + line > 0.5)
    )
