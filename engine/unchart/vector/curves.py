"""Which strokes are data lines, and which markers stand on each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Floats, Mask
from unchart.drawing.colour import is_grey
from unchart.intake.objects import Paint, Shape
from unchart.vector.looks import Look, Symbol, main_colour
from unchart.vector.scene import Scene
from unchart.vector.shapes import STRAIGHT, along
from unchart.vector.strokes import Chain, clipped, with_gaps
from unchart.vision.maps import Ink
from unchart.vision.vertices import SIMPLIFIED, simplify

SEEN = 0.35  # the network's mean probability along a stroke, from which it is a line
SHORTEST = 0.08  # of the plot's width: a shorter line that no key names is a pointer or a tick
EVEN = 0.1  # of a step, within which the knots of a spline are evenly spaced
ON_LINE = 0.6  # of a line's corners carry a series' markers, or of those markers stand on its corners


@dataclass(frozen=True, eq=False)
class Curve:
    points: Floats
    breaks: Mask  # the points that follow a gap
    knots: Floats  # the points that the file gives
    paint: Paint
    shapes: list[Shape]

    @property
    def order(self) -> int:
        return self.shapes[0].order


def find_curves(scene: Scene, chains: list[Chain], keyed: Sequence[Look]) -> list[Curve]:
    named = {(look.line.stroke and look.line.stroke[:3], bool(look.line.dash)) for look in keyed if look.line}
    drawn = [chain for chain in chains if not _is_furniture(scene, chain, chains)]
    curves = []
    for chain in with_gaps(drawn, scene.panel.text_height):
        curve = _curve(scene, chain)
        if curve and _is_data(
            scene, curve, (chain.paint.stroke and chain.paint.stroke[:3], bool(chain.paint.dash)) in named
        ):
            curves.append(curve)
    return _once(curves)


def _is_square(points: Floats) -> bool:
    return bool((np.abs(np.diff(points, axis=0)).min(axis=1) < STRAIGHT).all())


def _is_furniture(scene: Scene, chain: Chain, chains: list[Chain]) -> bool:
    """Frames, grid lines, ticks, error bars and brackets: a few level or upright strokes."""
    points, plot, box = chain.points, scene.panel.box, chain.box
    if not _is_square(points):
        return False
    corners = int(simplify(np.ascontiguousarray(points), STRAIGHT).sum())
    levels = max(len(np.unique((side / 2).round())) for side in points.T)
    if levels <= 2 and corners > 3 and box.area > 0.5 * plot.area:
        return True
    if corners > 5:
        return False
    if box.height > STRAIGHT:
        closed = corners == 5 and np.abs(points[0] - points[-1]).max() < 1
        return (
            box.width < STRAIGHT
            or closed
            or scene.maps.at(along(points), Ink.LINE).mean() < 0.6
            or (corners == 4 and box.height < 2 * scene.panel.text_height)
        )
    if box.width < 2.5 * scene.panel.text_height and corners < 3:
        return True
    alike = sum(
        other.paint == chain.paint and other.box.height < STRAIGHT and other.box.width > 0.9 * box.width
        for other in chains[:400]
    )
    coloured = not is_grey(main_colour(chain.paint, scene.panel.background))
    edge = min(abs(box.top - plot.top), abs(box.top - plot.bottom)) < 3 and len(points) < 3 and not coloured
    return (
        edge
        or (alike > 2 and len(points) < 3)
        or not (coloured or len(points) > 3 or scene.maps.at(along(points), Ink.LINE).mean() > SEEN)
    )


def _curve(scene: Scene, chain: Chain) -> Curve | None:
    points, knots = chain.points, np.concatenate([knots for _, knots in chain.pieces])
    breaks = np.zeros(len(points), bool)
    breaks[np.cumsum([0] + [len(own) for own, _ in chain.pieces])[list(chain.gaps)]] = True
    given, steps = points[knots], np.diff(points[knots, 0])
    if len(steps) > 2 and np.ptp(steps) < EVEN * steps.mean():  # a spline through evenly spaced data
        points, breaks = given, breaks[knots]
    room = scene.panel.box.grown(2 * scene.panel.text_height).within(chain.shapes[0].clip.grown(0.5))
    points, breaks = clipped(points, breaks, room)
    if len(points) < 2:
        return None
    kept = np.r_[True, np.abs(np.diff(points, axis=0)).max(axis=1) > 1e-3] | breaks
    if len(points) > scene.panel.box.width:
        kept &= simplify(np.ascontiguousarray(points), SIMPLIFIED / 2) | breaks | np.roll(breaks, -1)
    return Curve(points[kept], breaks[kept], given, chain.paint, chain.shapes) if kept.sum() > 1 else None


def _is_data(scene: Scene, curve: Curve, named: bool) -> bool:
    plot, (width, height) = scene.panel.box, np.ptp(curve.points, axis=0)
    if (
        width < SHORTEST * plot.width
        and (height < 0.3 * plot.height or len(curve.points) < 3)
        and not (named and len(curve.points) > 2)
    ):
        return False
    if np.abs(main_colour(curve.paint, scene.panel.background) - scene.panel.background).max() < 10:
        return False
    long = width > 0.3 * plot.width and len(curve.points) > 3 and curve.breaks.mean() < 0.2
    return named or long or bool(scene.maps.at(along(curve.points), Ink.LINE, Ink.MARKER).mean() > SEEN)


def _once(curves: list[Curve]) -> list[Curve]:
    """A line may be drawn twice, or over a wider one that is its halo or its shadow."""
    kept: dict[tuple[object, ...], Curve] = {}
    for curve in curves:
        course = (len(curve.points), *along(curve.points, 4).round(1).ravel().tolist())
        before = kept.get(course)
        twice = before and (before.paint.stroke == curve.paint.stroke or before.paint.width > 1.3 * curve.paint.width)
        kept[course if twice or not before else (*course, curve.order)] = curve
    return list(kept.values())


def with_markers(
    scene: Scene, curves: list[Curve], groups: list[list[Symbol]]
) -> Iterator[tuple[Curve | None, list[Symbol]]]:
    """Each line with the markers on it, then each series of markers that stand on no line."""
    paper, taken = scene.panel.background, [np.zeros(len(group), bool) for group in groups]
    centres = [np.array([symbol.centre for symbol in group]) for group in groups]
    offers = []
    for index, curve in enumerate(curves if groups else ()):
        corners, course = KDTree(curve.knots), KDTree(along(curve.points, 1500))
        for number, group in enumerate(groups):
            on = np.asarray(corners.query(centres[number])[0]) < 0.6 + 0.2 * group[0].size
            passed = np.asarray(course.query(centres[number])[0]) < 1 + 0.2 * group[0].size
            on = passed if passed.mean() > 0.95 else on
            share = max(on.mean(), min(on.sum() / len(curve.knots), 1))
            if on.sum() > 1 and share > ON_LINE:
                unlike = np.abs(main_colour(group[0].paint, paper) - main_colour(curve.paint, paper)).max() / 255
                apart = min(abs(symbol.parts[0].order - curve.order) for symbol in (group[0], group[-1]))
                offers.append((share + on.mean() - 0.5 * unlike - 1e-4 * min(apart, 1000), index, number, on))
    marked: dict[int, list[Symbol]] = {}
    for _, index, number, on in sorted(offers, key=lambda offer: -offer[0]):
        if index not in marked and (on & ~taken[number]).sum() > 0.3 * on.sum():
            marked[index] = [symbol for symbol, own in zip(groups[number], on, strict=True) if own]
            taken[number] |= on
    for _, _, number, on in offers:  # such as the rim of a marker that is drawn in two parts
        taken[number] |= on
    for index, curve in enumerate(curves):
        yield (_through(curve, marked[index]), marked[index]) if index in marked else (curve, [])
    for group, used in zip(groups, taken, strict=True):
        ends = np.array([curve.points[end] for curve in curves for end in (0, -1)]).reshape(-1, 2)
        ending = curves and (KDTree(ends).query([symbol.centre for symbol in group])[0] < group[0].size).all()
        own = [c for c in curves if len(group) < 3 and c.paint.stroke in group[0].paint[:2]]
        ending = ending or any(KDTree(along(c.points, 500)).query(group[0].centre)[0] < 1.5 for c in own)
        if (~used).sum() > 0.3 * len(group) and not ending:
            yield None, [symbol for symbol, gone in zip(group, used, strict=True) if not gone]


def _through(curve: Curve, symbols: list[Symbol]) -> Curve:
    """A line that is a spline through its markers, or straight between them, has its data there."""
    centres = np.array(sorted(symbol.centre for symbol in symbols))
    if curve.breaks.any() or len(centres) >= len(curve.points):
        return curve
    straight = KDTree(along(centres, 1500)).query(curve.points)[0].max() < 1 + symbols[0].size / 2
    if len(curve.knots) == len(symbols) or (
        straight and len(curve.points) < 4 * len(centres) and not _is_square(curve.points)
    ):
        points = curve.knots if len(curve.knots) == len(symbols) else centres
        return replace(curve, points=points, breaks=np.zeros(len(points), bool))
    return curve
