"""POST /clean."""

from fastapi import APIRouter, Response

from unchart.schema.clean import CleanOptions
from unchart_service.access import Caller
from unchart_service.spec import job_route
from unchart_service.submissions import JobKind, submit

router = APIRouter(tags=["compute"])
KIND = JobKind("clean", CleanOptions)


@router.post("/clean", **job_route(KIND))
async def clean(call: Caller) -> Response:
    """Clean a scan or photo. The picture is at `/jobs/{id}/result?format=png`."""
    return await submit(call, KIND)
