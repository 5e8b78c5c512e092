"""Cards: the store's copies of the entries in Redis, from which Redis can be filled again.

A card holds one revision of an entry and never changes, so writers need no order, and one that a crash or a copy has
cut short leaves the revision before it.
"""

from collections.abc import Sequence
from typing import Any, Protocol

import msgspec

from unchart.schema.errors import NotFound
from unchart_workers.jobs import BATCH_ID_DIGITS, id_in_batch
from unchart_workers.layout import FORMAT, card_key
from unchart_workers.store import Store

PAGE = 500
_PASSING = {"saved", "progress", "queued", "running", "succeeded", "failed", "canceled"}  # a batch's counts among them

Fields = dict[str, str]


class Call(Protocol):
    def __call__(self, operation: str, /, **arguments: object) -> Any: ...


class _Card(msgspec.Struct):
    format: int
    entry: Fields


def write_cards(store: Store, entries: Sequence[Fields]) -> None:
    store.create_all({card_key(entry["id"], int(entry["revision"])): _card_of(entry) for entry in entries})


def _card_of(entry: Fields) -> bytes:
    return msgspec.json.encode(_Card(FORMAT, {name: value for name, value in entry.items() if name not in _PASSING}))


def read_card(store: Store, entry_id: str, revision: int) -> Fields | None:
    """None if the card is missing or damaged."""
    try:
        return msgspec.json.decode(store.get(card_key(entry_id, revision)), type=_Card).entry
    except (NotFound, msgspec.DecodeError, UnicodeError):
        return None


def save(call: Call, store: Store, ids: Sequence[str]) -> bool:
    """Writes the cards that these entries lack, and returns whether all of the entries still exist."""
    found = call("unsaved", ids=ids)
    return (not found["entries"] or save_entries(call, store, found["entries"])) and bool(found["present"])


def save_entries(call: Call, store: Store, entries: Sequence[Fields]) -> bool:
    """A batch's card comes after those of its jobs, so a batch is in the store whole or not at all."""
    for batch in (entry for entry in entries if len(entry["id"]) == BATCH_ID_DIGITS):
        _save_jobs_of(call, store, batch["id"], int(batch["size"]))
    write_cards(store, entries)
    revisions = {entry["id"]: int(entry["revision"]) for entry in entries}
    gone = call("saved", revisions=revisions)
    store.delete(card_key(entry_id, revisions[entry_id]) for entry_id in gone)
    return not gone


def _save_jobs_of(call: Call, store: Store, batch_id: str, size: int) -> None:
    for start in range(0, size, PAGE):
        save(call, store, [id_in_batch(batch_id, index) for index in range(start, min(start + PAGE, size))])
