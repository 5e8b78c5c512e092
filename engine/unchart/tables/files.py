"""A table from a .npy or CSV file."""

import io
import math
import os
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np

from unchart.arrays import Floats
from unchart.schema.errors import InvalidInput, TooLarge
from unchart.tables import spreadsheet
from unchart.tables.table import Table, check_shape, of_rows

MAX_BYTES = 2**31  # holds the largest table as float64


def read(
    source: bytes | os.PathLike[str], decimal: Literal[".", ","] | None = None, header: bool | None = None
) -> Table:
    """Read a .npy or CSV file, told apart by content. `decimal` and `header` settle a CSV that reads two ways."""
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        if size > MAX_BYTES:
            raise TooLarge(f"The table is over the limit of {MAX_BYTES >> 30} GB. Send it as float32 in a .npy file.")
        file.seek(0)
        is_npy = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
        file.seek(0)
        if is_npy:
            return of_rows(_read_npy(file, source, size))
        return spreadsheet.read(file.read(), decimal, header)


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
