"""Streams a request body into a spool, and refuses it as soon as it passes a limit."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import IO

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect, Request

from unchart.schema.errors import InvalidInput, TooLarge
from unchart_service.state import Gateway
from unchart_service.uploads.spool import Part
from unchart_workers.errors import Unavailable, UploadStalled
from unchart_workers.settings import MB

IN_MEMORY_BYTES = MB // 4
FIELDS_BYTES = MB  # room beside the input for options, metadata and multipart framing
STALL_SECONDS = 60
MAX_NAME = 1024

RAW, JSON = "the body", "the JSON body"  # the name of the only part of a body that is not multipart


@asynccontextmanager
async def read_parts(request: Request, gateway: Gateway, max_bytes: int, max_parts: int) -> AsyncIterator[list[Part]]:
    """The body's parts, which can be read until the block ends."""
    _, parameters = parse_options_header(request.headers.get("content-type"))
    with SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(gateway.settings.data_dir)) as spool:
        chunks = _chunks(request, max_bytes)
        try:
            if is_form(request):
                parts = await _Form(spool, max_parts).read(chunks, parameters.get(b"boundary", b""))
            else:
                async for chunk in chunks:
                    spool.write(chunk)
                name = JSON if is_json(request) else RAW
                parts = [Part(spool, name, request.query_params.get("filename"), 0, spool.tell())]
            spool.flush()
        except OSError as error:
            raise Unavailable("The gateway's disk is full. Retry once the operator has freed space.") from error
        for part in parts:
            check_name(part.filename)
        yield parts


def check_name(filename: str | None) -> None:
    if len(filename or "") > MAX_NAME:
        raise InvalidInput(f"A file's name is longer than {MAX_NAME} characters. Shorten it.")


def is_json(request: Request) -> bool:
    return parse_options_header(request.headers.get("content-type"))[0].lower() == b"application/json"


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def too_large(max_bytes: int) -> TooLarge:
    return TooLarge(f"The upload is over the limit of {max_bytes // MB} MB. Reduce it or split it.")


async def _chunks(request: Request, max_bytes: int) -> AsyncIterator[bytes]:
    allowed = max_bytes + FIELDS_BYTES
    if int(request.headers.get("content-length", 0)) > allowed:
        raise too_large(max_bytes)
    stream = request.stream()
    while True:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                chunk = await anext(stream, None)
        except (TimeoutError, ClientDisconnect):
            raise UploadStalled(f"The upload broke off, or sent nothing for {STALL_SECONDS} s. Retry it.") from None
        if chunk is None:
            return
        allowed -= len(chunk)
        if allowed < 0:
            raise too_large(max_bytes)
        yield chunk


class _Form:
    """Starlette's form reader keeps a buffer of 1 MB a file, which is too much for 10,000 files."""

    def __init__(self, spool: IO[bytes], max_parts: int) -> None:
        self._spool, self._max_parts = spool, max_parts
        self._parts: list[Part] = []
        self._header, self._value, self._disposition = b"", b"", b""
        self._complete = False

    async def read(self, chunks: AsyncIterator[bytes], boundary: bytes) -> list[Part]:
        try:
            parser = MultipartParser(
                boundary,
                {
                    "on_header_field": self._on_header_field,
                    "on_header_value": self._on_header_value,
                    "on_header_end": self._on_header_end,
                    "on_headers_finished": self._on_headers_finished,
                    "on_part_data": self._on_part_data,
                    "on_end": self._on_end,
                },
            )
            async for chunk in chunks:
                parser.write(chunk)
        except FormParserError:
            self._complete = False
        if not self._complete:
            raise InvalidInput("The multipart body is malformed or cut short. Send it again, as `curl -F` does.")
        return self._parts

    def _on_header_field(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def _on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._value += data[start:end]

    def _on_header_end(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = self._value
        self._header = self._value = b""

    def _on_headers_finished(self) -> None:
        if len(self._parts) >= self._max_parts:
            raise TooLarge("The form has more parts than this route takes. A batch holds up to 10,000 files.")
        fields = {
            key: value.decode(errors="replace") for key, value in parse_options_header(self._disposition)[1].items()
        }
        self._parts.append(Part(self._spool, fields.get(b"name", "")[:40], fields.get(b"filename"), self._spool.tell()))
        self._disposition = b""

    def _on_part_data(self, data: bytes, start: int, end: int) -> None:
        self._parts[-1].size += self._spool.write(data[start:end])

    def _on_end(self) -> None:
        self._complete = True
