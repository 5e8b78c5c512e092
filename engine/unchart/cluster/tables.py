"""A table of vectors, from a .npy or CSV file, from rows of numbers, or from a picture's colours."""

import io
import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Literal

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Floats, Rgb
from unchart.cluster.problem import Sample
from unchart.schema.errors import InvalidInput, TooLarge

MAX_ROWS = 2_000_000
MAX_COLUMNS = 128
MAX_BYTES = 2**31  # holds the largest table as float64
LARGEST = 1e15  # magnitude whose square, summed over a row, still fits in float32
COLOUR_BITS = 5  # a channel: colours that agree in these are one row


@dataclass(frozen=True, eq=False)
class Table:
    sample: Sample
    names: list[str]
    skipped: tuple[str, ...] = ()  # columns of text, such as ids


def read(source: bytes | os.PathLike[str], decimal: Literal[".", ","] | None = None) -> Table:
    """Read a .npy or CSV file, told apart by content. `decimal` settles a CSV whose numbers can be read two ways."""
    from unchart.cluster import spreadsheet

    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        if size > MAX_BYTES:
            raise TooLarge(f"The table is over the limit of {MAX_BYTES >> 30} GB. Send it as float32 in a .npy file.")
        file.seek(0)
        is_npy = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
        file.seek(0)
        if is_npy:
            return of_rows(_read_npy(file, source, size))
        return spreadsheet.read(file, decimal)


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


def _read_npy(file: BinaryIO, source: bytes | os.PathLike[str], size: int) -> Floats:
    """The array in place, without a copy. Its header is checked first, since it says how much to allocate."""
    formats = np.lib.format
    try:
        reader = formats.read_array_header_1_0 if formats.read_magic(file) == (1, 0) else formats.read_array_header_2_0
        shape, by_column, dtype = reader(file)
    except Exception:  # the header is Python source, and its parser raises many types
        raise InvalidInput("The .npy file's header is damaged. Save it again with numpy.save.") from None
    if dtype.kind not in "buif":
        raise InvalidInput(f"The .npy file holds {dtype}, not real numbers. Save an array of floats.")
    check_shape((*shape, 1) if len(shape) == 1 else shape)
    if not 0 < math.prod(shape) * dtype.itemsize <= size - file.tell():
        raise InvalidInput("The .npy file is cut short. Save or send it again.")
    if isinstance(source, bytes):
        flat = np.frombuffer(source, dtype, math.prod(shape), file.tell())
    else:
        flat = np.memmap(source, dtype, "r", file.tell(), math.prod(shape))
    return flat.reshape(shape, order="F" if by_column else "C")
