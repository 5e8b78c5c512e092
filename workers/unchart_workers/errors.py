"""The errors that only a service has."""

from collections.abc import Iterator
from contextlib import contextmanager

from unchart.schema.errors import UnchartError


class Unauthorized(UnchartError):
    code, title, status = "unauthorized", "Unauthorized", 401


class Forbidden(UnchartError):
    code, title, status = "forbidden", "Forbidden", 403


class MethodNotAllowed(UnchartError):
    code, title, status = "method_not_allowed", "Method not allowed", 405


class UploadStalled(UnchartError):
    code, title, status, retryable = "upload_stalled", "Upload stalled", 408, True


class NotFinished(UnchartError):
    code, title, status, retryable = "not_finished", "Not finished", 409, True


class Canceled(UnchartError):
    code, title, status = "canceled", "Canceled", 409


class IdempotencyConflict(UnchartError):
    code, title, status = "idempotency_conflict", "Idempotency key reused", 422


class QueueFull(UnchartError):
    code, title, status, retryable = "queue_full", "Queue full", 429, True


class Unavailable(UnchartError):
    code, title, status, retryable = "unavailable", "Service unavailable", 503, True


class Misconfigured(Unavailable):
    """Waiting does not help until the operator has acted."""


class EditConflict(UnchartError):
    code, title, status = "edit_conflict", "Changed meanwhile", 412


class ResultMissing(UnchartError):
    code, title, status = "result_missing", "Result missing", 410


class SourceFailed(UnchartError):
    code, title, status = "source_failed", "The source could not be fetched", 422


class WorkerCrashed(UnchartError):
    code, title, status = "worker_crashed", "The job crashed its worker", 422


class TimedOut(UnchartError):
    code, title, status = "timed_out", "Time limit reached", 422


class OutOfMemory(UnchartError):
    code, title, status = "out_of_memory", "Memory limit reached", 422


def cause_of(error: Exception) -> str:
    """For an operator: what the library beneath said, which callers are not told."""
    return str(error.__cause__ or error).partition("\n")[0]


@contextmanager
def operator_told() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise Unavailable(cause_of(error)) from None
