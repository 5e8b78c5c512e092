"""Censor marks: ticks, crosses or rings that stand out from the treads of a curve."""

import numpy as np
from scipy.ndimage import map_coordinates

from unchart.arrays import Floats, Mask
from unchart.vision.ink import runs
from unchart.vision.survival.inks import Inks
from unchart.vision.survival.staircase import Staircase

INKED = 0.42  # of a pixel
BEYOND = 0.1  # text heights from the edge of a line to where only a mark has ink
REACH = 0.45  # text heights from a tread, within which a ring or a cross has ink in each of its columns
RULE = (1.2, 2.2)  # text heights from a tread, where an upright line has ink and a mark has none


def censor_marks(inks: Inks, index: int, curves: list[list[Staircase]]) -> Floats:
    """The columns of one curve's marks. Marks that touch are counted by their width."""
    others = [number for number in range(len(curves)) if number != index]
    width = max(style.stroke for style in inks.styles) + 1.5
    crossed = inks.drawn([stairs for number in others for stairs in curves[number]], width)
    twins = inks.drawn([stairs for number in others if inks.alike(index, number) for stairs in curves[number]], width)
    unknown = twins | (crossed & (inks.cover[index] < INKED))
    found = [mark for stairs in curves[index] for mark in _stretches(inks, index, stairs, unknown)]
    if not found:
        return np.empty(0)
    single = max(float(np.quantile([weights.sum() for _, weights in found], 0.4)), 0.8)
    columns: list[float] = []
    for start, weights in found:
        count = max(int(weights.sum() / single + 0.45), 1)
        shares = (np.arange(count) + 0.5) / count * weights.sum()
        columns += np.interp(shares, np.r_[0, weights.cumsum()], start + np.arange(len(weights) + 1)).tolist()
    return np.array(columns)


def _stretches(inks: Inks, index: int, stairs: Staircase, unknown: Mask) -> list[tuple[int, Floats]]:
    """The first column of each run of marks, and the ink in each of its columns."""
    cover, stroke, height = inks.cover[index], inks.styles[index].stroke, inks.text_height
    first = int(stairs.columns[0] + stroke + 1)
    columns = np.arange(first, min(int(stairs.columns[-1] + stroke) + 2, cover.shape[1]))
    if not len(columns):
        return []
    nearest = stroke / 2 + max(BEYOND * height, 1.2)
    offsets = np.arange(nearest, max(REACH * height, nearest + 0.1))
    sides = [_beside(cover, unknown, stairs, columns, side * offsets, stroke) for side in (-1, 1)]
    near = np.array([_above_ground(side[0]) for side in sides])
    far = np.array([np.fmax.reduce(side) for side in sides])
    both, either = (near > INKED).all(axis=0).sum(), ((near > INKED).any(axis=0) & np.isfinite(near).all(axis=0)).sum()
    if both > 0.4 * either:
        near, far = np.fmin(*near), np.fmin(*far)
    else:
        side = int((near > INKED).sum(axis=1).argmax())
        near, far = near[side], far[side]
    near, far = np.nan_to_num(near), np.nan_to_num(far)
    padded = np.pad(near, 2, mode="edge")
    paired = padded[2:-2] + padded[3:-1] - padded[1:-3] - padded[4:]  # a hairline may fall between two columns
    seen = (near > INKED) | ((np.maximum(paired, np.roll(paired, 1)) > 1.3 * INKED) & (near > INKED / 2))
    reach = np.arange(RULE[0] * height, RULE[1] * height, dtype=float)
    ruled = [
        np.nan_to_num(_beside(cover, unknown, stairs, columns, way * reach, stroke)).mean(axis=0) for way in (-1, 1)
    ]
    stretches = runs((seen | (far > 1.5 * INKED)) & (np.maximum(*ruled) < 0.3)).tolist()
    weights = np.maximum(near, far * (far > 1.5 * INKED)) + 1e-3
    return [(first + a, weights[a:b]) for a, b in stretches if seen[a:b].any()]


def _beside(cover: Floats, unknown: Mask, stairs: Staircase, columns: Floats, offsets: Floats, stroke: float) -> Floats:
    """`(offsets, columns)`: the ink above or below the treads. NaN at a riser on that side, and at other curves."""
    x = columns + 0.5
    rows = stairs.row(x) + offsets[:, None]
    places = np.array([rows - 0.5, np.broadcast_to(columns, rows.shape)])
    reached = stairs.row(x + np.sign(offsets[0]) * (stroke / 2 + 1))
    blocked = np.abs(reached - stairs.row(x)) > np.abs(offsets[:, None]) - stroke / 2 - 0.7
    blocked |= map_coordinates(unknown, places, order=0)
    return np.where(blocked, np.nan, map_coordinates(cover, places, order=1))


def _above_ground(ink: Floats) -> Floats:
    """Without the blur of the line itself."""
    known = ink[np.isfinite(ink)]
    ground = min(float(np.quantile(known, 0.3)), INKED) if len(known) else 0.0
    return (ink - ground) / (1 - ground)
