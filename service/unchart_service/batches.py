"""From a request to an accepted batch: whole or not at all, with a few megabytes in memory at a time."""

from collections.abc import Iterator, Sequence

from unchart.intake import check_bytes
from unchart.schema.errors import InvalidInput, TooLarge, UnreadableImage
from unchart_service.access import Call
from unchart_service.submissions import JobKind, accept, describe, is_long_image, named, to_fetch
from unchart_service.uploads.archives import MAX_FILES, Member, members, too_many_files
from unchart_service.uploads.body import JSON, RAW
from unchart_service.uploads.envelope import BATCH_KEYS, Envelope
from unchart_service.uploads.fields import MAX_SIZES, inputs_among
from unchart_service.uploads.spool import Part
from unchart_workers.jobs import Spec
from unchart_workers.layout import input_key
from unchart_workers.ledger.values import Entry, File
from unchart_workers.settings import MB, Settings
from unchart_workers.sources import files_under
from unchart_workers.store import Store

HELD_FILES, HELD_BYTES = 500, 8 * MB  # small files are written together, which hides the store's latency


def accept_batch(call: Call, kind: JobKind, parts: Sequence[Part]) -> Entry:
    """Blocks. An archive is checked from end to end before anything is stored."""
    inputs = inputs_among(parts, ("images", "archive", RAW, JSON))
    if len(inputs) > 1 and any(part.name != "images" for part in inputs):
        raise InvalidInput("Send either many 'images' parts or one 'archive'.")
    envelope = Envelope.of(inputs[0]) if inputs[0].name == JSON else None
    submission = describe(call, kind, "batch", parts, envelope, Spec())
    if envelope:
        urls = _urls(envelope, call.gateway.settings)
        _check_count(len(urls), call, "The request names no files. Check 'urls' or 'prefix'.")
        files = [to_fetch(url, call.gateway.settings) for url in urls]
        return accept(call, submission, len(files), lambda: files)
    count = sum(1 for _ in _files(inputs))
    _check_count(count, call, "The archive holds no files. Pack the images into it.")
    job_ids = submission.job_ids(count)
    return accept(call, submission, count, lambda: _store_all(call.gateway.store, job_ids, _files(inputs)))


def _check_count(count: int, call: Call, if_none: str) -> None:
    if count == 0:
        raise InvalidInput(if_none)
    if count > MAX_FILES:
        raise too_many_files()
    if count > (limit := call.gateway.settings.max_queued):
        raise TooLarge(f"The queue holds at most {limit} jobs of one key. Split the batch.")


def _urls(envelope: Envelope, settings: Settings) -> list[str]:
    if envelope.only_of(BATCH_KEYS, tuple(MAX_SIZES)) == "urls":
        return envelope.texts("urls")
    return files_under(envelope.text("prefix"), settings, MAX_FILES + 1)


def _files(inputs: Sequence[Part]) -> Iterator[Member]:
    if inputs[0].name != "images":
        return members(inputs[0])
    return (Member(part.filename or "", part.size, part.read) for part in inputs)


def _store_all(store: Store, job_ids: Iterator[str], files: Iterator[Member]) -> list[File]:
    entered: list[File] = []
    held: dict[str, bytes] = {}
    size = 0
    for job_id, member in zip(job_ids, files, strict=True):
        try:
            check_bytes(member.size)
            data = member.read()
            entered.append(named(member.name, long=is_long_image(data)))
        except (UnreadableImage, TooLarge) as error:
            entered.append(named(member.name, error=error))
            continue
        held[input_key(job_id)], size = data, size + len(data)
        if size >= HELD_BYTES or len(held) >= HELD_FILES:
            store.require_room()
            store.create_all(held)
            held, size = {}, 0
    store.create_all(held)
    return entered
