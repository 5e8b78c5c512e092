"""Lower bounds on the costs in `warping`, which rule most series out before any table is filled."""

import numpy as np
from numba import njit

from unchart.arrays import Floats, Ints
from unchart.similar.warping import LANES

ZERO = np.float32(0)


@njit(cache=True, fastmath=True)
def envelope(series: Floats, band: Ints) -> Floats:
    """`(2, channels, length)`: the least and the greatest value within the band of each place."""
    return _envelope(series, band, 1)


@njit(cache=True, fastmath=True, inline="always")
def lb_keogh(values: Floats, lows: Floats, highs: Floats, length: int, tolerance: float) -> float:
    """What it costs to bring a series within the query's envelope. The arrays hold their channels end to end."""
    total = ZERO
    if tolerance:
        for i in range(length):
            gap = ZERO
            for at in range(i, len(values), length):
                gap += _excess(values[at], lows[at], highs[at])
            total += np.float32(gap > np.float32(tolerance))
    else:
        for i in range(len(values)):
            total += _excess(values[i], lows[i], highs[i])
    return float(total)


@njit(cache=True, fastmath=True)
def lb_improvements(query: Floats, around: Floats, block: Floats, band: Ints) -> Floats:
    """What LB_Improved adds to LB_Keogh for each lane: the cost of bringing the query near the series so brought."""
    channels, length = query.shape
    brought, totals = np.empty_like(block), np.zeros(LANES, np.float32)
    for channel in range(channels):
        for i in range(length):
            low, high = around[0, channel, i], around[1, channel, i]
            for lane in range(LANES):
                brought[channel, i * LANES + lane] = min(max(block[channel, i * LANES + lane], low), high)
    near = _envelope(brought, band, LANES)
    for channel in range(channels):
        for i in range(length):
            value, lows, highs = query[channel, i], near[0, channel, i * LANES :], near[1, channel, i * LANES :]
            for lane in range(len(totals)):
                totals[lane] += _excess(value, lows[lane], highs[lane])
    return totals


@njit(cache=True, fastmath=True, inline="always")
def _envelope(block: Floats, band: Ints, lanes: int) -> Floats:
    """Extremes over runs of 1, 2, 4... places. Two runs of one width cover any stretch up to twice as wide."""
    channels, size = block.shape
    result, runs = np.empty((2, channels, size), np.float32), np.empty((2, 2, size), np.float32)
    for channel in range(channels):
        lows = highs = block[channel]
        width, turn, left = 1, 0, band.shape[1]
        while left:
            for i in range(band.shape[1]):
                if width <= band[1, i] - band[0, i] + 1 < 2 * width:
                    first, second, at = band[0, i] * lanes, (band[1, i] - width + 1) * lanes, i * lanes
                    _extremes(lows, highs, first, second, lanes, result[0, channel, at:], result[1, channel, at:])
                    left -= 1
            if left:
                _extremes(lows, highs, 0, width * lanes, size - (2 * width - 1) * lanes, runs[turn, 0], runs[turn, 1])
                lows, highs, width, turn = runs[turn, 0], runs[turn, 1], 2 * width, 1 - turn
    return result


@njit(cache=True, fastmath=True, inline="always")
def _extremes(lows: Floats, highs: Floats, first: int, second: int, count: int, least: Floats, most: Floats) -> None:
    these, those = lows[first:], lows[second:]
    for t in range(count):
        least[t] = min(these[t], those[t])
    these, those = highs[first:], highs[second:]
    for t in range(count):
        most[t] = max(these[t], those[t])


@njit(cache=True, fastmath=True, inline="always")
def _excess(value: float, low: float, high: float) -> float:
    gap = value - min(max(value, low), high)
    return gap * gap
