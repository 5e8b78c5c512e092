"""A job's files: its result in each format, and its input."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Annotated, Literal

from fastapi import APIRouter, Query, Response

from unchart.export.formats import FILE_TYPES, PICTURE_FORMATS, Format
from unchart.intake import probe
from unchart.schema.errors import InvalidOptions, NotFound, UnchartError
from unchart.schema.limits import MAX_BYTES, MAX_PAGES
from unchart_service.access import Call, Caller
from unchart_service.answers import find, require_ending, settled
from unchart_service.downloads import file_headers, streamed
from unchart_service.errands import errand, result_in
from unchart_service.exports import as_text
from unchart_service.spec import BINARY, PREFER, MinConfidence
from unchart_service.state import Gateway
from unchart_workers.errands import Choice, Rendering
from unchart_workers.errors import NotFinished
from unchart_workers.layout import input_key, picture_key
from unchart_workers.ledger.values import Entry
from unchart_workers.records import document

router = APIRouter(prefix="/jobs", tags=["jobs"])

_RESULT_TYPES = {file.media_type: {"schema": BINARY} for file in FILE_TYPES.values()} | {
    "application/json": {"schema": {"type": "object"}}
}
_UNCHANGING = {"Cache-Control": "private, max-age=3600", "Vary": "Authorization"}


@router.get("/{id}/result", responses={200: {"content": _RESULT_TYPES}}, openapi_extra={"parameters": [PREFER]})
async def get_result(
    call: Caller,
    id: str,
    format: Literal[Format, "png"] = "json",
    chart: Annotated[int | None, Query(ge=0, description="Only the chart at this index.")] = None,
    page: Annotated[int | None, Query(ge=1, le=MAX_PAGES, description="Only the charts of this page.")] = None,
    min_confidence: MinConfidence = None,
    original: Annotated[bool, Query(description="The first reading, without corrections.")] = False,
) -> Response:
    """The result alone. A failed job answers with its problem document."""
    gateway, entry = call.gateway, await settled(call, await find(call, id))
    require_ending(entry)
    result = await gateway.light(lambda: result_in(document(gateway.ledger, entry, original)[1]))
    suffix, media_type = FILE_TYPES[format]
    headers = file_headers(entry.id + suffix)
    if format == "png":
        try:
            return streamed(await _picture_of(gateway, entry), media_type, headers)
        except NotFound:
            raise InvalidOptions("This job made no picture. For an extraction, ask for format=overlay.") from None
    choice = Choice(chart=chart, min_confidence=min_confidence, page=page)
    if format == "json" and choice == Choice():
        return Response(result, headers=headers, media_type=media_type)
    if entry.kind == "extract" and format not in PICTURE_FORMATS:
        text = await gateway.light(as_text, entry, result, format, choice)
        return Response(text, headers=headers, media_type=media_type)
    if entry.kind != "extract" and (entry.kind, format, choice) != ("clusters", "csv", Choice()):
        raise InvalidOptions("Only an extraction has charts to choose and export. Ask for format=json, and no more.")
    file = await _rendered(call, entry, Rendering(form=format, choice=choice, original=original))
    return streamed(file, media_type, headers)


@router.get("/{id}/input", response_class=Response, responses={200: {"content": {"*/*": {"schema": BINARY}}}})
async def get_input(
    call: Caller,
    id: str,
    page: Annotated[int | None, Query(ge=1, le=MAX_PAGES, description="A PNG of this page instead.")] = None,
) -> Response:
    """The file as it was sent, or one page of it in the result's pixels."""
    gateway, entry = call.gateway, await find(call, id)
    if entry.url and not entry.finished:
        raise NotFinished("The job's input has not been fetched yet. Retry shortly.")
    if page is not None:
        picture = await _rendered(call, entry, Rendering(form="page", choice=Choice(page=page)))
        return streamed(picture, "image/png", file_headers(f"{entry.id}-{page}.png") | _UNCHANGING)
    file, media_type = await gateway.heavy(_input_of, gateway, entry)
    name = PurePosixPath(entry.filename or "").name or entry.id
    return streamed(file, media_type, file_headers(name, inline=False) | _UNCHANGING)


async def _picture_of(gateway: Gateway, entry: Entry) -> IO[bytes]:
    return await gateway.light(gateway.store.open, picture_key(entry.id, entry.record or 0))


async def _rendered(call: Call, entry: Entry, rendering: Rendering) -> IO[bytes]:
    async with errand(call, "render", entry.id, rendering) as (done, _):
        return await _picture_of(call.gateway, done)


def _input_of(gateway: Gateway, entry: Entry) -> tuple[IO[bytes], str]:
    """The file, and its media type as its content shows it."""
    try:
        file = gateway.store.open(input_key(entry.id))
    except NotFound:
        raise NotFound("The job's input is not in the store. A file that was refused is not kept.") from None
    if file.seek(0, 2) <= MAX_BYTES:
        file.seek(0)
        with suppress(UnchartError):
            return file, probe(file.read()).media_type
    return file, "application/octet-stream"
