"""Runs claimed jobs and records how they ended."""

import time
from collections.abc import Mapping, Sequence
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
    """`Unavailable` passes through, and leaves the jobs to be claimed again."""

    ledger: Ledger
    settings: Settings

    def run(self, jobs: Sequence[Entry]) -> None:
        start, stopwatch = time.perf_counter(), Stopwatch()
        if jobs[0].url:  # such a job is claimed alone
            if error := self._fetch(jobs[0], jobs[0].url):
                self._record(jobs[0], error, time.perf_counter() - start, {})
            return
        endings = self._endings(jobs, stopwatch)
        seconds = (time.perf_counter() - start) / len(jobs)
        stages = {name: spent / len(jobs) for name, spent in stopwatch.seconds.items()}
        for job, ending in zip(jobs, endings, strict=True):
            self._record(job, ending, seconds, stages)

    def _fetch(self, job: Entry, url: str) -> UnchartError | None:
        """Why the job's input could not be had, if it could not."""
        try:
            data = sources.fetch(url, self.settings)
            long = probe(data).paged
        except Exception as error:
            return _as_known(error, job)
        self.ledger.store.put(input_key(job.id), data)
        if self.ledger.fetched(job, long):
            self.ledger.save([job.id])
        else:
            self.ledger.store.delete([input_key(job.id)])
        return None

    def _endings(self, jobs: Sequence[Entry], stopwatch: Stopwatch) -> Sequence[Ending]:
        """If jobs fail together, each runs again alone, so that only the guilty one fails."""
        try:
            return handler_for(jobs[0].kind)([Task(job, self._input(job), self.ledger) for job in jobs], stopwatch)
        except Unavailable:
            raise
        except Exception as error:
            if len(jobs) > 1:
                return [self._endings([job], stopwatch)[0] for job in jobs]
            return [_as_known(error, jobs[0])]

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
        try:
            for key, data in blobs.items():
                self.ledger.store.create(key, data)
        except Unavailable as error:
            if entry.lane == "errand":  # a job can wait for the store, but this one's caller is waiting
                self.ledger.stumble(entry, error)
            raise
        if not self.ledger.commit(entry, job, metrics.increments(seconds, stages)):
            self.ledger.store.delete(blobs)
        elif entry.lane != "errand":
            facts = {"job_id": job.id, "kind": job.kind, "status": job.status, "code": job.error and job.error.code}
            log.info("job finished", extra=facts | {"seconds": round(seconds, 4)})


def _as_known(error: Exception, job: Entry) -> UnchartError:
    if isinstance(error, UnchartError):
        return error
    if isinstance(error, MemoryError):
        return OutOfMemory("The worker ran out of memory. Send a smaller input.")
    log.error("job raised", exc_info=error, extra={"job_id": job.id})
    return UnchartError("The job met a fault in unchart. The worker's log has the details under the job's id.")
