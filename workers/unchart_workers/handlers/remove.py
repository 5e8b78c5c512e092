"""An errand: an item leaves a collection."""

from unchart_workers.errands import Done, Removing
from unchart_workers.handling import Outcome, Task
from unchart_workers.janitor import remove_loose_segments
from unchart_workers.shelf import Shelf


def handle(task: Task) -> Outcome:
    Shelf(task).remove(Removing.model_validate(task.job.spec.options).id)
    remove_loose_segments(task.ledger)
    return Outcome(Done())
