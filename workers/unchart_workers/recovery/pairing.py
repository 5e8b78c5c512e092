"""Makes sure that a Redis is the index of a store, before anything reads, writes or sweeps through it."""

import secrets
import time
from contextlib import suppress
from functools import partial

from unchart_workers.errors import Misconfigured, Unavailable
from unchart_workers.ledger.connection import PREFIX, STORE_KEY, Connection, reported, text
from unchart_workers.logs import log
from unchart_workers.recovery import upgrade
from unchart_workers.recovery.marker import holds_work, mark, read_marker
from unchart_workers.recovery.rebuild import LEASE_MS, Rebuild
from unchart_workers.store import Store

FILLING = "filling:"
PATIENCE_SECONDS = 2  # for another part that started at the same moment on a new deployment


def pair(connection: Connection, store: Store, rebuild: bool = False) -> str:
    """The store's id, once Redis is its index. Raises `Misconfigured` if it is not, and cannot be made so.

    An empty Redis is filled from a store that holds work only with `rebuild`: it may be the wrong Redis.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    with reported():
        while time.monotonic() < deadline:
            held = text(connection.redis.get(STORE_KEY) or "")
            if held.startswith(FILLING):
                time.sleep(0.02)
                continue
            marker = read_marker(store)
            if held:
                if marker is None or marker.id != held:
                    raise Misconfigured(
                        "Redis is the index of another store. Check UNCHART_REDIS_URL, UNCHART_STORE_URL and the data "
                        "folder. To use this store, empty the Redis and run `unchart rebuild`."
                    )
                return held
            if marker and not rebuild and holds_work(store) and not upgrade.is_due(connection.redis):
                raise Misconfigured(
                    "Redis is empty, but the store is not. Check UNCHART_REDIS_URL, or run `unchart rebuild`."
                )
            token = FILLING + secrets.token_hex(8)
            if connection.redis.set(STORE_KEY, token, nx=True, px=LEASE_MS):
                return _fill(connection, store, token)
    raise Unavailable("Redis is being rebuilt from the store. Retry shortly.")


def _fill(connection: Connection, store: Store, token: str) -> str:
    call, redis = partial(connection.call, token), connection.redis
    try:
        for key in redis.scan_iter(f"{PREFIX}*", 1000):  # what a rebuild that broke off has left
            if text(key) != STORE_KEY and "wake" not in text(key):
                redis.unlink(key)
                call("keep_filling", lease=LEASE_MS)
        if upgrade.is_due(redis):
            upgrade.write_cards(redis, store, lambda: call("keep_filling", lease=LEASE_MS))
            upgrade.forget(redis)
        marker = mark(store)
        counts = Rebuild(call, store, marker).run()
    except Exception:
        with suppress(Unavailable):
            call("keep_filling", lease=0)
        raise
    call("pair", store=marker.id)
    if counts:
        log.info("rebuilt Redis from the store", extra=counts)
    return marker.id
