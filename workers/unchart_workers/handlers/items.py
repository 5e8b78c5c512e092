"""Series or a picture, added to a collection."""

from collections.abc import Sequence
from contextlib import suppress

from unchart import extract
from unchart.intake import open_document
from unchart.schema.errors import NoChartFound, UnsupportedChart
from unchart.schema.options import parse
from unchart.schema.result import Result
from unchart.schema.similar import Added, ItemOptions
from unchart.similar import image_item, series_item
from unchart_workers.bodies import ItemsBody, parse_body
from unchart_workers.handling import Outcome, Task
from unchart_workers.shelf import Shelf

HASH_DIGITS = 16


def handle(task: Task) -> Outcome:
    name, options = task.job.spec.target or "", parse(ItemOptions, task.job.spec.options)
    if task.job.spec.form == "json":
        given = parse_body(ItemsBody, task.data).root
        return Outcome(Shelf(task).add([series_item(item.id, item.values, item.label) for item in given]))
    result = None
    if "series" in options.by:
        with suppress(NoChartFound, UnsupportedChart):  # it may still have an outline and a look
            result = extract(task.data)
    return Outcome(add_image(task, name, options, result))


def add_image(task: Task, name: str, options: ItemOptions, result: Result | None, pages: Sequence[int] = ()) -> Added:
    """With no `pages`, all of them. The default id holds a hash, since two pictures often share a file name."""
    document, filename = open_document(task.data), task.job.filename
    item_id = "@".join(filter(None, [filename, document.sha256[:HASH_DIGITS]])) if options.id is None else options.id
    pictures = ((number, document.page(number).rgb) for number in pages or range(1, document.count + 1))
    item = image_item(item_id, pictures, filename if options.label is None else options.label, result, options.by)
    return Shelf(task, name).add([item]).model_copy(update={"id": item_id})
