"""The ledger's operations, as typed methods. The rules are in the Lua files beside this one."""

import base64
import secrets
import socket
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from redis import RedisError

from unchart.schema.errors import NotFound, UnchartError
from unchart_workers.errors import IdempotencyConflict, Misconfigured, QueueFull, Unavailable, WorkerCrashed
from unchart_workers.jobs import Job, Progress, Status
from unchart_workers.layout import secret_key
from unchart_workers.ledger import cards
from unchart_workers.ledger.connection import MAX_STRIKES, PREFIX, Connection, Unpaired, redis_url
from unchart_workers.ledger.manifests import Manifests
from unchart_workers.ledger.values import Admission, Claim, Entry, File, Stats, Submission, Trash, digest
from unchart_workers.logs import log
from unchart_workers.recovery.pairing import pair
from unchart_workers.settings import Settings
from unchart_workers.store import Store

LEASE_SECONDS = 10
ERRAND_KEEP_MS = 600_000  # for one whose sender died before it could erase it
SCAN = 2000  # jobs that one call of a filtered list looks at

CRASHED = WorkerCrashed(
    f"The worker died each of the {MAX_STRIKES} times it ran this job. Re-save the file, and report it."
)


def this_host() -> str:
    """How the names of this machine's workers start."""
    return f"{socket.gethostname()}@"


