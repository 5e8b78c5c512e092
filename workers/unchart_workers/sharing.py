"""Spreads the pages of a long file over the worker processes that are free.

The job's own process reads every part that no other has begun, so it never waits for one that is only queued.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from pydantic import BaseModel

from unchart.extraction import Part
from unchart.schema.errors import NotFound
from unchart_workers.errors import Canceled, QueueFull, Unavailable
from unchart_workers.handling import Task
from unchart_workers.janitor import erase
from unchart_workers.jobs import Progress, Spec, new_id
from unchart_workers.ledger.values import Entry, File, Submission
from unchart_workers.records import document

PART_PAGES = 4  # few, since a part may take the process that is kept free for short jobs
FEWEST_PAGES = 12  # fewer are read before another process has woken
PAUSE_SECONDS = 0.02


class _Record(BaseModel):
    result: Part | None


def read_shared(task: Task, numbers: Sequence[int], read: Callable[[Sequence[int]], Part]) -> Part:
    """All the pages, in order. The job's progress shows how many are done."""
    ledger, parts = task.ledger, list[Part]()

    def report() -> None:
        with suppress(Unavailable):
            if not ledger.holds(task.job, Progress(done=sum(len(part.pages) for part in parts), total=len(numbers))):
                raise Canceled("The job was canceled, or given to another process.")

    report()
    if len(numbers) < FEWEST_PAGES or ledger.stats().slots < 2:
        for number in numbers:
            parts.append(read([number]))
            report()
    else:
        left = {
            _offer(task, numbers[at:][:PART_PAGES]): numbers[at:][:PART_PAGES]
            for at in range(0, len(numbers), PART_PAGES)
        }
        while left:
            ended, own = ledger.gather(list(left))
            for entry in ended:
                pages = left.pop(entry.id)
                parts.append(_collected(task, entry) or read(pages))
            if own:
                parts.append(read(left.pop(own)))
            elif not ended:
                time.sleep(PAUSE_SECONDS)
            report()
    return Part.joined(parts)


def _offer(task: Task, numbers: Sequence[int]) -> str:
    """The id of the part. The workers' heartbeats wake idle processes for it."""
    order = {"pages": list(numbers), "attempt": task.job.attempts}
    submission = Submission(
        new_id(), task.job.owner, "part", "part", Spec(form="none", target=task.job.id, options=order)
    )
    with suppress(QueueFull):
        task.ledger.submit(submission, [File()])
    return submission.id


def _collected(task: Task, entry: Entry) -> Part | None:
    """None if its record has been lost."""
    with suppress(NotFound):
        part = _Record.model_validate_json(document(task.ledger, entry)[1]).result
        erase(task.ledger, entry)
        return part
    return None
