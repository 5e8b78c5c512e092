"""DBSCAN and OPTICS on weighted points, with their parameters read from the points' own reachability."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster import estimators
from unchart.cluster.kmeans import SLIVER
from unchart.cluster.problem import Fit, Sample, Settings, means, squared_distances

CORE_SHARE = 0.01  # of the weight, that makes a neighbourhood dense; with a resolution, a sliver does
CORE_POINTS = 4  # and never less than this many of the lightest points
RADII = 96  # tried for DBSCAN, evenly in the logarithm
MOST_NOISE = 0.15  # share of the weight that a radius may leave out
STABLE = 1.2  # factor in the radius over which a number of clusters must hold to be real
RIDGE = 1.6  # times the mean reachability on both sides, for a peak to part two clusters


@dataclass(frozen=True)
class Ordering:
    """The OPTICS walk. All arrays but `rows` are in the order of the walk."""

    rows: Ints
    reach: Floats  # from the points before; infinite for the first
    core: Floats  # the radius that holds the core weight
    weights: Floats


def dbscan(sample: Sample, settings: Settings, backend: str) -> Fit:
    least = core_weight(sample, settings)
    radius = _radius(order(sample, least), settings)
    return _with_noise_assigned(sample, estimators.dbscan(sample, radius, least, backend))


def optics(sample: Sample, settings: Settings) -> Fit:
    """Cuts the walk at its highest ridges, each judged against its own valleys, so densities may differ."""
    least = core_weight(sample, settings)
    walk = order(sample, least)
    cuts = [0, len(walk.rows)]
    while len(cuts) <= (settings.k or settings.max_k):
        height, cut = max(_ridge(walk, cuts[i], cuts[i + 1], least, settings) for i in range(len(cuts) - 1))
        if height <= 0:
            break
        cuts = sorted([*cuts, cut])
    labels = np.empty(len(walk.rows), dtype=int)
    labels[walk.rows] = np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))
    if len(cuts) > 2:  # a point sparser than the lowest ridge belongs to no valley
        labels[walk.rows[walk.core > walk.reach[cuts[1:-1]].max()]] = -1
    return _with_noise_assigned(sample, labels)


def core_weight(sample: Sample, settings: Settings) -> float:
    total = float(sample.weights.sum())
    if settings.resolution is not None:
        return SLIVER * total
    return min(max(CORE_SHARE * total, CORE_POINTS * float(sample.weights.min())), total / CORE_POINTS)


def order(sample: Sample, least: float) -> Ordering:
    """OPTICS from the densest point. scikit-learn's takes no weights."""
    distances = np.sqrt(squared_distances(sample.points, sample.points))
    np.fill_diagonal(distances, 0)
    nearest = distances.argsort(axis=1)
    enough = (sample.weights[nearest].cumsum(axis=1) >= least * (1 - 1e-9)).argmax(axis=1)
    every = np.arange(len(distances))
    core = distances[every, nearest[every, enough]]
    rows, reach = np.empty_like(every), np.empty(len(every))
    waiting, done = np.full(len(every), np.inf), np.zeros(len(every))
    row = int(core.argmin())
    for step in every:
        rows[step], reach[step] = row, waiting[row]
        done[row] = waiting[row] = np.inf
        np.minimum(waiting, np.maximum(distances[row], core[row]) + done, out=waiting)
        row = int(waiting.argmin())
    return Ordering(rows, reach, core[rows], sample.weights[rows])


def _radius(walk: Ordering, settings: Settings) -> float:
    """The middle of the widest range of radii that give one number of clusters: `k` if given, or the nearest to it."""
    steps = walk.reach[1:][walk.reach[1:] > 0]
    if len(steps) == 0:
        return 1.0
    if settings.resolution is not None and settings.k is None:
        return settings.resolution / 2  # a cluster is then about as wide as one of k-means
    radii = np.geomspace(steps.min() / STABLE**2, steps.max() * 1.01, RADII)[:, None]
    opens, dense = walk.reach > radii, walk.core <= radii
    counts = (opens & dense).sum(axis=1)
    counts[(opens & ~dense) @ walk.weights > MOST_NOISE * walk.weights.sum()] = 0
    plateaus = []
    for count, group in groupby(range(RADII), key=lambda index: int(counts[index])):
        span = radii[list(group), 0]
        wanted = count > 0 if settings.k else 1 < count <= settings.max_k and span[-1] >= STABLE * span[0]
        if wanted:
            plateaus.append((-abs(count - (settings.k or count)), len(span), float(np.sqrt(span[0] * span[-1]))))
    return max(plateaus)[2] if plateaus else float(radii[-1, 0])


def _ridge(walk: Ordering, start: int, stop: int, least: float, settings: Settings) -> tuple[float, int]:
    """The height and place of the highest ridge in a stretch of the walk that has a cluster on each side."""
    if stop - start < 2:
        return 0.0, start
    weights, reach = walk.weights[start:stop], walk.reach[start + 1 : stop]
    before = weights.cumsum()[:-1]
    after = weights.sum() - before
    sums, number = reach.cumsum(), np.arange(len(reach))
    valleys = np.maximum((sums - reach) / np.maximum(number, 1), (sums[-1] - sums) / np.maximum(number[::-1], 1))
    real = np.minimum(before, after) >= least
    if settings.k is None:
        real &= reach > (RIDGE * valleys if settings.resolution is None else settings.resolution / 2)
    heights = reach * real
    return float(heights.max()), start + 1 + int(heights.argmax())


def _with_noise_assigned(sample: Sample, labels: Ints) -> Fit:
    noise = labels < 0
    if noise.all():
        labels, noise = np.zeros_like(labels), ~noise
    centres = means(sample, labels, int(labels.max()) + 1)
    nearest = squared_distances(sample.points[noise], sample.points[~noise]).argmin(axis=1)
    labels[noise] = labels[~noise][nearest]
    return Fit(centres, labels, noise)
