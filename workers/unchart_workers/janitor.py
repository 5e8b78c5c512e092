"""Saves what a crash left unsaved, and removes the blobs that nothing needs. Every deletion is logged."""

import time
from collections.abc import Mapping, Sequence

from unchart_workers.jobs import is_younger
from unchart_workers.layout import (
    CARD,
    HOUR_MS,
    JOBS,
    card_key,
    edit_key,
    id_of,
    input_key,
    name_of,
    number_of,
    picture_key,
    record_key,
    segment_key,
)
from unchart_workers.ledger.cards import read_card
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.manifests import save_manifests
from unchart_workers.ledger.values import Entry, Trash
from unchart_workers.logs import log
from unchart_workers.recovery.marker import mark

PAGE = 500
OVERDUE_MS = 10_000  # until then, the one who changed an entry may still be saving it


def save_overdue(ledger: Ledger, age_ms: int = OVERDUE_MS) -> None:
    while ids := list(ledger.call("overdue", age=age_ms, limit=PAGE)):
        ledger.save(ids)


def empty_trash(ledger: Ledger, trash: Sequence[Trash]) -> None:
    """An entry leaves the trash only after its blobs have gone. Cards go first and oldest first, so none returns."""
    for each in trash:
        cards = [card_key(each.id, revision) for revision in range(1, each.revision + 1)]
        outputs = [key(each.id, n) for n in range(1, each.attempts + 1) for key in (record_key, picture_key)]
        edits = [edit_key(each.id, each.edit)] if each.edit else []
        ledger.store.delete([*cards, input_key(each.id), *outputs, *edits])
        if cards:  # else it was an errand
            log.info("deleted", extra={"job_id": each.id, "why": each.why})
    ledger.forget([each.id for each in trash])


def erase(ledger: Ledger, entry: Entry) -> None:
    empty_trash(ledger, ledger.delete(entry.id, entry.owner))


def remove_expired(ledger: Ledger) -> None:
    while trash := ledger.expire(PAGE):
        empty_trash(ledger, trash)


def remove_loose_segments(ledger: Ledger) -> None:
    """Those that were merged away, deleted or never listed, and this machine's copies of them."""
    store = ledger.store
    while True:
        names = list(ledger.call("loose_segments", limit=PAGE))
        save_manifests(ledger.call, store)  # the cards that no longer name them
        if not names:
            break
        for name in sorted(names, key=lambda name: not name.endswith(CARD)):
            store.delete([segment_key(name)])
            log.info("deleted", extra={"blob": segment_key(name), "why": "no collection needs it"})
        ledger.call("forget_segments", ids=names)
    if copies := {path: id_of(path.name) for path in store.copies.glob("*")}:
        unlisted = set(ledger.call("unlisted_segments", ids=list(copies.values())))
        for path, segment_id in copies.items():
            if segment_id in unlisted:
                path.unlink(missing_ok=True)


def remove_orphans(ledger: Ledger, retention_ms: int) -> None:
    """A crash between writing a blob and recording it leaves a blob that neither Redis nor a card names.

    Only hours older than the retention time are searched, so an upload in progress is never touched.
    """
    ledger.pair()
    store, since = ledger.store, mark(ledger.store).since
    newest = (time.time() * 1000 - retention_ms) // HOUR_MS - 2
    for folder in store.folders(JOBS):
        if name_of(folder).isdigit() and int(name_of(folder)) <= newest:
            unknown: list[str] = []
            for page in store.keys(folder):
                ids = ledger.unknown([id_of(key) for key in page])
                unknown += [key for key in page if id_of(key) in ids and is_younger(id_of(key), since)]
            carded = {id_of(key): number_of(key) for key in unknown if key.endswith(CARD)}
            kept = {entry_id for entry_id in carded if _would_come_back(ledger, entry_id, carded)}
            for key in (key for key in unknown if id_of(key) not in kept):
                store.delete([key])
                log.info("deleted", extra={"blob": key, "why": "no job names it"})


def _would_come_back(ledger: Ledger, entry_id: str, carded: Mapping[str, int]) -> bool:
    """An entry with a card belongs to the store whatever Redis knows, unless it is of a batch that has none."""
    batch = (read_card(ledger.store, entry_id, carded[entry_id]) or {}).get("batch")
    return batch is None or batch in carded or not ledger.unknown([batch])
