"""One-to-one pairing of marks with the texts near them."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from unchart.arrays import Floats


def cheapest_pairs(costs: Floats, most: float, unpaired: float) -> list[tuple[int, int]]:
    """Rows and columns that cost under `most`. Leaving a row without a column costs `unpaired` times that."""
    rows, columns = linear_sum_assignment(np.minimum(costs, unpaired * most))
    return [(int(i), int(j)) for i, j in zip(rows, columns, strict=True) if costs[i, j] < most]
