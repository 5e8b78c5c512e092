"""A file's charts as data."""

from collections.abc import Sequence

from unchart.extraction import Part, pages_wanted, read_pages, result_of
from unchart.intake import open_document
from unchart.schema.options import Options, parse
from unchart.schema.similar import ItemOptions
from unchart_workers.handlers.items import add_image
from unchart_workers.handling import Outcome, Task
from unchart_workers.heap import give_back
from unchart_workers.sharing import read_shared


def handle(task: Task) -> Outcome:
    options = parse(Options, task.job.spec.options)
    with task.stopwatch("intake"):
        document = open_document(task.data)
    if document.is_large:  # its blocks are mapped apart, and would come on top of what the heap keeps
        give_back()

    def read(numbers: Sequence[int]) -> Part:
        return read_pages(document, numbers, options, task.stopwatch)

    numbers = pages_wanted(document, options)
    result = result_of(document, read_shared(task, numbers, read) if document.paged else read(numbers))
    if options.collection:
        with task.stopwatch("collection"):
            pages = sorted({chart.page for chart in result.charts})
            add_image(task, options.collection, ItemOptions(by=["series", "look"]), result, pages)
    return Outcome(result)
