"""A table of vectors, from rows of numbers or from a picture's colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Rgb
from unchart.cluster.problem import Sample
from unchart.schema.errors import InvalidInput, TooLarge

MAX_ROWS = 2_000_000
MAX_COLUMNS = 128
LARGEST = 1e15  # magnitude whose square, summed over a row, still fits in float32
COLOUR_BITS = 5  # a channel: colours that agree in these are one row


@dataclass(frozen=True)
class TextColumn:
    name: str
    values: list[str]  # one a row


@dataclass(frozen=True, eq=False)
class Table:
    sample: Sample
    names: list[str]
    text_columns: list[TextColumn] = field(default_factory=list)
    skipped_lines: list[int] = field(default_factory=list)  # of a CSV file: those that are no row of data


def of_rows(rows: Sequence[Sequence[float]] | NDArray[Any], names: Sequence[str] | None = None) -> Table:
    try:
        points = np.asarray(rows, dtype=np.float32 if getattr(rows, "dtype", None) in ("f2", "f4", "u1") else float)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput("The vectors must be rows of numbers, all of one length.") from None
    points = points[:, None] if points.ndim == 1 else points
    check_shape(points.shape)
    if not -LARGEST <= points.min() <= points.max() <= LARGEST:
        row, column = np.unravel_index(np.argmin(np.abs(points) <= LARGEST), points.shape)
        raise InvalidInput(
            f"Row {row + 1}, column {column + 1} holds {points[row, column]}. "
            f"Every value must be a number within ±{LARGEST:g}: fill it in, or drop the row."
        )
    named = names or [f"column {index + 1}" for index in range(points.shape[1])]
    return Table(Sample(points, np.ones(len(points))), list(named))


def of_colours(rgb: Rgb) -> Table:
    """A row for each distinct colour, weighted by its pixels."""
    pixels = rgb.reshape(-1, 3)
    bins = np.ravel_multi_index(tuple((pixels >> (8 - COLOUR_BITS)).T), (2**COLOUR_BITS,) * 3)
    counts = np.bincount(bins)
    used = np.flatnonzero(counts)
    colours = np.column_stack([np.bincount(bins, channel)[used] for channel in pixels.T]) / counts[used, None]
    return Table(Sample(colours, counts[used].astype(float)), ["red", "green", "blue"])


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InvalidInput(f"The table's shape is {shape}. Send at least one vector, with one vector a row.")
    if shape[0] > MAX_ROWS:
        raise TooLarge(f"The table has more than {MAX_ROWS:,} rows, which is the limit. Send a sample of them.")
    if shape[1] > MAX_COLUMNS:
        raise TooLarge(f"The table has {shape[1]} columns, and the limit is {MAX_COLUMNS}. Drop or project some.")
