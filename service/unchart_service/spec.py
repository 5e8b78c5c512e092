"""The OpenAPI description of routes whose bodies are streamed, and so are not described by FastAPI."""

from functools import cache
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from unchart.schema.errors import Problem
from unchart_service.problems import MEDIA_TYPE
from unchart_service.submissions import JobKind
from unchart_workers.jobs import Job

Json = dict[str, Any]

BINARY: Json = {"type": "string", "format": "binary"}
_REF = "#/components/schemas/{model}"
_named: dict[str, type[BaseModel]] = {}  # models that `_ref` has promised to the components

_WEBHOOK: Json = {"type": "string", "description": "A URL that is sent a signed POST when the work ends."}
_METADATA: Json = {"type": "string", "description": "Any JSON, up to 16 KB. It is echoed back."}


def _ref(model: type[BaseModel]) -> Json:
    _named[model.__name__] = model
    return {"$ref": _REF.format(model=model.__name__)}


def _header(name: str, description: str) -> Json:
    return {"name": name, "in": "header", "description": description, "schema": {"type": "string"}}


PREFER = _header("Prefer", "`wait=N` holds the answer until the work ends, for up to N seconds.")
_IDEMPOTENCY = _header("Idempotency-Key", "A repeat of the request with this key returns the first one's job.")
_MEANINGS: dict[int | str, str] = {
    401: "The API key is missing or wrong.",
    404: "It does not exist, has expired or belongs to another key.",
    409: "The job has not finished, or was canceled.",
    413: "The input is over a limit.",
    422: "The input or an option cannot be used.",
    429: "The queue is full. Retry after `Retry-After` seconds.",
    503: "Redis or the store is unavailable. Retry after `Retry-After` seconds.",
    "default": "Any other problem.",
}
PROBLEMS = {
    code: {"description": meaning, "content": {MEDIA_TYPE: {"schema": _ref(Problem)}}}
    for code, meaning in _MEANINGS.items()
}


def submission_route(
    options: type[BaseModel], files: Json, answer: type[BaseModel], json_body: Json | None = None
) -> Json:
    """Keyword arguments for `router.post`."""
    text = {"type": "string", "description": f"JSON in the form of the `{options.__name__}` schema."}
    fields = {"options": text, "metadata": _METADATA, "webhook": _WEBHOOK}
    _ref(options)
    content = {
        "multipart/form-data": {"schema": {"type": "object", "properties": files | fields}},
        "application/octet-stream": {"schema": BINARY},
    } | ({"application/json": {"schema": json_body}} if json_body else {})
    in_query = [
        {"name": name, "in": "query", "description": "For a raw body.", "schema": {"type": "string"}}
        for name in (*fields, "filename")
    ]
    return {
        "status_code": 202,
        "response_model": answer,
        "response_description": "Accepted. `Location` says where to look.",
        "responses": {200: {"model": answer, "description": "It ended within the preferred wait."}},
        "openapi_extra": {
            "parameters": [PREFER, _IDEMPOTENCY, *in_query],
            "requestBody": {"required": True, "content": content},
        },
    }


def job_route(kind: JobKind) -> Json:
    """Keyword arguments for the `router.post` of a job kind."""
    files = {name: BINARY for name in ("image", kind.file_part) if name}
    route = submission_route(kind.options, files, Job, _ref(kind.json_body) if kind.json_body else None)
    if not kind.takes_image:
        content = route["openapi_extra"]["requestBody"]["content"]
        route["openapi_extra"]["requestBody"] = {"content": {"application/json": content["application/json"]}}
    return route


def complete_schema(app: FastAPI) -> None:
    """Makes the app's document include the models that only streamed bodies refer to."""
    generate = app.openapi

    @cache
    def openapi() -> Json:
        document = generate()
        _, models = models_json_schema([(model, "validation") for model in _named.values()], ref_template=_REF)
        schemas = document["components"]["schemas"]
        document["components"]["schemas"] = dict(sorted((models["$defs"] | schemas).items()))
        return document

    app.openapi = openapi  # type: ignore[method-assign]
