"""Carrying a fit made on a sample over to the whole set, a slice of rows at a time."""

from collections.abc import Iterator

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster import estimators, mixture
from unchart.cluster.device import Backend
from unchart.cluster.kmeans import Batch
from unchart.cluster.problem import Fit, Sample

LLOYD_STEPS = 20  # the start is already settled on a sample
EM_STEPS = 3
SLICE_CELLS = 2**21  # numbers in the largest array made for one slice, at least


def lloyd(sample: Sample, start: Floats, backend: Backend) -> Fit:
    if backend.name != "cupy":
        return estimators.kmeans(sample, start, LLOYD_STEPS, backend.name)
    from unchart.cluster import cuda

    return cuda.lloyd(sample, start, LLOYD_STEPS)


def mixture_of(sample: Sample, tuned: Sample, labels: Ints, backend: Backend) -> Fit:
    """EM steps over all of `sample`, starting from the clusters that `labels` make of `tuned`."""
    xp, k, d = backend.xp, int(labels.max()) + 1, sample.points.shape[1]
    batch = Batch.of([tuned], xp)
    floor, lifted = mixture.variance_floor(batch, None), mixture.features(xp, batch.points)
    totals = mixture.moments(lifted, batch.weights, xp.eye(k).take(xp.asarray(labels), axis=0)[None, :, None])
    found = np.empty(len(sample.points), dtype=np.int32)
    for _ in range(EM_STEPS):
        planes, totals = mixture.maximise(xp, totals, d, floor)[1], xp.zeros_like(totals)
        for rows in _slices(len(found), max(k, totals.shape[3]), backend):
            lifted = mixture.features(xp, xp.asarray(sample.points[rows])[None] - batch.origins)
            shares = mixture.expect(xp, lifted, planes)[0]
            totals += mixture.moments(lifted, xp.asarray(sample.weights[rows])[None], shares)
            found[rows] = backend.to_host(shares[0, :, 0].argmax(axis=1))
    return Fit(backend.to_host(mixture.maximise(xp, totals, d, floor)[0][0, 0] + batch.origins[0]), found)


def by_neighbour(sample: Sample, tuned: Sample, fit: Fit, backend: Backend) -> Fit:
    """Each point takes the cluster of the nearest point of `tuned`, which keeps clusters of any shape."""
    xp = backend.xp
    known = xp.asarray(tuned.points.astype(sample.points.dtype))
    halves = (known**2).sum(axis=1) / 2
    nearest = np.empty(len(sample.points), dtype=np.int32)
    for rows in _slices(len(nearest), len(known), backend):
        nearest[rows] = backend.to_host((xp.asarray(sample.points[rows]) @ known.T - halves).argmax(axis=1))
    return Fit(fit.centers, fit.labels[nearest], None if fit.noise is None else fit.noise[nearest])


def _slices(count: int, width: int, backend: Backend) -> Iterator[slice]:
    size = max(max(backend.batch_cells, SLICE_CELLS) // width, 1)
    return (slice(start, start + size) for start in range(0, count, size))
