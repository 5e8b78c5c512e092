"""Collections for handlers: immutable segments in the store, listed by a manifest in the ledger."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import numpy as np

from unchart.schema.errors import NotFound, TooLarge, UnreadableCollection
from unchart.schema.similar import Added, ItemPage, Member
from unchart.similar import Collection, Item
from unchart.similar.items import key_of
from unchart.similar.segment import Segment, current_items, merged
from unchart.similar.tiers import due_for_merging
from unchart_workers.handling import Task
from unchart_workers.layout import segment_key
from unchart_workers.ledger.manifests import Listed, Manifest

MAX_ITEMS = 1_000_000  # in a collection
WASTE = 0.25  # the share of replaced items at which a segment is written again without them


class Shelf:
    """One collection of a task's owner: by default, the one that its route names."""

    def __init__(self, task: Task, name: str | None = None) -> None:
        self._job, self._store, self._name = task.job, task.ledger.store, name or task.job.spec.target or ""
        self._manifests = task.ledger.manifests(task.job.owner)

    def open(self) -> Collection:
        """The collection as it is now. Whatever is added or merged later does not change it."""
        manifest, segments = self._now()
        return Collection(segments, manifest.version)

    def add(self, items: Sequence[Item]) -> Added:
        """Adds all of the items or none, and only once however often the task runs."""
        segment, version = Segment.of(items), None
        with self._writing() as written:
            listed = self._write(segment, written)
            while version is None:
                last, segments = self._now(begin=True)
                new = np.ones(len(segment), bool)
                for each in segments:
                    new &= ~np.isin(segment.arrays["keys"], each.arrays["keys"])
                if (count := last.items + int(new.sum())) > MAX_ITEMS:
                    raise TooLarge(f"A collection holds up to {MAX_ITEMS:,} items. Add these to another one.")
                version = self._manifests.put(last, last.holding([*last.segments, listed], count), self._job.id)
        with suppress(NotFound):  # the items are in, even if the collection has been deleted since
            self._tidy(replaced=not new.all())
        series = sum(part.table == "series" for item in items for part in item.parts)
        return Added(added=len(items), series=series, version=version)

    def remove(self, item_id: str) -> None:
        """Writes each segment that holds the item again, so that nothing of it is left."""
        key = np.frombuffer(key_of(item_id), "<u8")[0]
        without: dict[str, Listed | None] = {}
        with self._writing() as written:
            while True:
                last, segments = self._now()
                for listed, segment in zip(last.segments, segments, strict=True):
                    if listed.id not in without and not (kept := segment.arrays["keys"] != key).all():
                        without[listed.id] = self._write(segment.only(kept), written) if kept.any() else None
                if (left := _replaced(last, without)) == last.segments:
                    raise NotFound("The collection has no such item. List its items to see their ids.")
                if self._manifests.put(last, last.holding(left, last.items - 1), self._job.id, purge=True):
                    return

    def page(self, cursor: str | None, limit: int) -> ItemPage:
        """In the order of their keys, which additions and merges do not change."""
        _, segments = self._now()
        found: list[tuple[int, int, int]] = []
        for place, (segment, current) in enumerate(zip(segments, current_items(segments), strict=True)):
            keys = segment.arrays["keys"]
            rows = np.flatnonzero(current & (keys > np.uint64(int(cursor, 16))) if cursor else current)
            found += [(int(keys[row]), place, row) for row in rows[keys[rows].argsort()[: limit + 1]].tolist()]
        found.sort()
        return ItemPage(
            items=[Member(**segments[place].name(row)) for _, place, row in found[:limit]],
            next_cursor=f"{found[limit - 1][0]:016x}" if len(found) > limit else None,
        )

    def _tidy(self, replaced: bool) -> None:
        if replaced:
            manifest, segments = self._now()
            for listed, segment, current in zip(manifest.segments, segments, current_items(segments), strict=True):
                if current.mean() <= 1 - WASTE:
                    self._swap([listed], segment.only(current) if current.any() else None)
        manifest, segments = self._now()
        if count := due_for_merging([(listed.bytes, listed.items) for listed in manifest.segments]):
            self._swap(manifest.segments[-count:], merged(segments[-count:]))

    def _swap(self, old: Sequence[Listed], segment: Segment | None) -> None:
        """Puts a segment in the place of those it was made from, unless another worker has replaced any."""
        with self._writing() as written:
            changes: dict[str, Listed | None] = dict.fromkeys(listed.id for listed in old)
            changes[old[0].id] = None if segment is None else self._write(segment, written)
            while True:
                last = self._manifests.get(self._name)
                if any(listed not in last.segments for listed in old):
                    return
                if self._manifests.put(last, last.holding(_replaced(last, changes))):
                    return

    def _now(self, begin: bool = False) -> tuple[Manifest, list[Segment]]:
        read = self._manifests.get_or_begin if begin else self._manifests.get
        manifest = read(self._name)
        while True:
            try:
                return manifest, [Segment.open(self._store.on_disk(segment_key(each.id))) for each in manifest.segments]
            except (NotFound, FileNotFoundError):  # replaced since the manifest was read
                tried, manifest = manifest, read(self._name)
                if manifest.segments[: len(tried.segments)] == tried.segments:
                    raise UnreadableCollection(
                        "A file of the collection is not in the store. Restore a backup, or delete the collection."
                    ) from None

    @contextmanager
    def _writing(self) -> Iterator[list[Listed]]:
        written: list[Listed] = []
        try:
            yield written
        finally:
            self._manifests.abandon(written)

    def _write(self, segment: Segment, written: list[Listed]) -> Listed:
        data = b"".join(segment.chunks())
        written.append(Listed(id=self._manifests.reserve(), bytes=len(data), items=len(segment)))
        self._store.put(segment_key(written[-1].id), data)
        return written[-1]


def _replaced(manifest: Manifest, changes: Mapping[str, Listed | None]) -> list[Listed]:
    return [kept for listed in manifest.segments if (kept := changes.get(listed.id, listed))]
