"""An errand: a person's corrections become a job's charts. The first reading stays beside them."""

from unchart.intake import open_document
from unchart.review import corrected
from unchart.schema.corrections import Corrections
from unchart.schema.errors import InvalidInput, NotFound
from unchart.schema.options import Options, parse
from unchart.schema.result import ImageInfo, PageInfo, Result
from unchart_workers.bodies import parse_body
from unchart_workers.errands import Correcting
from unchart_workers.errors import EditConflict
from unchart_workers.handling import Outcome, Task
from unchart_workers.jobs import Job
from unchart_workers.layout import edit_key, input_key
from unchart_workers.logs import log
from unchart_workers.records import document

MISSED = ("no_chart_found", "unsupported_chart")  # failures after which a person may draw the charts in


def handle(task: Task) -> Outcome:
    ledger, edit, charts = task.ledger, task.job.id, parse_body(Corrections, task.data).charts
    entry = ledger.get(task.job.spec.target or "", task.job.owner)
    job = Job.model_validate_json(document(ledger, entry, original=True)[1])
    first = job.result if isinstance(job.result, Result) else _without_charts(task, job, {c.page for c in charts})
    job.status, job.error, job.result = "succeeded", None, corrected(first, charts)
    if entry.edit != edit:  # else this errand has run before
        ledger.store.put(edit_key(job.id, edit), job.model_dump_json().encode())
    try:
        while True:
            if entry.edit != edit:
                Correcting.model_validate(task.job.spec.options).require_match(entry)
            if ledger.correct(entry, edit, job):
                break
            entry = ledger.get(entry.id, entry.owner)
    except (EditConflict, NotFound):
        ledger.store.delete([edit_key(job.id, edit)])
        raise
    if entry.edit not in (None, edit):
        ledger.store.delete([replaced := edit_key(job.id, str(entry.edit))])
        log.info("deleted", extra={"blob": replaced, "why": "corrected again"})
    return Outcome(job)


def _without_charts(task: Task, job: Job, wanted: set[int]) -> Result:
    """The reading of a file in which no chart was found. Only the first and the `wanted` pages are measured."""
    if job.error is None or job.error.code not in MISSED:
        raise InvalidInput("The job has no reading to correct. Get the job to see why.")
    file = open_document(task.ledger.store.get(input_key(job.id)))
    numbers = sorted(set(parse(Options, job.options).pages or range(1, file.count + 1)))
    pages = [PageInfo(page=number, width=None, height=None) for number in numbers]
    for info in pages:
        if info.page in wanted or info is pages[0]:
            page = file.page(info.page)
            (info.width, info.height), info.dpi = page.size, page.dpi
    image = ImageInfo(width=pages[0].width or 0, height=pages[0].height or 0, sha256=file.sha256)
    return Result(image=image, pages=pages if file.paged else None, charts=[])
