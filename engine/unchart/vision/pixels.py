"""Compiled passes over a panel's pixels.

A kernel holds only loops and scalars, and its caller allocates: anything more takes Numba seconds to compile.
"""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from unchart.arrays import Floats, Ints, Mask, Rgb

FAINTEST = 16.0  # levels from the paper; less is noise or a stripe
FRINGE = 0.5  # a pixel this much fainter than its neighbour is that neighbour's fringe, whatever its hue
SAME_HUE = 0.955  # cosine
PURE = 9.0  # levels within which a pixel is the colour of its region
LONGEST_EDGE = 9  # pixels of blur and outline between two regions
PROBES = 0.12 + 0.076 * np.arange(11)  # shares of a rectangle's width at which its end is measured


def stroke_cores(rgb: Rgb, paper: Rgb, where: Mask) -> tuple[Ints, Rgb, Floats]:
    """For each inked pixel: its flat index, the colour at the core of its stroke, and how much of it that covers."""
    most = np.count_nonzero(where)
    at, cores, coverage = np.empty(most, np.int64), np.empty((most, 3), np.uint8), np.empty(most, np.float32)
    count = _list_cores(rgb, paper, where, at, cores, coverage)
    return at[:count], cores[:count], coverage[:count]


@njit(cache=True)
def _list_cores(rgb: Rgb, paper: Rgb, where: Mask, at: Ints, cores: Rgb, coverage: Floats) -> int:
    rows, columns = where.shape
    count = 0
    for r in range(rows):
        for c in range(columns):
            if not where[r, c]:
                continue
            p0, p1, p2 = paper[r, c, 0] + 0.0, paper[r, c, 1] + 0.0, paper[r, c, 2] + 0.0
            a0, a1, a2 = rgb[r, c, 0] - p0, rgb[r, c, 1] - p1, rgb[r, c, 2] - p2
            own = a0 * a0 + a1 * a1 + a2 * a2
            if own < FAINTEST * FAINTEST:
                continue
            best, shared, core_row, core_column = own, own, r, c
            for i in range(max(r - 2, 0), min(r + 3, rows)):
                for j in range(max(c - 2, 0), min(c + 3, columns)):
                    b0, b1, b2 = rgb[i, j, 0] - p0, rgb[i, j, 1] - p1, rgb[i, j, 2] - p2
                    other = b0 * b0 + b1 * b1 + b2 * b2
                    if other <= best or not where[i, j]:
                        continue
                    dot = a0 * b0 + a1 * b1 + a2 * b2
                    fringe = abs(i - r) < 2 and abs(j - c) < 2 and own < FRINGE * FRINGE * other
                    if dot > 0 and (fringe or dot * dot > SAME_HUE * SAME_HUE * own * other):
                        best, shared, core_row, core_column = other, dot, i, j
            at[count], coverage[count] = r * columns + c, shared / best
            for channel in range(3):
                cores[count, channel] = rgb[core_row, core_column, channel]
            count += 1
    return count


def nearest_colour(rgb: Rgb, colours: Floats, reach: Floats, names: NDArray[np.int8], other: int) -> NDArray[np.int8]:
    """The name of each pixel's nearest colour, or `other` where that lies beyond its reach."""
    labels = np.empty(rgb.shape[:2], np.int8)
    _name_pixels(rgb, colours, reach**2, names, other, labels)
    return labels


@njit(cache=True)
def _name_pixels(rgb: Rgb, colours: Floats, squared_reach: Floats, names: Ints, other: int, labels: Ints) -> None:
    last, name = -1, other
    for r in range(rgb.shape[0]):
        for c in range(rgb.shape[1]):
            packed = rgb[r, c, 0] * 65536 + rgb[r, c, 1] * 256 + rgb[r, c, 2]
            if packed != last:
                last, least = packed, np.inf
                for k in range(len(colours)):
                    apart = 0.0
                    for channel in range(3):
                        away = rgb[r, c, channel] - colours[k, channel]
                        apart += away * away
                    if apart < least:
                        least, name = apart, names[k] if apart <= squared_reach[k] else other
            labels[r, c] = name


def bridge(own: Mask, passable: Mask) -> Mask:
    """Fill each vertical gap in `own` that holds nothing but passable pixels."""
    filled = np.array(own, order="C")
    _bridge_columns(filled, np.ascontiguousarray(passable), np.full(own.shape[1], -1))
    return filled


def beside(own: Mask, passable: Mask) -> Mask:
    """`bridge` along rows."""
    filled = np.array(own, order="C")
    _bridge_rows(filled, np.ascontiguousarray(passable))
    return filled


