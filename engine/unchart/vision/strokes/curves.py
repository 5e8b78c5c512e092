"""Whole curves from the paths of each ink: pieces joined, doubles dropped, hidden stretches filled."""

from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats, Ints, Mask
from unchart.coordinates.legends import UNLIKE, colour_cost
from unchart.drawing.colour import ink_features, is_grey, nearest_colours
from unchart.vision.maps import Ink
from unchart.vision.strokes.tracing import BOTTOM, CENTRE, CHANCE, COLUMN, INK, MASS, TOP, best_path, find_runs
from unchart.vision.view import Scene

MOST_PATHS = 16  # of one ink
LEAST_SPAN = 0.05  # of the plot's width, for the only curve of its ink
LEAST_TWIN = 0.22  # of the longest curve, for a further curve of an ink
LEAST_SEEN = 0.25  # mean probability of a line along the whole course, gaps included
DOUBLED = 0.6  # of a piece runs beside other curves or through text, if it is only their fringe
SAME_INK = 35.0  # difference in hue within which two pieces may be one noisy curve


@dataclass(eq=False)
class Curve:
    ink: int
    stroke: float
    runs: Floats  # by column, with CENTRE on the curve
    own: Mask  # for each run, whether no other curve took it first

    @property
    def columns(self) -> Floats:
        return self.runs[:, COLUMN]

    @property
    def span(self) -> float:
        return float(self.columns[-1] - self.columns[0] + 1)

    @property
    def reach(self) -> float:
        """The columns that it accounts for, counting the gaps of a dash pattern."""
        return float(np.minimum(np.diff(self.columns[self.own]), 6 * self.stroke + 4).sum())

    def row(self, columns: Floats) -> Floats:
        return np.interp(columns, self.columns, self.runs[:, CENTRE], np.nan, np.nan)

    def covers(self, runs: Floats, slack: float) -> Mask:
        """Whether each run lies on this curve."""
        at = runs[:, COLUMN]
        near = [self.row(at + shift) for shift in (-slack, 0, slack)]
        top, bottom = np.fmin.reduce(near) - slack, np.fmax.reduce(near) + slack
        return np.asarray((runs[:, CENTRE] >= top) & (runs[:, CENTRE] <= bottom))


def find_curves(scene: Scene, marker_size: float) -> list[Curve]:
    view, palette = scene.view, scene.palette
    runs = find_runs(
        palette.strokes.labels, palette.coverage, (palette.lined + view.probability(Ink.MARKER)) * ~view.lettering
    )
    keys = _key_counts(scene, runs[:, INK].astype(int))
    pieces = [piece for ink, count in enumerate(keys) for piece in _pieces(scene, runs, ink, count)]
    curves: list[Curve] = []
    for piece in sorted(pieces, key=lambda piece: -piece.own.sum()):
        own = piece.runs[piece.own]
        first_of_a_key = keys[piece.ink] and all(curve.ink != piece.ink for curve in curves)
        doubled = own[:, CHANCE] < 0.3
        for curve in curves:
            doubled |= curve.covers(own, max(0.5 * curve.stroke + (1.5 if keys[piece.ink] else 3.5), 0.6 * marker_size))
        host = _host(scene, piece, curves, keys)
        if host:
            _join(host, piece)
        elif first_of_a_key or _stands_alone(piece, float(doubled.mean()), curves, keys):
            curves.append(piece)
    curves = [curve for curve in curves if _seen_as_line(scene, curve) > LEAST_SEEN]
    return [
        curve for curve in curves if curve.reach >= (0.4 if keys[curve.ink] else 1) * LEAST_SPAN * view.panel.box.width
    ]


def _seen_as_line(scene: Scene, curve: Curve) -> float:
    """Markers in a row make a path too, but the network sees no line between them."""
    columns = np.arange(curve.columns[0], curve.columns[-1] + 1)
    return float(scene.palette.lined[curve.row(columns).astype(int), columns.astype(int)].mean())


def _pieces(scene: Scene, runs: Floats, ink: int, keys: int) -> list[Curve]:
    view = scene.view
    runs = np.ascontiguousarray(runs[runs[:, INK] == ink])
    least = max(5, 0.012 * view.panel.box.width)
    if len(runs) < least:
        return []
    stroke = max(1.0, float(np.percentile(runs[:, MASS], 30)))
    dash = int(min(0.8 * view.panel.text_height + 3 * stroke, 40))
    traced = np.zeros(len(runs), bool)
    line = scene.palette.lined[runs[:, CENTRE].astype(int), runs[:, COLUMN].astype(int)]
    pieces, alone = [], is_alone(runs[line > 0.5], view.panel.text_height) and keys < 2
    for _ in range(MOST_PATHS):
        path, rows = best_path(runs, traced, stroke, dash, 3 * dash, alone)
        own = ~traced[path]
        if own.sum() < least:
            break
        traced[path] = True
        if runs[path[own], CHANCE].mean() > 0.3 and line[path[own]].mean() > 0.2:
            taken = runs[path]
            taken[:, CENTRE] = rows
            pieces.append(Curve(ink, stroke_width(taken[own]), taken, own))
        if (~traced).sum() < least:
            break
    return pieces


def is_alone(runs: Floats, text_height: float) -> bool:
    """Whether few columns hold two runs well apart, as they would with two lines of this ink."""
    apart = (np.diff(runs[:, COLUMN]) == 0) & (runs[1:, TOP] - runs[:-1, BOTTOM] > 0.8 * text_height)
    return bool(apart.sum() < 0.08 * len(runs))


