"""POST /clusters."""

from fastapi import APIRouter, Response

from unchart.schema.options import ClustersOptions
from unchart_service.access import Caller
from unchart_service.spec import job_route
from unchart_service.submissions import JobKind, submit
from unchart_workers.bodies import ClustersBody

router = APIRouter(tags=["compute"])
MAX_TABLE_BYTES = 2**30
KIND = JobKind(
    "clusters",
    ClustersOptions,
    json_body=ClustersBody,
    file_part="vectors",
    max_file_bytes=MAX_TABLE_BYTES,
    always_long=True,
)


@router.post("/clusters", **job_route(KIND))
async def clusters(call: Caller) -> Response:
    """Cluster an image's colours, the rows of a `.npy` or CSV file, or vectors given as JSON."""
    return await submit(call, KIND)
