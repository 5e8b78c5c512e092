"""`unchart doctor`: tries each part for real, and says what it found."""

import secrets
import subprocess
from collections.abc import Callable

from unchart import __version__
from unchart.gpu.packing import PACKINGS
from unchart.gpu.trials import choose
from unchart.models import cpu_path, path_of
from unchart_service.private_redis import redis_programs
from unchart_workers.engine import start_engine
from unchart_workers.errors import Unavailable, cause_of
from unchart_workers.ledger.client import Ledger
from unchart_workers.settings import Settings
from unchart_workers.store import Store
from unchart_workers.wake import celery_app

OLDEST_REDIS = (6, 2)


def examine(settings: Settings, report: Callable[[str], None]) -> bool:
    """Whether everything that the settings rely on works. A missing GPU is no fault unless it was asked for."""
    report(f"unchart {__version__}")
    healthy = True
    for name, check in {"redis": _redis, "store": _store, "models": _models}.items():
        try:
            report(f"ok    {name}: {check(settings)}")
        except Exception as error:
            report(f"FAIL  {name}: {cause_of(error)}")
            healthy = False
    choice = choose(settings.backend)
    for finding in choice.findings:
        report(f"{'ok  ' if finding.used else 'FAIL' if finding.needed else '-   '}  {finding.name}: {finding.detail}")
        healthy &= finding.used or not finding.needed
    report(f"runs  {choice.summary}")
    return healthy


def _redis(settings: Settings) -> str:
    if settings.redis_url is None:
        program = redis_programs()[0]
        version = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
        return f"`unchart serve` will start {program} ({version.partition(' sha=')[0]})"
    ledger = Ledger(settings)
    info = ledger.redis.info()
    if info.get("cluster_enabled"):
        raise Unavailable("Redis is in cluster mode, which unchart does not support. Use a single primary.")
    if info["role"] != "master":
        raise Unavailable("Redis is a read-only replica. Point UNCHART_REDIS_URL at the primary.")
    if tuple(map(int, str(info["redis_version"]).split(".")[:2])) < OLDEST_REDIS:
        raise Unavailable(f"Redis {info['redis_version']} is too old. Use 6.2 or newer.")
    if info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction":
        raise Unavailable("Redis may evict jobs. Set `maxmemory-policy noeviction`.")
    ledger.call("probe")
    with celery_app(settings).connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    note = "" if info.get("aof_enabled") else "; `appendonly` is off, so a restart of Redis needs `unchart rebuild`"
    return f"version {info['redis_version']}, {ledger.stats().slots} worker processes ready{note}"


def _store(settings: Settings) -> str:
    store, key = Store(settings), f"v1/doctor/{secrets.token_hex(8)}"
    store.require_room()
    store.put(key, b"test")
    try:
        if store.get(key) != b"test":
            raise Unavailable("The store gave back other bytes than were written.")
    finally:
        store.delete([key])
    return f"wrote, read and deleted a blob in {store.folder or 'the bucket'}"


def _models(_: Settings) -> str:
    start_engine(warm=True)
    int8 = [name for name in PACKINGS if cpu_path(name) != path_of(name)]
    return "loaded and run on the CPU" + (f", {' and '.join(int8)} in int8" if int8 else "")
