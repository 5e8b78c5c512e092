"""A panel's data marks, from its shapes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from unchart.arrays import Floats, Mask
from unchart.drawing.colour import is_grey
from unchart.drawing.primitives import Drawing, Key, Marker, Part, Path, Primitive, Rect, Style, Wedge
from unchart.intake.objects import Shape
from unchart.vector.audit import unexplained
from unchart.vector.curves import Curve, find_curves, with_markers
from unchart.vector.fills import as_stroke, extent_at, find_bars, find_regions, find_slices
from unchart.vector.looks import Look, Symbol, dash_name, main_colour, match
from unchart.vector.markers import find_markers
from unchart.vector.scene import Scene
from unchart.vector.shapes import OPAQUE, along, is_rectangle, rule_axis, seen_colour
from unchart.vector.strokes import Chain, chains_of
from unchart.vision.looks import fill_name
from unchart.vision.maps import Ink
from unchart.vision.symbols import inspect, symbol_name

ON_EDGE = 1.5  # pixels within which a stroke is the outline of a fill
RESTING = 0.7  # of an area's length stands on the axis or on another area; a band floats


@dataclass(eq=False)
class _Series:
    look: Look
    order: int
    curve: Curve | None = None
    symbols: list[Symbol] = field(default_factory=list)
    bars: list[Shape] = field(default_factory=list)
    outline: Floats | None = None


def with_paths(drawing: Drawing, scene: Scene, shapes: Sequence[Shape], keyed: dict[Key, Look]) -> Drawing:
    """The drawing with the marks of one panel. `shapes` are those of its figure, without the legend's."""
    panel = scene.panel
    room = panel.box.grown(panel.text_height)
    own = [shape for shape in shapes if room.holds(shape.box.within(shape.clip).centre)]
    if slices := find_slices(scene, own):
        marks: list[Primitive] = list(_wedges(scene, slices))
    else:
        marks = _cartesian(scene, own, {key: look for key, look in keyed.items() if key in panel.legend})
    return replace(drawing, marks=tuple(marks), evidence={"unexplained": unexplained(scene, marks, drawing.texts)})


def _wedges(scene: Scene, slices: list[Shape]) -> Iterator[Wedge]:
    points = np.vstack([shape.points for shape in slices]).astype(np.float32)
    (x, y), outer = cv2.minEnclosingCircle(points)
    inner, total = float(np.hypot(*(points - (x, y)).T).min()), sum(shape.area for shape in slices)
    for shape in slices:
        moments = cv2.moments(shape.points.astype(np.float32))
        middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"] if moments["m00"] else shape.box.centre
        turn, share = float(np.arctan2(middle[0] - x, y - middle[1])) / (2 * np.pi) % 1, shape.area / total
        colour = seen_colour(shape.paint.fill, scene.panel.background) if shape.paint.fill else scene.panel.background
        yield Wedge((x, y), (inner, outer), turn - share / 2, share, Style(0, colour))


def _cartesian(scene: Scene, shapes: list[Shape], keyed: dict[Key, Look]) -> list[Primitive]:
    paper = scene.panel.background
    groups = find_markers(scene, shapes, list(keyed.values()))
    used = {part for group in groups for symbol in group for part in symbol.parts}
    shapes = [as_stroke(scene, shape) for shape in shapes if shape not in used]
    chains = chains_of([shape for shape in shapes if shape.paint.stroke and not _is_solid(shape)])
    bars = find_bars(scene, _rectangles(shapes, chains))
    regions = find_regions(scene, [shape for shape in shapes if _is_solid(shape) and not is_rectangle(shape)])
    outlined = {shape for fill in bars for shape in fill.shapes}
    free = [chain for chain in chains if not _outlines(chain, outlined, regions)]
    curves = find_curves(scene, free, list(keyed.values()))
    areas, bands = _parted(scene, regions, curves)
    series = [_Series(fill.look, fill.shapes[0].order, bars=fill.shapes) for fill in bars]
    for shape, outline in areas:
        series.append(_Series(Look(main_colour(shape.paint, paper), fill=shape.paint), shape.order, outline=outline))
    for curve, symbols in with_markers(scene, curves, groups):
        paint = curve.paint if curve else symbols[0].paint
        look = Look(main_colour(paint, paper), curve.paint if curve else None, symbols[0] if symbols else None)
        if curve and symbols and is_grey(look.colour):
            look = replace(look, colour=max(look.colour, main_colour(symbols[0].paint, paper), key=np.ptp))
        series.append(_Series(look, curve.order if curve else symbols[0].parts[0].order, curve, symbols))
    series.sort(key=lambda one: (not one.look.fill, one.order))
    keys = match([one.look for one in series], scene.panel.legend, keyed, paper)
    drawn = {shape for curve in curves for shape in curve.shapes}
    stems = [shape for shape in shapes if shape.paint.stroke and shape not in drawn and rule_axis(shape) is not None]
    marks: list[Primitive] = []
    for index, (one, key) in enumerate(zip(series, keys, strict=True)):
        if key or not (bars and one.symbols and not one.curve):  # dots over bars are single observations
            marks += _primitives(scene, one, _style(scene, one, index, key), stems, bands)
    return marks


