"""Weighted Gaussian mixtures by EM, batched like `kmeans` and started from its runs.

A Gaussian's log density is linear in the features `[1, x, x xT]`, and the M step needs only their weighted sums, so
each step is one matrix product over all samples, runs and components.
"""

import math
from typing import Any

from unchart.cluster.kmeans import UNUSED, Batch, Runs
from unchart.cluster.problem import Array

FULL_DIMENSIONS = 8  # beyond this, covariances are diagonal: full ones need more points than a sample has
RIDGE = 1e-6  # of the mean variance, added to each: one colour repeated has no spread of its own
SETTLED = 1e-4  # gain in mean log likelihood at which a run stops
MAX_STEPS = 60


def refine(batch: Batch, start: Runs, resolution: float | None) -> Runs:
    """Mixtures grown from k-means runs. A point's loss is its negative log likelihood."""
    xp, (b, r, k, d) = batch.xp, start.centres.shape
    lifted, total = features(xp, batch.points), batch.weights.sum(axis=1)[:, None]
    floor = variance_floor(batch, resolution)
    totals = moments(lifted, batch.weights, xp.eye(k).take(start.labels, axis=0))
    record, settled = xp.full((b, r), -xp.inf), xp.zeros((b, r), dtype=bool)
    for _ in range(MAX_STEPS):
        centres, planes = maximise(xp, totals, d, floor)
        shares, likelihoods = expect(xp, lifted, planes)
        score = (batch.weights[:, None] @ likelihoods)[:, 0] / total
        settled, record = settled | (score - record < SETTLED), score
        if settled.all():
            break
        totals = xp.where(settled[..., None, None], totals, moments(lifted, batch.weights, shares))
    return Runs(centres, shares.argmax(axis=3), -likelihoods)


def parameters_each(d: int) -> int:
    """The free parameters of one component, with its share."""
    return 1 + d + (d * (d + 1) // 2 if d <= FULL_DIMENSIONS else d)


def variance_floor(batch: Batch, resolution: float | None) -> Array:
    """`(b,)`. Points a resolution apart are alike, so no component is narrower than a quarter of it."""
    spread = (batch.weights * batch.norms).sum(axis=1) / batch.weights.sum(axis=1) / batch.points.shape[2]
    return batch.xp.where(spread > 0, RIDGE * spread, 1.0) + ((resolution or 0) / 4) ** 2


def features(xp: Any, points: Array) -> Array:
    b, n, d = points.shape
    squares = (points[..., None] * points[..., None, :]).reshape(b, n, d * d) if d <= FULL_DIMENSIONS else points**2
    return xp.concatenate([xp.ones((b, n, 1)), points, squares], axis=2)


def moments(lifted: Array, weights: Array, shares: Array) -> Array:
    """`(b, r, k, features)`: each component's weighted sums, given its `(b, n, r, k)` shares of the points."""
    b, n, r, k = shares.shape
    return (shares.reshape(b, n, r * k).transpose(0, 2, 1) @ (lifted * weights[..., None])).reshape(b, r, k, -1)


def maximise(xp: Any, totals: Array, d: int, floor: Array) -> tuple[Array, Array]:
    """The components' means, and the coefficients that turn features into their weighted log densities."""
    sizes = xp.maximum(totals[..., :1], 1e-300)
    centres, squares = totals[..., 1 : d + 1] / sizes, totals[..., d + 1 :] / sizes
    floor = floor[:, None, None, None]
    if d <= FULL_DIMENSIONS:
        covariances = squares.reshape(*centres.shape, d) - centres[..., None] * centres[..., None, :]
        covariances += floor[..., None] * xp.eye(d)
        inverses, log_volumes = xp.linalg.inv(covariances), xp.linalg.slogdet(covariances)[1]
        linear, quadratic = (inverses @ centres[..., None])[..., 0], inverses.reshape(squares.shape)
    else:
        variances = xp.maximum(squares - centres**2, 0) + floor
        linear, quadratic, log_volumes = centres / variances, 1 / variances, xp.log(variances).sum(axis=3)
    priors = xp.log(sizes[..., 0]) - xp.log(sizes.sum(axis=2))
    constants = priors - ((linear * centres).sum(axis=3) + log_volumes + d * math.log(2 * math.pi)) / 2
    constants = xp.where(totals[..., 0] > 0, constants, -UNUSED)
    return centres, xp.concatenate([constants[..., None], linear, -quadratic / 2], axis=3)


def expect(xp: Any, lifted: Array, planes: Array) -> tuple[Array, Array]:
    """Each component's `(b, n, r, k)` share of each point, and the `(b, n, r)` log likelihoods."""
    b, r, k, _ = planes.shape
    logs = (lifted @ planes.reshape(b, r * k, -1).transpose(0, 2, 1)).reshape(b, -1, r, k)
    peaks = logs.max(axis=3, keepdims=True)
    logs -= peaks
    shares = xp.exp(xp.maximum(logs, -50)) * (logs > -50)  # far tails would be slow subnormal numbers
    sums = shares.sum(axis=3, keepdims=True)
    return shares / sums, (peaks + xp.log(sums))[..., 0]
