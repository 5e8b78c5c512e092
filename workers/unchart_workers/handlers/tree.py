"""A collection's dendrogram."""

from unchart.schema.similar import Measure
from unchart_workers.bodies import TreeBody, parse_body
from unchart_workers.handling import Outcome, Task
from unchart_workers.shelf import Shelf


def handle(task: Task) -> Outcome:
    given = parse_body(TreeBody, task.data or b"{}").model_dump(include=set(Measure.model_fields), exclude_unset=True)
    return Outcome(*Shelf(task).open().tree(**task.job.spec.options | given))
