"""An errand: an export that holds the picture or a table's rows, or one page of a job's input."""

import io

from PIL import Image

from unchart.export.clusters import label_rows
from unchart.export.formats import export
from unchart.schema.cluster import ClusterResult
from unchart.schema.errors import NotFound
from unchart.schema.result import Result
from unchart_workers.errands import Done, Rendering
from unchart_workers.handling import Outcome, Task
from unchart_workers.jobs import Job
from unchart_workers.layout import input_key
from unchart_workers.pictures import picture_as_sent
from unchart_workers.records import document


def handle(task: Task) -> Outcome:
    wanted = Rendering.model_validate(task.job.spec.options)
    entry = task.ledger.get(task.job.spec.target or "", task.job.owner)

    def picture(page: int) -> Image.Image:
        return picture_as_sent(task.ledger.store.get(input_key(entry.id)), page)

    if wanted.form == "page":
        picture(wanted.choice.page or 1).save(png := io.BytesIO(), "PNG", compress_level=1)
        return Outcome(Done(), png.getvalue())
    result = Job.model_validate_json(document(task.ledger, entry, wanted.original)[1]).result
    if result is None:
        raise NotFound("The job has no result. Get the job to see why.")
    if isinstance(result, Result):
        return Outcome(Done(), export(result, wanted.form, entry.filename or "", picture, **vars(wanted.choice)))
    return Outcome(Done(), b"".join(label_rows(ClusterResult.model_validate(result))))
