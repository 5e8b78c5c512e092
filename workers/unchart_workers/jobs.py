"""Jobs and batches as callers see them, and their ids."""

import re
import secrets
import time
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue

from unchart.schema.errors import Problem
from unchart.schema.result import Result, only_when_set

Status = Literal["queued", "running", "succeeded", "failed", "canceled"]
InputForm = Literal["image", "json", "file", "none"]

LIVE: tuple[Status, ...] = ("queued", "running")
JOB_ID_DIGITS = 32
BATCH_ID_DIGITS = 28  # a batch's jobs add their place in it, in four digits
_TIME_DIGITS = 12


class Spec(BaseModel):
    """What a caller asked for, apart from the input itself."""

    form: InputForm = "image"
    options: dict[str, Any] = {}
    metadata: JsonValue = None
    target: str | None = None  # what the route's path names, such as a collection


class Progress(BaseModel):
    """In pages."""

    done: int
    total: int


class JobHead(BaseModel):
    id: str
    kind: str
    status: Status
    created_at: datetime
    started_at: datetime | None = None
    finished_at: datetime | None = None
    filename: str | None = None
    batch: str | None = None
    index: int | None = Field(None, description="The file's place in its batch, from 0.")
    progress: Progress | None = only_when_set()


class ChartState(BaseModel):
    confidence: float
    reviewed: bool


class JobSummary(JobHead):
    confidence: float | None = Field(None, description="The lowest among the job's charts.")
    charts: list[ChartState] | None = None


class Job(JobHead):
    options: dict[str, Any] = {}
    metadata: Any = None
    result: Result | dict[str, Any] | None = Field(None, union_mode="left_to_right")
    error: Problem | None = None


class BatchSummary(BaseModel):
    id: str
    status: Status = Field(description="Once every job has ended: `succeeded` if any did, else `failed` or `canceled`.")
    created_at: datetime
    finished_at: datetime | None = None
    total: int
    counts: dict[str, int] = Field(description="The number of jobs in each status.")


class Batch(BatchSummary):
    options: dict[str, Any] = {}
    metadata: Any = None


def new_id(digits: int = JOB_ID_DIGITS) -> str:
    """Ids sort by time, since they start with it in milliseconds."""
    return f"{time.time_ns() // 1_000_000:0{_TIME_DIGITS}x}{secrets.token_hex((digits - _TIME_DIGITS) // 2)}"


def id_in_batch(batch_id: str, index: int) -> str:
    return f"{batch_id}{index:04x}"


def created_ms(entry_id: str) -> int:
    return int(entry_id[:_TIME_DIGITS], 16)


def is_younger(name: str, milliseconds: float) -> bool:
    """Whether `name` is an id that was made at that time or later."""
    return bool(re.fullmatch("[0-9a-f]{28,32}", name)) and created_ms(name) >= milliseconds


def moment(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
