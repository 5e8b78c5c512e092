"""From a request to an accepted batch: whole or not at all, and one file in memory at a time."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from unchart.intake import check_bytes
from unchart.schema.errors import InvalidInput, TooLarge, UnreadableImage
from unchart_service.access import Call
from unchart_service.submissions import SMALL_BYTES, JobKind, accept, describe, is_long_image, named
from unchart_service.uploads.archives import MAX_FILES, Member, members, too_many_files
from unchart_service.uploads.body import RAW
from unchart_service.uploads.fields import inputs_among
from unchart_service.uploads.spool import Part
from unchart_workers.jobs import Spec
from unchart_workers.ledger.values import Entry, File
from unchart_workers.store import Store, input_key

WRITERS = 8  # small files are written side by side, to hide the store's latency


def accept_batch(call: Call, kind: JobKind, parts: Sequence[Part]) -> Entry:
    """Blocks. An archive is checked from end to end before anything is stored."""
    inputs = inputs_among(parts, ("images", "archive", RAW))
    if len(inputs) > 1 and any(part.name != "images" for part in inputs):
        raise InvalidInput("Send either many 'images' parts or one 'archive'.")
    submission = describe(call, kind, "batch", parts, Spec())
    count = sum(1 for _ in _files(inputs))
    if count == 0:
        raise InvalidInput("The archive holds no files. Pack the images into it.")
    if count > MAX_FILES:
        raise too_many_files()
    if count > (limit := call.gateway.settings.max_queued):
        raise TooLarge(f"The queue holds at most {limit} jobs. Split the batch.")
    job_ids = submission.job_ids(count)
    return accept(call, submission, count, lambda: _store_all(call.gateway.store, job_ids, _files(inputs)))


def _files(inputs: Sequence[Part]) -> Iterator[Member]:
    if inputs[0].name != "images":
        return members(inputs[0])
    return (Member(part.filename or "", part.size, part.read) for part in inputs)


def _store_all(store: Store, job_ids: Iterator[str], files: Iterator[Member]) -> list[File]:
    entered: list[File] = []
    writes: deque[Future[None]] = deque()
    with ThreadPoolExecutor(WRITERS) as writers:
        for job_id, member in zip(job_ids, files, strict=True):
            try:
                check_bytes(member.size)
                data = member.read()
                entered.append(named(member.name, long=is_long_image(data)))
            except (UnreadableImage, TooLarge) as error:
                entered.append(named(member.name, error=error))
                continue
            store.require_room()
            writes.append(writers.submit(store.create, input_key(job_id), data))
            while len(writes) > (WRITERS if member.size <= SMALL_BYTES else 0):
                writes.popleft().result()
        for write in writes:
            write.result()
    return entered
