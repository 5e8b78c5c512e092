"""A client for the HTTP API that retries safely."""

import json
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

import httpx
from pydantic import ValidationError

from unchart.schema.errors import Problem, UnchartError
from unchart.schema.options import GivenOptions, Options, parse
from unchart.schema.result import Result
from unchart_workers.errors import Canceled, Unavailable
from unchart_workers.jobs import LIVE, Batch, Job

WAIT_SECONDS = 30
MAX_PAUSE_SECONDS = 10
FIRST_CONTACT_SECONDS = 10  # a server that has never answered is more likely a wrong URL than a restart


class ServerError(UnchartError):
    """A problem document from the server. `problem().code` tells which."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self._problem = problem
        vars(self).update(problem.model_dump(include={"code", "title", "status", "retryable"}))

    def problem(self) -> Problem:
        return self._problem


class Client:
    """Retries a broken connection or a 5xx for `patience` seconds, and a full queue for as long as it takes.

    Every submission carries an idempotency key, so a retry never creates a second job.
    """

    def __init__(self, url: str = "http://127.0.0.1:8000", api_key: str | None = None, patience: float = 300) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(600, connect=10))
        self._patience, self._has_answered = patience, False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def extract(self, image: str | Path | bytes, options: GivenOptions = None) -> Result:
        """Submits one file and waits for its result. Raises `ServerError` if the job fails."""
        file = ("image", image) if isinstance(image, bytes) else (Path(image).name, Path(image).read_bytes())
        wait = {"Prefer": f"wait={WAIT_SECONDS}"}
        answer = self._send("POST", "/extract", files={"image": file}, **_submission(options, None, wait))
        while (job := Job.model_validate_json(answer.content)).status in LIVE:
            answer = self._send("GET", f"/jobs/{job.id}", headers=wait)
        outcome = outcome_of(job)
        if isinstance(outcome, UnchartError):
            raise outcome
        return outcome

    def submit_batch(
        self, files: Iterable[tuple[str, Path]], options: GivenOptions = None, key: str | None = None
    ) -> Batch:
        """Streams files, given as (name, path). A job's `index` is its place among them."""
        with ExitStack() as stack:
            parts = [("images", (name, stack.enter_context(path.open("rb")))) for name, path in files]
            answer = self._send("POST", "/batches", files=parts, **_submission(options, key, {}))
        return Batch.model_validate_json(answer.content)

    def results(self, batch_id: str, after: str | None = None) -> Iterator[Job]:
        """The batch's jobs as they finish, until it has ended."""
        while True:
            answer = self._send("GET", f"/batches/{batch_id}", headers={"Prefer": "wait=1"})
            ended = Batch.model_validate_json(answer.content).status not in LIVE
            query = {"after": after} if after else {}
            try:
                with closing(self._send("GET", f"/batches/{batch_id}/results", stream=True, params=query)) as lines:
                    for line in _lines(lines):
                        job = Job.model_validate_json(line)
                        after = job.id
                        yield job
            except httpx.TransportError:
                time.sleep(1)
                continue
            if ended:
                return

    def download(self, job_id: str, format: str = "json", chart: int | None = None) -> bytes:
        query = {"format": format} | ({} if chart is None else {"chart": str(chart)})
        return self._send("GET", f"/jobs/{job_id}/result", params=query).content

    def _send(self, method: str, path: str, stream: bool = False, **arguments: Any) -> httpx.Response:
        failing_since, pause = time.monotonic(), 0.25
        while True:
            try:
                answer = self._http.send(self._http.build_request(method, path, **arguments), stream=stream)
                self._has_answered = True
                if answer.is_success:
                    return answer
                error = _error_in(answer)
                asked = answer.headers.get("retry-after", "")
                pause = max(pause, int(asked)) if asked.isdigit() else pause
            except httpx.TransportError as cause:
                error = Unavailable(f"Cannot reach {self._http.base_url} ({cause}). Check the URL and the server.")
            if error.code == "queue_full":
                failing_since = time.monotonic()
            patience = self._patience if self._has_answered else min(self._patience, FIRST_CONTACT_SECONDS)
            if not error.retryable or time.monotonic() + pause - failing_since > patience:
                raise error
            time.sleep(pause)
            pause = min(2 * pause, MAX_PAUSE_SECONDS)


def outcome_of(job: Job) -> Result | UnchartError:
    """How a finished extraction ended."""
    if isinstance(job.result, Result):
        return job.result
    if job.error:
        return ServerError(job.error)
    if job.status == "canceled":
        return Canceled("The job was canceled on the server. Submit it again.")
    return UnchartError("The server's result is in a form that this client cannot read. Upgrade the client.")


def _submission(options: GivenOptions, key: str | None, headers: Mapping[str, str]) -> dict[str, Any]:
    text = json.dumps(parse(Options, options).model_dump(mode="json", exclude_unset=True))
    return {"data": {"options": text}, "headers": {"Idempotency-Key": key or uuid.uuid4().hex, **headers}}


def _lines(answer: httpx.Response) -> Iterator[bytes]:
    """httpx's own `iter_lines` also splits at Unicode line separators, which a chart's text may hold."""
    rest = b""
    for chunk in answer.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines


def _error_in(answer: httpx.Response) -> UnchartError:
    try:
        return ServerError(Problem.model_validate_json(answer.read()))
    except ValidationError:
        kind = Unavailable if answer.is_server_error or answer.status_code == 429 else UnchartError
        return kind(f"{answer.url} answered {answer.status_code}, and not as unchart does. Check the URL.")
