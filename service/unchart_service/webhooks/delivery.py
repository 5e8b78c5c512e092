"""Signs and sends the webhooks that are due, and schedules their retries."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

import httpcore
from standardwebhooks import Webhook

from unchart_service.state import Gateway
from unchart_workers.errors import Unavailable
from unchart_workers.guard import GuardedNetwork, request_of
from unchart_workers.jobs import moment
from unchart_workers.ledger.values import Entry
from unchart_workers.logs import log

RETRY_SECONDS = (1, 5, 30, 300, 1800, 7200, 18_000, 36_000, 36_000)
TIMEOUT_SECONDS = 15
POLL_SECONDS = 0.25
AT_ONCE = 512  # deliveries, which the keys share equally
MOST_A_KEY, LEAST_A_KEY = 64, 4
GONE = 410  # the receiver asks for no more tries


def signing_secret(gateway: Gateway, owner: str) -> str:
    """Blocks. Each key has its own secret, unless the operator has set one for all."""
    return gateway.settings.webhook_secret or gateway.ledger.secret(owner)


async def post(pool: httpcore.AsyncConnectionPool, url: str, headers: Mapping[str, str], body: bytes) -> int:
    """The answer's status. Its body is never read."""
    target, own = request_of(url)
    async with (
        asyncio.timeout(TIMEOUT_SECONDS),
        pool.stream(
            "POST", target, headers=[*own, *headers.items()], content=body, extensions={"timeout": {"connect": 5}}
        ) as answer,
    ):
        return answer.status


async def deliver_forever(gateway: Gateway) -> None:
    network = GuardedNetwork(gateway.settings.webhook_allow)
    share = max(LEAST_A_KEY, min(MOST_A_KEY, AT_ONCE // (len(gateway.settings.api_keys) or 1)))
    sending: dict[asyncio.Task[None], str] = {}  # with their owners
    async with (
        httpcore.AsyncConnectionPool(max_connections=None, network_backend=network) as pool,
        asyncio.TaskGroup() as group,
    ):
        while True:
            due: list[Entry] = []
            with suppress(Unavailable):
                due = await gateway.light(
                    gateway.ledger.due_hooks, share, Counter(sending.values()), 2 * TIMEOUT_SECONDS
                )
            for entry in due:
                task = group.create_task(_deliver(gateway, pool, entry))
                sending[task] = entry.owner
                task.add_done_callback(sending.pop)
            await asyncio.sleep(POLL_SECONDS / 10 if due else POLL_SECONDS)


async def _deliver(gateway: Gateway, pool: httpcore.AsyncConnectionPool, entry: Entry) -> None:
    try:
        headers, body = await gateway.light(_message, gateway, entry)
        status = await post(pool, entry.webhook or "", headers, body)
        outcome, settled = str(status), 200 <= status < 300 or status == GONE
    except Exception as error:  # whatever one receiver does, the other deliveries go on
        outcome, settled = type(error).__name__, False
    retry_in = None if settled or entry.deliveries > len(RETRY_SECONDS) else RETRY_SECONDS[entry.deliveries - 1]
    log.info("webhook", extra={"job_id": entry.id, "try": entry.deliveries, "outcome": outcome, "retry_in": retry_in})
    with suppress(Unavailable):
        await gateway.light(gateway.ledger.settle_hook, entry.id, retry_in)


def _message(gateway: Gateway, entry: Entry) -> tuple[dict[str, str], bytes]:
    event = f"batch.{entry.as_batch().status}" if entry.kind == "batch" else f"job.{entry.status}"
    ended = moment(entry.finished or 0).isoformat()
    body = b'{"type":"%b","timestamp":"%b","data":%b}' % (event.encode(), ended.encode(), gateway.document(entry))
    message_id, now = f"msg_{entry.id}", datetime.now(UTC)
    return {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(signing_secret(gateway, entry.owner)).sign(message_id, now, body),
    }, body
