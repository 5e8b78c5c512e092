"""Chart images to data. Jobs claimed together have their palettes fitted together."""

from collections.abc import Sequence
from contextlib import suppress

from unchart.extraction import extract_batch
from unchart.schema.errors import UnchartError
from unchart.schema.options import Options, parse
from unchart.schema.result import Result
from unchart.schema.similar import ItemOptions
from unchart.stopwatch import Stopwatch
from unchart_workers.errors import Unavailable
from unchart_workers.handlers.items import add_image
from unchart_workers.handling import Outcome, Task
from unchart_workers.jobs import Progress


def handle(tasks: Sequence[Task], stopwatch: Stopwatch) -> list[Outcome | UnchartError]:
    jobs = [(task.data, parse(Options, task.job.spec.options)) for task in tasks]

    def report(index: int, done: int, total: int) -> None:
        if tasks[index].job.is_long:
            with suppress(Unavailable):
                tasks[index].ledger.holds(tasks[index].job, Progress(done=done, total=total))

    results = extract_batch(jobs, stopwatch, progress=report)
    for task, (_, options), result in zip(tasks, jobs, results, strict=True):
        if options.collection and isinstance(result, Result):
            with stopwatch("collection"):
                pages = sorted({chart.page for chart in result.charts})
                add_image(task, options.collection, ItemOptions(by=["series", "look"]), result, pages)
    return [result if isinstance(result, UnchartError) else Outcome(result) for result in results]
