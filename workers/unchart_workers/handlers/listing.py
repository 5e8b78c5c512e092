"""An errand: one page of a collection's items."""

from unchart_workers.errands import Listing
from unchart_workers.handling import Outcome, Task
from unchart_workers.shelf import Shelf


def handle(task: Task) -> Outcome:
    wanted = Listing.model_validate(task.job.spec.options)
    return Outcome(Shelf(task).page(wanted.cursor, wanted.limit))
