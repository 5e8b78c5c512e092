"""POST /trend."""

from fastapi import APIRouter, Response

from unchart.schema.options import Options
from unchart_service.access import Caller
from unchart_service.spec import job_route
from unchart_service.submissions import JobKind, submit
from unchart_workers.bodies import TrendBody

router = APIRouter(tags=["compute"])
KIND = JobKind("trend", Options, json_body=TrendBody)


@router.post("/trend", **job_route(KIND))
async def trend(call: Caller) -> Response:
    """Say whether an image's largest chart, or a list of values, rises or falls."""
    return await submit(call, KIND)
