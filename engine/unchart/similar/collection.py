"""A collection: segments in the order they were added, where a later item replaces an earlier one of the same id."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from unchart.arrays import Mask, Rgb
from unchart.schema.options import parse
from unchart.schema.similar import Dendrogram, Matches, Measure, OutlineOptions, Scan, SearchOptions
from unchart.similar.items import Item, Table
from unchart.similar.search import Found, Rows, by_look, by_outline, by_series, for_drawing
from unchart.similar.segment import Segment, current_items, merged
from unchart.similar.series import normalised
from unchart.similar.tiers import due_for_merging
from unchart.similar.tree import dendrogram, leaves_of, picture


class Collection:
    """Searches take the fields of `SearchOptions` as keywords, and trees those of `Measure`."""

    def __init__(self, segments: Sequence[Segment] = (), version: int = 0) -> None:
        self.version = version
        self._segments = list(segments)
        self._current: list[Mask] | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Memory-maps a file that `save` wrote. Later additions do not change the file."""
        return cls([Segment.open(Path(path))], 1)

    def save(self, path: str | os.PathLike[str]) -> None:
        """The file is replaced whole or not at all."""
        whole = self._segments[0] if len(self._segments) == 1 else merged(self._segments)
        with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
            with (Path(folder) / "unfinished").open("wb") as file:
                file.writelines(whole.chunks())
                file.flush()
                os.fsync(file.fileno())
            (Path(folder) / "unfinished").replace(path)

    def add(self, items: Iterable[Item]) -> None:
        """Adds all of them or none."""
        self._segments.append(Segment.of(list(items)))
        if count := due_for_merging([(segment.nbytes, len(segment)) for segment in self._segments]):
            self._segments[-count:] = [merged(self._segments[-count:])]
        self.version, self._current = self.version + 1, None

    def __len__(self) -> int:
        return sum(int(current.sum()) for current in self._currents())

    @property
    def nbytes(self) -> int:
        return sum(segment.nbytes for segment in self._segments)

    def search(self, values: ArrayLike, **options: Any) -> Matches:
        """The series that move most like `values`."""
        query, wanted, held = normalised(values), parse(SearchOptions, options), self._rows("series")
        return self._answer(by_series(held, query, wanted) if held else None, wanted)

    def search_outline(self, image: Rgb, scan: Scan = "radial", **options: Any) -> Matches:
        """The pictures whose outlines are most like that of a grey or RGB array."""
        wanted, held = parse(SearchOptions, options), self._rows(parse(OutlineOptions, {"scan": scan}).scan)
        return self._answer(by_outline(held, image, scan, wanted) if held else None, wanted)

    def search_look(self, image: Rgb, **options: Any) -> Matches:
        """The pictures that a grey or RGB array is likeliest to be a copy of."""
        wanted, held = parse(SearchOptions, options), self._rows("features")
        return self._answer(by_look(held, image, wanted) if held else None, wanted)

    def tree(self, **options: Any) -> tuple[Dendrogram, bytes]:
        """The dendrogram of the series, and its picture as PNG."""
        measure, (members, series) = parse(Measure, options), leaves_of(self._rows("series"))
        tree = dendrogram(members, series, measure, self.version)
        return tree, picture(tree, series)

    def _answer(self, found: Found | None, options: SearchOptions) -> Matches:
        matches, query = found or ([], None)
        drawn = for_drawing(query) if options.details and query is not None else None
        return Matches(matches=matches, query=drawn, version=self.version)

    def _rows(self, table: Table) -> Rows:
        pairs = zip(self._segments, self._currents(), strict=True)
        held = ((segment, np.flatnonzero(current[segment.arrays[f"{table}.owners"]])) for segment, current in pairs)
        return [(segment, rows) for segment, rows in held if len(rows)]

    def _currents(self) -> list[Mask]:
        if self._current is None:
            self._current = current_items(self._segments)
        return self._current
