"""Single fits through scikit-learn, or through cuML, which mirrors it. Both are imported on first use."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster.mixture import FULL_DIMENSIONS, RIDGE
from unchart.cluster.problem import Fit, Sample, Settings, draw

DIRICHLET_POINTS = 600  # drawn by weight, since scikit-learn's mixtures take none
DIRICHLET_STEPS = 150
PRIOR_WIDTH = 0.5  # of the whole variance: narrower components survive as shreds of a cluster
WEIGHT_STEPS = 1000  # DBSCAN's core weight is a whole number, so weights are scaled to make it this one


def kmeans(sample: Sample, start: Floats, steps: int, backend: str) -> Fit:
    """Lloyd's steps from the given centres."""
    extra = {"output_type": "numpy"} if backend == "cuml" else {"tol": 0}  # a tolerance costs a copy of the points
    start = start.astype(sample.points.dtype)
    model = _library(backend).KMeans(n_clusters=len(start), init=start, n_init=1, max_iter=steps, **extra)
    with _settling_for_less():
        model.fit(sample.points, sample_weight=sample.weights.astype(sample.points.dtype))
    return Fit(np.asarray(model.cluster_centers_, dtype=float), np.asarray(model.labels_))


def dbscan(sample: Sample, radius: float, core_weight: float, backend: str) -> Ints:
    """Labels, with -1 for noise."""
    extra = {"output_type": "numpy"} if backend == "cuml" else {}
    model = _library(backend).DBSCAN(eps=radius, min_samples=WEIGHT_STEPS, **extra)
    weights = sample.weights * (WEIGHT_STEPS / core_weight * (1 + 1e-6))
    return np.array(model.fit(sample.points - sample.points[0], sample_weight=weights).labels_, dtype=int)


def dirichlet_mixture(sample: Sample, settings: Settings) -> Fit:
    """A Dirichlet-process mixture, which leaves empty the components that it does not need."""
    from sklearn.mixture import BayesianGaussianMixture

    origin, d = sample.points.mean(axis=0), sample.points.shape[1]
    count = min(DIRICHLET_POINTS, round(sample.weights.sum() / sample.weights.min()))  # copies are no new evidence
    drawn = sample.points[draw(sample.weights, count)] - origin
    most = min(settings.k or settings.max_k, len(np.unique(drawn, axis=0)))
    if most == 1:
        return Fit(drawn.mean(axis=0, keepdims=True) + origin, np.zeros(len(sample.points), dtype=int))
    spread = drawn.var(axis=0) + RIDGE * drawn.var(axis=0).mean()
    width = spread * PRIOR_WIDTH
    model = BayesianGaussianMixture(
        n_components=most,
        covariance_type="full" if d <= FULL_DIMENSIONS else "diag",
        covariance_prior=np.diag(width) if d <= FULL_DIMENSIONS else width,
        mean_precision_prior=1e-3,  # the default pulls far clusters towards the middle and merges them
        reg_covar=RIDGE * spread.mean() + ((settings.resolution or 0) / 4) ** 2,
        max_iter=DIRICHLET_STEPS,
        random_state=0,
    )
    with _settling_for_less():
        model.fit(drawn)
    return Fit(model.means_ + origin, model.predict(sample.points - origin))


def _library(backend: str) -> Any:
    return import_module("cuml.cluster" if backend == "cuml" else "sklearn.cluster")


@contextmanager
def _settling_for_less() -> Iterator[None]:
    """Steps are bounded on purpose, and empty clusters are dropped afterwards, so neither is worth a warning."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
