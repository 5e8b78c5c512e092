"""What a collection holds: items, each with the parts by which it can be found."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from unchart.arrays import Rgb
from unchart.schema.errors import InvalidInput
from unchart.schema.options import parse
from unchart.schema.result import Result
from unchart.schema.similar import By, ItemId, ItemOptions, Label, Scan, series_called
from unchart.similar.look import stored_look
from unchart.similar.scans import comparable
from unchart.similar.series import normalised, series_in

Table = Literal["series", "radial", "linear", "features", "thumbnail"]


@dataclass(frozen=True)
class Part:
    table: Table
    values: NDArray[Any]  # flat
    where: Mapping[str, Any] = field(default_factory=dict)  # its page, chart, series and name in a picture


@dataclass(frozen=True)
class Item:
    id: ItemId
    label: Label
    parts: Sequence[Part]

    @property
    def key(self) -> bytes:
        return key_of(self.id)


def key_of(id: ItemId) -> bytes:
    """Eight bytes that stand for the id. 7 and "7" are one id."""
    return hashlib.blake2b(str(id).encode(errors="surrogatepass"), digest_size=8).digest()


def series_item(id: ItemId, values: ArrayLike, label: Label = None) -> Item:
    """An item for evenly spaced values."""
    return _item(id, label, [Part("series", normalised(values, series_called(id)))])


def image_item(
    id: ItemId,
    pages: Rgb | Iterable[tuple[int, Rgb]],
    label: Label = None,
    result: Result | None = None,
    by: Collection[By] = ("series", "outline", "look"),
) -> Item:
    """An item for a grey or RGB array, or for numbered pages. `result` is its extraction, which gives the series."""
    found = series_in(result) if result and "series" in by else ()
    parts = [Part("series", values, where) for where, values in found]
    for number, image in [(1, pages)] if isinstance(pages, np.ndarray) else pages:
        where = {"page": number}
        if "look" in by:
            with suppress(InvalidInput):  # a blank page
                features, jpeg = stored_look(image)
                parts += [Part("features", features, where), Part("thumbnail", np.frombuffer(jpeg, np.uint8))]
        if "outline" in by:
            for scan in get_args(Scan):
                with suppress(InvalidInput):
                    parts.append(Part(scan, comparable(image, scan).ravel(), where))
    if not parts:
        raise InvalidInput(f"The picture has no {' or '.join(by)} to be found by. Send one that is not blank or flat.")
    return _item(id, label, parts)


def _item(id: object, label: object, parts: list[Part]) -> Item:
    id, label = (each.item() if isinstance(each, np.generic) else each for each in (id, label))
    checked = parse(ItemOptions, {"id": id, "label": label})
    if checked.id is None:
        raise InvalidInput("An item needs an id. Give it a string or a whole number.")
    return Item(checked.id, checked.label, parts)
