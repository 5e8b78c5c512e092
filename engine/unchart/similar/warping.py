"""Dynamic time warping and the longest common subsequence, as one table of least costs.

A series is `(channels, length)` float32. A band gives each place `i` the first and last place, `band[0, i]` and
`band[1, i]`, that it may be paired with; it is symmetric. A `tolerance` of zero means DTW, whose cost is the sum of
squared differences. Otherwise it is LCSS, whose cost is the number of places left unpaired, and two places can be
paired if their squared difference is within the tolerance.
"""

import numpy as np
from numba import njit

from unchart.arrays import Floats, Ints

Cost = np.float32

LANES = 32  # series warped side by side: one table is a chain of dependent steps, but 32 fill the vector units
FAR = np.float32(1e30)  # stands for infinity, which fast arithmetic does not allow
ABANDON_EVERY = 8  # rows between looks at whether every lane is already past the limit
HALF, ONE = np.float32(0.5), np.float32(1)


@njit(cache=True, fastmath=True)
def warp_lanes(query: Floats, block: Floats, band: Ints, tolerance: float, limit: float) -> Floats:
    """The costs of `LANES` series, whose values alternate along `block`. A cost over `limit` may be given as `FAR`."""
    length = query.shape[1]
    table = np.full((2, (length + 2) * LANES), FAR)
    if _fill(table, query, block, band, np.float32(tolerance), np.float32(limit), LANES):
        return table[length % 2, length * LANES : (length + 1) * LANES]
    return np.full(LANES, FAR)


@njit(cache=True, fastmath=True)
def warping_path(query: Floats, other: Floats, band: Ints, tolerance: float) -> Ints:
    """`(steps, 2)` pairs of a place in `query` and a place in `other`."""
    length = query.shape[1]
    table = np.full((length + 1, length + 2), FAR)
    _fill(table, query, other, band, np.float32(tolerance), FAR, 1)
    path, steps, i, j = np.empty((2 * length, 2), np.int64), 0, length, length
    while i > 0 and j > 0:
        both, up, left = table[i - 1, j - 1], table[i - 1, j], table[i, j - 1]
        if tolerance == 0 or ((query[:, i - 1] - other[:, j - 1]) ** 2).sum() <= np.float32(tolerance):
            path[steps, 0], path[steps, 1] = i - 1, j - 1
            steps += 1
            diagonal = tolerance > 0 or both <= min(up, left)
        else:
            diagonal = both + HALF <= min(up, left)
        i, j = (i - 1, j - 1) if diagonal else (i - 1, j) if up <= left else (i, j - 1)
    return path[:steps][::-1]


@njit(cache=True, fastmath=True, inline="always")
def _fill(table: Floats, query: Floats, block: Floats, band: Ints, tolerance: Cost, limit: Cost, lanes: int) -> bool:
    """Fill the table a row at a time, reusing its rows if it has too few. False if it was abandoned."""
    length = query.shape[1]
    gaps = np.empty(length * lanes, np.float32)
    for j in range(length + 1 if tolerance else 1):
        table[0, j * lanes : (j + 1) * lanes] = HALF * j
    for i in range(length):
        start, stop = band[0, i] * lanes, (band[1, i] + 1) * lanes
        above, row = table[i % len(table), start:], table[(i + 1) % len(table), start : stop + 2 * lanes]
        count = stop - start
        edge = np.float32(HALF * (i + 1)) if tolerance and start == 0 else FAR
        for lane in range(lanes):
            row[lane], row[count + lanes + lane] = edge, FAR
        _square_gaps(gaps, query, i, block, start, count)
        if tolerance:
            for t in range(count):
                paired = above[t] if gaps[t] <= tolerance else above[t] + ONE
                row[t + lanes] = min(paired, min(above[t + lanes], row[t]) + HALF)
        else:
            for t in range(count):
                row[t + lanes] = gaps[t] + min(min(above[t], above[t + lanes]), row[t])
        if i % ABANDON_EVERY == ABANDON_EVERY - 1 and _all_over(row, limit):
            return False
    return True


@njit(cache=True, fastmath=True, inline="always")
def _square_gaps(gaps: Floats, query: Floats, place: int, block: Floats, start: int, count: int) -> None:
    value, others = query[0, place], block[0, start:]
    for t in range(count):
        gaps[t] = (value - others[t]) * (value - others[t])
    for channel in range(1, len(query)):
        value, others = query[channel, place], block[channel, start:]
        for t in range(count):
            gaps[t] += (value - others[t]) * (value - others[t])


@njit(cache=True, fastmath=True, inline="always")
def _all_over(costs: Floats, limit: Cost) -> bool:
    within = False
    for t in range(len(costs)):
        within |= costs[t] <= limit
    return not within
