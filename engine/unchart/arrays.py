"""The array types that stages share, and a few small operations on them."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Element = TypeVar("Element", bound=np.generic)
Rgb: TypeAlias = NDArray[np.uint8]  # (rows, columns, 3)
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]


def upright(image: NDArray[Element], horizontal: bool) -> NDArray[Element]:
    """A view in which values run along the rows, as they do in a chart that is not `horizontal`."""
    return image.swapaxes(0, 1) if horizontal else image


def share(part: Mask, whole: Mask, padding: float = 1) -> float:
    """How much of `whole` is also in `part`. `padding` is added to the whole, so that a few pixels decide nothing."""
    return int(np.count_nonzero(part & whole)) / (int(np.count_nonzero(whole)) + padding)


def components(linked: Mask) -> list[list[int]]:
    """The connected groups of an `(n, n)` relation, in order. On a few items SciPy's spends 0.3 ms on its checks."""
    heads = list(range(len(linked)))

    def head_of(item: int) -> int:
        while heads[item] != item:
            heads[item] = item = heads[heads[item]]
        return item

    for first, second in np.argwhere(linked).tolist():
        low, high = sorted((head_of(first), head_of(second)))
        heads[high] = low
    groups: dict[int, list[int]] = {}
    for item in range(len(heads)):
        groups.setdefault(head_of(item), []).append(item)
    return list(groups.values())
