"""The ledger's operations, as typed methods. The rules are in the Lua files beside this one."""

import json
import secrets
import socket
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

import msgspec
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from unchart.schema.errors import NotFound, UnchartError
from unchart_workers.errors import IdempotencyConflict, QueueFull, Unavailable, WorkerCrashed
from unchart_workers.jobs import Status
from unchart_workers.ledger.values import Admission, Claim, Entry, File, Stats, Submission
from unchart_workers.settings import Settings

PREFIX = "unchart:v1:"
WAKE_QUEUE = f"{PREFIX}wake"
FINISHED_CHANNEL = f"{PREFIX}finished"
MAX_STRIKES = 3
LEASE_SECONDS = 10

CRASHED = WorkerCrashed(
    f"The worker died each of the {MAX_STRIKES} times it ran this job. Re-save the file, and report it."
)

_SCRIPT = f"local PREFIX, MAX_STRIKES = '{PREFIX}', {MAX_STRIKES}\n" + "\n".join(
    files("unchart_workers.ledger").joinpath(f"{name}.lua").read_text()
    for name in ("states", "entries", "leases", "collections", "operations")
)


def this_host() -> str:
    """How the names of this machine's workers start."""
    return f"{socket.gethostname()}@"


def redis_url(settings: Settings) -> str:
    if settings.redis_url is None:
        raise Unavailable("UNCHART_REDIS_URL is not set. Set it, or use `unchart serve`, which starts its own Redis.")
    return settings.redis_url