@njit(cache=True)
def _bridge_columns(own: Mask, passable: Mask, last: Ints) -> None:
    for r in range(own.shape[0]):
        for c in range(own.shape[1]):
            if own[r, c]:
                while 0 <= last[c] < r - 1:
                    last[c] += 1
                    own[last[c], c] = True
                last[c] = r
            elif not passable[r, c]:
                last[c] = -1


@njit(cache=True)
def _bridge_rows(own: Mask, passable: Mask) -> None:
    for r in range(own.shape[0]):
        last = -1
        for c in range(own.shape[1]):
            if own[r, c]:
                while 0 <= last < c - 1:
                    last += 1
                    own[r, last] = True
                last = c
            elif not passable[r, c]:
                last = -1


def edges_beyond(rgb: Rgb, columns: Ints, rows: Ints, step: int) -> Floats:
    """`_edge_beyond` in each of several columns, for the colour just inside the given row."""
    starts = np.maximum(rows - LONGEST_EDGE - 3, 0)
    lengths = np.minimum(rows + LONGEST_EDGE + 4, len(rgb)) - starts
    window = np.minimum(starts[:, None] + np.arange(2 * LONGEST_EDGE + 7), len(rgb) - 1)
    profiles, each, at = rgb[window, columns[:, None]].astype(float), np.arange(len(rows)), rows - starts
    own, deeper = profiles[each, at], profiles[each, np.clip(at - step, 0, lengths - 1)]
    colours = np.where(np.linalg.norm(deeper - own, axis=1, keepdims=True) < 5 * PURE, deeper, own)
    cases = zip(profiles, lengths.tolist(), at.tolist(), colours, strict=True)
    edges = [_edge_beyond(profile[:length], inside, step, colour) for profile, length, inside, colour in cases]
    return np.asarray(starts + edges, float)


def block_end(rgb: Rgb, lettering: Mask, left: float, right: float, top: int, bottom: int, step: int) -> float:
    """The top (`step` -1) or bottom of a rectangle to a fraction of a pixel, from columns that are clear of text."""
    row = top if step < 0 else bottom - 1
    start = max(row - LONGEST_EDGE - 3, 0)
    probes = np.minimum((left + PROBES * (right - left)).astype(int), rgb.shape[1] - 1)
    columns = probes[~lettering[max(row - 2, 0) : row + 3, probes].any(axis=0)]
    if not len(columns):
        return float(top if step < 0 else bottom)
    levels = np.sort(rgb[start : row + LONGEST_EDGE + 4, columns], axis=1)
    profile = levels[:, len(columns) // 2].astype(float, order="C")
    inner = row - step * min(2, (bottom - top - 1) // 2)
    return start + _edge_beyond(profile, row - start, step, profile[inner - start])


@njit(cache=True)
def _edge_beyond(profile: Floats, inside: int, step: int, colour: Floats) -> float:
    """Where a region of `colour` ends in an `(n, 3)` profile, going by `step` from a pixel near its end.

    An anti-aliased pixel counts by its coverage, and an outline by half, since outlines straddle the edge.
    """
    last = inside
    while abs(last - inside) < 2 and 0 <= last - step < len(profile) and _apart(profile[last], colour) > PURE:
        last -= step
    if _apart(profile[last], colour) > PURE:
        last = inside
    outside = last + step
    for distance in range(1, LONGEST_EDGE):
        first = last + step * distance
        if not 0 <= first + 2 * step < len(profile):
            break
        steady = max(_apart(profile[first], profile[first + step]), _apart(profile[first], profile[first + 2 * step]))
        if steady < min(0.4 * _apart(profile[first], colour), PURE):
            outside = first
            break
    covered = 0.0
    for row in range(last + step, outside, step):
        along = length = offset_length = 0.0
        for channel in range(3):
            span = colour[channel] - profile[outside, channel]
            offset = profile[row, channel] - profile[outside, channel]
            along, length, offset_length = along + span * offset, length + span * span, offset_length + offset * offset
        share = along / length
        if not (-0.1 < share < 1.1 and offset_length - share * along < 4 * PURE * PURE):  # no blend of the two sides
            covered = (abs(outside - last) - 1) / 2
            break
        covered += min(max(share, 0.0), 1.0)
    return last + 0.5 + step * (0.5 + covered)


@njit(cache=True)
def _apart(a: Floats, b: Floats) -> float:
    red, green, blue = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    return math.sqrt(red * red + green * green + blue * blue)
