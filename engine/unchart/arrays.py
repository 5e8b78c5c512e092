"""The array types that stages share."""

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
