"""The trend of plain values, as a caller gives them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats
from unchart.schema.errors import InvalidInput, TooLarge
from unchart.schema.trend import Place, Trend
from unchart.trend.series import of_series

MAX_VALUES = 1_000_000
LARGEST = 1e100  # magnitudes from its inverse up to it leave room for every difference and ratio
SECONDS_A_DAY = 86_400


def of_values(
    y: Sequence[float | None] | NDArray[Any],
    x: Sequence[Place] | NDArray[Any] | None = None,
    name: str | None = None,
) -> Trend:
    """`None` and NaN are gaps. `x` holds numbers, ISO 8601 dates, or labels taken in the order given."""
    if len(y) > MAX_VALUES:
        raise TooLarge(f"There are {len(y):,} values, and the limit is {MAX_VALUES:,}. Send a sample of them.")
    values = _numbers(y, "values")
    if x is None:
        return of_series(np.arange(len(values)), values, name=name)
    if len(x) != len(values):
        raise InvalidInput(f"There are {len(values)} values but {len(x)} in x. Give one x for each value.")
    places = x.tolist() if isinstance(x, np.ndarray) else x
    if not any(isinstance(place, str) for place in places):
        return of_series(_numbers(places, "x"), values, name=name)
    return of_series(_positions(places), values, labels=places, name=name)


def _numbers(given: Sequence[Place] | NDArray[Any], what: str) -> Floats:
    try:
        numbers = np.array(given, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidInput(f"`{what}` must be a flat list of numbers ({error}).") from None
    if numbers.ndim != 1:
        raise InvalidInput(f"`{what}` must be a flat list of numbers, not a table. Send one series.")
    if len(beyond := np.flatnonzero(np.abs(numbers) > LARGEST)):
        raise InvalidInput(f"`{what}` holds {numbers[beyond[0]]} at index {beyond[0]}. Use null for a missing value.")
    numbers[np.abs(numbers) < 1 / LARGEST] = 0
    return numbers


def _positions(places: Sequence[Place]) -> Floats:
    """Numbers if all are numbers, days if all are dates, and otherwise the order given."""
    try:
        return _numbers(places, "x")
    except InvalidInput:
        pass
    try:
        return np.array([np.nan if place is None else _days(str(place)) for place in places])
    except ValueError:
        return np.arange(len(places), dtype=float)


def _days(text: str) -> float:
    moment = datetime.fromisoformat(f"{text}-01" if len(text) == len("2020-03") else text)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / SECONDS_A_DAY
