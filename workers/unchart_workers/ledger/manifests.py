"""The manifests of collections, in Redis and as cards in the store. The rules are in `collections.lua`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel

from unchart.schema.errors import NotFound
from unchart.schema.similar import CollectionInfo
from unchart_workers.errors import Canceled
from unchart_workers.jobs import moment, new_id
from unchart_workers.layout import CARD, FORMAT, segment_key
from unchart_workers.ledger.cards import Call
from unchart_workers.settings import MB
from unchart_workers.store import Store

RESERVED_MS = 6 * 3_600_000  # how long a segment may take to be written
# What a manifest gives up stays for a while, since a copy of the store that is under way may have the one before.
SMALL_STAY_MS, LARGE_STAY_MS, LARGE_BYTES = 600_000, 20_000, MB


class Listed(BaseModel):
    """A segment as a manifest lists it."""

    id: str
    bytes: int
    items: int


class Manifest(BaseModel):
    format: int = FORMAT
    id: str
    owner: str
    name: str
    revision: int = 0  # also counts merges, which leave the version as it is
    version: int = 0
    created: int
    updated: int
    items: int = 0
    segments: list[Listed] = []

    @property
    def card(self) -> str:
        return f"{self.id}.{self.revision}{CARD}"

    def holding(self, segments: Sequence[Listed], items: int | None = None) -> Self:
        """The next revision. With a number of `items`, it is a new version too."""
        changes: dict[str, object] = {"revision": self.revision + 1, "segments": list(segments)}
        if items is not None:
            changes |= {"items": items, "version": self.version + 1, "updated": time.time_ns() // 1_000_000}
        return self.model_copy(update=changes)

    def as_arguments(self) -> dict[str, object]:
        return {"owner": self.owner, "name": self.name, "card": self.card, "manifest": self.model_dump_json()}

    def as_info(self) -> CollectionInfo:
        return CollectionInfo(
            name=self.name,
            items=self.items,
            version=self.version,
            bytes=sum(segment.bytes for segment in self.segments),
            created_at=moment(self.created),
            updated_at=moment(self.updated),
        )


@dataclass(frozen=True)
class Manifests:
    """One owner's collections. Another owner's are not found."""

    call: Call
    store: Store
    owner: str

    def get(self, name: str) -> Manifest:
        return _found(self.call("collection", owner=self.owner, name=name))

    def get_or_begin(self, name: str) -> Manifest:
        try:
            return self.get(name)
        except NotFound:
            now = time.time_ns() // 1_000_000
            return Manifest(id=new_id(), owner=self.owner, name=name, created=now, updated=now)

    def after(self, name: str | None, limit: int) -> list[Manifest]:
        return [_found(each) for each in self.call("collections", owner=self.owner, after=name, limit=limit)]

    def drop(self, name: str) -> None:
        """Leaves all of its blobs loose."""
        while True:
            last = self.get(name)
            spare = dict.fromkeys([last.card, *(segment.id for segment in last.segments)], 0)
            if self.call("drop_collection", owner=self.owner, name=name, replaces=last.card, spare=spare, purge=True):
                return

    def reserve(self) -> str:
        """An id for a new segment, whose blob the janitor deletes unless a manifest takes it."""
        segment_id = new_id()
        self.call("loosen", ids=[segment_id], lease=RESERVED_MS)
        return segment_id

    def abandon(self, segments: Sequence[Listed]) -> None:
        """Frees those of these reserved segments that no manifest took."""
        self.call("loosen", ids=list(self.call("unlisted_segments", ids=[each.id for each in segments])), lease=0)

    def put(self, last: Manifest, manifest: Manifest, job_id: str | None = None, purge: bool = False) -> int | None:
        """The collection's version once `manifest` has replaced `last`, or None if another did so first.

        A job changes a collection once, however often it runs. With `purge`, nothing that was given up stays.
        """
        before, after = ({each.id: each for each in version.segments} for version in (last, manifest))
        spare = {
            name: LARGE_STAY_MS if before[name].bytes > LARGE_BYTES else SMALL_STAY_MS
            for name in before.keys() - after.keys()
        }
        if last.revision:
            spare[last.card] = SMALL_STAY_MS
        answer = self.call(
            "put_collection",
            **manifest.as_arguments(),
            replaces=last.card if last.revision else None,
            version=manifest.version,
            new=list(after.keys() - before.keys()),
            spare=spare,
            purge=purge,
            job=job_id,
        )
        if answer["verdict"] == "late":
            raise Canceled("The job was stopped before it changed the collection. Submit it again.")
        if answer["verdict"] == "stale":
            return None
        save_manifests(self.call, self.store)
        return int(answer["version"])


def save_manifests(call: Call, store: Store) -> None:
    """Writes the cards that collections lack."""
    for manifest in map(_found, call("unsaved_collections")):
        store.create(segment_key(manifest.card), manifest.model_dump_json().encode())
        call("collection_saved", owner=manifest.owner, name=manifest.name, card=manifest.card)


def _found(answer: Any) -> Manifest:
    if answer is None:
        raise NotFound("There is no such collection. Check the name and the key; adding an item creates one.")
    return Manifest.model_validate_json(answer)
