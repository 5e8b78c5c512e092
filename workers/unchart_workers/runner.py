"""Runs claimed jobs and records how they ended."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from unchart.intake import probe
from unchart.schema.errors import UnchartError
from unchart.schema.result import Result
from unchart.stopwatch import Stopwatch
from unchart_workers import metrics, sources
from unchart_workers.errors import OutOfMemory, Unavailable
from unchart_workers.handling import Outcome, Task, handler_for
from unchart_workers.layout import MARKER, input_key, picture_key, record_key
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry
from unchart_workers.logs import log
from unchart_workers.settings import Settings

Ending = Outcome | UnchartError


@dataclass(frozen=True)
class Runner:
    """`Unavailable` passes through, and leaves the job to be claimed again."""

    ledger: Ledger
    settings: Settings

    def run(self, job: Entry) -> None:
        try:
            self._run(job)
        except Unavailable as error:
            if job.errand:  # a job can wait for the store, but this one's caller is waiting
                self.ledger.stumble(job, error)
            raise

    def _run(self, job: Entry) -> None:
        start, stopwatch = time.perf_counter(), Stopwatch()
        try:
            if job.url:
                return self._fetch(job, job.url)
            ending: Ending = handler_for(job.kind)(Task(job, self._input(job), self.ledger, stopwatch))
        except Unavailable:
            raise
        except Exception as error:
            ending = _as_known(error, job)
        return self._record(job, ending, time.perf_counter() - start, stopwatch.seconds)

    def _fetch(self, job: Entry, url: str) -> None:
        """Stores the job's input and queues the job again."""
        data = sources.fetch(url, self.settings)
        long = probe(data).paged
        self.ledger.store.put(input_key(job.id), data)
        if self.ledger.fetched(job, long):
            self.ledger.save([job.id])
        else:
            self.ledger.store.delete([input_key(job.id)])

    def _input(self, job: Entry) -> bytes:
        """An outage is no job's fault, but one input that a working store cannot give must not hold a worker."""
        try:
            return b"" if job.spec.form == "none" else self.ledger.store.get(input_key(job.id))
        except Unavailable:
            self.ledger.store.has(MARKER)
            self.ledger.stumble(job, Unavailable("The store could not give the job's input. Submit the job again."))
            raise

    def _record(self, entry: Entry, ending: Ending, seconds: float, stages: Mapping[str, float]) -> None:
        job = entry.as_job()
        job.finished_at, job.progress = datetime.now(UTC), None
        blobs = {}
        if isinstance(ending, UnchartError):
            job.status, job.error = "failed", ending.problem()
        else:
            job.status = "succeeded"
            job.result = ending.result if isinstance(ending.result, Result) else ending.result.model_dump(mode="json")
            if ending.png is not None:
                blobs[picture_key(job.id, entry.attempts)] = ending.png
        blobs[record_key(job.id, entry.attempts)] = job.model_dump_json().encode()
        if not self.ledger.holds(entry):
            return
        self.ledger.store.create_all(blobs)
        if not self.ledger.commit(entry, job, metrics.increments(seconds, stages)):
            self.ledger.store.delete(blobs)
        elif not entry.errand:
            facts = {"job_id": job.id, "kind": job.kind, "status": job.status, "code": job.error and job.error.code}
            log.info("job finished", extra=facts | {"seconds": round(seconds, 4)})


def _as_known(error: Exception, job: Entry) -> UnchartError:
    if isinstance(error, UnchartError):
        return error
    if isinstance(error, MemoryError):
        return OutOfMemory("The worker ran out of memory. Send a smaller input.")
    log.error("job raised", exc_info=error, extra={"job_id": job.id})
    return UnchartError("The job met a fault in unchart. The worker's log has the details under the job's id.")
