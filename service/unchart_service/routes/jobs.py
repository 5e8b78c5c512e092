"""Reading, listing, canceling and deleting jobs."""

from collections.abc import Iterator
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from unchart.export.formats import FILE_TYPES, Format
from unchart.schema.errors import InvalidOptions, NotFound, Problem
from unchart.schema.result import Result
from unchart_service.access import Caller
from unchart_service.answers import find, settled, show
from unchart_service.drawing import Order, render_apart
from unchart_service.problems import problem_response
from unchart_service.spec import BINARY, PREFER
from unchart_service.state import Gateway
from unchart_workers.errors import Canceled, NotFinished
from unchart_workers.janitor import empty_trash
from unchart_workers.jobs import Job, JobSummary
from unchart_workers.ledger.values import Entry
from unchart_workers.store import picture_key

router = APIRouter(prefix="/jobs", tags=["jobs"])

_RESULT_TYPES = {file.media_type: {"schema": BINARY} for file in FILE_TYPES.values()} | {
    "application/json": {"schema": {"type": "object"}}
}


class JobPage(BaseModel):
    jobs: list[JobSummary]
    next_cursor: str | None


class _Record(msgspec.Struct):
    result: msgspec.Raw


@router.get("")
async def list_jobs(
    call: Caller,
    cursor: Annotated[str | None, Query(pattern="^[0-9a-f]{32}$", description="The last page's `next_cursor`.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> JobPage:
    """Your jobs, newest first, without their results."""
    entries = await call.gateway.light(call.gateway.ledger.newest, call.owner, cursor, limit + 1)
    next_cursor = entries[limit - 1].id if len(entries) > limit else None
    return JobPage(jobs=[entry.as_summary() for entry in entries[:limit]], next_cursor=next_cursor)


@router.get("/{id}", response_model=Job, openapi_extra={"parameters": [PREFER]})
async def get_job(call: Caller, id: str) -> Response:
    """The job, with its result or error once it has ended."""
    return await show(call, await settled(call, await find(call, id)))


@router.get("/{id}/result", responses={200: {"content": _RESULT_TYPES}}, openapi_extra={"parameters": [PREFER]})
async def get_result(
    call: Caller,
    id: str,
    format: Literal[Format, "png"] = "json",
    chart: Annotated[int | None, Query(ge=0, description="Only the chart at this index.")] = None,
) -> Response:
    """The result alone. A failed job answers with its problem document."""
    gateway, entry = call.gateway, await settled(call, await find(call, id))
    if entry.status == "canceled":
        raise Canceled("The job was canceled, so it has no result. Submit it again.")
    if not entry.finished:
        raise NotFinished("The job has not finished. Retry, or send `Prefer: wait=N`.")
    record = await gateway.light(gateway.document, entry)
    if entry.status == "failed" and (problem := Job.model_validate_json(record).error):
        return problem_response(problem)
    body = await _render(gateway, entry, record, format, chart)
    if isinstance(body, Problem):
        return problem_response(body)
    suffix, media_type = FILE_TYPES[format]
    headers = {"Content-Disposition": f'inline; filename="{entry.id}{suffix}"', "X-Content-Type-Options": "nosniff"}
    if isinstance(body, bytes):
        return Response(body, headers=headers, media_type=media_type)
    return StreamingResponse(body, headers=headers, media_type=media_type)


@router.post("/{id}/cancel", response_model=Job)
async def cancel_job(call: Caller, id: str) -> Response:
    """Stop the job. One that has ended stays as it is."""
    await find(call, id)
    return await show(call, await call.gateway.light(call.gateway.ledger.cancel, id, call.owner))


@router.delete("/{id}", status_code=204)
async def delete_job(call: Caller, id: str) -> None:
    """Stop the job, and erase it with its image and result."""
    await call.gateway.light(erase, call.gateway, await find(call, id))


def erase(gateway: Gateway, entry: Entry) -> None:
    empty_trash(gateway.ledger, gateway.store, gateway.ledger.delete(entry.id, entry.owner))


async def _render(
    gateway: Gateway, entry: Entry, record: bytes, form: Literal[Format, "png"], chart: int | None
) -> bytes | Iterator[bytes] | Problem:
    if form == "png":
        try:
            return await gateway.heavy(gateway.store.get, picture_key(entry.id, entry.record or 0))
        except NotFound:
            raise InvalidOptions("This job made no picture. For an extraction, ask for format=overlay.") from None
    text = bytes((await gateway.light(msgspec.json.Decoder(_Record).decode, record)).result)
    if form == "json" and chart is None:
        return text
    if entry.kind != "extract":
        raise InvalidOptions("Only an extraction has charts and exports. Ask for format=json, without `chart`.")
    result = await gateway.light(Result.model_validate_json, text)
    order = Order(job_id=entry.id, filename=entry.filename or "", result=result, form=form, chart=chart)
    if order.is_large:
        return await gateway.apart(render_apart, order, gateway.settings)
    return await (gateway.drawing if order.draws else gateway.light)(order.render, gateway.store)
