"""Some pages of a file whose job another process holds."""

from unchart.extraction import read_pages
from unchart.intake import open_document
from unchart.schema.options import Options, parse
from unchart_workers.errors import Canceled
from unchart_workers.handling import Outcome, Task
from unchart_workers.layout import input_key


def handle(task: Task) -> Outcome:
    order, job = task.job.spec.options, task.ledger.get(task.job.spec.target or "", task.job.owner)
    if (job.status, job.attempts) != ("running", order["attempt"]):
        raise Canceled("The run that shared out these pages has ended.")
    document = open_document(task.ledger.store.get(input_key(job.id)))
    return Outcome(read_pages(document, order["pages"], parse(Options, job.spec.options), task.stopwatch))
