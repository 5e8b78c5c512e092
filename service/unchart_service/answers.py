"""Answers with a job or a batch, after waiting for it if the caller asks."""

import asyncio
import re
import time
from contextlib import suppress

from fastapi import Response

from unchart_service.access import Call
from unchart_workers.errors import Canceled, NotFinished, Unavailable
from unchart_workers.ledger.values import Entry
from unchart_workers.records import document

MAX_WAIT_SECONDS = 600
LOOK_SECONDS = 2

_WAIT = re.compile(r'(?:^|[,;])\s*wait\s*=\s*"?([0-9]+\.?[0-9]*|\.[0-9]+)', re.IGNORECASE)


async def find(call: Call, entry_id: str, batch: bool = False) -> Entry:
    entry = await call.gateway.light(call.gateway.ledger.get, entry_id, call.owner)
    if (entry.kind == "batch") != batch:
        raise call.gateway.ledger.not_found()
    return entry


def require_ending(job: Entry) -> None:
    if job.status == "canceled":
        raise Canceled("The job was canceled, so it has no result. Submit it again.")
    if not job.finished:
        raise NotFinished("The job has not finished. Retry, or send `Prefer: wait=N`.")


async def settled(call: Call, entry: Entry) -> Entry:
    """The entry once it has ended, or as it stands when the wait that the caller prefers is over."""
    preference = _WAIT.search(",".join(call.request.headers.getlist("prefer")))
    if entry.finished or preference is None:
        return entry
    return await ended_within(call, entry, min(float(preference[1]), MAX_WAIT_SECONDS))


async def ended_within(call: Call, entry: Entry, seconds: float) -> Entry:
    gateway, deadline = call.gateway, time.monotonic() + seconds
    with gateway.waiter.watching(entry.id) as ended:
        while True:
            ended.clear()
            with suppress(Unavailable):  # the job is accepted, and the caller must learn its id
                entry = await gateway.light(gateway.ledger.get, entry.id, call.owner)
            left = deadline - time.monotonic()
            if entry.finished or left <= 0 or gateway.waiter.closing:
                return entry
            with suppress(TimeoutError):
                async with asyncio.timeout(min(left, LOOK_SECONDS)):
                    await ended.wait()


async def show(call: Call, entry: Entry) -> Response:
    gateway, ledger = call.gateway, call.gateway.ledger
    entry, body = document(ledger, entry) if entry.record is None else await gateway.light(document, ledger, entry)
    headers = ({} if entry.kind == "batch" else {"ETag": entry.tag}) | ({} if entry.finished else {"Retry-After": "1"})
    return Response(body, headers=headers, media_type="application/json")


async def acknowledge(call: Call, accepted: Entry) -> Response:
    """202, or 200 if the caller chose to wait and the work has ended."""
    entry = await settled(call, accepted)
    try:
        response = await show(call, entry)
    except Unavailable:
        entry = accepted.model_copy(update={"record": None, "finished": None, "status": "running"})
        response = await show(call, entry)
    if not (entry.finished and "prefer" in call.request.headers):
        response.status_code, response.headers["Retry-After"] = 202, "1"
    response.headers["Location"] = f"/{'batches' if entry.kind == 'batch' else 'jobs'}/{entry.id}"
    return response
