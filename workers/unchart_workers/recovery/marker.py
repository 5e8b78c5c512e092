"""The blob that names a store and its format."""

import time

from pydantic import BaseModel, ValidationError

from unchart.schema.errors import NotFound
from unchart_workers.errors import Misconfigured
from unchart_workers.jobs import new_id
from unchart_workers.layout import FORMAT, JOBS, MARKER, SEGMENTS
from unchart_workers.store import Store


class Marker(BaseModel):
    format: int
    id: str
    since: int  # older blobs may belong to a Redis of format 1, so the lack of a card does not make them orphans


def read_marker(store: Store) -> Marker | None:
    try:
        marker = Marker.model_validate_json(store.get(MARKER))
    except NotFound:
        return None
    except ValidationError:
        raise Misconfigured(f"The store's {MARKER} is damaged. Delete it, and start on an empty Redis.") from None
    if marker.format > FORMAT:
        raise Misconfigured(f"The store is of format {marker.format}, which a newer unchart wrote. Upgrade unchart.")
    return marker


def mark(store: Store) -> Marker:
    """The store's marker, which is written if there is none."""
    marker = read_marker(store)
    if marker is None:
        marker = Marker(format=FORMAT, id=new_id(), since=time.time_ns() // 1_000_000)
        store.put(MARKER, marker.model_dump_json().encode())
    return marker


def holds_work(store: Store) -> bool:
    """Whether there is any blob of a job or a collection."""
    return any(store.keys(SEGMENTS)) or any(store.keys(JOBS))
