"""The routes of the HTTP API as methods."""

import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import httpx
from pydantic import Field
from pydantic_core import to_json

from unchart.schema.errors import UnchartError
from unchart.schema.options import GivenOptions, Options, parse
from unchart.schema.result import Chart, Result
from unchart.schema.similar import Member
from unchart_service.client.connection import Connection, ServerError
from unchart_workers.errors import Canceled, Unavailable
from unchart_workers.jobs import LIVE, Batch, BatchSummary, Job, JobSummary, Status

WAIT_SECONDS = 30
PAGE_ENTRIES = 1000
URL_SCHEMES = ("http://", "https://", "s3://")

_WAIT = {"Prefer": f"wait={WAIT_SECONDS}"}


class TaggedJob(Job):
    etag: str | None = Field(None, exclude=True, description="Pass it to `correct`, so that no other edit is lost.")


class Client:
    """Retries a broken connection or a 5xx for `patience` seconds, and a full queue for as long as it takes.

    Every submission carries an idempotency key, so a retry never creates a second job.
    """

    def __init__(self, url: str = "http://127.0.0.1:8000", api_key: str | None = None, patience: float = 300) -> None:
        self._connection = Connection(url, api_key, patience)
        self._send = self._connection.send

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def extract(self, image: str | Path | bytes, options: GivenOptions = None) -> Result:
        """The result for a path, a file's bytes, or a URL that the server may fetch. Raises if the job fails."""
        job = self._submit(image, options, None, _WAIT)
        outcome = outcome_of(self.job(job.id, wait=True) if job.status in LIVE else job)
        if isinstance(outcome, UnchartError):
            raise outcome
        return outcome

    def submit(self, image: str | Path | bytes, options: GivenOptions = None, key: str | None = None) -> Job:
        """The job that will extract the image, without waiting for it."""
        return self._submit(image, options, key, {})

    def submit_batch(
        self, files: Iterable[tuple[str, Path]], options: GivenOptions = None, key: str | None = None
    ) -> Batch:
        """Streams files, given as (name, path). A job's `index` is its place among them."""
        with ExitStack() as stack:
            parts = [("images", (name, stack.enter_context(path.open("rb")))) for name, path in files]
            answer = self._send("POST", "/batches", files=parts, data=_form(options), headers=_once(key))
        return Batch.model_validate_json(answer.content)

    def submit_urls(self, urls: Iterable[str], options: GivenOptions = None, key: str | None = None) -> Batch:
        """A batch of files that the server fetches. A job's `index` is its place among them."""
        return self._submit_sources({"urls": list(urls)}, options, key)

    def submit_prefix(self, prefix: str, options: GivenOptions = None, key: str | None = None) -> Batch:
        """A batch of the files under a prefix such as `s3://bucket/folder/`."""
        return self._submit_sources({"prefix": prefix}, options, key)

    def job(self, job_id: str, wait: bool = False) -> TaggedJob:
        """The job as it is now or, with `wait`, once it has ended."""
        while True:
            answer = self._send("GET", _path("jobs", job_id), headers=_WAIT if wait else {})
            if (job := _tagged(answer)).status not in LIVE or not wait:
                return job

    def batch(self, batch_id: str, wait: bool = False) -> Batch:
        """The batch as it is now or, with `wait`, once it has ended."""
        while True:
            answer = self._send("GET", _path("batches", batch_id), headers=_WAIT if wait else {})
            if (batch := Batch.model_validate_json(answer.content)).status not in LIVE or not wait:
                return batch

    def jobs(
        self, batch: str | None = None, status: Status | None = None, max_confidence: float | None = None
    ) -> Iterator[JobSummary]:
        """Your jobs, newest first, without their results. `max_confidence` keeps those with a chart so unsure."""
        entries = self._listed("/jobs", "jobs", batch=batch, status=status, max_confidence=max_confidence)
        return map(JobSummary.model_validate, entries)

    def batches(self) -> Iterator[BatchSummary]:
        """Your batches, newest first."""
        return map(BatchSummary.model_validate, self._listed("/batches", "batches"))

    def results(self, batch_id: str, after: str | None = None, min_confidence: float | None = None) -> Iterator[Job]:
        """The batch's jobs as they finish, until it has ended. Raises once none could be had for `patience` seconds."""
        path, patience = _path("batches", batch_id), self._connection.patience
        broken_since = None
        while True:
            answer = self._send("GET", path, since=broken_since, brief=True, headers={"Prefer": "wait=1"})
            ended = Batch.model_validate_json(answer.content).status not in LIVE
            query, asked_at = _query(after=after, min_confidence=min_confidence), time.monotonic()
            try:
                answer = self._send("GET", f"{path}/results", since=broken_since, brief=True, stream=True, params=query)
                with closing(answer):
                    for line in _lines(answer):
                        job = Job.model_validate_json(line)
                        yield job
                        after, broken_since, asked_at = job.id, None, time.monotonic()
            except httpx.TransportError as cause:
                broken_since = broken_since or asked_at
                if time.monotonic() + 1 - broken_since > patience:
                    place = f"after job {after}" if after else "at their start"
                    raise Unavailable(f"The batch's results break off {place} ({cause}). Check the server.") from None
                time.sleep(1)
                continue
            broken_since = None
            if ended:
                return

    def download(
        self,
        job_id: str,
        format: str = "json",
        chart: int | None = None,
        min_confidence: float | None = None,
        page: int | None = None,
        original: bool = False,
    ) -> bytes:
        """The job's result in one of the export formats. `original` gives the first reading, without corrections."""
        query = _query(format=format, chart=chart, min_confidence=min_confidence, page=page, original=original or None)
        return self._send("GET", _path("jobs", job_id, "result"), params=query).content

    def download_batch(
        self, batch_id: str, format: str = "csv", min_confidence: float | None = None
    ) -> Iterator[bytes]:
        """Waits until the batch has ended, and gives the chunks of one `csv`, `markdown` or `json` lines file."""
        self.batch(batch_id, wait=True)
        query = _query(format=format, min_confidence=min_confidence)
        try:
            with closing(self._send("GET", _path("batches", batch_id, "results"), stream=True, params=query)) as answer:
                yield from answer.iter_bytes()
        except httpx.TransportError as cause:
            raise Unavailable(f"The export broke off ({cause}), so it is incomplete. Download it again.") from None

    def input(self, job_id: str, page: int | None = None) -> bytes:
        """The job's file as it was sent, or a PNG of one page in the result's pixels."""
        return self._send("GET", _path("jobs", job_id, "input"), params=_query(page=page)).content

    def correct(
        self, job_id: str, charts: Sequence[Chart | Mapping[str, Any]], if_match: str | None = None
    ) -> TaggedJob:
        """The job with `charts` in place of its own. Refused if its `etag` is no longer `if_match`."""
        headers = {"Content-Type": "application/json"} | ({"If-Match": if_match} if if_match else {})
        body = to_json({"charts": list(charts)})
        return _tagged(self._send("PUT", _path("jobs", job_id, "charts"), content=body, headers=headers))

    def items(self, collection: str) -> Iterator[Member]:
        """The ids and labels of a collection's items."""
        return map(Member.model_validate, self._listed(_path("collections", collection, "items"), "items"))

    def remove_item(self, collection: str, item_id: str | int) -> None:
        self._send("DELETE", _path("collections", collection, "items", str(item_id)))

    def _submit(self, image: str | Path | bytes, options: GivenOptions, key: str | None, wait: dict[str, str]) -> Job:
        body: dict[str, Any]
        if isinstance(image, str) and image.lower().startswith(URL_SCHEMES):
            body = {"json": {"url": image, "options": _given(options)}}
        else:
            file = ("image", image) if isinstance(image, bytes) else (Path(image).name, Path(image).read_bytes())
            body = {"files": {"image": file}, "data": _form(options)}
        return Job.model_validate_json(self._send("POST", "/extract", headers=_once(key) | wait, **body).content)

    def _submit_sources(self, sources: dict[str, Any], options: GivenOptions, key: str | None) -> Batch:
        answer = self._send("POST", "/batches", json=sources | {"options": _given(options)}, headers=_once(key))
        return Batch.model_validate_json(answer.content)

    def _listed(self, path: str, name: str, **filters: str | float | None) -> Iterator[Any]:
        """The entries of every page of a list."""
        cursor = None
        while True:
            page = self._send("GET", path, params=_query(cursor=cursor, limit=PAGE_ENTRIES, **filters)).json()
            yield from page[name]
            if not (cursor := page["next_cursor"]):
                return