def _is_solid(shape: Shape) -> bool:
    return bool(shape.paint.fill) and shape.area > 0


def _rectangles(shapes: list[Shape], chains: list[Chain]) -> list[Shape]:
    """The filled ones, and outlines that have no fill, though they may be drawn side by side or lack their foot."""
    filled = [shape for shape in shapes if shape.paint.fill and is_rectangle(shape)]
    places = KDTree([shape.box for shape in filled]) if filled else None
    for chain in chains:
        if 3 < len(points := chain.points) < 8:
            outline = replace(chain.shapes[0], points=points, knots=np.ones(len(points), bool), closed=True)
            twin = places is not None and places.query(outline.box, p=np.inf)[0] < ON_EDGE
            if is_rectangle(outline) and min(outline.box.width, outline.box.height) > 0.5 and not twin:
                filled.append(outline)
    return filled


def _outlines(chain: Chain, bars: set[Shape], regions: list[Shape]) -> bool:
    points = chain.points
    if any(chain.box.share_in(bar.box.grown(ON_EDGE)) > 0.99 or bar in chain.shapes for bar in bars if len(points) < 8):
        return True
    probes = along(points, 12)
    for region in (region for region in regions if chain.box.width < 1.1 * region.box.width):
        edges = np.array(extent_at(region.points, probes[:, 0]))
        if (np.abs(edges - probes[:, 1]) < ON_EDGE).any(axis=0).mean() > 0.8 and np.nanmean(
            edges[1] - edges[0]
        ) > 3 * ON_EDGE:
            return True
    return False


def _parted(scene: Scene, regions: list[Shape], curves: list[Curve]) -> tuple[list[tuple[Shape, Floats]], list[Shape]]:
    """The areas, each with the outline that shows, and the bands."""
    plot, areas, bands = scene.panel.box, [], []
    columns = np.linspace(plot.left, plot.right, 60)
    edges = {shape: extent_at(shape.points, columns) for shape in regions}
    for shape, (top, bottom) in edges.items():
        seen = np.isfinite(top)
        level = min(np.ptp(edge[seen]) for edge in (top, bottom)) < 1 if seen.any() else False
        floors = np.array([np.full(len(columns), plot.bottom), *(edges[o][0] for o in regions if o is not shape)])
        if level or (
            not _holds_line(shape, curves)
            and seen.any()
            and (np.abs(floors - bottom) < 2 * ON_EDGE).any(axis=0)[seen].mean() > RESTING
        ):
            covers = [o for o in regions if o.order > shape.order and o.paint.fill and o.paint.fill[3] >= OPAQUE]
            covers = [
                o for o in covers if not (edges[o][0] < top - ON_EDGE).any() and (edges[o][0] < bottom - ON_EDGE).any()
            ]
            areas.append((shape, _above(shape, covers).clip(shape.clip[:2], shape.clip[2:])))
        else:
            bands.append(shape)
    return areas, bands


def _holds_line(region: Shape, curves: list[Curve]) -> bool:
    """Whether a translucent region has a line all along its inside, as a band has."""
    for curve in curves if region.paint.fill and region.paint.fill[3] < OPAQUE else ():
        x, y = along(curve.points, 20).T
        top, bottom = extent_at(region.points, x)
        if ((top - 0.5 < y) & (y < bottom + 0.5)).mean() > 0.8:
            return True
    return False


def _above(shape: Shape, covers: list[Shape]) -> Floats:
    """A stack is often drawn as whole areas, each over the foot of the one before."""
    if not covers:
        return shape.points
    columns = np.unique(np.concatenate([other.points[:, 0] for other in (shape, *covers)]))
    top, bottom = extent_at(shape.points, columns)
    floor = np.fmin.reduce([bottom, *(extent_at(other.points, columns)[0] for other in covers)])
    seen = np.isfinite(top)
    return np.vstack([np.column_stack([columns, top])[seen], np.column_stack([columns, floor])[seen][::-1]])


