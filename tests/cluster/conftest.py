from collections.abc import Callable

import numpy as np
import pytest

from unchart.cluster import Sample

CENTRES = np.array([[0, 0, 0], [14, 2, 0], [3, 15, 5], [20, 18, -9], [-12, 8, 12]], dtype=float)


@pytest.fixture(scope="session")
def blobs() -> Callable[..., Sample]:
    """Five blobs of unit spread. Row i belongs to blob i % 5, and weighs from 1 to `heaviest`."""

    def make(count: int = 300, seed: int = 0, heaviest: int = 1, spread: float = 1.0) -> Sample:
        chance = np.random.default_rng(seed)
        points = CENTRES[np.arange(count) % 5] + chance.normal(0, spread, (count, 3))
        return Sample(points, chance.integers(1, heaviest + 1, count).astype(float))

    return make
