"""Weighted k-means for many samples and many k at once, written once for NumPy and CuPy.

Axes are named b (samples), n (points), d (dimensions), r (runs on each sample) and k (the most centres of any run).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from unchart.cluster.problem import Array, Sample

UNUSED = 1e100  # the distance to a centre that a run does not have
STARTS = 4  # one from the farthest points, the rest by k-means++
MAX_STEPS = 100
SLIVER = 0.003  # share of the weight that may lie beyond the resolution: stray pixels, not a series
COVER_STEPS = 3  # seeds a resolution apart are nearly settled already


@dataclass(frozen=True)
class Batch:
    """Samples padded to one length with weightless points, each moved so that its mean is the origin."""

    xp: Any
    points: Array  # (b, n, d)
    weights: Array  # (b, n)
    origins: Array  # (b, 1, d)

    @staticmethod
    def of(samples: Sequence[Sample], xp: Any) -> "Batch":
        longest = max(len(sample.weights) for sample in samples)
        packed = np.zeros((len(samples), longest, samples[0].points.shape[1] + 1))
        for row, sample in zip(packed, samples, strict=True):
            row[: len(sample.weights), :-1], row[: len(sample.weights), -1] = sample.points, sample.weights
        sent = xp.asarray(packed)
        points, weights = sent[..., :-1], sent[..., -1]
        origins = weights[:, None] @ points / weights.sum(axis=1)[:, None, None]
        return Batch(xp, points - origins, weights, origins)

    @cached_property
    def lifted(self) -> Array:
        """Each point with a 1 after it, so that one product gives all distances and another all sums and sizes."""
        return self.xp.concatenate([self.points, self.xp.ones_like(self.points[..., :1])], axis=2)

    @cached_property
    def norms(self) -> Array:
        return (self.points**2).sum(axis=2)


@dataclass(frozen=True)
class Runs:
    centres: Array  # (b, r, k, d), relative to the batch's origins
    labels: Array  # (b, n, r)
    losses: Array  # (b, n, r): what each point costs; for k-means, its squared distance to its centre


def sweep(batch: Batch, ks: Sequence[int]) -> Runs:
    """One run for each of `ks`: the best of several starts."""
    xp, most = batch.xp, max(ks)
    luck = np.random.default_rng(0).exponential(size=(batch.points.shape[1], STARTS, most))
    luck[:, 0] = 1
    best = None
    for start in range(STARTS):
        runs = _lloyd(batch, _seeds(batch, most, xp.asarray(luck[:, start]))[0], ks, MAX_STEPS)
        if best is not None:
            cost, record = (batch.weights[:, None] @ each.losses for each in (runs, best))
            better = cost < record * (1 - 1e-9)  # rounding must not choose between equal fits
            runs = Runs(
                xp.where(better[:, 0, :, None, None], runs.centres, best.centres),
                xp.where(better, runs.labels, best.labels),
                xp.where(better, runs.losses, best.losses),
            )
        best = runs
    assert best is not None
    return best


def cover(batch: Batch, resolution: float, max_k: int) -> tuple[Array, Array]:
    """The fewest clusters that hold all but a sliver of the weight within `resolution` of their centres.

    Returns centres `(b, k, d)` and labels `(b, n)`. Where `max_k` are too few, it is the k that holds the most.
    """
    xp, rows = batch.xp, batch.xp.arange(len(batch.points))
    seeds, enough = _seeds(batch, max_k, None, resolution)
    ks = range(1, seeds.shape[1] + 1)
    runs = _lloyd(batch, seeds, ks, COVER_STEPS)
    beyond = (batch.weights[:, None] @ (runs.losses > resolution**2))[:, 0] / batch.weights.sum(axis=1)[:, None]
    allowed = xp.asarray(ks) <= enough[:, None]  # a sample's answer must not depend on its neighbours in the batch
    chosen = xp.where(allowed, xp.maximum(beyond.round(9), SLIVER), 2).argmin(axis=1)
    return runs.centres[rows, chosen], runs.labels[rows, :, chosen]


def _seeds(batch: Batch, count: int, luck: Array | None, resolution: float | None = None) -> tuple[Array, Array]:
    """`(b, k, d)` seeds: the heaviest point, then each time the largest weight times squared distance.

    Dividing by exponential `luck` makes that a k-means++ draw. With a `resolution`, points within it of a seed come
    last, and seeding stops once few are left; the second result is how many seeds each sample took.
    """
    xp, rows = batch.xp, batch.xp.arange(len(batch.points))
    seeds, nearest, pull = [], None, batch.weights
    sliver, enough = SLIVER * batch.weights.sum(axis=1), xp.ones(len(rows), dtype=int)
    for step in range(count):
        seeds.append(batch.points[rows, (pull if luck is None else pull / luck[:, step]).argmax(axis=1)])
        offsets = batch.points - seeds[-1][:, None]
        distances = xp.einsum("bnd,bnd->bn", offsets, offsets)
        nearest = distances if nearest is None else xp.minimum(nearest, distances)
        weights = batch.weights
        if resolution is not None:
            weights = weights * (nearest > resolution**2)
            unfinished = weights.sum(axis=1) > sliver
            if not unfinished.any():
                break
            enough += unfinished
        pull = weights * nearest
    return xp.stack(seeds, axis=1), enough


def _lloyd(batch: Batch, seeds: Array, ks: Sequence[int], steps: int) -> Runs:
    """Run r starts from the first `ks[r]` seeds. A centre that loses all its points stays where it is."""
    xp, (b, k, d), r = batch.xp, seeds.shape, len(ks)
    slots = xp.arange(k)
    absent = xp.where(slots < xp.asarray(ks)[:, None], 0.0, UNUSED)
    weighted = (batch.lifted * batch.weights[..., None]).transpose(0, 2, 1)
    centres, labels = xp.repeat(seeds[:, None], r, axis=1), xp.full((b, 1, r), -1)
    for step in range(steps + 1):
        planes = xp.concatenate([-2 * centres, ((centres**2).sum(axis=3) + absent)[..., None]], axis=3)
        scores = (batch.lifted @ planes.reshape(b, r * k, d + 1).transpose(0, 2, 1)).reshape(b, -1, r, k)
        previous, labels = labels, scores.argmin(axis=3)
        if step == steps or not (labels != previous).any():
            break
        members = xp.eye(k).take(labels, axis=0).reshape(b, -1, r * k)
        totals = (weighted @ members).transpose(0, 2, 1).reshape(b, r, k, d + 1)
        sizes = totals[..., d:]
        centres = xp.where(sizes > 0, totals[..., :d] / xp.maximum(sizes, 1e-300), centres)
    losses = xp.take_along_axis(scores, labels[..., None], axis=3)[..., 0] + batch.norms[..., None]
    return Runs(centres, labels, xp.maximum(losses, 0))
