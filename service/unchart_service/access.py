"""Who is calling: an API key, or this machine's own user when no keys are set."""

import hashlib
import hmac
import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from unchart_service.loopback import is_loopback
from unchart_service.problems import problem_response
from unchart_service.state import Gateway
from unchart_workers.errors import Forbidden, Unauthorized

LOCAL_OWNER = "local"

_bearer = HTTPBearer(auto_error=False, description="One of UNCHART_API_KEYS. Not needed when none is set.")


@dataclass(frozen=True)
class Call:
    request: Request
    gateway: Gateway
    owner: str  # stands for the key in Redis and the store, and does not reveal it


async def _identify(request: Request, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> Call:
    gateway: Gateway = request.app.state.gateway
    if not gateway.settings.api_keys:
        return Call(request, gateway, LOCAL_OWNER)
    given = hashlib.sha256(bearer.credentials.encode("latin-1") if bearer else b"").digest()
    matches = [hmac.compare_digest(given, hashlib.sha256(key.encode()).digest()) for key in gateway.settings.api_keys]
    if not any(matches):
        raise Unauthorized("The API key is missing or wrong. Send it as `Authorization: Bearer KEY`.")
    return Call(request, gateway, given.hex()[:24])


Caller = Annotated[Call, Depends(_identify)]


class LocalOnly:
    """With no keys, any web page could post to the gateway, or read from it through a name that it controls."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host = headers.get("host", "")
            if not is_loopback(re.sub(r":\d+$", "", host)) or headers.get("origin") not in (None, f"http://{host}"):
                detail = "With no API keys, the gateway answers only localhost and its own pages. Set UNCHART_API_KEYS."
                app = problem_response(Forbidden(detail).problem())
        await app(scope, receive, send)
