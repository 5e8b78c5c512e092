"""How a series is drawn, and which legend entry is drawn alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats, Rgb
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.drawing.box import Box
from unchart.drawing.colour import Colour, ink_distance
from unchart.drawing.primitives import Key
from unchart.intake.objects import UNKNOWN, Paint, Shape
from unchart.schema.result import Dash
from unchart.vector.shapes import is_rectangle, seen_colour
from unchart.vision.looks import texture

SAME_FILL = 14.0  # levels by which a flat fill may differ from the colour that the file names
OTHER_DASH, OTHER_SYMBOL, OTHER_MARK = 25.0, 25.0, 30.0  # costs, as ink distances


class Symbol(NamedTuple):
    """A marker, or one series' markers."""

    centre: tuple[float, float]
    size: float
    form: tuple[int, ...]  # the same for markers of one shape, whatever their size
    paint: Paint
    parts: tuple[Shape, ...]


@dataclass(frozen=True, eq=False)
class Look:
    colour: Colour  # as it shows on its paper
    line: Paint | None = None
    symbol: Symbol | None = None
    fill: Paint | None = None
    texture: Floats | None = None  # of a fill that is no flat colour


def symbol_of(parts: Sequence[Shape]) -> Symbol:
    box, first = Box.around(part.box for part in parts), parts[0]
    size = max(box.width, box.height, 1e-6)
    points = first.points[first.knots]
    points = points[:-1] if len(points) > 2 and (points[0] == points[-1]).all() else points
    x, y = ((points.sum(axis=0) / len(points) - box.centre) / size).tolist()
    solid = first.area / size**2
    round_ = first.curved or len(points) > 12
    form = (
        len(parts),
        0 if round_ else len(points),
        round(solid * 6 + 0.2),
        *((0, 0) if round_ else (round(x * 9), round(y * 9))),
    )
    upright = min(first.box.width, first.box.height) < 0.1 * size
    return Symbol(box.centre, size, (*form, upright), first.paint, tuple(parts))


def main_colour(paint: Paint, paper: Colour) -> Colour:
    """The fill, unless it is only paper inside an outline."""
    fill = None if paint.fill is None else seen_colour(paint.fill, paper)
    if paint.stroke and (fill is None or np.abs(fill - paper).max() < 6 or fill.min() > 250):
        return seen_colour(paint.stroke, paper)
    return paper if fill is None else fill


def fill_look(rgb: Rgb, shape: Shape, paper: Colour) -> Look:
    """A pattern or a gradient has no colour in the file, so the picture gives it."""
    named = seen_colour(shape.paint.fill, paper) if shape.paint.fill else paper
    box = shape.box.within(shape.clip)
    patch = rgb[box.grown(-min(1.5 + shape.paint.width / 2, 0.35 * min(box.width, box.height))).window]
    if not is_rectangle(shape) or min(patch.shape[:2]) < 2 or min(box.width, box.height) < 3 + shape.paint.width:
        return Look(named, fill=shape.paint)
    probes = patch[:: len(patch) // 12 + 1, :: patch.shape[1] // 12 + 1]
    flat = (np.abs(probes - named).max(axis=2) < SAME_FILL).mean()
    if (flat > 0.85 or (shape.paint.fill and shape.paint.fill[3] < 250)) or (
        flat > 0.3 and shape.paint.fill not in (None, UNKNOWN, PATTERN)
    ):
        return Look(named, fill=shape.paint)
    return Look(probes.reshape(-1, 3).mean(axis=0), fill=shape.paint, texture=texture(patch[:60, :60]))


PATTERN = (191, 191, 191, 255)


def dash_name(paint: Paint) -> Dash:
    if not paint.dash:
        return "solid"
    on = paint.dash[::2]
    return "dashdot" if max(on) > 2 * min(on) + 0.1 else "dotted" if max(on) <= 1.6 * max(paint.width, 1) else "dashed"


def match(looks: Sequence[Look], keys: Sequence[Key], keyed: dict[Key, Look], paper: Colour) -> list[Key | None]:
    """The key of each series. `keyed` holds the looks of those keys that the file draws as paths."""
    matched: list[Key | None] = [None] * len(looks)
    if not looks or not keys:
        return matched
    costs = np.array([[_costs(look, key, keyed.get(key), paper) for key in keys] for look in looks])
    in_turn = 0.01 * np.abs(np.subtract.outer(np.arange(len(looks)), np.arange(len(keys))))
    total = np.minimum(costs[..., 0], 1.2 * UNLIKE) + costs[..., 1] * (costs[..., 0] < UNLIKE) + in_turn
    total += 3 * OTHER_MARK * (costs[..., 0] >= UNLIKE)
    for row, column in zip(*linear_sum_assignment(total), strict=True):
        if costs[row, column, 0] < UNLIKE:
            matched[row] = keys[column]
    return matched


def _costs(look: Look, key: Key, own: Look | None, paper: Colour) -> tuple[float, float]:
    """How unlike the colours are, and the rest."""
    if own is None:
        return colour_cost(look.colour, key, paper, bool(look.fill)), 0.0
    pairs = [
        (look.line, own.line),
        (look.fill, own.fill),
        (look.symbol and look.symbol.paint, own.symbol and own.symbol.paint),
    ]
    exact = own.texture is None and look.texture is None and any(a and b and _opaque(a) == _opaque(b) for a, b in pairs)
    colour = min(
        ink_distance(look.colour, own.colour, paper) + 0.2 * float(np.abs(look.colour - own.colour).max()),
        60 if exact else np.inf,
    )
    rest = 0.0 if exact else 5.0
    if look.texture is not None and own.texture is not None:
        return 0.6 * colour, 0.3 * float(np.linalg.norm(look.texture - own.texture))
    if look.fill:
        return colour * (1 - 0.8 * exact), rest + OTHER_MARK * (own.fill is None)
    rest += OTHER_MARK * (bool(look.line) != bool(own.line)) + 0.5 * OTHER_SYMBOL * (
        bool(look.symbol) != bool(own.symbol)
    )
    if look.line and own.line:
        ours, theirs = (np.array((*paint.dash, 0, 0, 0, 0)[:4]) for paint in (look.line, own.line))
        rest += OTHER_DASH * float(np.abs(ours - theirs).sum() / max((ours + theirs).sum(), 1e-6))
        rest += 5 * abs(look.line.width - own.line.width) / max(look.line.width, own.line.width, 0.1)
    if look.symbol and own.symbol:
        a, b = look.symbol, own.symbol
        rest += OTHER_SYMBOL * (a.form != b.form) + 0.5 * OTHER_SYMBOL * (_opaque(a.paint)[0] != _opaque(b.paint)[0])
    return colour * (1 - 0.8 * exact), rest


def _opaque(paint: Paint) -> tuple[tuple[int, ...] | None, tuple[int, ...] | None]:
    return paint.fill and paint.fill[:3], paint.stroke and paint.stroke[:3]
