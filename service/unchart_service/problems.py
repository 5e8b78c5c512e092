"""Every error leaves the gateway as a problem document."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from unchart.schema.errors import InvalidInput, InvalidOptions, NotFound, Problem, UnchartError
from unchart_workers.errors import MethodNotAllowed

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = {429: 10, 503: 2}


class Refusal(UnchartError):
    """A problem that was met elsewhere, such as by a job."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def problem(self) -> Problem:
        return self._problem


def problem_response(problem: Problem) -> Response:
    headers = {}
    if problem.retryable:
        headers["Retry-After"] = str(RETRY_SECONDS.get(problem.status, 1))
    if problem.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    return Response(problem.model_dump_json(), problem.status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    for kind in (UnchartError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    response = problem_response(_as_known(error).problem())
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if response.status_code == 405 and (route := request.scope.get("route")):
        # The router names only the methods of the first route that has this path.
        methods = request.app.openapi()["paths"].get(route.path, ["get"])
        response.headers["Allow"] = ", ".join(methods).upper()
    return response


def _as_known(error: Exception) -> UnchartError:
    if isinstance(error, UnchartError):
        return error
    if isinstance(error, RequestValidationError):
        return InvalidOptions("; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()) + ".")
    if not isinstance(error, HTTPException):
        return UnchartError("The request met a fault in unchart. The gateway's log has the details.")
    if error.status_code == 404:
        return NotFound("There is no such route. /docs lists them.")
    if error.status_code == 405:
        return MethodNotAllowed("This route does not take that method. /docs lists those that it takes.")
    return InvalidInput(f"{error.detail}.")
