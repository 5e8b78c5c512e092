"""The ledger's operations on collections. The rules are in `collections.lua`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from unchart.schema.errors import NotFound, TooLarge
from unchart.schema.similar import CollectionInfo
from unchart_workers.errors import Canceled
from unchart_workers.jobs import moment, new_id
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry

MAX_ITEMS = 1_000_000  # in a collection: Redis holds a key for each
RESERVED_MS = 6 * 3_600_000  # how long a segment may take to be written


class Listed(BaseModel):
    """A segment as a manifest lists it."""

    id: str
    bytes: int
    items: int


class Manifest(BaseModel):
    name: str
    version: int
    created: int
    updated: int
    items: int
    segments: list[Listed]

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

    ledger: Ledger
    owner: str

    def get(self, name: str) -> Manifest:
        return _found(self.ledger.call("collection", owner=self.owner, name=name))

    def after(self, name: str | None, limit: int) -> list[Manifest]:
        return [_found(each) for each in self.ledger.call("collections", owner=self.owner, after=name, limit=limit)]

    def drop(self, name: str) -> Manifest:
        return _found(self.ledger.call("drop_collection", owner=self.owner, name=name))

    def reserve(self) -> str:
        """An id for a new segment, whose blob the janitor deletes unless a manifest takes it."""
        segment_id = new_id()
        self.ledger.call("reserve_segment", id=segment_id, lease=RESERVED_MS)
        return segment_id

    def add(self, name: str, job: Entry, segment: Listed, keys: Sequence[str]) -> int:
        """Returns the collection's new version."""
        given = {"job": job.id, "segment": segment.model_dump(), "keys": keys, "most": MAX_ITEMS}
        answer = self.ledger.call("add_segment", owner=self.owner, name=name, **given)
        if answer["verdict"] == "full":
            raise TooLarge(f"A collection holds up to {MAX_ITEMS:,} items. Add these to another one.")
        if answer["verdict"] == "late":
            raise Canceled("The job was stopped before its items were added. Submit it again.")
        return int(answer["version"])

    def swap(self, name: str, old: Sequence[Listed], merged: Listed) -> None:
        ids = [segment.id for segment in old]
        self.ledger.call("swap_segments", owner=self.owner, name=name, old=ids, segment=merged.model_dump())


def _found(answer: Any) -> Manifest:
    if answer is None:
        raise NotFound("There is no such collection. Check the name and the key; adding an item creates one.")
    return Manifest.model_validate(answer)
