"""Series or a picture, added to a collection."""

from contextlib import suppress

from unchart import extract
from unchart.schema.errors import NoChartFound, UnsupportedChart
from unchart.schema.options import parse
from unchart.schema.similar import ItemOptions
from unchart.similar import series_item
from unchart_workers import shelf
from unchart_workers.bodies import ItemsBody, parse_body
from unchart_workers.handling import Outcome, Task, one_at_a_time


@one_at_a_time
def handle(task: Task) -> Outcome:
    name, options = task.job.spec.target or "", parse(ItemOptions, task.job.spec.options)
    if task.job.spec.form == "json":
        given = parse_body(ItemsBody, task.data).root
        return Outcome(shelf.add(task, name, [series_item(item.id, item.values, item.label) for item in given]))
    result = None
    if "series" in options.by:
        with suppress(NoChartFound, UnsupportedChart):  # it may still have an outline and a look
            result = extract(task.data)
    return Outcome(shelf.add_image(task, name, options, result))
