"""Many images in one request, and their results as a stream."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from unchart.export.formats import BATCH_HEADERS, FILE_TYPES, BatchFormat
from unchart.schema.limits import MAX_BYTES
from unchart_service.access import Caller
from unchart_service.answers import acknowledge, find, settled, show
from unchart_service.batches import accept_batch
from unchart_service.downloads import file_headers
from unchart_service.exports import part_of_batch
from unchart_service.routes.extract import KIND
from unchart_service.spec import BINARY, PREFER, Limit, MinConfidence, batch_route
from unchart_service.uploads.archives import MAX_FILES
from unchart_service.uploads.body import is_json, read_parts
from unchart_service.uploads.fields import MAX_SIZES
from unchart_workers.janitor import erase
from unchart_workers.jobs import Batch, BatchSummary
from unchart_workers.settings import MB

router = APIRouter(prefix="/batches", tags=["batches"])

PAGE = 200
_TEXT_TYPES = {FILE_TYPES[form].media_type: {"schema": BINARY} for form in BATCH_HEADERS}


class BatchPage(BaseModel):
    batches: list[BatchSummary]
    next_cursor: str | None


class Lines(StreamingResponse):
    media_type = "application/x-ndjson"


@router.post("", **batch_route(KIND.options))
async def create_batch(call: Caller) -> Response:
    """Extract up to 10,000 files, as `images` parts, one zip or tar `archive`, `urls` or a bucket's `prefix`."""
    gateway = call.gateway
    max_bytes = MAX_BYTES if is_json(call.request) else gateway.settings.max_batch_mb * MB
    async with read_parts(call.request, gateway, max_bytes, MAX_FILES + len(MAX_SIZES)) as parts:
        entry = await gateway.bulk(accept_batch, call, KIND, parts)
    return await acknowledge(call, entry)


@router.get("")
async def list_batches(
    call: Caller,
    cursor: Annotated[str | None, Query(pattern="^[0-9a-f]{28}$", description="The last page's `next_cursor`.")] = None,
    limit: Limit = 100,
) -> BatchPage:
    """Your batches, newest first, without their options and metadata."""
    entries = await call.gateway.light(call.gateway.ledger.newest_batches, call.owner, cursor, limit + 1)
    next_cursor = entries[limit - 1].id if len(entries) > limit else None
    return BatchPage(batches=[entry.as_batch() for entry in entries[:limit]], next_cursor=next_cursor)


@router.get("/{id}", response_model=Batch, openapi_extra={"parameters": [PREFER]})
async def get_batch(call: Caller, id: str) -> Response:
    """How far the batch has come."""
    return await show(call, await settled(call, await find(call, id, batch=True)))


@router.get("/{id}/results", response_class=Lines, responses={200: {"content": _TEXT_TYPES}})
async def get_batch_results(
    call: Caller,
    id: str,
    after: Annotated[str | None, Query(description="The last job id received.")] = None,
    format: Literal["json", BatchFormat] = "json",
    min_confidence: MinConfidence = None,
) -> Response:
    """The jobs that have finished so far, in the order they finished: one a line, or as one CSV or Markdown file."""
    gateway, batch = call.gateway, await find(call, id, batch=True)
    first_page = await gateway.light(gateway.ledger.finished, id, after or None, PAGE)

    async def parts() -> AsyncIterator[bytes]:
        yield BATCH_HEADERS.get(format, b"")
        jobs, cursor = first_page
        while cursor:
            for job in jobs:
                job.spec = batch.spec
                yield await gateway.light(part_of_batch, gateway, job, format, min_confidence)
            jobs, cursor = await gateway.light(gateway.ledger.finished, id, cursor, PAGE)

    if format == "json":
        return Lines(parts())
    suffix, media_type = FILE_TYPES[format]
    return StreamingResponse(parts(), headers=file_headers(id + suffix), media_type=media_type)


@router.post("/{id}/cancel", response_model=Batch)
async def cancel_batch(call: Caller, id: str) -> Response:
    """Stop the jobs that have not ended. Finished results stay."""
    await find(call, id, batch=True)
    return await show(call, await call.gateway.light(call.gateway.ledger.cancel, id, call.owner))


@router.delete("/{id}", status_code=204)
async def delete_batch(call: Caller, id: str) -> None:
    """Stop the batch, and erase its jobs with their images and results."""
    await call.gateway.bulk(erase, call.gateway.ledger, await find(call, id, batch=True))
