"""Which dimensions hold clusters, and the weights that would bring them out."""

import math
from dataclasses import dataclass

import numpy as np

from unchart.arrays import Floats

BINS = 32
TAIL = 0.005  # share of the rows at each end that is left out of the range
FENCE = 3.0  # interquartile ranges beyond the quartiles from which a value is an outlier (Tukey's outer fence)
FEATURELESS = math.log(12) / 2  # nats: the entropy of uniform noise of unit variance. Gaussian noise has more.
LEAST_SCORE = 0.02  # so that, where no dimension stands out, the weights only standardise
OUTLIER_COST = 5  # a dimension with a fifth of its values beyond the fence is all tail
MANY_VALUES = 16  # distinct values from which a dimension is a measurement, not a flag or a code


@dataclass(frozen=True)
class Dimension:
    name: str
    rank: int
    entropy: float
    outliers: float
    distinct: int
    weight: float
    recommended_weight: float
    edges: list[float]
    histogram: list[list[int]]


@dataclass(frozen=True)
class Profile:
    entropy: float  # nats, of the values scaled to unit variance: low where they bunch
    outliers: float
    distinct: int
    spread: float
    edges: Floats

    @property
    def score(self) -> float:
        if self.spread == 0:
            return 0.0
        bunching = max(FEATURELESS - self.entropy, 0) + LEAST_SCORE
        variety = min(math.log(self.distinct) / math.log(MANY_VALUES), 1)
        return bunching * variety**2 * max(1 - OUTLIER_COST * self.outliers, 0.1)


def profile(values: Floats) -> Profile:
    low, first, third, high = np.quantile(values, [TAIL, 0.25, 0.75, 1 - TAIL])
    reach = FENCE * (third - first)
    outliers = float(((values < first - reach) | (values > third + reach)).mean()) if reach else 0.0
    if high - low <= 1e-12 * abs(high):
        return Profile(0.0, outliers, len(np.unique(values)), 0.0, low + np.linspace(-0.5, 0.5, BINS + 1))
    inner = values[(values >= low) & (values <= high)]
    spread, bins = float(values.clip(low, high).std()), min(BINS, math.ceil(math.sqrt(len(values))))
    shares = np.histogram(inner, bins, (low, high))[0] / max(len(inner), 1)
    entropy = float(-shares @ np.log(np.maximum(shares, 1e-12)) + math.log((high - low) / bins / spread))
    return Profile(entropy, outliers, len(np.unique(values)), spread, np.linspace(low, high, BINS + 1))


def recommend(profiles: list[Profile]) -> Floats:
    """Multipliers that give each dimension a variance in proportion to its score. The largest is 1."""
    weights = np.array([math.sqrt(each.score) / each.spread if each.spread else 0.0 for each in profiles])
    return weights / weights.max() if weights.any() else np.ones(len(weights))
