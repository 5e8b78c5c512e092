"""Measures of a clustering at each k, and the k that each one picks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster import kmeans
from unchart.cluster.problem import Sample, Selector, means, squared_distances

REFERENCES = 3  # uniform samples behind the gap statistic
REFERENCE_POINTS = 300
GAP_SLACK = 0.1  # in log inertia: about two standard errors of a reference of that size
RS_GAIN = 0.25  # share of the unexplained variance that a further cluster must explain
NO_STRUCTURE = 0.25  # silhouette below which the points are one cloud (Kaufman and Rousseeuw)
EXACT = 1e-9  # share of the variance left at which a fit is perfect
VOTERS: tuple[Selector, ...] = ("elbow", "silhouette", "bic")


@dataclass(frozen=True)
class Sweep:
    """One sample clustered at k = 1, 2, ... Every measure is an array over those k, NaN where it is undefined."""

    sample: Sample
    labels: Ints  # (n, number of k)
    losses: Floats | None = None  # a mixture's negative log likelihood at each k
    parameters_each: int = 0  # of a mixture's component

    @cached_property
    def ks(self) -> Ints:
        return np.arange(1, self.labels.shape[1] + 1)

    @cached_property
    def _clusters(self) -> list[tuple[Floats, Floats, Floats]]:
        """At each k: the weighted `(k, n)` membership, the centres, and each point's squared distance to its own."""
        found = []
        for column in self.labels.T:
            present, labels = np.unique(column, return_inverse=True)
            centres = means(self.sample, labels, len(present))
            members = (labels == np.arange(len(present))[:, None]) * self.sample.weights
            found.append((members, centres, ((self.sample.points - centres[labels]) ** 2).sum(axis=1)))
        return found

    @cached_property
    def inertia(self) -> Floats:
        inertia = np.array([self.sample.weights @ squares for _, _, squares in self._clusters])
        floored: Floats = np.maximum(inertia, max(EXACT * inertia[0], 1e-300))
        return floored

    @cached_property
    def rs(self) -> Floats:
        """R squared: the share of the variance that lies between clusters."""
        explained: Floats = 1 - self.inertia / self.inertia[0]
        return explained

    @cached_property
    def silhouette(self) -> Floats:
        """Exactly the mean silhouette of the points repeated by their weights."""
        weights = self.sample.weights
        unit = min(float(weights.min()), 1.0)  # the weight of the point itself, left out of its own cluster
        distances = np.sqrt(squared_distances(self.sample.points, self.sample.points))
        scores = np.full(len(self.ks), np.nan)
        for index, (members, centres, _) in enumerate(self._clusters):
            if len(centres) > 1:
                sums, sizes, own = members @ distances, members.sum(axis=1), members > 0
                company = sizes @ own - unit
                inside = (sums * own).sum(axis=0) / np.maximum(company, 1e-300)
                outside = np.where(own, np.inf, sums / sizes[:, None]).min(axis=0)
                each = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-300)
                scores[index] = np.average(np.where(company > 0, each, 0), weights=weights)
        return scores

    @cached_property
    def davies_bouldin(self) -> Floats:
        scores = np.full(len(self.ks), np.nan)
        for index, (members, centres, squares) in enumerate(self._clusters):
            if len(centres) > 1:
                radii = members @ np.sqrt(squares) / members.sum(axis=1)
                apart = np.sqrt(squared_distances(centres, centres))
                np.fill_diagonal(apart, np.inf)
                scores[index] = ((radii[:, None] + radii) / np.maximum(apart, 1e-150)).max(axis=1).mean()
        return scores

    @cached_property
    def sd(self) -> Floats:
        """Halkidi's SD index: scatter within clusters plus closeness of centres, balanced at the largest k."""
        scatter, closeness = np.full((2, len(self.ks)), np.nan)
        for index, (members, centres, _) in enumerate(self._clusters):
            offsets = self.sample.points - centres[members.argmax(axis=0)]
            scatter[index] = np.linalg.norm(members @ offsets**2 / members.sum(axis=1)[:, None], axis=1).mean()
            if len(centres) > 1:
                apart = np.sqrt(squared_distances(centres, centres))
                nearest = max(apart[~np.eye(len(centres), dtype=bool)].min(), 1e-150)
                closeness[index] = apart.max() / nearest * (1 / apart.sum(axis=1)).sum()
        balance = closeness[np.isfinite(closeness)][-1:].sum()
        index_sd: Floats = balance * scatter / max(scatter[0], 1e-300) + closeness
        return index_sd

    @cached_property
    def gap(self) -> Floats:
        """Tibshirani's gap statistic, against uniform points in the box of the principal axes."""
        centred = self.sample.points - self.sample.points.mean(axis=0)
        sides = np.ptp(centred @ np.linalg.eigh(centred.T @ centred)[1], axis=0)
        count = max(min(len(centred), REFERENCE_POINTS), 4 * len(self.ks))
        clouds = np.random.default_rng(0).random((REFERENCES, count, len(sides))) * sides
        batch = kmeans.Batch.of([Sample(cloud, np.ones(count)) for cloud in clouds], np)
        expected = np.log(kmeans.sweep(batch, self.ks.tolist()).losses.mean(axis=1) + 1e-300).mean(axis=0)
        gaps: Floats = expected - np.log(self.inertia / self.sample.weights.sum())
        return gaps

    @cached_property
    def aic(self) -> Floats:
        return self._criterion(2.0)

    @cached_property
    def bic(self) -> Floats:
        return self._criterion(float(np.log(self._count)))

    @property
    def _count(self) -> float:
        """The number of observations. Copies of a point are no new evidence, so weights only share it out."""
        return max(len(self.sample.weights), 2)

    def _criterion(self, price: float) -> Floats:
        """Without a mixture, the likelihood is that of equal round Gaussians which each own their points."""
        total, d = float(self.sample.weights.sum()), self.sample.points.shape[1]
        if self.losses is not None:
            losses, parameters = self.losses / total, self.ks * self.parameters_each - 1
        else:
            shares = [members.sum(axis=1) / total for members, _, _ in self._clusters]
            entropy = np.array([-share @ np.log(share) for share in shares])
            losses = entropy + d / 2 * (np.log(2 * np.pi * self.inertia / (total * d)) + 1)
            parameters = self.ks * (d + 1)
        criterion: Floats = 2 * self._count * losses + price * parameters
        return criterion

    def choose(self, selector: Selector) -> int:
        """The k that a selector picks. `auto` is the median of three that fail in different ways."""
        if len(self.ks) == 1 or self.inertia[0] <= 1e-300:
            return 1
        if selector == "auto":
            return sorted(self.choose(voter) for voter in VOTERS)[len(VOTERS) // 2]
        return 1 + _PICKS[selector](self)


def _elbow(sweep: Sweep) -> int:
    """Where the fall in log inertia slows the most."""
    falls = -np.diff(np.log(sweep.inertia))
    if sweep.rs[-1] >= 1 - 2 * EXACT:
        return int(np.argmax(sweep.rs >= 1 - 2 * EXACT))
    return 1 + int(np.argmax(falls[:-1] - falls[1:])) if len(falls) > 1 else 1


def _rs(sweep: Sweep) -> int:
    """The last k that explains much of what the one before left."""
    worthwhile = np.flatnonzero(np.diff(sweep.rs) > RS_GAIN * (1 - sweep.rs[:-1]))
    return 1 + int(worthwhile[-1]) if len(worthwhile) else 0


def _silhouette(sweep: Sweep) -> int:
    return int(np.argmax(np.nan_to_num(sweep.silhouette, nan=NO_STRUCTURE)))


def _least(scores: Floats) -> int:
    return int(np.argmin(np.nan_to_num(scores, nan=np.inf)))


_PICKS: dict[str, Callable[[Sweep], int]] = {
    "elbow": _elbow,
    "silhouette": _silhouette,
    "gap": lambda sweep: int(np.argmax(sweep.gap >= sweep.gap.max() - GAP_SLACK)),
    "aic": lambda sweep: _least(sweep.aic),
    "bic": lambda sweep: _least(sweep.bic),
    "davies_bouldin": lambda sweep: _least(sweep.davies_bouldin),
    "sd": lambda sweep: _least(sweep.sd),
    "rs": _rs,
}
MEASURES = ("inertia", "silhouette", "gap", "aic", "bic", "davies_bouldin", "sd", "rs")
