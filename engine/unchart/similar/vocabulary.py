"""SIFT descriptors as visual words: a k-means vocabulary, and a signature that places a descriptor within its word."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from unchart.arrays import Floats, Ints
from unchart.cluster import Sample, Settings, dimensions, fit_many

SHIPPED = Path(__file__).with_name("vocabulary.npz")
BITS = 64
TRUNK_POINTS = 6000  # descriptors that decide the first split; the clustering is meant for a few thousand at a time
POINTS_A_WORD = 40


def root_sift(descriptors: Floats) -> Floats:
    """Square roots of shares, on which Euclidean distance is Hellinger's and no single strong edge dominates."""
    return np.asarray(np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1)), np.float32)


@dataclass(frozen=True)
class Vocabulary:
    weights: Floats  # (128,): each dimension is multiplied by its weight before distances are taken
    centres: Floats  # (words, 128), weighted
    planes: Floats  # (128, BITS): each bit of a signature is the side of a plane through the word's centre

    @classmethod
    def fit(cls, descriptors: Floats, branches: int, leaves: int, weighted: bool = True) -> Self:
        """Up to `branches * leaves` words, by k-means within k-means on a sample of RootSIFT descriptors."""
        random = np.random.default_rng(0)
        points = random.permutation(descriptors)[: branches * leaves * POINTS_A_WORD].astype(float)
        weights: Floats = np.ones(points.shape[1])
        if weighted:
            weights = dimensions.recommend([dimensions.profile(column) for column in points[:TRUNK_POINTS].T])
        cells = _nearest(points * weights, _centres(points[:TRUNK_POINTS], branches, weights))[:, 0]
        centres = np.concatenate([_centres(points[cells == cell], leaves, weights) for cell in np.unique(cells)])
        planes = np.linalg.qr(random.normal(size=(len(weights), BITS)))[0]
        return cls(*(array.astype(np.float32) for array in (weights, centres, planes)))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **{name: array.astype(np.float16) for name, array in vars(self).items()})

    def words(self, descriptors: Floats, count: int = 1) -> Ints:
        """`(n, count)`: the nearest words of each descriptor."""
        return _nearest(descriptors * self.weights, self.centres, count)

    def signatures(self, descriptors: Floats, words: Ints) -> Ints:
        """64 bits for each descriptor. Few of them differ between two views of one spot (Hamming embedding)."""
        sides = (descriptors * self.weights - self.centres[words]) @ self.planes > 0
        return np.packbits(sides, axis=1).view("<u8")[:, 0]

    def histogram(self, words: Ints) -> Floats:
        """Each word's share of `words`."""
        return np.bincount(words.ravel(), minlength=len(self.centres)) / max(words.size, 1)


@cache
def shipped() -> Vocabulary:
    """Stored pictures are written in these words, so a new vocabulary needs a new `segment.FORMAT`."""
    with np.load(SHIPPED) as arrays:
        return Vocabulary(**{name: arrays[name].astype(np.float32) for name in arrays})


def _centres(points: Floats, k: int, weights: Floats) -> Floats:
    settings = Settings(method="kmeans", k=min(k, len(points)), weights=weights.tolist())
    return fit_many([Sample(points, np.ones(len(points)))], [settings])[0].centers * weights


def _nearest(points: Floats, centres: Floats, count: int = 1) -> Ints:
    closeness = points @ centres.T - (centres**2).sum(axis=1) / 2
    nearest = np.empty((len(points), count), np.int64)
    for rank in range(count):
        nearest[:, rank] = closeness.argmax(axis=1)
        closeness[np.arange(len(points)), nearest[:, rank]] = -np.inf
    return nearest