def _style(scene: Scene, one: _Series, index: int, key: Key | None) -> Style:
    look, paper = one.look, scene.panel.background
    style = Style(index, look.colour, key)
    if look.fill:
        return replace(style, fill="solid" if look.texture is None else fill_name(look.texture, paper))
    if look.line:
        style = replace(style, dash=dash_name(look.line), stroke=look.line.width)
    if one.symbols:
        size, some = one.symbols[0].size + one.symbols[0].paint.width, one.symbols[:: len(one.symbols) // 4 + 1]
        seen = inspect(scene.rgb, paper, np.array([symbol.centre for symbol in some]), max(size, 3))
        style = replace(style, marker=symbol_name(seen.symbols.mean(axis=0)), marker_size=size)
    return style


def _primitives(
    scene: Scene, one: _Series, style: Style, stems: list[Shape], bands: list[Shape]
) -> Iterator[Primitive]:
    if one.outline is not None:
        yield Path(one.outline, style, Part.AREA)
        return
    boxes = [shape.box.within(shape.clip) for shape in one.bars]
    yield from (Rect(box, style) for box in boxes)
    yield from (Marker(symbol.centre, style) for symbol in one.symbols)
    anchors = np.array([symbol.centre for symbol in one.symbols]).reshape(-1, 2)
    if one.curve:
        anchors = one.curve.points
        yield Path(anchors, style, Part.LINE, frozenset(np.flatnonzero(one.curve.breaks).tolist()))
        yield from _band(anchors, style, bands)
    elif boxes:
        anchors = np.array(
            [
                end
                for b in boxes
                for end in (
                    (b.centre[0], b.top),
                    (b.centre[0], b.bottom),
                    (b.left, b.centre[1]),
                    (b.right, b.centre[1]),
                )
            ]
        )
    yield from _error_bars(scene, anchors, style, stems)


def _band(points: Floats, style: Style, bands: list[Shape]) -> Iterator[Path]:
    """The band that holds a line most nearly in its middle."""
    best: tuple[float, Floats, Floats] | None = None
    for band in bands:
        top, bottom = extent_at(band.points, points[:, 0])
        inside = (top <= points[:, 1] + 0.5) & (points[:, 1] - 0.5 <= bottom)
        off = float(np.abs((top + bottom) / 2 - points[:, 1])[inside].mean()) if inside.mean() > 0.8 else np.inf
        best = (off, top, bottom) if off < (best[0] if best else np.inf) else best
    for (x, y), top, bottom in zip(points.tolist(), *best[1:], strict=True) if best else ():
        if top <= bottom:
            yield Path(np.array([(x, top), (x, y), (x, bottom)]), style, Part.WHISKER)


def _error_bars(scene: Scene, anchors: Floats, style: Style, stems: list[Shape]) -> Iterator[Path]:
    """Straight strokes through a mark's point, in one or two pieces, that are not grid lines."""
    plot, reach = scene.panel.box, style.marker_size / 2 + 1
    for axis in (0, 1):
        own = [
            s.box
            for s in stems
            if rule_axis(s) == axis and s.box[3 - axis] - s.box[1 - axis] < 0.9 * (plot[3 - axis] - plot[1 - axis])
        ]
        own = [
            box
            for box in own
            if box[3 - axis] - box[1 - axis] > 1 and scene.maps.mean(box.grown(1), Ink.AXIS, Ink.GRID) < 0.4
        ]
        if not own or len(own) * len(anchors) > 4_000_000:
            continue
        places, first, last = np.array([(box[axis], *box.span(1 - axis)) for box in own]).T
        through: Mask = np.abs(anchors[:, axis, None] - places) < 0.75
        through &= (anchors[:, 1 - axis, None] > first - reach) & (anchors[:, 1 - axis, None] < last + reach)
        for index in np.flatnonzero(through.any(axis=1)).tolist():
            at, near = anchors[index, 1 - axis], np.flatnonzero(through[index])
            centred = near[np.abs((first + last)[near] / 2 - at).argmin()]
            near = near if min(at - first[centred], last[centred] - at) < reach else np.array([centred])
            points = np.tile(anchors[index], (3, 1))
            ends = first[near].min(), last[near].max()
            points[::2, 1 - axis] = [end if abs(end - at) > 0.5 else at for end in ends]
            yield Path(points, style, Part.WHISKER)
