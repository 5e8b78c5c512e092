"""Seeded random choices."""

import math
import random
from collections.abc import Mapping
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice(random.Random):
    """The standard generator, with a NumPy one from the same seed in `arrays`.

    Every part of a figure shares one, so it also carries the `language` of the figure's words, empty for English.
    """

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.language = ""
        self.plain = False  # whether names are ordinary words, not code or formulae
        self.arrays = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def spread(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def count(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, small ones more often."""
        return min(int(self.spread(low, high + 1)), high)
