"""Removes the blobs of deleted, expired and never-accepted jobs, and the segments that no collection lists."""

import time
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from unchart_workers.ledger.client import Ledger
from unchart_workers.store import HOUR_MS, JOBS, Store, input_key, picture_key, record_key, segment_key

PAGE = 500


def empty_trash(ledger: Ledger, store: Store, trash: Mapping[str, int]) -> None:
    """`trash` gives each job's number of attempts. A job leaves the trash only after its blobs have gone."""
    for job_id, attempts in trash.items():
        outputs = [key(job_id, n) for n in range(1, attempts + 1) for key in (record_key, picture_key)]
        store.delete([input_key(job_id), *outputs])
    ledger.forget(list(trash))


def remove_expired(ledger: Ledger, store: Store) -> None:
    while trash := ledger.expire(PAGE):
        empty_trash(ledger, store, trash)


def delete_segments(ledger: Ledger, store: Store, ids: Sequence[str]) -> None:
    store.delete(map(segment_key, ids))
    ledger.call("forget_segments", ids=ids)


def remove_loose_segments(ledger: Ledger, store: Store) -> None:
    """Those that were merged away, deleted or never listed, and this machine's copies of them."""
    while ids := ledger.call("loose_segments", limit=PAGE):
        delete_segments(ledger, store, ids)
    if copies := {path: path.name.partition(".")[0] for path in store.copies.glob("*")}:
        unlisted = set(ledger.call("unlisted_segments", ids=list(copies.values())))
        for path, segment_id in copies.items():
            if segment_id in unlisted:
                path.unlink(missing_ok=True)


def remove_orphans(ledger: Ledger, store: Store, retention_ms: int) -> None:
    """A crash between writing a blob and recording it leaves a blob that no job names.

    Only hours older than the retention time are searched, so an upload in progress is never touched.
    """
    newest = (time.time() * 1000 - retention_ms) // HOUR_MS - 2
    for folder in store.folders(JOBS):
        hour = PurePosixPath(folder).name
        if hour.isdigit() and int(hour) <= newest:
            for keys in store.keys(folder):
                ids = {key: PurePosixPath(key).name.partition(".")[0] for key in keys}
                unknown = ledger.unknown(list(ids.values()))
                store.delete(key for key, job_id in ids.items() if job_id in unknown)
