"""The trend of a picture's largest chart, or of plain values."""

from unchart import extraction
from unchart.schema.options import Options, parse
from unchart.trend import of_values
from unchart_workers.bodies import TrendBody, parse_body
from unchart_workers.handling import Outcome, Task


def handle(task: Task) -> Outcome:
    if task.job.spec.form == "image":
        return Outcome(extraction.trend_of(task.data, parse(Options, task.job.spec.options)))
    body = parse_body(TrendBody, task.data)
    return Outcome(of_values(body.values, body.x))
