"""Chart images to data. Jobs claimed together have their palettes fitted together."""

from collections.abc import Sequence

from unchart.extraction import extract_batch
from unchart.schema.errors import UnchartError
from unchart.schema.options import Options, parse
from unchart.stopwatch import Stopwatch
from unchart_workers.handling import Outcome, Task


def handle(tasks: Sequence[Task], stopwatch: Stopwatch) -> list[Outcome | UnchartError]:
    results = extract_batch([(task.data, parse(Options, task.job.spec.options)) for task in tasks], stopwatch)
    return [result if isinstance(result, UnchartError) else Outcome(result) for result in results]
