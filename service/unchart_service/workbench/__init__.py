"""Serves the workbench: static files that call the public API from the browser, so they need no key."""

import hashlib
import json
from pathlib import Path
from typing import get_args

from fastapi import FastAPI, Request, Response

from unchart.schema.errors import NotFound
from unchart.schema.options import MAX_SERIES, AxesOptions, Options
from unchart.schema.result import Axes, MarkKind, Scale

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # modules of two versions must not mix after an upgrade
}
STATIC = Path(__file__).parent / "static"
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
}


def _names_module() -> str:
    """The schema's names, so that the page offers whatever the engine knows."""
    names = {
        "KINDS": Options.model_json_schema()["properties"]["kind"]["anyOf"][0]["enum"],
        "MARKS": get_args(MarkKind),
        "SCALES": get_args(Scale),
        "AXES": list(Axes.model_fields),
        "OPTION_AXES": list(AxesOptions.model_fields),
        "MAX_SERIES": MAX_SERIES,
    }
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in names.items())


def mount_workbench(app: FastAPI) -> None:
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in TYPES}
    names = _names_module().encode()

    async def serve(request: Request) -> Response:
        """The files are small and a visit asks for dozens, so reading one costs less than handing it to a thread."""
        name = request.path_params.get("name", "index.html")
        if name != "names.js" and name not in files:
            raise NotFound("The workbench has no such file. Reload the page.")
        body = files[name].read_bytes() if name in files else names
        headers = {**HEADERS, "ETag": f'"{hashlib.sha256(body).hexdigest()[:32]}"'}
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(body, headers=headers, media_type=TYPES[Path(name).suffix])

    for path in ("/", "/workbench/{name:path}"):
        app.add_route(path, serve, include_in_schema=False)
