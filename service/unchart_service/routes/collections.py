"""Collections: adding, searching, the tree, listing and deleting."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from pydantic import BaseModel

from unchart.schema.options import COLLECTION_NAME
from unchart.schema.similar import CollectionInfo, ImageSearchOptions, ItemOptions, ItemPage, Measure
from unchart_service.access import Call, Caller
from unchart_service.errands import errand
from unchart_service.spec import Limit, job_route
from unchart_service.submissions import JobKind, submit
from unchart_workers.bodies import ItemsBody, SearchBody, TreeBody
from unchart_workers.errands import Listing, Removing
from unchart_workers.janitor import remove_loose_segments
from unchart_workers.ledger.manifests import Manifests

router = APIRouter(prefix="/collections", tags=["collections"])
ITEMS = JobKind("items", ItemOptions, json_body=ItemsBody)
SEARCH = JobKind("search", ImageSearchOptions, json_body=SearchBody)
TREE = JobKind("tree", Measure, json_body=TreeBody, always_long=True, takes_image=False)

Name = Annotated[str, Path(pattern=COLLECTION_NAME)]


class CollectionPage(BaseModel):
    collections: list[CollectionInfo]
    next_cursor: str | None


@router.get("")
async def list_collections(
    call: Caller,
    cursor: Annotated[str | None, Query(pattern=COLLECTION_NAME, description="The last page's `next_cursor`.")] = None,
    limit: Limit = 100,
) -> CollectionPage:
    """Your collections, by name."""
    found = await call.gateway.light(_own(call).after, cursor, limit + 1)
    next_cursor = found[limit - 1].name if len(found) > limit else None
    return CollectionPage(collections=[manifest.as_info() for manifest in found[:limit]], next_cursor=next_cursor)


@router.get("/{name}")
async def get_collection(call: Caller, name: Name) -> CollectionInfo:
    """The collection's size and version."""
    return (await call.gateway.light(_own(call).get, name)).as_info()


@router.delete("/{name}", status_code=204)
async def delete_collection(call: Caller, name: Name) -> None:
    """Erase the collection and its items."""
    await call.gateway.light(_own(call).drop, name)
    await call.gateway.light(remove_loose_segments, call.gateway.ledger)


@router.get("/{name}/items", response_model=ItemPage)
async def list_items(
    call: Caller,
    name: Name,
    cursor: Annotated[str | None, Query(pattern="^[0-9a-f]{16}$", description="The last page's `next_cursor`.")] = None,
    limit: Limit = 100,
) -> Response:
    """The ids and labels of the collection's items, in a fixed order."""
    await get_collection(call, name)
    async with errand(call, "listing", name, Listing(cursor=cursor, limit=limit)) as (_, page):
        return Response(page, media_type="application/json")


@router.delete("/{name}/items/{id:path}", status_code=204)
async def delete_item(call: Caller, name: Name, id: str) -> None:
    """Erase one item."""
    await get_collection(call, name)
    async with errand(call, "remove", name, Removing(id=id)):
        return


@router.post("/{name}/items", **job_route(ITEMS))
async def add_items(call: Caller, name: Name) -> Response:
    """Add series, or a picture with its series, outline and look. Creates the collection if it is new."""
    return await submit(call, ITEMS, target=name)


@router.post("/{name}/search", **job_route(SEARCH))
async def search_collection(call: Caller, name: Name) -> Response:
    """Find the items nearest to a series, or to a picture by its series, outline or look."""
    await get_collection(call, name)
    return await submit(call, SEARCH, target=name)


@router.post("/{name}/tree", **job_route(TREE))
async def collection_tree(call: Caller, name: Name) -> Response:
    """The dendrogram of the collection's series. The picture is at the job's `result?format=png`."""
    await get_collection(call, name)
    return await submit(call, TREE, target=name)


def _own(call: Call) -> Manifests:
    return call.gateway.ledger.manifests(call.owner)