class Ledger:
    """Every method raises `Unavailable` when Redis fails, and is safe to call again after that."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.reachable = False  # whether the last call was answered
        # The one retry replaces a connection that a restart of Redis has closed.
        self.redis = Redis.from_url(
            redis_url(settings), socket_connect_timeout=2, socket_timeout=5, retry=Retry(NoBackoff(), 1)
        )
        self._script = self.redis.register_script(_SCRIPT)
        self._threads = threading.local()

    def _own_client(self) -> Redis:
        """Each thread keeps its connection, since taking one from the pool costs more than most calls."""
        if not hasattr(self._threads, "client"):
            self._threads.client = Redis(connection_pool=self.redis.connection_pool, single_connection_client=True)
        client: Redis = self._threads.client
        return client

    def call(self, operation: str, **arguments: object) -> Any:
        """Runs one of the Lua files' operations."""
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            answer = self._script(args=[operation, msgspec.json.encode(given)], client=self._own_client())
        except RedisError as error:
            self.reachable = False
            raise Unavailable("Redis cannot be reached or cannot write. Retry shortly.") from error
        self.reachable = True
        return json.loads(answer)

    def _found(self, operation: str, entry_id: str, owner: str | None) -> Any:
        answer = self.call(operation, id=entry_id, owner=owner)
        if answer is None:
            raise self.not_found()
        return answer

    def not_found(self) -> NotFound:
        days = self._settings.retention_days
        return NotFound(f"There is no such job or batch. Check the id and the key; results are kept for {days:g} days.")

    # For callers. An entry of another owner is not found.

    def admit(self, submission: Submission, count: int) -> Admission:
        """What `submit` would answer, without changing anything."""
        return self._admission("admit", submission, count=count)

    def submit(self, submission: Submission, inputs: Sequence[File]) -> Admission:
        spec, keep = submission.spec.model_dump_json(exclude_defaults=True), self._settings.retention_ms
        return self._admission("submit", submission, count=len(inputs), files=inputs, spec=spec, keep=keep)

    def _admission(self, operation: str, submission: Submission, **arguments: object) -> Admission:
        limit = self._settings.max_queued
        given = vars(submission) | {"spec": None, "max_queued": limit} | arguments
        admission = Admission.model_validate(self.call(operation, **given))
        if admission.verdict == "full":
            raise QueueFull(f"The queue holds at most {limit} jobs. Retry when some have finished.")
        if admission.verdict == "conflict":
            raise IdempotencyConflict("This Idempotency-Key was used for a different request. Send a new key.")
        return admission

    def get(self, entry_id: str, owner: str | None) -> Entry:
        return Entry.model_validate(self._found("get", entry_id, owner))

    def cancel(self, entry_id: str, owner: str) -> Entry:
        return Entry.model_validate(self._found("cancel", entry_id, owner))

    def delete(self, entry_id: str, owner: str) -> dict[str, int]:
        """Returns trash: each erased job's number of attempts, by id."""
        return dict(self._found("delete", entry_id, owner))

    def newest(self, owner: str, before: str | None, limit: int) -> list[Entry]:
        return _entries(self.call("list", owner=owner, before=before, limit=limit))

    def finished(self, batch_id: str, after: str | None, limit: int) -> tuple[list[Entry], str | None]:
        """The next finished jobs of a batch, without their spec, and the cursor after them (None at the end)."""
        page = self.call("finished", id=batch_id, after=after, limit=limit)
        if page is None:
            raise NotFound("`after` is not a finished job of this batch. Pass the id of the last line received.")
        return _entries(page["jobs"]), page.get("last")

    # For workers.

    def heartbeat(self, worker: str, slots: int, sweep: bool = True, lease: float = LEASE_SECONDS) -> int:
        """Renews the lease, and returns how many wakes to send. With 0 slots, the worker gets no more jobs."""
        arguments = {"lease": round(lease * 1000), "sweep": sweep, "problem": _problem(CRASHED)}
        return int(self.call("heartbeat", worker=worker, slots=slots, **arguments))

    def leave(self, worker: str) -> None:
        self.call("leave", worker=worker)

    def claim(self, worker: str, pid: int, limit: int, linger: float = 0) -> list[Entry]:
        """Up to `limit` jobs of one kind. Whatever the process still held goes back to the queue first.

        If there are none, waits up to `linger` seconds for a submission, which then needs no Celery message.
        """
        arguments = {"worker": worker, "pid": pid, "limit": limit, "token": secrets.token_hex(8)}
        jobs = _entries(self.call("claim", linger=round(linger * 1000) or None, **arguments))
        if jobs or not linger:
            return jobs
        with suppress(RedisError):  # the next call reports it
            self._own_client().blpop([f"{PREFIX}nudge:{worker}:{pid}"], linger)
        return self.claim(worker, pid, limit)

    def commit(self, job: Entry, status: Status, code: str | None, metrics: Mapping[str, float]) -> bool:
        """False if the job was canceled, deleted or given to another worker meanwhile."""
        return bool(self.call("commit", id=job.id, attempt=job.attempts, status=status, code=code, metrics=metrics))

    def claims(self, worker: str) -> list[Claim]:
        return [Claim.model_validate(claim) for claim in self.call("claims", worker=worker)]

    def release(self, worker: str, pid: int) -> None:
        self.call("release", worker=worker, pid=pid)

    def blame(self, worker: str, claim: Claim, error: UnchartError) -> None:
        """A crash may be chance, so it takes several to fail a job. A limit that a lone job broke fails it at once."""
        certain = error is not CRASHED
        self.call("release", worker=worker, pid=claim.pid, token=claim.token, problem=_problem(error), certain=certain)

    # For upkeep.

    def expire(self, limit: int) -> dict[str, int]:
        """Erases expired entries, and returns some trash."""
        return dict(self.call("expire", limit=limit))

    def forget(self, job_ids: Sequence[str]) -> None:
        """Takes jobs out of the trash, once their blobs are gone."""
        self.call("forget", ids=job_ids)

    def unknown(self, job_ids: Sequence[str]) -> set[str]:
        return set(self.call("unknown", ids=job_ids))

    def due_hooks(self, limit: int, lease: float) -> list[Entry]:
        return _entries(self.call("due_hooks", limit=limit, lease=round(lease * 1000)))

    def settle_hook(self, entry_id: str, retry_in: float | None) -> None:
        self.call("settle_hook", id=entry_id, retry_in=None if retry_in is None else round(retry_in * 1000))

    def secret(self, owner: str, candidate: str) -> str:
        """The owner's webhook secret. `candidate` becomes it if there is none yet."""
        return str(self.call("secret", owner=owner, candidate=candidate))

    def stats(self) -> Stats:
        return Stats.model_validate(self.call("stats"))


def _entries(found: Any) -> list[Entry]:
    return [Entry.model_validate(entry) for entry in found]


def _problem(error: UnchartError) -> str:
    return error.problem().model_dump_json()
