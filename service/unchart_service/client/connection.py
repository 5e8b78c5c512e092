"""Requests that are tried again while the server is away or busy."""

import time
from typing import Any

import httpx
from pydantic import ValidationError

from unchart.schema.errors import Problem, UnchartError
from unchart_workers.errors import Unavailable

MAX_PAUSE_SECONDS = 10
FIRST_CONTACT_SECONDS = 10  # a server that has never answered is more likely a wrong URL than a restart
SILENCE_SECONDS = 600  # a server takes minutes to store a large batch
LEAST_SILENCE_SECONDS = 3  # allowed for any answer, however short the patience


class ServerError(UnchartError):
    """A problem document from the server. `problem().code` tells which."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.detail)
        self._problem = problem
        vars(self).update(problem.model_dump(include={"code", "title", "status", "retryable"}))

    def problem(self) -> Problem:
        return self._problem


class Connection:
    def __init__(self, url: str, api_key: str | None, patience: float) -> None:
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._http = httpx.Client(base_url=url, headers=headers, timeout=httpx.Timeout(SILENCE_SECONDS, connect=10))
        self.patience, self._has_answered = patience, False

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        method: str,
        path: str,
        stream: bool = False,
        since: float | None = None,
        brief: bool = False,
        **arguments: Any,
    ) -> httpx.Response:
        """A successful answer. Raises a refusal at once, and any other failure when the patience has run out.

        That counts from `since`, on the monotonic clock, if the server has been failing already. A `brief` request is
        one that a sound server answers at once, so silence uses up the patience too.
        """
        failing_since, pause = since or time.monotonic(), 0.25
        while True:
            if brief:
                left = self.patience - (time.monotonic() - failing_since)
                arguments["timeout"] = min(max(left, LEAST_SILENCE_SECONDS), SILENCE_SECONDS)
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
            patience = self.patience if self._has_answered else min(self.patience, FIRST_CONTACT_SECONDS)
            if not error.retryable or time.monotonic() + pause - failing_since > patience:
                raise error
            time.sleep(pause)
            pause = min(2 * pause, MAX_PAUSE_SECONDS)


def _error_in(answer: httpx.Response) -> UnchartError:
    try:
        return ServerError(Problem.model_validate_json(answer.read()))
    except ValidationError:
        kind = Unavailable if answer.is_server_error or answer.status_code == 429 else UnchartError
        return kind(f"{answer.url} answered {answer.status_code}, and not as unchart does. Check the URL.")
