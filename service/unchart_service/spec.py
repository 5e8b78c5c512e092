"""The OpenAPI description of routes whose bodies are streamed, and so are not described by FastAPI."""

from functools import cache
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from unchart.schema.errors import InvalidOptions, Problem
from unchart_service.problems import MEDIA_TYPE
from unchart_service.submissions import JobKind
from unchart_service.uploads.archives import MAX_FILES
from unchart_workers.jobs import Batch, Job

Json = dict[str, Any]

BINARY: Json = {"type": "string", "format": "binary"}
_REF = "#/components/schemas/{model}"
_named: dict[str, type[BaseModel]] = {}  # models that `_ref` has promised to the components

_WEBHOOK: Json = {
    "type": "string",
    "description": "A URL that is sent a signed POST when the work ends.",
    "default": "",
}
_METADATA: Json = {"type": "string", "description": "Any JSON, up to 16 KB. It is echoed back.", "default": "null"}
_SOURCE = "under a prefix that the operator allows"

Limit = Annotated[int, Query(ge=1, le=1000)]
MinConfidence = Annotated[float | None, Query(ge=0, le=1, description="Leave out charts under it, unless reviewed.")]


def _ref(model: type[BaseModel]) -> Json:
    _named[model.__name__] = model
    return {"$ref": _REF.format(model=model.__name__)}


def _header(name: str, description: str) -> Json:
    return {"name": name, "in": "header", "description": description, "schema": {"type": "string"}}


PREFER = _header("Prefer", "`wait=N` holds the answer until the work ends, for up to N seconds.")
_IDEMPOTENCY = _header("Idempotency-Key", "A repeat of the request with this key returns the first one's job.")
_MEANINGS: dict[int | str, str] = {
    401: "The API key is missing or wrong.",
    403: "The source is not allowed, or the request came by another host name.",
    404: "It does not exist, has expired or belongs to another key.",
    409: "The job has not finished, or was canceled.",
    412: "The job has changed since the `If-Match` tag was read.",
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


def _beside(options: type[BaseModel], name: str, schema: Json, **others: Json) -> Json:
    """A JSON body that gives its input under this name."""
    fields = {"options": _ref(options), "metadata": {}, "webhook": _WEBHOOK}
    properties = {name: schema, **others, **fields}
    return {
        "type": "object",
        "title": name,
        "required": [name],
        "properties": properties,
        "additionalProperties": False,
    }


def json_route(body: type[BaseModel]) -> Json:
    """Keyword arguments for a route that streams a JSON body."""
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": {"application/json": {"schema": _ref(body)}}}}
    }


def batch_route(options: type[BaseModel]) -> Json:
    """Keyword arguments for the `router.post` of batches."""
    text = {"type": "string"}
    bodies = [
        _beside(
            options, "urls", {"type": "array", "items": text, "maxItems": MAX_FILES, "description": f"Each {_SOURCE}."}
        ),
        _beside(options, "prefix", text | {"description": f"A bucket's folder, as `s3://bucket/folder/`, {_SOURCE}."}),
    ]
    return _submission_route(
        options, {"images": {"type": "array", "items": BINARY, "default": []}, "archive": BINARY}, Batch, bodies
    )


def _submission_route(options: type[BaseModel], files: Json, answer: type[BaseModel], json_bodies: list[Json]) -> Json:
    text = {"type": "string", "description": f"JSON in the form of the `{options.__name__}` schema.", "default": "{}"}
    fields = {"options": text, "metadata": _METADATA, "webhook": _WEBHOOK}
    content = {
        "multipart/form-data": {"schema": {"type": "object", "properties": files | fields}},
        "application/octet-stream": {"schema": BINARY},
        "application/json": {"schema": {"anyOf": json_bodies}},
    }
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
    bodies, text = [_ref(kind.json_body)] if kind.json_body else [], {"type": "string"}
    if kind.takes_image:
        bodies += [
            _beside(kind.options, "image", text | {"description": "The file in base64, or a data URL."}, filename=text),
            _beside(kind.options, "url", text | {"description": f"An http, https or s3 URL {_SOURCE}."}, filename=text),
        ]
    route = _submission_route(kind.options, files, Job, bodies)
    if not kind.takes_image:
        content = route["openapi_extra"]["requestBody"]["content"]
        route["openapi_extra"]["requestBody"] = {"content": {"application/json": content["application/json"]}}
    return route


async def refuse_unknown_parameters(request: Request) -> None:
    """Ignoring one would hide a mistake. Those that the route's description names are known."""
    if request.query_params:
        known = _query_parameters(request.app)[request.scope["route"].name]
        if unknown := sorted(set(request.query_params) - set(known)):
            takes = f"This route takes {', '.join(known)}" if known else "This route takes none"
            hint = "; options go in `options`, as JSON" if "options" in known else ""
            raise InvalidOptions(f"Unknown query parameter '{unknown[0][:40]}'. {takes}{hint}.")


@cache
def _query_parameters(app: FastAPI) -> dict[str, list[str]]:
    return {
        operation["operationId"]: [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
        for path in app.openapi()["paths"].values()
        for operation in path.values()
    }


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
