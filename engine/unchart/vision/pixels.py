"""Compiled passes over a panel's pixels."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from unchart.arrays import Floats, Ints, Mask, Rgb

FAINTEST = 16.0  # levels from the paper; less is noise or a stripe
FRINGE = 0.5  # a pixel this much fainter than its neighbour is that neighbour's fringe, whatever its hue
SAME_HUE = 0.955  # cosine
PURE = 9.0  # levels within which a pixel is the colour of its region
LONGEST_EDGE = 9  # pixels of blur and outline between two regions


@njit(cache=True)
def stroke_cores(rgb: Rgb, paper: Rgb, where: Mask) -> tuple[Ints, Rgb, Floats]:
    """For each inked pixel: its flat index, the colour at the core of its stroke, and how much of it that covers."""
    rows, columns = where.shape
    most = np.count_nonzero(where)
    at, cores, coverage = np.empty(most, np.int64), np.empty((most, 3), np.uint8), np.empty(most, np.float32)
    count = 0
    for r in range(rows):
        for c in range(columns):
            if not where[r, c]:
                continue
            p0, p1, p2 = float(paper[r, c, 0]), float(paper[r, c, 1]), float(paper[r, c, 2])
            a0, a1, a2 = rgb[r, c, 0] - p0, rgb[r, c, 1] - p1, rgb[r, c, 2] - p2
            own = a0 * a0 + a1 * a1 + a2 * a2
            if own < FAINTEST**2:
                continue
            best, shared, core_row, core_column = own, own, r, c
            for i in range(max(r - 2, 0), min(r + 3, rows)):
                for j in range(max(c - 2, 0), min(c + 3, columns)):
                    b0, b1, b2 = rgb[i, j, 0] - p0, rgb[i, j, 1] - p1, rgb[i, j, 2] - p2
                    other = b0 * b0 + b1 * b1 + b2 * b2
                    if other <= best or not where[i, j]:
                        continue
                    dot = a0 * b0 + a1 * b1 + a2 * b2
                    fringe = abs(i - r) < 2 and abs(j - c) < 2 and own < FRINGE**2 * other
                    if dot > 0 and (fringe or dot * dot > SAME_HUE**2 * own * other):
                        best, shared, core_row, core_column = other, dot, i, j
            at[count], coverage[count] = r * columns + c, shared / best
            cores[count] = rgb[core_row, core_column]
            count += 1
    return at[:count], cores[:count], coverage[:count]


@njit(cache=True)
def nearest_colour(rgb: Rgb, colours: Floats, reach: Floats, names: NDArray[np.int8], other: int) -> NDArray[np.int8]:
    """The name of each pixel's nearest colour, or `other` where that lies beyond its reach."""
    labels = np.empty(rgb.shape[:2], np.int8)
    last, name = -1, other
    for r in range(rgb.shape[0]):
        for c in range(rgb.shape[1]):
            red, green, blue = int(rgb[r, c, 0]), int(rgb[r, c, 1]), int(rgb[r, c, 2])
            if red << 16 | green << 8 | blue != last:
                last, least = red << 16 | green << 8 | blue, np.inf
                for k in range(len(colours)):
                    apart = (red - colours[k, 0]) ** 2 + (green - colours[k, 1]) ** 2 + (blue - colours[k, 2]) ** 2
                    if apart < least:
                        least, name = apart, int(names[k]) if apart <= reach[k] ** 2 else other
            labels[r, c] = name
    return labels


@njit(cache=True)
def bridge(own: Mask, passable: Mask) -> Mask:
    """Fill each vertical gap in `own` that holds nothing but passable pixels."""
    filled = own.copy()
    last = np.full(own.shape[1], -1)
    for r in range(own.shape[0]):
        for c in range(own.shape[1]):
            if own[r, c]:
                if 0 <= last[c] < r - 1:
                    filled[last[c] : r, c] = True
                last[c] = r
            elif not passable[r, c]:
                last[c] = -1
    return filled


@njit(cache=True)
def beside(own: Mask, passable: Mask) -> Mask:
    """`bridge` along rows."""
    filled = own.copy()
    for r in range(own.shape[0]):
        last = -1
        for c in range(own.shape[1]):
            if own[r, c]:
                if 0 <= last < c - 1:
                    filled[r, last:c] = True
                last = c
            elif not passable[r, c]:
                last = -1
    return filled


@njit(cache=True)
def edge_beyond(profile: Floats, inside: int, step: int, colour: Floats) -> float:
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
        if steady < min(PURE, 0.4 * _apart(profile[first], colour)):
            outside = first
            break
    covered = 0.0
    for row in range(last + step, outside, step):
        span, offset = colour - profile[outside], profile[row] - profile[outside]
        share = (span * offset).sum() / (span * span).sum()
        blended = -0.1 < share < 1.1 and _apart(offset, share * span) < 2 * PURE
        if not blended:
            covered = (abs(outside - last) - 1) / 2
            break
        covered += min(max(share, 0.0), 1.0)
    return last + 0.5 + step * (0.5 + covered)


@njit(cache=True)
def edges_beyond(rgb: Rgb, columns: Ints, rows: Ints, step: int) -> Floats:
    """`edge_beyond` in each of several columns, for the colour just inside the given row."""
    edges = np.empty(len(columns))
    for i in range(len(columns)):
        start = max(rows[i] - LONGEST_EDGE - 3, 0)
        profile = rgb[start : rows[i] + LONGEST_EDGE + 4, columns[i]].astype(np.float64)
        at = rows[i] - start
        deeper = min(max(at - step, 0), len(profile) - 1)
        inner = deeper if _apart(profile[deeper], profile[at]) < 5 * PURE else at
        edges[i] = start + edge_beyond(profile, at, step, profile[inner])
    return edges


@njit(cache=True)
def block_end(rgb: Rgb, lettering: Mask, left: float, right: float, top: int, bottom: int, step: int) -> float:
    """The top (`step` -1) or bottom of a rectangle to a fraction of a pixel, from columns that are clear of text."""
    row = top if step < 0 else bottom - 1
    start, stop = max(row - LONGEST_EDGE - 3, 0), min(row + LONGEST_EDGE + 4, len(rgb))
    probes = [min(int(left + (0.12 + 0.076 * i) * (right - left)), rgb.shape[1] - 1) for i in range(11)]
    columns = [column for column in probes if not lettering[max(row - 2, 0) : row + 3, column].any()]
    if not columns:
        return float(top if step < 0 else bottom)
    profile, levels = np.empty((stop - start, 3)), np.empty(len(columns))
    for r in range(start, stop):
        for channel in range(3):
            for i, column in enumerate(columns):
                levels[i] = rgb[r, column, channel]
            levels.sort()
            profile[r - start, channel] = levels[len(levels) // 2]
    inner = row - step * min(2, (bottom - top - 1) // 2)
    return start + edge_beyond(profile, row - start, step, profile[inner - start])


@njit(cache=True, inline="always")
def _apart(a: Floats, b: Floats) -> float:
    return float(np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2))
