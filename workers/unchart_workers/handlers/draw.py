"""An errand: an export that holds the picture, or one page of a job's input."""

import io
from functools import partial

from unchart.export.formats import export
from unchart.schema.errors import NotFound
from unchart.schema.result import Result
from unchart_workers.errands import Done, Drawing
from unchart_workers.handling import Outcome, Task, one_at_a_time
from unchart_workers.jobs import Job
from unchart_workers.layout import input_key
from unchart_workers.pictures import picture_as_sent
from unchart_workers.records import document


@one_at_a_time
def handle(task: Task) -> Outcome:
    wanted = Drawing.model_validate(task.job.spec.options)
    entry = task.ledger.get(task.job.spec.target or "", task.job.owner)
    picture = partial(picture_as_sent, task.ledger.store.get(input_key(entry.id)))
    if wanted.form == "page":
        png = io.BytesIO()
        picture(wanted.page).save(png, "PNG", compress_level=1)
        return Outcome(Done(), png.getvalue())
    result = Job.model_validate_json(document(task.ledger, entry, wanted.original)[1]).result
    if not isinstance(result, Result):
        raise NotFound("The job has no charts to draw. Get the job to see why.")
    return Outcome(Done(), export(result, wanted.form, entry.filename or "", picture, wanted.chart))
