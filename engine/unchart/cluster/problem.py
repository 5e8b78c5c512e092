"""What is clustered, how, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from unchart.arrays import Floats, Ints, Mask
from unchart.schema.errors import InvalidOptions

Method = Literal["auto", "kmeans", "gmm", "dpgmm", "dbscan", "optics"]
Selector = Literal["auto", "elbow", "silhouette", "gap", "aic", "bic", "davies_bouldin", "sd", "rs"]
Array: TypeAlias = Any  # a NumPy or a CuPy array


@dataclass(frozen=True, eq=False)
class Sample:
    points: Floats  # (n, d)
    weights: Floats  # (n,): a point of weight 3 counts as three points


@dataclass(frozen=True)
class Settings:
    method: Method = "auto"
    k: int | None = None
    select: Selector = "auto"
    max_k: int = 12
    resolution: float | None = None  # the distance within which points count as alike
    weights: Sequence[float] | None = None  # each dimension is multiplied by its weight

    def __post_init__(self) -> None:
        if self.weights is not None:
            object.__setattr__(self, "weights", tuple(self.weights))  # settings are keys: they group a batch

    def scales(self, dimensions: int) -> Floats:
        if self.weights is None:
            return np.ones(dimensions)
        if len(self.weights) != dimensions:
            raise InvalidOptions(
                f"cluster.weights has {len(self.weights)} numbers for {dimensions} dimensions. Give one for each."
            )
        return np.array(self.weights, dtype=float)


@dataclass(frozen=True, eq=False)
class Fit:
    """A method's answer, in the space that it was given. Some clusters may be empty."""

    centers: Floats
    labels: Ints
    noise: Mask | None = None


@dataclass(frozen=True, eq=False)
class Clustering:
    """Clusters come heaviest first, and none is empty."""

    centers: Floats  # (k, d), in the points' own units
    labels: Ints  # (n,)
    sizes: Floats  # (k,): the weight of each cluster
    backend: str
    noise: Mask | None = None  # the points that a density method left out; they carry the nearest cluster's label


def means(sample: Sample, labels: Ints, k: int) -> Floats:
    """The `(k, d)` weighted mean of each cluster; zero for an empty one."""
    members = (labels == np.arange(k)[:, None]) * sample.weights
    centres: Floats = members @ sample.points / np.maximum(members.sum(axis=1, keepdims=True), 1e-300)
    return centres


def squared_distances(points: Floats, others: Floats) -> Floats:
    """`(n, m)`. Both are first moved near the origin, where the expansion of the square keeps its digits."""
    a, b = points - others[0], others - others[0]
    squares: Floats = np.maximum((a * a).sum(axis=1)[:, None] - 2 * a @ b.T + (b * b).sum(axis=1), 0)
    return squares


def thinned(sample: Sample, size: int) -> Sample:
    """At most `size` points with the same total weight: drawn in proportion to their weights, always the same way."""
    if len(sample.points) <= size:
        return sample
    rows, counts = np.unique(draw(sample.weights, size), return_counts=True)
    return Sample(sample.points[rows].astype(float), counts * (float(sample.weights.sum()) / size))


def draw(weights: Floats, size: int) -> Ints:
    """`size` rows, one from each equal slice of the total weight."""
    ends = np.cumsum(weights, dtype=float)
    marks = (np.arange(size) + np.random.default_rng(0).random(size)) * (ends[-1] / size)
    rows: Ints = np.searchsorted(ends, marks).clip(max=len(ends) - 1)
    return rows
