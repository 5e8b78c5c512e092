"""From a request to an accepted job. Nothing is acknowledged until its input and its card are in the store."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from fastapi import Response
from pydantic import BaseModel

from unchart.intake import probe
from unchart.schema.errors import InvalidInput, UnchartError
from unchart.schema.limits import MAX_BYTES
from unchart_service.access import Call
from unchart_service.answers import acknowledge
from unchart_service.uploads.body import JSON, RAW, check_name, is_form, is_json, read_parts, too_large
from unchart_service.uploads.envelope import IMAGE_KEYS, Envelope
from unchart_service.uploads.fields import MAX_SIZES, inputs_among, read_fields
from unchart_service.uploads.spool import Part, fingerprint
from unchart_workers.bodies import parse_body
from unchart_workers.errors import IdempotencyConflict, QueueFull
from unchart_workers.guard import check_webhook
from unchart_workers.jobs import BATCH_ID_DIGITS, JOB_ID_DIGITS, InputForm, Spec, new_id
from unchart_workers.layout import input_key
from unchart_workers.ledger.values import Entry, File, Submission
from unchart_workers.logs import log
from unchart_workers.settings import MB, Settings
from unchart_workers.sources import permitted, shown
from unchart_workers.store import Store
from unchart_workers.wake import wake

MAX_PARTS = 100  # more than any route needs, so that a stray part is refused by name
MAX_ENCODED_BYTES = 35 * MB  # the largest image in base64, with line breaks
SMALL_BYTES = MB  # up to here an input is cheap to hold and to check, and JSON or a table is a short job


@dataclass(frozen=True)
class JobKind:
    """What a route takes. An image is the part `image`, or the raw body."""

    name: str  # the module in `unchart_workers.handlers` that runs it
    options: type[BaseModel]
    json_body: type[BaseModel] | None = None
    file_part: str | None = None  # a part that holds some other kind of file
    max_file_bytes: int = MAX_BYTES  # for that part alone, which is streamed and never held in memory
    always_long: bool = False
    takes_image: bool = True  # if not, an empty body stands for an empty JSON object

    @property
    def forms(self) -> dict[str, InputForm]:
        forms: dict[str, InputForm] = {"image": "image", RAW: "image"} if self.takes_image else {RAW: "json"}
        forms[JSON] = "json"
        if self.file_part:
            forms[self.file_part] = "file"
        return forms


async def submit(call: Call, kind: JobKind, target: str | None = None) -> Response:
    """The whole of a route that creates a job. `target` reaches the handler as `task.job.spec.target`."""
    max_bytes = kind.max_file_bytes if is_form(call.request) else MAX_BYTES
    if kind.takes_image and is_json(call.request):
        max_bytes = MAX_ENCODED_BYTES
    async with read_parts(call.request, call.gateway, max_bytes, MAX_PARTS) as parts:
        threads = call.gateway.light if all(part.size <= SMALL_BYTES for part in parts) else call.gateway.heavy
        entry = await threads(_accept_job, call, kind, parts, target)
    return await acknowledge(call, entry)


def _accept_job(call: Call, kind: JobKind, parts: Sequence[Part], target: str | None) -> Entry:
    if not kind.takes_image and not any(part.name == JSON or (part.name == RAW and not part.size) for part in parts):
        raise InvalidInput("This route takes JSON, or no body. Send it with `Content-Type: application/json`.")
    part, *others = inputs_among(parts, kind.forms)
    if others:
        raise InvalidInput("This route takes one file. Send several to /batches.")
    envelope, form = Envelope.of(part) if part.name == JSON and part.size else None, kind.forms[part.name]
    if form == "json" and kind.takes_image:
        envelope = envelope or Envelope({})
        if kind.json_body is None or any(map(envelope.given, IMAGE_KEYS)):
            form, filename = "image", envelope.text("filename") or part.filename
            check_name(filename)
            if envelope.only_of(IMAGE_KEYS, (*MAX_SIZES, "filename")) == "url":
                file = to_fetch(envelope.text("url"), call.gateway.settings, filename, kind.always_long)
                submission = describe(call, kind, "single", parts, envelope, Spec(target=target))
                return accept(call, submission, 1, lambda: [file])
            part = envelope.image(filename)
    if part.size > (max_bytes := kind.max_file_bytes if form == "file" else MAX_BYTES):
        raise too_large(max_bytes)
    submission = describe(call, kind, "single", parts, envelope, Spec(form=form, target=target))
    long = part.size > SMALL_BYTES
    if form == "image":
        long = is_long_image(part.read())
    elif form == "json" and kind.json_body and not long:
        parse_body(kind.json_body, part.read() or b"{}")

    def store() -> list[File]:
        if part.size <= SMALL_BYTES:
            call.gateway.store.create(input_key(submission.id), part.read())
        else:
            call.gateway.store.put(input_key(submission.id), part.open())
        return [named(part.filename, long=long or kind.always_long)]

    return accept(call, submission, 1, store)


def to_fetch(url: str, settings: Settings, filename: str | None = None, long: bool = False) -> File:
    """An input that a worker is to fetch. Raises if the operator does not allow it."""
    permitted(url, settings)
    return File(filename or shown(url), long, url=url)


def is_long_image(data: bytes) -> bool:
    """Raises if the header shows that the file cannot be read."""
    return probe(data).paged


def named(filename: str | None, long: bool = False, error: UnchartError | None = None) -> File:
    return File(filename or None, long, error.problem().model_dump_json() if error else None)


def describe(
    call: Call,
    kind: JobKind,
    lanes: Literal["single", "batch"],
    parts: Sequence[Part],
    envelope: Envelope | None,
    spec: Spec,
) -> Submission:
    fields = read_fields(parts, envelope, call.request.query_params, kind.options)
    if fields.webhook:
        check_webhook(fields.webhook, call.gateway.settings.webhook_allow)
    spec = spec.model_copy(update={"options": fields.options, "metadata": fields.metadata})
    entry_id = new_id(JOB_ID_DIGITS if lanes == "single" else BATCH_ID_DIGITS)
    once = same = None
    if key := call.request.headers.get("idempotency-key"):
        once = hashlib.sha256(f"{call.owner} {key}".encode()).hexdigest()[:32]
        context = repr((kind.name, lanes, spec.model_dump_json(), fields.webhook))
        same = fingerprint(context, (part for part in parts if part.name not in MAX_SIZES))
    return Submission(entry_id, call.owner, kind.name, lanes, spec, fields.webhook, once, same)


def accept(call: Call, submission: Submission, count: int, store: Callable[[], list[File]]) -> Entry:
    """Stores the inputs, then enters the jobs, unless the request is a replay or the service cannot take it.

    The ledger is asked first only where storing in vain would cost much: for a batch, or while Redis is down.
    """
    gateway, single = call.gateway, submission.lanes == "single"
    if not (single and gateway.ledger.reachable):
        admission = gateway.ledger.admit(submission, count)
        if admission.verdict == "known":
            return _replayed(call, admission.id)
    gateway.store.require_room()
    blobs = map(input_key, submission.job_ids(count))
    with _discarding(gateway.store, blobs, Exception):
        files = store()
    # If Redis fails here, the jobs may exist, so their blobs stay. The janitor removes orphans.
    with _discarding(gateway.store, blobs, QueueFull, IdempotencyConflict):
        admission = gateway.ledger.submit(submission, files)
    if admission.id != submission.id:
        gateway.store.delete(blobs)
        return _replayed(call, admission.id)
    wake(gateway.celery, admission.wakes)
    gateway.ledger.confirm(submission.id, admission.entry)
    log.info("accepted", extra={"job_id" if single else "batch_id": submission.id})
    return Entry.just_queued(submission, files)


def _replayed(call: Call, entry_id: str) -> Entry:
    """The first request may have broken off before its card was written."""
    call.gateway.ledger.confirm(entry_id)
    return call.gateway.ledger.get(entry_id, call.owner)


@contextmanager
def _discarding(store: Store, blobs: Iterator[str], *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors:
        store.delete(blobs)
        raise
