"""Has a worker do what the gateway may not: decode a picture, work out a trend, or open a collection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import msgspec
from pydantic import BaseModel

from unchart.schema.errors import NotFound
from unchart_service.access import Call
from unchart_service.answers import ended_within
from unchart_service.problems import Refusal
from unchart_service.state import Gateway
from unchart_service.uploads.spool import Part
from unchart_workers.errors import Unavailable
from unchart_workers.janitor import erase
from unchart_workers.jobs import Job, Spec, new_id
from unchart_workers.layout import input_key
from unchart_workers.ledger.values import Entry, File, Submission
from unchart_workers.wake import wake

WAIT_SECONDS = 120


class _Record(msgspec.Struct):
    result: msgspec.Raw


def result_in(record: bytes) -> bytes:
    """A job's result as JSON, without parsing it. Raises the job's problem if it failed."""
    result = bytes(msgspec.json.decode(record, type=_Record).result)
    if result == b"null" and (problem := Job.model_validate_json(record).error):
        raise Refusal(problem)
    return result


@asynccontextmanager
async def errand(
    call: Call, kind: str, target: str, order: BaseModel, body: Part | None = None
) -> AsyncIterator[tuple[Entry, bytes]]:
    """The errand once it has succeeded, and its result as JSON. Its blobs are erased when the block ends."""
    gateway = call.gateway
    spec = Spec(form="json" if body else "none", target=target, options=order.model_dump())
    submission = Submission(new_id(), call.owner, kind, "errand", spec)
    queued = Entry.just_queued(submission, [File()])
    try:
        await gateway.light(_send, gateway, submission, body)
        entry = await ended_within(call, queued, WAIT_SECONDS)
        if not entry.finished:
            raise Unavailable("No worker was free for this request. Retry shortly.")
        yield entry, await gateway.light(lambda: result_in(gateway.document(entry)))
    finally:
        with suppress(Unavailable, NotFound):  # then it expires
            await gateway.light(erase, gateway.ledger, queued)


def _send(gateway: Gateway, submission: Submission, body: Part | None) -> None:
    if not gateway.ledger.stats().workers:
        raise Unavailable("This request needs a worker, and none is running. Start one with `unchart worker`.")
    if body:
        gateway.store.put(input_key(submission.id), body.open())
    wake(gateway.celery, gateway.ledger.submit(submission, [File()]).wakes)