class Ledger:
    """Every method raises `Unavailable` when Redis or the store fails, and is safe to call again after that."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._connection = Connection(redis_url(settings))
        self.redis, self.store = self._connection.redis, Store(settings)
        self.reachable = False  # whether the last call was answered
        self._store_id, self._complaint = "", ""

    def pair(self, rebuild: bool = False) -> None:
        """Checks that Redis is the index of the store. With `rebuild`, an empty Redis is filled from it."""
        self._store_id = pair(self._connection, self.store, rebuild)

    def call(self, operation: str, /, **arguments: object) -> Any:
        """Runs one of the Lua files' operations."""
        try:
            try:
                answer = self._connection.call(self._store_id, operation, **arguments)
            except Unpaired:
                self.pair()
                answer = self._connection.call(self._store_id, operation, **arguments)
        except Unavailable as error:
            self.reachable = False
            if isinstance(error, Misconfigured) and str(error) != self._complaint:
                self._complaint = str(error)
                log.error(self._complaint)
            raise
        self.reachable = True
        return answer

    def save(self, ids: Sequence[str]) -> bool:
        """Brings the entries' cards up to date, and returns whether they all still exist."""
        return cards.save(self.call, self.store, ids)

    def _kept(self, entries: list[Entry]) -> list[Entry]:
        """An ending is saved before anyone sees it, so that it is final. A full disk does not stop reading, though."""
        if ids := [entry.id for entry in entries if entry.finished and entry.saved < entry.revision]:
            with suppress(Unavailable):
                self.save(ids)
        return entries

    def manifests(self, owner: str) -> Manifests:
        return Manifests(self.call, self.store, owner)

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
        """The submission may not be acknowledged before `confirm`."""
        spec = submission.spec.model_dump_json(exclude_defaults=True)
        keep = self._settings.retention_ms if submission.lanes in ("single", "batch") else ERRAND_KEEP_MS
        return self._admission("submit", submission, count=len(inputs), files=inputs, spec=spec, keep=keep)

    def confirm(self, entry_id: str, fields: cards.Fields | None = None) -> None:
        """Returns once the entry would outlive Redis. Its `fields`, from its admission, save asking for them."""
        if not (cards.save_entries(self.call, self.store, [fields]) if fields else self.save([entry_id])):
            raise Unavailable("Redis was restarted before the request was on disk. Retry it.")

    def _admission(self, operation: str, submission: Submission, **arguments: object) -> Admission:
        limit = self._settings.max_queued
        given = vars(submission) | {"spec": None, "max_queued": limit} | arguments
        admission = Admission.model_validate(self.call(operation, **given))
        if admission.verdict == "full":
            raise QueueFull(f"The queue holds at most {limit} jobs of one key. Retry when some have finished.")
        if admission.verdict == "conflict":
            raise IdempotencyConflict("This Idempotency-Key was used for a different request. Send a new key.")
        return admission

    def get(self, entry_id: str, owner: str | None) -> Entry:
        return self._kept([Entry.model_validate(self._found("get", entry_id, owner))])[0]

    def cancel(self, entry_id: str, owner: str) -> Entry:
        entry = Entry.model_validate(self._found("cancel", entry_id, owner))
        self.save([entry_id])
        return entry

    def delete(self, entry_id: str, owner: str) -> list[Trash]:
        return [Trash.model_validate(each) for each in self._found("delete", entry_id, owner)]

    def correct(self, entry: Entry, edit: str, corrected: Job) -> bool:
        """False if the job was deleted or corrected since `entry` was read."""
        given = {"id": entry.id, "owner": entry.owner, "edit": edit, "replaces": entry.edit}
        return bool(self.call("correct", **given, **digest(corrected))) and self.save([entry.id])

    def newest(
        self,
        owner: str,
        before: str | None,
        limit: int,
        batch: str | None = None,
        status: Status | None = None,
        max_confidence: float | None = None,
    ) -> list[Entry]:
        """Jobs, without their spec."""
        jobs: list[Entry] = []
        wanted = {"owner": owner, "batch": batch, "status": status, "max_confidence": max_confidence}
        scan = limit if status is None and max_confidence is None else SCAN
        while True:
            page = self.call("list", **wanted, before=before, limit=limit - len(jobs), scan=scan)
            jobs += _entries(page["jobs"])
            if (before := page.get("last")) is None:
                return jobs

    def newest_batches(self, owner: str, before: str | None, limit: int) -> list[Entry]:
        return _entries(self.call("batches", owner=owner, before=before, limit=limit))

    def finished(self, batch_id: str, after: str | None, limit: int) -> tuple[list[Entry], str | None]:
        """The next finished jobs of a batch, without their spec, and the cursor after them (None at the end)."""
        page = self.call("finished", id=batch_id, after=after, limit=limit)
        if page is None:
            raise NotFound("`after` is not a finished job of this batch. Pass the id of the last line received.")
        return self._kept(_entries(page["jobs"])), page.get("last")

    # For workers.

    def heartbeat(self, worker: str, slots: int, sweep: bool = True, lease: float = LEASE_SECONDS) -> int:
        """Renews the lease, and returns how many wakes to send. With 0 slots, the worker gets no more jobs."""
        arguments = {"lease": round(lease * 1000), "sweep": sweep, "problem": _problem(CRASHED)}
        return int(self.call("heartbeat", worker=worker, slots=slots, **arguments))

    def leave(self, worker: str) -> None:
        self.call("leave", worker=worker)

    def claim(self, worker: str, pid: int, linger: float = 0) -> Entry | None:
        """The next job. One that the process still held goes back to the queue first.

        If there is none, waits up to `linger` seconds for a submission, which then needs no Celery message.
        """
        job = self.call(
            "claim", worker=worker, pid=pid, token=secrets.token_hex(8), linger=round(linger * 1000) or None
        )
        if job or not linger:
            return Entry.model_validate(job) if job else None
        with suppress(RedisError):  # the next call reports it
            self._connection.own_client().blpop([f"{PREFIX}nudge:{worker}:{pid}"], linger)
        return self.claim(worker, pid)

    def _as_holder(self, operation: str, job: Entry, **arguments: object) -> bool:
        return bool(self.call(operation, id=job.id, attempt=job.attempts, started=job.started, **arguments))

    def holds(self, job: Entry, progress: Progress | None = None) -> bool:
        """Whether this run still has the job, which then shows the `progress`."""
        return self._as_holder("holds", job, progress=progress and progress.model_dump_json())

    def fetched(self, job: Entry, long: bool) -> bool:
        """Queues the job again, now that its input is in the store. False if it has been deleted."""
        return self._as_holder("fetched", job, long=long)

    def stumble(self, job: Entry, error: UnchartError) -> None:
        """Gives the job a strike, and fails it with `error` at the last."""
        self._as_holder("stumble", job, problem=_problem(error))

    def commit(self, job: Entry, record: Job, metrics: Mapping[str, float]) -> bool:
        """False if the job was canceled, deleted or given to another worker meanwhile."""
        committed = self._as_holder("commit", job, status=record.status, metrics=metrics, **digest(record))
        if committed and not job.errand:
            with suppress(Unavailable):  # the janitor tries again
                self.save([job.id])
        return committed

    def gather(self, part_ids: Sequence[str]) -> tuple[list[Entry], str | None]:
        """The parts that have succeeded, and one that is not begun, failed or lost, which is now the caller's to do."""
        answer = self.call("gather", ids=part_ids)
        return _entries(answer["ended"]), answer.get("own")

    def claims(self, worker: str) -> list[Claim]:
        return [Claim.model_validate(claim) for claim in self.call("claims", worker=worker)]

    def release(self, worker: str, pid: int) -> None:
        self.call("release", worker=worker, pid=pid)

    def blame(self, worker: str, claim: Claim, error: UnchartError) -> None:
        """A crash may be chance, so it takes several to fail a job. A limit that it broke fails it at once."""
        certain = error is not CRASHED
        self.call("release", worker=worker, pid=claim.pid, token=claim.token, problem=_problem(error), certain=certain)

    # For upkeep.

    def expire(self, limit: int) -> list[Trash]:
        """Erases expired entries, and returns some trash."""
        return [Trash.model_validate(each) for each in self.call("expire", limit=limit)]

    def forget(self, job_ids: Sequence[str]) -> None:
        """Takes jobs out of the trash, once their blobs are gone."""
        self.call("forget", ids=job_ids)

    def unknown(self, job_ids: Sequence[str]) -> set[str]:
        return set(self.call("unknown", ids=job_ids))

    def due_hooks(self, share: int, busy: Mapping[str, int], lease: float) -> list[Entry]:
        """Up to `share` of each owner's, less the number that it is `busy` with."""
        return self._kept(_entries(self.call("due_hooks", share=share, busy=dict(busy), lease=round(lease * 1000))))

    def settle_hook(self, entry_id: str, retry_in: float | None) -> None:
        self.call("settle_hook", id=entry_id, retry_in=None if retry_in is None else round(retry_in * 1000))
        self.save([entry_id])

    def secret(self, owner: str) -> str:
        """The owner's webhook secret, which is made on first use."""
        fresh = f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
        secret, saved = self.call("secret", owner=owner, candidate=fresh)
        if not saved:
            self.store.put(secret_key(owner), secret.encode())
            self.call("secret", owner=owner, candidate=secret, saved=True)
        return str(secret)

    def stats(self) -> Stats:
        return Stats.model_validate(self.call("stats"))


def _entries(found: Any) -> list[Entry]:
    return [Entry.model_validate(entry) for entry in found]


def _problem(error: UnchartError) -> str:
    return error.problem().model_dump_json()
