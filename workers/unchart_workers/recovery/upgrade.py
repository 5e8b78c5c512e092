"""Format 1 kept in Redis alone what the cards now hold. This writes the cards of such a Redis."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from pydantic import ValidationError
from redis import Redis

from unchart.schema.errors import NotFound
from unchart_workers.errors import Misconfigured
from unchart_workers.jobs import JOB_ID_DIGITS, Job
from unchart_workers.layout import input_key, picture_key, record_key, secret_key, segment_key
from unchart_workers.ledger import cards
from unchart_workers.ledger.cards import PAGE, Fields
from unchart_workers.ledger.connection import text
from unchart_workers.ledger.manifests import Listed, Manifest
from unchart_workers.ledger.values import digest
from unchart_workers.logs import log
from unchart_workers.store import Store, side_by_side

OLD = "unchart:v1:"
_WRITTEN = f"{OLD}upgraded"  # the cards are in the store, and what is left here is only waiting to be forgotten


def is_due(redis: Redis) -> bool:
    return any(redis.scan_iter(f"{OLD}*", 1000))


def write_cards(redis: Redis, store: Store, alive: Callable[[], object] = lambda: None) -> None:
    """Safe to repeat. `alive` is called after each page of work."""
    if redis.exists(_WRITTEN):
        return
    _require_own_store(redis, store)
    ids, count = _names(redis, "entry"), 0
    while page := list(islice(ids, PAGE)):
        cards.write_cards(store, side_by_side(partial(_entry, redis, store), page))
        count += len(page)
        alive()
    for name in _names(redis, "collection_facts"):
        manifest = _manifest(redis, name)
        store.create(segment_key(manifest.card), manifest.model_dump_json().encode())
        alive()
    for owner, secret in _hash(redis, "secrets").items():
        if not store.has(secret_key(owner)):
            store.put(secret_key(owner), secret.encode())
    _delete_given_up(redis, store)
    redis.set(_WRITTEN, 1)
    log.info("upgraded the store to format 2", extra={"entries": count})


def forget(redis: Redis) -> None:
    keys = (key for key in redis.scan_iter(f"{OLD}*", 1000) if text(key) != _WRITTEN)
    while page := list(islice(keys, PAGE)):
        redis.unlink(*page)
    redis.unlink(_WRITTEN)


def _require_own_store(redis: Any, store: Store) -> None:
    """Format 1 has no marker, so a sample of the blobs that Redis names must show it."""
    ids = islice((name for name in _names(redis, "entry") if len(name) == JOB_ID_DIGITS), 100)
    named = [input_key(job_id) for job_id in ids if not redis.hexists(f"{OLD}entry:{job_id}", "error")]
    named += [segment_key(text(name)) for name in redis.srandmember(f"{OLD}segments", 20)]
    if named and not any(map(store.has, named)):
        raise Misconfigured(
            "Redis holds jobs of an earlier version, but their files are not in this store. Check UNCHART_REDIS_URL, "
            "UNCHART_STORE_URL and the data folder."
        )


def _names(redis: Redis, kind: str) -> Iterator[str]:
    return (text(key).removeprefix(f"{OLD}{kind}:") for key in redis.scan_iter(f"{OLD}{kind}:*", 1000))


def _hash(redis: Any, name: str) -> Fields:
    return {text(field): text(value) for field, value in redis.hgetall(OLD + name).items()}


def _entry(redis: Any, store: Store, entry_id: str) -> Fields:
    entry = _hash(redis, f"entry:{entry_id}") | {"id": entry_id, "revision": "1"}
    entry.pop("strikes", None)  # format 1 counted restarts among them
    if "once" in entry:
        entry["fingerprint"] = text(redis.get(f"{OLD}once:{entry['once']}")).partition(" ")[2]
    if "finished" not in entry:
        return entry
    if "batch" in entry:
        entry["place"] = str(int(redis.zscore(f"{OLD}done:{entry['batch']}", entry_id) or 0))
    if "webhook" in entry:
        due = redis.zscore(f"{OLD}hooks", entry_id)
        entry |= {"notified": "1"} if due is None else {"retry_at": str(int(due))}
    if "error" in entry:
        entry["code"] = json.loads(entry["error"])["code"]
    if "record" in entry:
        with suppress(NotFound, ValidationError):
            job = Job.model_validate_json(store.get(record_key(entry_id, int(entry["record"]))))
            entry |= digest(job)
    return entry


def _manifest(redis: Any, owner_and_name: str) -> Manifest:
    owner, _, name = owner_and_name.partition(":")
    facts = {field: int(value) for field, value in _hash(redis, f"collection_facts:{owner_and_name}").items()}
    listed = [
        Listed.model_validate_json(one) for one in redis.lrange(f"{OLD}collection_segments:{owner_and_name}", 0, -1)
    ]
    items = redis.scard(f"{OLD}collection_items:{owner_and_name}")
    return Manifest(id=listed[0].id, owner=owner, name=name, revision=1, items=items, segments=listed, **facts)


def _delete_given_up(redis: Any, store: Store) -> None:
    for job_id, attempts in _hash(redis, "trash").items():
        outputs = [key(job_id, n) for n in range(1, int(attempts) + 1) for key in (record_key, picture_key)]
        store.delete([input_key(job_id), *outputs])
        log.info("deleted", extra={"job_id": job_id, "why": "asked or expired"})
    for name in map(text, redis.zrange(f"{OLD}loose_segments", 0, -1)):
        store.delete([segment_key(name)])
        log.info("deleted", extra={"blob": segment_key(name), "why": "no collection needs it"})
