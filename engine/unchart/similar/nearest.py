"""Exact k-nearest search over series that lie end to end in one array."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numba import njit
from numpy.typing import NDArray

from unchart.arrays import Element, Floats, Ints
from unchart.schema.similar import Measure
from unchart.similar.bounds import envelope, lb_improvements, lb_keogh
from unchart.similar.warping import FAR, LANES, warp_lanes, warping_path

ITAKURA_SLOPE = 2  # the most that the parallelogram lets one series outpace the other
SLACK = 1 + 1e-4  # a bound and a cost are rounded differently, so a bound must pass the limit by this factor
NO_LIMIT = float(FAR)
FLAT = 1e-6  # deviations: a resampled series that varies less has lost its shape


@dataclass(frozen=True)
class Query:
    series: Floats  # (channels, length)
    band: Ints
    tolerance: float

    @classmethod
    def of(cls, series: Floats, measure: Measure) -> Self:
        series = np.array(np.atleast_2d(series), np.float32, order="C")
        tolerance = measure.epsilon**2 * len(series) if measure.metric == "lcss" else 0.0
        return cls(series, band_of(series.shape[1], measure), tolerance)

    def nearest(self, values: Floats, starts: Ints, rows: Ints, k: int, limit: float = NO_LIMIT) -> tuple[Ints, Floats]:
        """Up to `k` of `rows` that cost at most `limit`, cheapest first, with their costs.

        Row `r` is `values[starts[r] : starts[r + 1]]`. One of another length than the query is resampled.
        """
        values, starts, around = read_only(values), read_only(starts), envelope(self.series, self.band)
        bounds = _bounds(values, starts, rows, around, self.tolerance)
        hopeful = np.flatnonzero(bounds <= limit * SLACK)
        order = hopeful[np.argsort(bounds[hopeful])]
        arguments = (self.series, around, self.band, self.tolerance, min(k, len(rows)), float(limit))
        costs = _costs(values, starts, rows[order], bounds[order], *arguments)
        found = np.flatnonzero((costs <= limit) & (costs < FAR))
        best = found[np.lexsort((order[found], costs[found]))[:k]]
        return rows[order[best]], costs[best]

    def distances(self, costs: Floats) -> Floats:
        """For LCSS the share of places left unpaired, and otherwise the root of the summed squares."""
        return np.asarray(costs.astype(float) / self.series.shape[1] if self.tolerance else np.sqrt(costs), float)

    def path(self, other: Floats) -> Ints:
        path: Ints = warping_path(self.series, other.reshape(self.series.shape).copy(), self.band, self.tolerance)
        return path


def band_of(length: int, measure: Measure) -> Ints:
    """`(2, length)`: the first and the last place that each place may be paired with."""
    places = np.arange(length)
    if measure.band == "itakura":
        back = length - 1 - places
        first = np.maximum(places // ITAKURA_SLOPE, length - ITAKURA_SLOPE * (back + 1))
        last = np.minimum(ITAKURA_SLOPE * (places + 1) - 1, length - 1 - back // ITAKURA_SLOPE)
    else:
        share = 0 if measure.metric == "euclidean" else 1 if measure.band == "free" else measure.window
        radius = math.ceil(share * length - 1e-9)  # rounded up, as in the UCR archive's published errors
        first, last = places - radius, places + radius
    return np.stack([first, last]).clip(0, length - 1)


def at_length(series: Floats, length: int) -> Floats:
    """A normalised series with `length` values, normalised again if it had to be resampled."""
    if len(series) == length:
        return series
    result = np.empty(length, np.float32)
    _resample(read_only(series), result)
    return result


def read_only(array: NDArray[Element]) -> NDArray[Element]:
    """Arrays from a file cannot be written, and a kernel would be compiled again for those that can."""
    view = array.view()
    view.flags.writeable = False
    return view


@njit(cache=True, fastmath=True)
def _resample(series: Floats, result: Floats) -> None:
    step, total, squares = (len(series) - 1) / (len(result) - 1), 0.0, 0.0
    for i in range(len(result)):
        before = min(int(i * step), len(series) - 2)
        value = series[before] + (i * step - before) * (series[before + 1] - series[before])
        result[i], total, squares = value, total + value, squares + value * value
    mean = total / len(result)
    spread = np.sqrt(max(squares / len(result) - mean * mean, 0.0))
    scale = 1 / spread if spread > FLAT else 0.0
    for i in range(len(result)):
        result[i] = (result[i] - mean) * scale


@njit(cache=True, fastmath=True)
def _bounds(values: Floats, starts: Ints, rows: Ints, around: Floats, tolerance: float) -> Floats:
    lows, highs, length = around[0].ravel(), around[1].ravel(), around.shape[2]
    bounds, resampled = np.empty(len(rows), np.float32), np.empty(len(lows), np.float32)
    for index, row in enumerate(rows):
        series = values[starts[row] : starts[row + 1]]
        if len(series) == len(lows):
            bounds[index] = lb_keogh(series, lows, highs, length, tolerance)
        else:
            _resample(series, resampled)
            bounds[index] = lb_keogh(resampled, lows, highs, length, tolerance)
    return bounds


@njit(cache=True, fastmath=True)
def _pack(values: Floats, starts: Ints, rows: Ints, block: Floats) -> None:
    """Lay up to `LANES` rows side by side. Spare lanes repeat the last row."""
    places = block.reshape(-1, LANES)
    for lane in range(LANES):
        row = rows[min(lane, len(rows) - 1)]
        series = values[starts[row] : starts[row + 1]]
        if len(series) == len(places):
            for i in range(len(places)):
                places[i, lane] = series[i]
        else:
            _resample(series, places[:, lane])


@njit(cache=True, fastmath=True)
def _costs(
    values: Floats,
    starts: Ints,
    rows: Ints,
    bounds: Floats,
    query: Floats,
    around: Floats,
    band: Ints,
    tolerance: float,
    k: int,
    limit: float,
) -> Floats:
    """The cost of each row, or `FAR` where it cannot be among the `k` least. `bounds` are in rising order."""
    costs, least = np.full(len(rows), FAR), np.full(k, np.float32(limit))
    block, waiting = np.empty((len(query), query.shape[1] * LANES), np.float32), np.empty(len(rows), np.int64)
    screened = passed = done = 0
    while True:
        cut = least[-1] * SLACK
        while passed - done < LANES and screened < len(rows) and bounds[screened] <= cut:
            tighter = bounds[screened : screened + LANES].copy()
            if not tolerance and cut < FAR:
                _pack(values, starts, rows[screened : screened + LANES], block)
                tighter += lb_improvements(query, around, block, band)[: len(tighter)]
            for bound in tighter:
                waiting[passed] = screened
                screened, passed = screened + 1, passed + (bound <= cut)
        batch = waiting[done : min(done + LANES, passed)]
        if not len(batch):
            return costs
        _pack(values, starts, rows[batch], block)
        found = warp_lanes(query, block, band, tolerance, cut)
        for lane, index in enumerate(batch):
            costs[index] = found[lane]
            _insert(least, found[lane])
        done += len(batch)


@njit(cache=True, inline="always")
def _insert(least: Floats, cost: float) -> None:
    """Put `cost` among the sorted `least`, whose greatest drops out."""
    place = len(least) - 1
    if cost < least[place]:
        while place and least[place - 1] > cost:
            least[place] = least[place - 1]
            place -= 1
        least[place] = cost
