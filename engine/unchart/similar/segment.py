"""An immutable run of items as a few flat arrays, and its form as a file that can be memory-mapped.

A file is `MAGIC`, the format and the header's length (little-endian uint32 each), a JSON header that gives each array's
offset and length, and the arrays.
"""

import json
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
from numpy.typing import NDArray

from unchart.arrays import Ints, Mask
from unchart.schema.errors import InvalidInput, UnreadableCollection
from unchart.similar.index import POSTING, postings_of
from unchart.similar.items import Item, Part, Table
from unchart.similar.look import FEATURE

MAGIC = b"UNCHARTS"
FORMAT = 1  # also stands for the vocabulary and the scans, in whose terms the arrays are written
ALIGNMENT = 64  # bytes: a cache line
TABLES: tuple[Table, ...] = get_args(Table)

_PREAMBLE = struct.Struct("<8sII")
_TYPES: dict[str, Any] = {  # by the last word of an array's name
    **dict.fromkeys(["series", "radial", "linear"], "<f4"),
    **dict.fromkeys(["thumbnail", "names", "notes"], "u1"),
    **dict.fromkeys(["starts", "owners"], "<i8"),
    **{"keys": "<u8", "features": FEATURE, "postings": POSTING},
}


@dataclass(frozen=True)
class Segment:
    """Array `a` holds rows end to end, and `a.starts` says where. Row `r` of a table is of item `table.owners[r]`."""

    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def of(cls, items: Sequence[Item]) -> Self:
        keys = np.frombuffer(b"".join(item.key for item in items), "<u8")
        _refuse_repeats(items, keys)
        arrays = {"keys": keys} | _texts("names", [[item.id, item.label] for item in items])
        for table in TABLES:
            owned = [(owner, part) for owner, item in enumerate(items) for part in item.parts if part.table == table]
            arrays[f"{table}.owners"] = np.array([owner for owner, _ in owned], "<i8")
            arrays |= _rows(table, [part.values for _, part in owned])
            arrays |= _texts(f"{table}.notes", [part.where for _, part in owned])
        arrays["postings"], arrays["postings.starts"] = postings_of(arrays["features"], arrays["features.starts"])
        return cls(arrays)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Maps the file: only what a search touches is read."""
        try:
            data = np.asarray(np.memmap(path, mode="r"))
            magic, written_as, size = _PREAMBLE.unpack_from(data.data)
            if (magic, written_as) != (MAGIC, FORMAT):
                raise ValueError
            header, body = json.loads(data[_PREAMBLE.size :][:size].tobytes()), data[_aligned(_PREAMBLE.size + size) :]
            return cls({name: np.frombuffer(body.data, _type(name), n, at) for name, (at, n) in header.items()})
        except (ValueError, KeyError, struct.error):
            raise UnreadableCollection(
                f"The collection's file is damaged, or not of format {FORMAT}. Delete the collection and add again."
            ) from None

    def chunks(self) -> Iterator[bytes]:
        """The file, in pieces."""
        places, offset = {}, 0
        for name, array in self.arrays.items():
            places[name], offset = (offset, len(array)), _aligned(offset + array.nbytes)
        header = json.dumps(places).encode()
        yield _padded(_PREAMBLE.pack(MAGIC, FORMAT, len(header)) + header)
        yield from (_padded(array.tobytes()) for array in self.arrays.values())

    def __len__(self) -> int:
        return len(self.arrays["keys"])

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    def row(self, name: str, row: int) -> NDArray[Any]:
        starts = self.arrays[f"{name}.starts"]
        return self.arrays[name][starts[row] : starts[row + 1]]

    def member(self, table: Table, row: int) -> dict[str, Any]:
        """The fields of a `Member` for a row of a table."""
        return self.name(self.arrays[f"{table}.owners"][row]) | dict(self._text(f"{table}.notes", row))

    def name(self, item: int) -> dict[str, Any]:
        """An item's id and label."""
        return dict(zip(("id", "label"), self._text("names", item), strict=True))

    def only(self, kept: Mask) -> Self:
        return self.of(list(compress(self.items(), kept)))

    def items(self) -> list[Item]:
        parts: list[list[Part]] = [[] for _ in range(len(self))]
        for table in TABLES:
            for row, owner in enumerate(self.arrays[f"{table}.owners"].tolist()):
                parts[owner].append(Part(table, self.row(table, row), self._text(f"{table}.notes", row)))
        names = (self._text("names", index) for index in range(len(self)))
        return [Item(id, label, own) for (id, label), own in zip(names, parts, strict=True)]

    def _text(self, name: str, row: int) -> Any:
        return json.loads(self.row(name, row).tobytes())


def merged(segments: Sequence[Segment]) -> Segment:
    """One segment with the latest item of each id, in the order in which those were added."""
    items = [item for segment in segments for item in segment.items()]
    latest = {item.key: item for item in items}
    return Segment.of([item for item in items if latest[item.key] is item])


def current_items(segments: Sequence[Segment]) -> list[Mask]:
    """For each segment, which of its items no later one has replaced."""
    keys = np.concatenate([np.empty(0, "<u8"), *(segment.arrays["keys"] for segment in segments)])
    current = np.zeros(len(keys), bool)
    current[::-1][np.unique(keys[::-1], return_index=True)[1]] = True
    return np.split(current, np.cumsum([len(each) for each in segments], dtype=int))[:-1]


def _refuse_repeats(items: Sequence[Item], keys: Ints) -> None:
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    if len(firsts) < len(keys):
        repeated = str(items[firsts[counts.argmax()]].id)[:60]
        raise InvalidInput(f"The id {repeated!r} is given twice, and one item would be lost. Give each its own.")


def _rows(name: str, rows: Sequence[NDArray[Any]]) -> dict[str, NDArray[Any]]:
    values = np.concatenate(rows) if rows else np.empty(0, _type(name))
    return {name: values, f"{name}.starts": np.cumsum([0, *map(len, rows)], dtype="<i8")}


def _texts(name: str, values: Sequence[object]) -> dict[str, NDArray[Any]]:
    return _rows(name, [np.frombuffer(json.dumps(value).encode(), np.uint8) for value in values])


def _type(name: str) -> Any:
    return _TYPES[name.rpartition(".")[2]]


def _aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def _padded(data: bytes) -> bytes:
    return data.ljust(_aligned(len(data)), b"\0")
