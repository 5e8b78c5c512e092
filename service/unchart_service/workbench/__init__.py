"""Serves the workbench: static files that call the public API from the browser, so they need no key."""

import json
from pathlib import Path
from typing import get_args

from fastapi import FastAPI, Request, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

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


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(HEADERS)
        return response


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
    files = _Files(directory=Path(__file__).parent / "static")
    module = _names_module()

    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    async def names(_: Request) -> Response:
        return Response(module, media_type="text/javascript", headers=HEADERS)

    app.add_route("/", page, include_in_schema=False)
    app.add_route("/workbench/names.js", names, include_in_schema=False)
    app.mount("/workbench", files)
