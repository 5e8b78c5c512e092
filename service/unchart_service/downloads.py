"""Answers that are files."""

from collections.abc import Iterator
from typing import IO
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from unchart_workers.settings import MB


def file_headers(name: str, inline: bool = True) -> dict[str, str]:
    """A caller's file may be anything, so a browser is told to run nothing in it."""
    encoded = quote(name, safe="", errors="replace")
    named = f'filename="{name}"' if encoded == name else f"filename*=UTF-8''{encoded}"
    return {
        "Content-Disposition": f"{'inline' if inline else 'attachment'}; {named}",
        "X-Content-Type-Options": "nosniff",
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    }


def streamed(file: IO[bytes], media_type: str, headers: dict[str, str]) -> StreamingResponse:
    """Closes the file at the end."""
    size = file.seek(0, 2)
    file.seek(0)
    return StreamingResponse(_chunks(file), headers=headers | {"Content-Length": str(size)}, media_type=media_type)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(MB // 4):
            yield chunk
