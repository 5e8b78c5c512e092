"""Runs claimed jobs and records how they ended."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from unchart.schema.errors import UnchartError
from unchart.schema.result import Result
from unchart.stopwatch import Stopwatch
from unchart_workers import metrics
from unchart_workers.errors import OutOfMemory, Unavailable
from unchart_workers.handling import Outcome, Task, handler_for
from unchart_workers.ledger.client import Ledger
from unchart_workers.ledger.values import Entry
from unchart_workers.logs import log
from unchart_workers.store import Store, input_key, picture_key, record_key

Ending = Outcome | UnchartError


@dataclass(frozen=True)
class Runner:
    """`Unavailable` passes through, and leaves the jobs to be claimed again."""

    ledger: Ledger
    store: Store

    def run(self, jobs: Sequence[Entry]) -> None:
        start, stopwatch = time.perf_counter(), Stopwatch()
        endings = self._endings(jobs, stopwatch)
        seconds = (time.perf_counter() - start) / len(jobs)
        stages = {name: spent / len(jobs) for name, spent in stopwatch.seconds.items()}
        for job, ending in zip(jobs, endings, strict=True):
            self._record(job, ending, seconds, stages)

    def _endings(self, jobs: Sequence[Entry], stopwatch: Stopwatch) -> Sequence[Ending]:
        """If jobs fail together, each runs again alone, so that only the guilty one fails."""
        try:
            tasks = [Task(job, self.store.get(input_key(job.id)), self.ledger, self.store) for job in jobs]
            return handler_for(jobs[0].kind)(tasks, stopwatch)
        except Unavailable:
            raise
        except Exception as error:
            if len(jobs) > 1:
                return [self._endings([job], stopwatch)[0] for job in jobs]
            return [_as_known(error, jobs[0])]

    def _record(self, entry: Entry, ending: Ending, seconds: float, stages: Mapping[str, float]) -> None:
        job = entry.as_job()
        job.finished_at = datetime.now(UTC)
        blobs = {}
        if isinstance(ending, UnchartError):
            job.status, job.error = "failed", ending.problem()
        else:
            job.status = "succeeded"
            job.result = ending.result if isinstance(ending.result, Result) else ending.result.model_dump(mode="json")
            if ending.png is not None:
                blobs[picture_key(job.id, entry.attempts)] = ending.png
        blobs[record_key(job.id, entry.attempts)] = job.model_dump_json().encode()
        for key, data in blobs.items():
            self.store.create(key, data)
        code = job.error.code if job.error else None
        if self.ledger.commit(entry, job.status, code, metrics.increments(seconds, stages)):
            facts = {"job_id": job.id, "kind": job.kind, "status": job.status, "code": code}
            log.info("job finished", extra=facts | {"seconds": round(seconds, 4)})
        else:
            self.store.delete(blobs)


def _as_known(error: Exception, job: Entry) -> UnchartError:
    if isinstance(error, UnchartError):
        return error
    if isinstance(error, MemoryError):
        return OutOfMemory("The worker ran out of memory. Send a smaller input.")
    log.error("job raised", exc_info=error, extra={"job_id": job.id})
    return UnchartError("The job met a fault in unchart. The worker's log has the details under the job's id.")
