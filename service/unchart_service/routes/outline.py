"""POST /outline."""

from fastapi import APIRouter, Response

from unchart.schema.similar import OutlineOptions
from unchart_service.access import Caller
from unchart_service.spec import job_route
from unchart_service.submissions import JobKind, submit

router = APIRouter(tags=["compute"])
KIND = JobKind("outline", OutlineOptions)


@router.post("/outline", **job_route(KIND))
async def outline(call: Caller) -> Response:
    """Turn a silhouette (radial scan) or a written word (linear scan) into a series."""
    return await submit(call, KIND)