def stroke_width(runs: Floats) -> float:
    """The width across the line, from the mass of a column and the slope."""
    slope = np.gradient(runs[:, CENTRE], runs[:, COLUMN])
    return max(1.0, float(np.median(runs[:, MASS] / np.hypot(1, slope))))


def _key_counts(scene: Scene, inks: Ints) -> list[int]:
    """How many keys are nearest to each ink. With no legend, coloured names and the caller's `colors` count as keys."""
    panel, colours = scene.view.panel, scene.palette.strokes.colours
    rare = [20 * max(0.0, 1 - count / (0.3 * panel.box.width)) for count in np.bincount(inks, minlength=len(colours))]
    keys = panel.legend or [name for name in panel.names if not is_grey(name.colour)]
    costs = [[colour_cost(c, key, panel.background) + r for c, r in zip(colours, rare, strict=True)] for key in keys]
    nearest = [cost.index(min(cost)) for cost in costs if min(cost) < 0.6 * UNLIKE]
    chosen = [] if panel.legend else nearest_colours(scene.view.options.colors or [], panel.background, colours)
    return [max(nearest.count(ink), ink in chosen) for ink in range(len(colours))]


def _host(scene: Scene, piece: Curve, curves: list[Curve], keys: list[int]) -> Curve | None:
    """The curve that this piece continues, or fills a hole in."""
    colours, panel = scene.palette.strokes.colours, scene.view.panel
    own = piece.runs[piece.own]
    best: tuple[float, Curve | None] = (np.inf, None)
    for curve in curves:
        hues = ink_features(np.array([colours[curve.ink], colours[piece.ink]]), panel.background)[:, :3]
        unlike = float(np.linalg.norm(hues[0] - hues[1]))  # a thin line is paler where it runs between two rows
        if curve.ink != piece.ink and (unlike > SAME_INK or (keys[curve.ink] and keys[piece.ink])):
            continue
        if _clashing(curve, own).mean() > 0.25:
            continue
        ends = np.abs(own[[0, -1]][:, None, [COLUMN, CENTRE]] - curve.runs[:, [COLUMN, CENTRE]]).reshape(-1, 2)
        across, up = ends[np.hypot(*ends.T).argmin()]
        gap = float(np.hypot(across, up))
        near = gap < 2 * panel.text_height or (curve.ink == piece.ink and up < 6 * across)
        if near and gap + unlike < best[0]:
            best = gap + unlike, curve
    spare_key = keys[piece.ink] > sum(curve.ink == piece.ink for curve in curves)
    return None if spare_key and piece.reach > 0.2 * panel.box.width else best[1]


def _clashing(curve: Curve, runs: Floats) -> Mask:
    """Whether each run lies off the curve, in columns where the curve's course is known."""
    known, at = curve.columns[curve.own], runs[:, COLUMN]
    after = np.searchsorted(known, at).clip(1, len(known) - 1)
    close = (known[after] - known[after - 1] <= 8 * curve.stroke + 6) & (at >= known[0]) & (at <= known[-1])
    clashing: Mask = close & ~curve.covers(runs, curve.stroke + 1)
    return clashing


def _join(curve: Curve, piece: Curve) -> None:
    added = piece.own & ~np.isin(piece.columns, curve.columns[curve.own]) & ~_clashing(curve, piece.runs)
    kept = ~np.isin(curve.columns, piece.columns[added])
    runs, own = np.vstack([curve.runs[kept], piece.runs[added]]), np.r_[curve.own[kept], piece.own[added]]
    order = runs[:, COLUMN].argsort()
    curve.runs, curve.own = runs[order], own[order]


def _stands_alone(piece: Curve, doubled: float, curves: list[Curve], keys: list[int]) -> bool:
    """A curve that the legend does not ask for must be long, whole and apart from the others."""
    shared_inks = sum(curve.ink == piece.ink for curve in curves)
    if keys[piece.ink] > shared_inks or not curves:
        return doubled < DOUBLED
    long = piece.reach >= (LEAST_TWIN if shared_inks or any(keys) else 0) * max(curve.reach for curve in curves)
    whole = piece.reach >= (0.75 if any(keys) else 0.55) * piece.span
    return long and whole and doubled < DOUBLED * (0.5 if any(keys) else 0.8)


def centreline(curve: Curve) -> Floats:
    """`(n, 2)` points along the middle of the stroke. A column's centroid falls short of a sharp tip."""
    runs, half = curve.runs, curve.stroke / 2
    points = runs[:, [COLUMN, CENTRE]] + [0.5, 0]
    kept = np.ones(len(runs), bool)
    tall = runs[:, BOTTOM] - runs[:, TOP] > 1.6 * curve.stroke + 0.5
    reach = int(half + 1)
    tips = []
    for sign, edge, other in ((1, runs[:, TOP], runs[:, BOTTOM]), (-1, runs[:, BOTTOM], runs[:, TOP])):
        padded = np.pad(sign * edge, reach, mode="edge")
        around = np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1)
        outermost = (around.argmin(axis=1) == reach) & (np.minimum(around[:, 0], around[:, -1]) > sign * edge + 0.3)
        for index in np.flatnonzero(outermost & tall & curve.own & (np.abs(edge - other) > 0)):
            tips.append((points[index, 0] + 0.01 * sign, edge[index] + sign * half))
            kept[max(index - int(half), 0) : index + int(half) + 1] = False
    points = np.vstack([points[kept], np.reshape(tips, (-1, 2))])
    ordered: Floats = points[points[:, 0].argsort()]
    return ordered
