"""Whether categories have an order, which a trend needs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from unchart.notation.dates import read_dates
from unchart.notation.numbers import parse_number
from unchart.schema.result import Coordinate


def order_of(names: Sequence[Coordinate], joined: bool) -> int:
    """1 or -1 if the categories run forwards or backwards in time or size, 0 if they have no order."""
    return _direction(tuple(str(name) for name in names if name is not None)) or int(joined)


@lru_cache(maxsize=16)  # the series of a chart share their categories
def _direction(texts: tuple[str, ...]) -> int:
    for run in _runs(texts):
        steps = np.diff(run[: len(texts)])
        if len(steps) >= max(1, 0.7 * len(texts) - 1) and max((steps > 0).mean(), (steps < 0).mean()) > 0.85:
            return 1 if (steps > 0).mean() > 0.5 else -1
    return 0


def _runs(texts: tuple[str, ...]) -> Iterator[list[float]]:
    """The categories as numbers, then as dates."""
    counted = [parse_number(text.replace("–", "-").split("/")[0].split("-")[0].rstrip("+")) for text in texts]
    yield [number.value for number in counted if number]
    for dates in read_dates([*texts, "1900"])[:1]:
        yield [day for day in dates.days if day is not None]
