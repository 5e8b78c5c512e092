"""Health, metrics and the webhook secret."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from unchart import __version__
from unchart_service.access import Caller
from unchart_service.state import Gateway
from unchart_service.webhooks.delivery import signing_secret
from unchart_workers.errors import Unavailable
from unchart_workers.metrics import Snapshot

router = APIRouter(tags=["operations"])


class Health(BaseModel):
    status: str = "ok"
    version: str = __version__


class WebhookSecret(BaseModel):
    secret: str


@router.get("/healthz")
async def healthz() -> Health:
    """The gateway is alive."""
    return Health()


@router.get("/readyz")
async def readyz(request: Request) -> Health:
    """Redis takes writes and is the index of the store, and a worker has its models loaded."""
    gateway: Gateway = request.app.state.gateway
    await gateway.light(gateway.ledger.call, "probe")
    if not (await gateway.light(gateway.ledger.stats)).slots:
        raise Unavailable("No worker is ready. Wait for one to start, or run `unchart worker`.")
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(call: Caller) -> Response:
    """Prometheus metrics for the whole deployment."""
    stats = await call.gateway.light(call.gateway.ledger.stats)
    return Response(generate_latest(Snapshot(stats)), media_type=CONTENT_TYPE_LATEST)


@router.get("/webhooks/secret")
async def webhook_secret(call: Caller) -> WebhookSecret:
    """The secret that signs your webhooks."""
    return WebhookSecret(secret=await call.gateway.light(signing_secret, call.gateway, call.owner))
