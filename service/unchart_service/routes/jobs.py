"""Reading, listing, correcting, canceling and deleting jobs."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from pydantic import BaseModel

from unchart.schema.corrections import Corrections
from unchart.schema.errors import InvalidInput
from unchart.schema.limits import MAX_BYTES
from unchart_service.access import Caller
from unchart_service.answers import find, require_ending, settled, show
from unchart_service.errands import errand
from unchart_service.spec import PREFER, Limit, json_route
from unchart_service.uploads.body import JSON, read_parts
from unchart_workers.errands import Correcting
from unchart_workers.janitor import erase
from unchart_workers.jobs import Job, JobSummary, Status
from unchart_workers.ledger.values import edit_tag

router = APIRouter(prefix="/jobs", tags=["jobs"])


class JobPage(BaseModel):
    jobs: list[JobSummary]
    next_cursor: str | None


@router.get("")
async def list_jobs(
    call: Caller,
    cursor: Annotated[str | None, Query(pattern="^[0-9a-f]{32}$", description="The last page's `next_cursor`.")] = None,
    limit: Limit = 100,
    batch: Annotated[str | None, Query(pattern="^[0-9a-f]{28}$", description="Only this batch's jobs.")] = None,
    status: Status | None = None,
    max_confidence: Annotated[float | None, Query(ge=0, le=1, description="Only jobs with a chart so unsure.")] = None,
) -> JobPage:
    """Your jobs, newest first, without their results."""
    if batch:
        await find(call, batch, batch=True)
    gateway = call.gateway
    entries = await gateway.light(gateway.ledger.newest, call.owner, cursor, limit + 1, batch, status, max_confidence)
    next_cursor = entries[limit - 1].id if len(entries) > limit else None
    return JobPage(jobs=[entry.as_summary() for entry in entries[:limit]], next_cursor=next_cursor)


@router.get("/{id}", response_model=Job, openapi_extra={"parameters": [PREFER]})
async def get_job(call: Caller, id: str) -> Response:
    """The job, with its result or error once it has ended. Its `ETag` guards a correction."""
    return await show(call, await settled(call, await find(call, id)))


@router.put("/{id}/charts", response_model=Job, **json_route(Corrections))
async def correct_charts(
    call: Caller,
    id: str,
    if_match: Annotated[str | None, Header(description="The `ETag` of the job that was corrected.")] = None,
) -> Response:
    """Replace an extraction's charts with corrected ones. The first reading stays, at `result?original=true`."""
    entry, order = await find(call, id), Correcting(if_match=if_match)
    if entry.kind != "extract":
        raise InvalidInput("Only an extraction has charts to correct. Name a job of /extract or of a batch.")
    require_ending(entry)
    order.require_match(entry)
    async with read_parts(call.request, call.gateway, MAX_BYTES, 1) as parts:
        if [part.name for part in parts] != [JSON]:
            raise InvalidInput('This route takes {"charts": [...]}. Send it with `Content-Type: application/json`.')
        await call.gateway.light(call.gateway.store.require_room)
        async with errand(call, "correct", id, order, parts[0]) as (done, job):
            return Response(job, headers={"ETag": edit_tag(done.id)}, media_type="application/json")


@router.post("/{id}/cancel", response_model=Job)
async def cancel_job(call: Caller, id: str) -> Response:
    """Stop the job. One that has ended stays as it is."""
    await find(call, id)
    return await show(call, await call.gateway.light(call.gateway.ledger.cancel, id, call.owner))


@router.delete("/{id}", status_code=204)
async def delete_job(call: Caller, id: str) -> None:
    """Stop the job, and erase it with its image and result."""
    await call.gateway.light(erase, call.gateway.ledger, await find(call, id))
