"""The items of a collection that are nearest to a series or a picture."""

from unchart import extract
from unchart.intake import open_document
from unchart.schema.options import parse
from unchart.schema.similar import ImageSearchOptions, SearchOptions
from unchart.similar import series_of
from unchart_workers.bodies import SearchBody, parse_body
from unchart_workers.handling import Outcome, Task
from unchart_workers.shelf import Shelf

_COMMON = set(SearchOptions.model_fields)


def handle(task: Task) -> Outcome:
    collection, options = Shelf(task).open(), parse(ImageSearchOptions, task.job.spec.options)
    common = options.model_dump(include=_COMMON)
    if task.job.spec.form == "json":
        body = parse_body(SearchBody, task.data)
        return Outcome(collection.search(body.values, **common | body.model_dump(include=_COMMON, exclude_unset=True)))
    if options.by == "series":
        return Outcome(collection.search(series_of(extract(task.data), options.chart, options.series), **common))
    image = open_document(task.data).page(1).rgb
    if options.by == "outline":
        return Outcome(collection.search_outline(image, options.scan, **common))
    return Outcome(collection.search_look(image, **common))