def outcome_of(job: Job) -> Result | UnchartError:
    """How a finished extraction ended."""
    if isinstance(job.result, Result):
        return job.result
    if job.error:
        return ServerError(job.error)
    if job.status == "canceled":
        return Canceled("The job was canceled on the server. Submit it again.")
    return UnchartError("The server's result is in a form that this client cannot read. Upgrade the client.")


def _given(options: GivenOptions) -> dict[str, Any]:
    return parse(Options, options).model_dump(mode="json", exclude_unset=True)


def _form(options: GivenOptions) -> dict[str, str]:
    return {"options": json.dumps(_given(options))}


def _once(key: str | None) -> dict[str, str]:
    return {"Idempotency-Key": key or uuid.uuid4().hex}


def _path(*segments: str) -> str:
    """Dots are escaped too, or an id such as `..` would name another route."""
    return "".join(f"/{quote(segment, safe='').replace('.', '%2E')}" for segment in segments)


def _query(**values: str | float | None) -> dict[str, str]:
    return {name: str(value) for name, value in values.items() if value is not None}


def _tagged(answer: httpx.Response) -> TaggedJob:
    job = TaggedJob.model_validate_json(answer.content)
    job.etag = answer.headers.get("etag")
    return job


def _lines(answer: httpx.Response) -> Iterator[bytes]:
    """httpx's own `iter_lines` also splits at Unicode line separators, which a chart's text may hold."""
    rest = b""
    for chunk in answer.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
