"""From samples and settings to clusterings: batching, the choice of method and k, and a tidy result."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from unchart import offload
from unchart.arrays import Floats
from unchart.cluster import density, device, estimators, kmeans, mixture
from unchart.cluster.device import Backend
from unchart.cluster.problem import Clustering, Fit, Sample, Settings
from unchart.cluster.validity import Sweep
from unchart.schema.errors import InvalidInput

BATCHED = ("auto", "kmeans", "gmm")  # the other methods fit one sample at a time, which a device does no faster


def fit_many(samples: Sequence[Sample], settings: Sequence[Settings]) -> list[Clustering]:
    """Cluster each sample under its own settings. The same sample gives the same answer in any batch.

    Meant for up to a few thousand points a sample; `analysis.analyse` takes more.
    """
    problems = list(zip(samples, settings, strict=True))
    batchable = problems and all(wanted.method in BATCHED for wanted in settings)
    return (batchable and offload.attempt(offload.PALETTES, problems)) or fit_grouped(problems, device.CPU)


def fit_grouped(problems: Sequence[tuple[Sample, Settings]], backend: Backend) -> list[Clustering]:
    """One batch for the samples of each dimension and settings."""
    groups: dict[tuple[Settings, int], list[int]] = defaultdict(list)
    for index, (sample, wanted) in enumerate(problems):
        groups[wanted, sample.points.shape[1]].append(index)
    results: dict[int, Clustering] = {}
    for (wanted, _), indices in groups.items():
        found = fit_on([problems[index][0] for index in indices], wanted, backend)
        results.update(zip(indices, found, strict=True))
    return [results[index] for index in range(len(problems))]


def fit_on(samples: Sequence[Sample], settings: Settings, backend: Backend) -> list[Clustering]:
    """Cluster samples of one dimension on one backend."""
    scales = settings.scales(samples[0].points.shape[1])
    scaled = [_prepared(sample, scales) for sample in samples]
    name = backend.name
    if settings.method == "dpgmm":
        fits, name = [estimators.dirichlet_mixture(sample, settings) for sample in scaled], "cpu"
    elif settings.method == "optics":
        fits, name = [density.optics(sample, settings) for sample in scaled], "cpu"
    elif settings.method == "dbscan":
        name = "cuml" if name == "cuml" else "cpu"
        fits = [density.dbscan(sample, settings, name) for sample in scaled]
    else:
        fits = [fit for part in _parts(scaled, settings, backend) for fit in _fit_batch(part, settings, backend)]
        if backend.one_by_one and settings.method != "gmm":
            fits = [_through_cuml(sample, fit) for sample, fit in zip(scaled, fits, strict=True)]
        elif name == "cuml":
            name = "cupy"
    return [tidy(sample, fit, scales, name) for sample, fit in zip(samples, fits, strict=True)]


def sweeps(samples: Sequence[Sample], settings: Settings, backend: Backend) -> Iterator[tuple[Sweep, Floats]]:
    """Each sample clustered at every k up to `max_k`, with the `(runs, k, d)` centres."""
    batch = kmeans.Batch.of(samples, backend.xp)
    runs = _runs(batch, range(1, settings.max_k + 1), settings)
    centres, labels = backend.to_host(runs.centres + batch.origins[:, None]), backend.to_host(runs.labels)
    losses = backend.to_host(batch.weights[:, None] @ runs.losses)[:, 0]
    each = mixture.parameters_each(centres.shape[-1])
    for index, sample in enumerate(samples):
        n = len(sample.weights)
        most = n if sample.weights.max() > 1 else max(n - 1, 1)  # a cluster for each lone point says nothing
        likelihood = losses[index, :most] if settings.method == "gmm" else None
        yield Sweep(sample, labels[index, :n, :most], likelihood, each), centres[index]


def tidy(sample: Sample, fit: Fit, scales: Floats, backend: str) -> Clustering:
    """Drop empty clusters, put the heaviest first, and bring the centres back to the points' own units."""
    sizes = np.bincount(fit.labels, sample.weights, len(fit.centers)).astype(float)
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    ranks = np.zeros(len(sizes), dtype=np.int32)
    ranks[kept] = np.arange(len(kept))
    centres = fit.centers / np.where(scales > 0, scales, 1)
    for ignored in np.flatnonzero(scales == 0):
        sums = np.bincount(fit.labels, sample.weights * sample.points[:, ignored], len(sizes))
        centres[:, ignored] = sums / np.maximum(sizes, 1e-300)
    return Clustering(centres[kept], ranks[fit.labels], sizes[kept], backend, fit.noise)


def _prepared(sample: Sample, scales: Floats) -> Sample:
    points, weights = sample.points * scales, np.asarray(sample.weights, dtype=float)
    if len(weights) == 0 or not (weights.min() >= 0 and 0 < weights.sum() < np.inf and np.isfinite(points).all()):
        raise InvalidInput("Clustering needs finite points, and weights that are not negative and not all zero.")
    return Sample(points, np.maximum(weights, 1e-12 * weights.max()))  # a weightless point still gets a label


def _parts(samples: list[Sample], settings: Settings, backend: Backend) -> Iterator[list[Sample]]:
    """As many samples at a time as the backend has room for."""
    cells = max(len(sample.weights) for sample in samples) * (settings.k or settings.max_k**2)
    size = max(backend.batch_cells // cells, 1)
    return (samples[start : start + size] for start in range(0, len(samples), size))


def _fit_batch(samples: list[Sample], settings: Settings, backend: Backend) -> list[Fit]:
    by_resolution = settings.method in ("auto", "kmeans") and settings.select == "auto"
    if settings.k is not None:
        batch = kmeans.Batch.of(samples, backend.xp)
        runs = _runs(batch, [settings.k], settings)
        centres, labels = runs.centres[:, 0], runs.labels[..., 0]
    elif by_resolution and settings.resolution is not None:
        batch = kmeans.Batch.of(samples, backend.xp)
        centres, labels = kmeans.cover(batch, settings.resolution, settings.max_k)
    else:
        return [chosen(sweep, centres, settings) for sweep, centres in sweeps(samples, settings, backend)]
    found = zip(samples, backend.to_host(centres + batch.origins), backend.to_host(labels), strict=True)
    return [Fit(centres, labels[: len(sample.weights)]) for sample, centres, labels in found]


def chosen(sweep: Sweep, centres: Floats, settings: Settings) -> Fit:
    """The run of a sweep that the settings' selector picks."""
    k = sweep.choose(settings.select)
    return Fit(centres[k - 1, :k], sweep.labels[:, k - 1])


def _runs(batch: kmeans.Batch, ks: Sequence[int], settings: Settings) -> kmeans.Runs:
    runs = kmeans.sweep(batch, ks)
    return mixture.refine(batch, runs, settings.resolution) if settings.method == "gmm" else runs


def _through_cuml(sample: Sample, fit: Fit) -> Fit:
    return estimators.kmeans(sample, fit.centers[np.unique(fit.labels)], kmeans.MAX_STEPS, "cuml")
