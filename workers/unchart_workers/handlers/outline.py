"""A silhouette or a written word as a series."""

from unchart.intake import open_document
from unchart.schema.options import parse
from unchart.schema.similar import OutlineOptions
from unchart.similar import outline
from unchart_workers.handling import Outcome, Task


def handle(task: Task) -> Outcome:
    return Outcome(outline(open_document(task.data).page(1).rgb, parse(OutlineOptions, task.job.spec.options).scan))
