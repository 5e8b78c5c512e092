"""POST /extract."""

from fastapi import APIRouter, Response

from unchart.schema.options import Options
from unchart_service.access import Caller
from unchart_service.spec import job_route
from unchart_service.submissions import JobKind, submit

router = APIRouter(tags=["compute"])
KIND = JobKind("extract", Options)


@router.post("/extract", **job_route(KIND))
async def extract(call: Caller) -> Response:
    """Read the series and trends of every chart in an image or PDF."""
    return await submit(call, KIND)
