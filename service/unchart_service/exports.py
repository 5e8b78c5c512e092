"""The exports that are text, which the gateway makes itself."""

from typing import Literal, NoReturn

from unchart.export.formats import BatchFormat, Format, batch_part, chosen_charts, export
from unchart.export.markdown import plain
from unchart.schema.errors import NotFound
from unchart.schema.result import Result
from unchart_service.state import Gateway
from unchart_workers.errands import Choice
from unchart_workers.jobs import Job
from unchart_workers.ledger.values import Entry


def as_text(entry: Entry, result: bytes, form: Format, choice: Choice) -> bytes:
    """An extraction's result, which is given as JSON."""
    return export(Result.model_validate_json(result), form, entry.filename or "", _no_picture, **vars(choice))


def part_of_batch(
    gateway: Gateway, entry: Entry, form: Literal["json", BatchFormat], min_confidence: float | None
) -> bytes:
    """What one finished job adds to its batch's results. Blocks."""
    try:
        record = gateway.document(entry)
    except NotFound:  # deleted while the stream ran
        return b""
    if form == "json" and min_confidence is None:
        return record + b"\n"
    job = Job.model_validate_json(record)
    if form == "json":
        if isinstance(job.result, Result):
            job.result.charts = list(chosen_charts(job.result, min_confidence=min_confidence).values())
        return job.model_dump_json().encode() + b"\n"
    if isinstance(job.result, Result):
        return batch_part(job.result, form, job.filename or "", min_confidence)
    if form == "markdown" and job.error:
        return f"**{plain(job.filename or job.id)}** was not read: {plain(job.error.detail)}\n\n".encode()
    return b""


def _no_picture(page: int) -> NoReturn:
    raise AssertionError("a format of text needs no picture")
