"""A job or a batch as its caller sees it, from the ledger's entry and the store's record."""

from contextlib import suppress

import msgspec

from unchart.schema.errors import NotFound
from unchart_workers.errors import ResultMissing
from unchart_workers.layout import edit_key, record_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry
from unchart_workers.logs import log

_WHOLE = msgspec.json.Decoder(msgspec.Raw)


def document(ledger: Ledger, entry: Entry, original: bool = False) -> tuple[Entry, bytes]:
    """The JSON, and the entry that it shows, which is a later one if the job was corrected meanwhile.

    A job whose record is missing or damaged shows as failed. Raises `NotFound` if it has been deleted.
    """
    while entry.record is not None:
        key = edit_key(entry.id, entry.edit) if entry.edit and not original else record_key(entry.id, entry.record)
        with suppress(NotFound, msgspec.DecodeError):
            _WHOLE.decode(record := ledger.store.get(key))
            return entry, record
        tried, entry = entry, ledger.get(entry.id, entry.owner)
        if entry.tag == tried.tag:
            log.error("a result is missing or damaged", extra={"job_id": entry.id, "blob": key})
            missing = ResultMissing("The job's result is missing from the store, or damaged. Submit the job again.")
            entry = entry.model_copy(update={"status": "failed", "error": missing.problem(), "record": None})
    return entry, (entry.as_batch() if entry.kind == "batch" else entry.as_job()).model_dump_json().encode()
