"""What goes into the ledger and what comes out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self, get_args

import msgspec
from pydantic import BaseModel, BeforeValidator, Json

from unchart.schema.errors import Problem
from unchart.schema.result import Result
from unchart_workers.jobs import (
    BATCH_ID_DIGITS,
    Batch,
    ChartState,
    Job,
    JobHead,
    JobSummary,
    Progress,
    Spec,
    Status,
    created_ms,
    id_in_batch,
    moment,
)

Lanes = Literal["single", "batch", "errand", "part"]


class File(msgspec.Struct, omit_defaults=True, gc=False):
    """One input of a submission. With an `error` (a problem document), its job is born failed."""

    filename: str | None = None
    long: bool = False
    error: str | None = None
    url: str | None = None  # where a worker is to fetch it from


@dataclass(frozen=True)
class Submission:
    id: str
    owner: str
    kind: str
    lanes: Lanes
    spec: Spec
    webhook: str | None = None
    once: str | None = None  # the idempotency key, scoped to the owner
    fingerprint: str | None = None

    def job_ids(self, count: int) -> Iterator[str]:
        return (id_in_batch(self.id, index) if self.lanes == "batch" else self.id for index in range(count))


class Admission(BaseModel):
    verdict: Literal["new", "known", "conflict", "full"]
    id: str
    wakes: int = 0
    entry: dict[str, str] | None = None  # a new one, as its first card is to hold it


class Entry(BaseModel):
    """A job or a batch as Redis holds it. Once a job has a `record`, the rest of it is in the store."""

    id: str
    owner: str
    kind: str
    spec: Json[Spec] = Spec()
    finished: int | None = None
    webhook: str | None = None
    deliveries: int = 0
    revision: int = 0
    saved: int = 0  # the last revision that has a card

    status: Status = "queued"
    filename: str | None = None
    batch: str | None = None
    attempts: int = 0
    started: int | None = None
    record: int | None = None
    error: Json[Problem] | None = None
    code: str | None = None
    lane: str | None = None
    errand: bool = False  # neither listed nor kept
    url: str | None = None  # until the input has been fetched
    progress: Json[Progress] | None = None
    edit: str | None = None  # names the latest correction
    confidence: float | None = None
    charts: Json[list[ChartState]] | None = None

    size: int = 0
    queued: int = 0
    running: int = 0
    succeeded: int = 0
    failed: int = 0
    canceled: int = 0
    stopped: bool = False

    @classmethod
    def just_queued(cls, submission: Submission, files: Sequence[File]) -> Self:
        """The entry as it was accepted. Asking Redis again could fail, and hide the acceptance from the caller."""
        if submission.lanes != "batch":
            entry = cls(id=submission.id, owner=submission.owner, kind=submission.kind, filename=files[0].filename)
        else:
            failed = sum(file.error is not None for file in files)
            entry = cls(
                id=submission.id, owner=submission.owner, kind="batch", queued=len(files) - failed, failed=failed
            )
        entry.spec = submission.spec
        return entry

    @property
    def tag(self) -> str:
        """The ETag, which changes whenever the job as shown does."""
        done = self.progress.done if self.progress else ""
        return edit_tag(self.edit) if self.edit else f'"{self.status}-{self.attempts}-{done}"'

    def as_summary(self) -> JobSummary:
        return JobSummary(**vars(self._head()), confidence=self.confidence, charts=self.charts)

    def _head(self) -> JobHead:
        return JobHead(
            id=self.id,
            kind=self.kind,
            status=self.status,
            created_at=moment(created_ms(self.id)),
            started_at=moment(self.started) if self.started else None,
            finished_at=moment(self.finished) if self.finished else None,
            filename=self.filename,
            batch=self.batch,
            index=int(self.id[BATCH_ID_DIGITS:], 16) if self.batch else None,
            progress=self.progress if self.status == "running" else None,
        )

    def as_job(self) -> Job:
        return Job(**vars(self._head()), options=self.spec.options, metadata=self.spec.metadata, error=self.error)

    def as_batch(self) -> Batch:
        counts: dict[str, int] = {status: getattr(self, status) for status in get_args(Status)}
        total = sum(counts.values())
        return Batch(
            id=self.id,
            status=self._batch_status(total),
            created_at=moment(created_ms(self.id)),
            finished_at=moment(self.finished) if self.finished else None,
            total=total,
            counts=counts,
            options=self.spec.options,
            metadata=self.spec.metadata,
        )

    def _batch_status(self, total: int) -> Status:
        if not self.finished:
            return "running" if self.running or self.succeeded else "queued"
        if self.stopped or (self.canceled and self.canceled == total):
            return "canceled"
        return "failed" if self.failed and not self.succeeded else "succeeded"


def edit_tag(edit: str) -> str:
    return f'"{edit}"'


def digest(job: Job) -> dict[str, str]:
    """What the ledger keeps of a finished job's record, for lists."""
    if not isinstance(job.result, Result):
        return {"code": job.error.code} if job.error else {}
    charts = [{"confidence": chart.confidence, "reviewed": chart.reviewed} for chart in job.result.charts]
    lowest = {"confidence": str(min(chart["confidence"] for chart in charts))} if charts else {}
    return {"charts": json.dumps(charts, separators=(",", ":"))} | lowest


class Trash(BaseModel):
    """An erased entry, with what names its blobs."""

    id: str
    why: str
    attempts: int = 0
    revision: int = 0
    edit: str | None = None


class Claim(BaseModel):
    """What one process is running. It is no longer `wanted` once its job has ended or been canceled."""

    token: str
    pid: int
    long: bool
    wanted: bool
    job: str


class Lane(BaseModel):
    depth: int
    age: float


class Stats(BaseModel):
    workers: Annotated[list[str], BeforeValidator(list)]  # Lua writes an empty list as {}
    slots: int
    running: int
    webhooks: int
    lanes: dict[str, Lane]
    counters: dict[str, float]
