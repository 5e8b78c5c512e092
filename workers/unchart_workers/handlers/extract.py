"""A file's charts as data."""

from contextlib import suppress

from unchart.extraction import extract_batch
from unchart.schema.errors import UnchartError
from unchart.schema.options import Options, parse
from unchart.schema.similar import ItemOptions
from unchart_workers.errors import Unavailable
from unchart_workers.handlers.items import add_image
from unchart_workers.handling import Outcome, Task
from unchart_workers.jobs import Progress


def handle(task: Task) -> Outcome:
    def report(_: int, done: int, total: int) -> None:
        if task.job.is_long:
            with suppress(Unavailable):
                task.ledger.holds(task.job, Progress(done=done, total=total))

    options = parse(Options, task.job.spec.options)
    [result] = extract_batch([(task.data, options)], task.stopwatch, progress=report)
    if isinstance(result, UnchartError):
        raise result
    if options.collection:
        with task.stopwatch("collection"):
            pages = sorted({chart.page for chart in result.charts})
            add_image(task, options.collection, ItemOptions(by=["series", "look"]), result, pages)
    return Outcome(result)
